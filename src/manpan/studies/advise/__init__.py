"""Private. What is each legal move worth?"""
