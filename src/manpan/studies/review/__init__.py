"""Private. Where does a strategy lose its money?"""
