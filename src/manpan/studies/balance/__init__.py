"""Private. What does changing the rules do?"""
