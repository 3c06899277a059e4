"""Private. Estimators and their intervals. Knows no game."""
