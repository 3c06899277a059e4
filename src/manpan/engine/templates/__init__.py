"""Private. Compiled code that is written once for all games.

These modules are never imported under this name. Each game's package adds this folder to its `__path__`, so Python
loads `loop.py` again as `manpan.games.hoola.loop`, and so on. Their relative imports then reach that game's own
`parts`, which numba turns into direct calls. `parts.pyi` tells mypy what every game's `parts` provides.
"""
