"""Private. `tune --fit`: which parameters make a player reproduce some given figures?"""
