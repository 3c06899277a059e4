"""Hoola's code, where mypy checks it against the contract."""

from manpan.engine.contract import Parts
from manpan.games.hoola import engine
from manpan.games.hoola.core.state import State, View
from manpan.games.hoola.core.tables import Tables
from manpan.games.hoola.expert import options
from manpan.games.hoola.notation import calculator, drawing
from manpan.games.hoola.notation import text as notation
from manpan.games.hoola.strategies import greedy, heuristic, hidden
from manpan.games.hoola.typed import position

PARTS: Parts[State, View, Tables] = Parts(
    engine,
    hidden,
    options,
    notation,
    drawing,
    {"greedy": greedy.choose, "heuristic": heuristic.choose},
    calculator.score,
    position.position,
)
