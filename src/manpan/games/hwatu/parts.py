"""The game's code, where mypy checks it against the contract."""

from manpan.engine.contract import Parts

from . import drawing, engine, notation, position, score
from .expert import options
from .state import State, View
from .strategies import greedy, heuristic, hidden
from .tables import Tables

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
