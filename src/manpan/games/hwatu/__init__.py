"""Private. The engine of the hwatu (화투) games, written once for any number of seats.

This package's engine is never run under this name. Each game's package adds this folder to its `__path__`, so Python
loads every module here again as that game's own: `core/turn.py` becomes `manpan.games.gostop.core.turn`. All imports
among these modules are relative, so they reach that game's `variant`, whose seat count is a constant when they compile.
The `.pyi` files say what a game's own folder must provide.
"""
