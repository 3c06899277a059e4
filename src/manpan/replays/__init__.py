"""Private. Scenarios, retelling a stored match, and verifying a folder."""
