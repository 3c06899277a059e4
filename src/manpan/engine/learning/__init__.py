"""Private. The small neural net behind the learned players: how it values a position, and how it learns."""
