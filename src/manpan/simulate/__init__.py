"""Private. Plans, and playing them on threads, processes or a cluster."""
