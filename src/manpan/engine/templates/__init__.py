"""Private. Compiled code that is written once, and loaded again for each game with its parts as globals."""
