"""Private. Records, bit sets, random streams and the jit decorator. Nothing here knows about any game."""
