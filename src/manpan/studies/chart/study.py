"""`go-chart` and `stop-chart`: what the bold answer is worth against the safe one, position by position."""

from dataclasses import replace
from pathlib import Path

from manpan.analysis.edge import edges
from manpan.base import limits
from manpan.base.disk import write_whole
from manpan.base.errors import check_count
from manpan.jobs.arms import conducting
from manpan.jobs.request import Request
from manpan.jobs.resolve import plan_for
from manpan.jobs.start import starting
from manpan.players.strategy_file import strategy_file
from manpan.report.result import Result
from manpan.simulate.plan import Plan
from manpan.store.manifest import read_manifest, write_manifest
from manpan.studies.balance.design import Variant
from manpan.studies.balance.variants import asked_sweeps
from manpan.studies.chart.findings import FOLLOWER, Findings
from manpan.studies.chart.measure import measure_cells
from manpan.studies.chart.page import publish_chart

KIND = "chart"
_DEFAULT_MATCHES = 4000


def _variants(request: Request, plan: Plan) -> list[tuple[Variant, Plan]]:
    found = [Variant({name: value}) for name, values in asked_sweeps(request, plan.game).items() for value in values]
    check_count("--vary", found, limits.CHARTED_VARIANTS)
    return [(each, each.of(plan)) for each in found]


def conduct(request: Request) -> Result:
    with starting(request, KIND):
        plan = plan_for(request, _DEFAULT_MATCHES, default_events=0)
        variants = _variants(request, plan)
        with conducting(request, KIND, plan, {}, False) as (folder, runner):
            cells = measure_cells(runner, plan)
            boxes = {
                name: [cell["position"] for cell in found if not cell["thin"] and cell["gain"]["value"] > 0]
                for name, found in cells.items()
            }
            follower = replace(plan.players[0], label="follower", chart=boxes)
            timid = replace(follower, label="always safe", chart={name: [] for name in boxes})
            fresh = replace(plan.reseeded("fresh"), matches=-(-plan.matches // plan.seats))
            (edge,) = edges(runner, fresh, [follower], timid)
            comment = f"{plan.players[0].label}, following the chart made with seed {plan.seed}."
            write_whole(folder / FOLLOWER, strategy_file(plan.game, follower, comment).encode())
            data = {
                **plan.to_json(),
                "charts": cells,
                "variants": [
                    {"name": str(each), "rules": each.rules, "charts": measure_cells(runner, varied)}
                    for each, varied in variants
                ],
                "follower_edge": edge.estimate().to_json(),
                "fresh_seed": fresh.seed,
                "arms": [],
            }
            write_manifest(folder, KIND, True, data)
            return report_again(folder)


def report_again(folder: Path) -> Result:
    return publish_chart(read_manifest(folder, Findings), folder)
