"""Private. How do two saved runs differ?"""
