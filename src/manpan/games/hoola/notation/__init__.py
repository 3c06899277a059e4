"""Private. Moves, logs and scores as text, and the table as a picture."""
