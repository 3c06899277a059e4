"""Private. Hoola (훌라)."""
