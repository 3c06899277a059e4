"""`go-chart` and `stop-chart`: what the bold answer is worth against the safe one, position by position."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Unpack

from manpan.base.disk import write_whole
from manpan.base.files import Json
from manpan.players.strategy_file import strategy_file
from manpan.report.result import Result
from manpan.simulate.plan import Plan
from manpan.simulate.request import Options, Request
from manpan.stats.moments import Moments, accumulate
from manpan.stats.ratios import ratio
from manpan.store.manifest import write_manifest
from manpan.store.start import starting
from manpan.studies.arms import conducting
from manpan.studies.chart.measure import Cell, play_both_answers
from manpan.studies.chart.page import FOLLOWER, THIN, report_again
from manpan.studies.edge import edges

KIND = "chart"
_DEFAULT_MATCHES = 4000


def chart(
    *, players: str | Sequence[str] | None = None, config: str | Path | None = None, **options: Unpack[Options]
) -> Result:
    """Chart a game's yes-or-no questions, and write a strategy that follows the chart."""
    request = Request.of(config, {"players": players, **options})
    request.forbid(KIND, "events", "fixed_seats", "no_report", "resume")
    with starting(request, KIND):
        plan = request.plan(_DEFAULT_MATCHES, default_events=0)
        with conducting(request, KIND, plan, {}, False) as (folder, runner):
            totals: dict[Cell, Moments] = {}
            for playouts in runner.play(plan, [range(plan.matches)], play_both_answers, charting=True):
                for cell, moments in playouts.gains.items():
                    accumulate(totals, cell, moments)
            cells = _cells(plan, totals)
            boxes = {
                name: [cell["position"] for cell in found if not cell["thin"] and cell["gain"]["value"] > 0]
                for name, found in cells.items()
            }
            follower = replace(plan.players[0], label="follower", chart=boxes)
            timid = replace(follower, label="always safe", chart={name: [] for name in boxes})
            fresh = replace(plan.reseeded("fresh"), matches=-(-plan.matches // plan.seats))
            (edge,) = edges(runner.workers, fresh, [follower], timid)
            comment = f"{plan.players[0].label}, following the chart made with seed {plan.seed}."
            write_whole(folder / FOLLOWER, strategy_file(plan.game, follower, comment).encode())
            data = {
                **plan.to_json(),
                "charts": cells,
                "follower_edge": edge.estimate().to_json(),
                "fresh_seed": fresh.seed,
                "arms": [],
            }
            write_manifest(folder, KIND, True, data)
            return report_again(folder)


def _cells(plan: Plan, totals: Mapping[Cell, Moments]) -> dict[str, list[Json]]:
    cells: dict[str, list[Json]] = {chart.name: [] for chart in plan.game.charts}
    for (number, *bands), moments in sorted(totals.items()):
        chart, fit = plan.game.charts[number], ratio(moments)
        cell = {
            "position": {axis.name: list(axis.bands()[band]) for axis, band in zip(chart.axes, bands, strict=True)},
            "positions": moments.sums[(1,)] // int(plan.rules["point_value"]),
            "gain": fit.estimate().to_json(),
            "thin": moments.units < THIN,
            "too_skewed": fit.too_skewed,
        }
        cells[chart.name].append(cell)
    return cells
