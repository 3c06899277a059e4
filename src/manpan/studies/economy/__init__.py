"""`economy`: a whole service of channels and accounts, played day by day."""
