"""Private. The driver that every study runs on. It turns a request into a folder and its report."""
