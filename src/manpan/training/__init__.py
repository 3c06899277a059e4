"""Private. Training a learned player, and keeping `expert` sound under unusual rules."""
