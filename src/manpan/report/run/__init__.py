"""Private. The report on a single run. Like a study's report, it is split into figures, findings and a page."""
