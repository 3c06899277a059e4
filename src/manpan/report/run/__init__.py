"""Private. The report on one run, laid out as a study's is."""
