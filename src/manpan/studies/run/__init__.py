"""Private. What happens under these rules, with these players?"""
