"""A whole service: its description, the seating of its accounts, and the playing of its days."""
