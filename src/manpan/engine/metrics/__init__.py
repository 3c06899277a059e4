"""Private. How a game declares the figures that reports show, and the figures that every game has."""
