"""Private. The records and compiled steps that every game's rules are built from."""
