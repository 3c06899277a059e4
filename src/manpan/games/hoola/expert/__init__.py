"""Private. What the learned players see, and the weights that are shipped."""
