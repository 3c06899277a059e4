"""Private. In which positions does the bold answer pay?

A *chart* covers one question of a game that has a bold answer and a safe one, such as go or stop. It sorts the
positions into *cells* by three numbers, and gives the bold answer's mean gain in each cell.
"""
