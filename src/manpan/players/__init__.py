"""Private. From a SPEC to a player at the table, with a file for each kind."""
