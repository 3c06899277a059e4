"""Matgo's code, where mypy checks it against the contract."""

from manpan.engine.contract import Parts
from manpan.games.matgo import calculator, engine, notation, position
from manpan.games.matgo.expert import options
from manpan.games.matgo.state import State, View
from manpan.games.matgo.strategies import greedy, heuristic, hidden
from manpan.games.matgo.tables import Tables

PARTS: Parts[State, View, Tables] = Parts(
    engine,
    hidden,
    options,
    notation,
    {"greedy": greedy.choose, "heuristic": heuristic.choose},
    calculator.score,
    position.position,
)
