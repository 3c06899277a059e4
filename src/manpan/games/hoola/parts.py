"""Hoola's code, where mypy checks it against the contract."""

from manpan.engine.contract import Parts
from manpan.games.hoola import calculator, drawing, engine, notation, position
from manpan.games.hoola.expert import options
from manpan.games.hoola.state import State, View
from manpan.games.hoola.strategies import greedy, heuristic, hidden
from manpan.games.hoola.tables import Tables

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
