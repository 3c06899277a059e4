"""Private. Learning to play, by self-play or against one opponent."""
