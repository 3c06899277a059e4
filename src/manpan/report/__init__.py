"""Private. Documents, charts and the files they are written to."""
