"""Private. The contract that a game fills, and all that runs on it alone. Knows no game."""
