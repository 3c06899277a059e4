"""Private. Matgo (맞고)."""
