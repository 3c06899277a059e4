"""Private. What the learned players see."""
