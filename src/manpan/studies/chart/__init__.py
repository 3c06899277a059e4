"""Private. Where does the bold answer pay?"""
