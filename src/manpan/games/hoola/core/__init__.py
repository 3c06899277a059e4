"""Private. The compiled rules: the state, the turn, the settlement and the rows that they fill."""
