"""Private. Hoola's compiled players."""
