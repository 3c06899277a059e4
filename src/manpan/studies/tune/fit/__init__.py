"""`tune --fit`."""
