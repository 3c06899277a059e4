"""Private. The searches: tuning, fitting and solving. They play in memory, and keep no tables."""
