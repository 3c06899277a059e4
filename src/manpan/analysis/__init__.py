"""Private. What is measured of a run, as summaries that add up."""
