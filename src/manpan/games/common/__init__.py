"""Private. What every game's engine shares."""
