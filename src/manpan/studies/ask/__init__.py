"""Private. Any mean or rate, by any grouping."""
