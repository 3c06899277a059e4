"""Playing both answers out from the positions that self-play meets, and summing the difference by chart cell."""

import time
from dataclasses import dataclass
from typing import Any

import numpy as np

from manpan.engine.columns import PlayoutRows
from manpan.engine.control import CHART_SIDE, CHARTS
from manpan.engine.game import Game
from manpan.simulate.plan import Plan
from manpan.simulate.round_loop import Halt, RoundLoop
from manpan.stats.moments import Moments

Cell = tuple[int, int, int, int]
"""A chart's number, and a band's on each of its axes."""

_SHAPE = (CHARTS, CHART_SIDE, CHART_SIDE, CHART_SIDE)


@dataclass(frozen=True)
class Playouts:
    matches: range
    rounds: int
    seconds: float
    gains: dict[Cell, Moments]
    """What the bold answer made over the safe one, in won, against positions × point_value."""


def _banded(game: Game, cells: Any) -> Any:
    """The engine's cells, with each axis's value replaced by its band's number."""
    chart, *places = np.unravel_index(cells, _SHAPE)
    for number, declared in enumerate(game.charts):
        for axis, place in zip(declared.axes, places, strict=True):
            place[chart == number] = (np.searchsorted(axis.edges, place[chart == number], "right") - 1).clip(0)
    return np.ravel_multi_index((chart, *places), _SHAPE)


def play_both_answers(plan: Plan, matches: range, halt: Halt) -> Playouts:
    loop = RoundLoop(plan, matches, charting=True)
    started = time.thread_time()
    rows: Any = PlayoutRows.new()
    filled = []
    for _ in loop.fillings(rows, halt):
        match, cell, bold, safe = (rows[name][: rows["length"]] for name in ("match", "cell", "bold", "safe"))
        filled.append(np.stack([_banded(plan.game, cell) * len(matches) + match - matches.start, bold - safe]))
        rows["length"] = 0
    keys, gains = np.concatenate(filled, axis=1)
    units, unit_of, positions = np.unique(keys, return_inverse=True, return_counts=True)
    totals = np.zeros(len(units), np.int64)
    np.add.at(totals, unit_of, gains)
    cells, found = units // len(matches), {}
    for cell in np.unique(cells):
        columns = totals[cells == cell], positions[cells == cell] * int(plan.rules["point_value"])
        chart, panel, row, column = map(int, np.unravel_index(cell, _SHAPE))
        found[chart, panel, row, column] = Moments.of(columns, skew=True)
    return Playouts(matches, len(matches) * plan.match_rounds, time.thread_time() - started, found)
