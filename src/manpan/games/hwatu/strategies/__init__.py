"""Private. The compiled players."""
