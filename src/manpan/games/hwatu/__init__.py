"""Private. The engine of the hwatu (화투) games, written once for any number of seats.

It is never imported under this name. A game's package adds this folder to its `__path__`, and so has every module here
as its own: `manpan.games.gostop.core.turn` is `turn.py`. All imports among them are relative, so they reach that game's
`variant`, whose seat count is a constant when they compile. The `.pyi` files say what a game's own folder provides.
"""
