"""Private. Turns a SPEC, the text that names a strategy, into a player. Each kind of strategy has its own module."""
