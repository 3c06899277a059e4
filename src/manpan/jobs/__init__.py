"""Private. The driver that every study runs on, from a request to a folder and its report."""
