"""Private. Plans, and the machinery that plays them on threads, processes or a cluster."""
