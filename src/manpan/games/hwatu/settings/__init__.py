"""Private. The rule settings, and their wording for `manpan rules`."""
