"""Private. Plans, the parallel runner and the run folder."""
