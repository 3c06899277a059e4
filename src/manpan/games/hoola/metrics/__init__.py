"""Private. What the reports measure."""
