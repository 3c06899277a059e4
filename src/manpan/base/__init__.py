"""Private. Errors, bilingual text and the reading of users' input: what every layer needs."""
