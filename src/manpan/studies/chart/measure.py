"""Playing both answers out from the positions that self-play meets, and summing the difference by chart cell."""

from collections.abc import Sequence

import numpy as np

from manpan.analysis.batch import Batch
from manpan.analysis.measuring import Measuring
from manpan.analysis.units import Units
from manpan.base.files import Json
from manpan.engine.core.columns import PlayoutTables, columns_of
from manpan.engine.core.control import CHART_SHAPE
from manpan.engine.game import Game
from manpan.simulate.plan import Plan
from manpan.simulate.runner import Runner
from manpan.simulate.shard import Work
from manpan.stats.moments import Moments, Values, accumulate
from manpan.stats.ratios import ratio

THIN = 100
"""A cell met in fewer matches than this is marked, and not followed."""


def _banded(game: Game, cells: Values) -> Values:
    """The engine's cells, with each axis's value replaced by its band's number."""
    chart, *places = np.unravel_index(cells, CHART_SHAPE)
    for number, declared in enumerate(game.charts):
        for axis, place in zip(declared.axes, places, strict=True):
            place[chart == number] = (np.searchsorted(axis.edges, place[chart == number], "right") - 1).clip(0)
    return np.ravel_multi_index((chart, *places), CHART_SHAPE)


def _gains(batches: Sequence[Batch]) -> dict[int, Moments]:
    """By cell: what the bold answer made over the safe one, in won, against positions × point_value."""
    (batch,) = batches
    match, cell, bold, safe = (batch.column("playouts", name) for name in ("match", "cell", "bold", "safe"))
    units = Units(match, _banded(batch.plan.game, cell))
    gain, worth = units.sums(bold - safe), units.sums(np.full(len(match), batch.plan.rules["point_value"]))
    return {cell: Moments.of((gain[places], worth[places]), skew=True) for cell, places in units.groups.items()}


def measure_cells(runner: Runner, plan: Plan) -> dict[str, list[Json]]:
    """For each chart, the cells that play reached."""
    measuring = Measuring({"playouts": list(columns_of(PlayoutTables, "playouts", plan.rules))}, _gains)
    totals: dict[int, Moments] = {}
    for shard in runner.play(Work([plan], measuring, charting=True)):
        for place, moments in shard.result.items():
            accumulate(totals, place, moments)
    cells: dict[str, list[Json]] = {chart.name: [] for chart in plan.game.charts}
    for place, moments in sorted(totals.items()):
        number, *bands = np.unravel_index(place, CHART_SHAPE)
        chart, gain = plan.game.charts[number], ratio(moments).estimate()
        cell = {
            "position": {axis.name: list(axis.bands()[band]) for axis, band in zip(chart.axes, bands, strict=True)},
            "positions": moments.sums[(1,)] // int(plan.rules["point_value"]),
            "gain": gain.to_json(),
            "thin": moments.units < THIN,
            "too_skewed": gain.is_open,
        }
        cells[chart.name].append(cell)
    return cells
