"""Private. The contract that a game fills, and all the code that needs only that contract. It imports no game."""
