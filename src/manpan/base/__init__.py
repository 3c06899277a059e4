"""Private. What every layer needs: errors, text in two languages, and the reading of users' input."""
