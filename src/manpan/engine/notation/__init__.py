"""Private. Cards, moves and positions as people read and type them."""
