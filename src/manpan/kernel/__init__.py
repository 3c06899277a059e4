"""Private. Records, bit sets, random streams and the jit decorator. Knows no game."""
