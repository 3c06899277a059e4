"""Playing both answers out from each position that comes up in self-play, and summing the difference by cell."""

from collections.abc import Sequence
from typing import cast

import numpy as np

from manpan.analysis.batch import Batch
from manpan.analysis.measuring import Measuring
from manpan.analysis.summary import Key, Summary
from manpan.analysis.units import Units
from manpan.engine.core.columns import PlayoutTables, columns_of
from manpan.engine.core.control import CHART_SHAPE
from manpan.engine.game import Game
from manpan.simulate.plan import Plan
from manpan.simulate.runner import Runner
from manpan.simulate.shard import Work
from manpan.stats.moments import Moments, Values
from manpan.stats.ratios import ratio
from manpan.studies.chart.design import Cell

_GAIN = "gain"
THIN = 100
"""A cell that came up in fewer matches than this is marked as thin, and the follower answers safely there."""


def _banded(game: Game, cells: Values) -> Values:
    """Map the engine's cell numbers to the chart's, by replacing each axis's value with the number of its band."""
    chart, *places = np.unravel_index(cells, CHART_SHAPE)
    for number, declared in enumerate(game.charts):
        for axis, place in zip(declared.axes, places, strict=True):
            place[chart == number] = (np.searchsorted(axis.edges, place[chart == number], "right") - 1).clip(0)
    return np.ravel_multi_index((chart, *places), CHART_SHAPE)


def _gains(batches: Sequence[Batch]) -> Summary:
    """Sum the bold answer's gain over the safe one, for each cell.

    The denominator counts one point's value for each position, so that the ratio is in points a position.
    """
    (batch,) = batches
    match, cell, bold, safe = (batch.column("playouts", name) for name in ("match", "cell", "bold", "safe"))
    units = Units(match, _banded(batch.dataset.game, cell))
    gain, worth = units.sums(bold - safe), units.sums(np.full(len(match), batch.dataset.rules["point_value"]))
    gains = {Key(_GAIN, cell): Moments.of((gain[rows], worth[rows]), skew=True) for cell, rows in units.groups.items()}
    return Summary([batch.matches], gains)


def measure_cells(runner: Runner, plan: Plan) -> dict[str, list[Cell]]:
    """For each chart, list the cells that play reached."""
    measuring = Measuring({"playouts": list(columns_of(PlayoutTables, "playouts", plan.rules))}, _gains)
    summary = sum((shard.result for shard in runner.play(Work([plan], measuring, charting=True))), Summary())
    cells: dict[str, list[Cell]] = {chart.name: [] for chart in plan.game.charts}
    for key in sorted(summary.parts):
        (number, *bands), moments = np.unravel_index(cast(int, key.of), CHART_SHAPE), summary.moments(key)
        chart, gain = plan.game.charts[number], ratio(moments).estimate()
        position = {axis.name: list(axis.bands()[band]) for axis, band in zip(chart.axes, bands, strict=True)}
        positions = int(moments.sums[(1,)] // plan.rules["point_value"])
        cells[chart.name].append(Cell(position, positions, gain, moments.units < THIN, gain.is_open))
    return cells
