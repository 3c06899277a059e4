"""Private. Estimators and their confidence intervals. Nothing here knows about any game.

A "unit" is one independent observation, which in manpan is a match. Most figures are a ratio Σy / Σx over the units.
"""
