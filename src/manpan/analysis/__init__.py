"""Private. Measuring the matches of a data set, as summaries that can be added together."""
