"""The game's code, where mypy checks it against the contract."""

from manpan.engine.contract import Parts

from . import engine, score
from .core.state import State, View
from .core.tables import Tables
from .expert import options
from .notation import drawing
from .notation import text as notation
from .strategies import greedy, heuristic, hidden
from .typed import position

PARTS: Parts[State, View, Tables] = Parts(
    engine,
    hidden,
    options,
    notation,
    drawing,
    {"greedy": greedy.choose, "heuristic": heuristic.choose},
    score.score,
    position.position,
)
