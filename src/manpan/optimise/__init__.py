"""Private. The searches: tuning, fitting, solving and training. They play in memory, and keep no tables."""
