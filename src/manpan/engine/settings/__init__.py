"""Private. Rule settings and strategy parameters: how they are declared, checked and put into words."""
