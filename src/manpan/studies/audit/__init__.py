"""Private. Does a live service pay, shuffle and play as it should?"""
