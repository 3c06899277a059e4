"""The game's modules, gathered here so that mypy checks them against the contract."""

from manpan.engine.contract import Parts

from . import engine, score
from .core.state import State, View
from .core.tables import Tables
from .expert import options as inputs
from .notation import drawing
from .notation import text as notation
from .strategies import greedy, heuristic, hidden
from .strategies.parameters import Budget
from .typed import position

# The templates import these.
__all__ = ["Budget", "State", "engine", "hidden", "inputs", "usual_move"]
usual_move = heuristic.choose

PARTS: Parts[State, View, Tables] = Parts(
    engine,
    hidden,
    inputs,
    notation,
    drawing,
    {"greedy": greedy.choose, "heuristic": heuristic.choose},
    score.score,
    position.position,
)
