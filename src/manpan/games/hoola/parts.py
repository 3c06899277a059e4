"""Hoola's modules, gathered here so that mypy checks them against the contract."""

from manpan.engine.contract import Parts
from manpan.games.hoola import engine
from manpan.games.hoola.core.state import State, View
from manpan.games.hoola.core.tables import Tables
from manpan.games.hoola.expert import options as inputs
from manpan.games.hoola.notation import calculator, drawing
from manpan.games.hoola.notation import text as notation
from manpan.games.hoola.strategies import greedy, heuristic, hidden
from manpan.games.hoola.strategies.parameters import Budget
from manpan.games.hoola.typed import position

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
    calculator.score,
    position.position,
)
