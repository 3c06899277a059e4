"""Private. How a position is described to the net of the learned players, and the weights that are shipped."""
