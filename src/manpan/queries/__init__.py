"""Private. Users' SQL expressions over a run's tables."""
