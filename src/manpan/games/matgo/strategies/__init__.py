"""Private. Matgo's compiled players."""
