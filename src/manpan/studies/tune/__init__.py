"""Private. Which parameters play best?"""
