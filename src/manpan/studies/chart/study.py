"""`go-chart` and `stop-chart`: what the bold answer is worth against the safe one, position by position."""

from dataclasses import replace
from pathlib import Path

from manpan.analysis.edge import edges
from manpan.base import limits
from manpan.base.errors import check_count
from manpan.jobs.asked import Asked
from manpan.jobs.study import Job, StudyWithRecord
from manpan.jobs.variants import asked_sweeps, swept
from manpan.players.strategy_file import write_strategy
from manpan.report.result import Page
from manpan.studies.chart.design import Charted, ChartedVariant, Charting
from manpan.studies.chart.findings import FOLLOWER, Findings
from manpan.studies.chart.measure import measure_cells
from manpan.studies.chart.page import chart_page

_DEFAULT_MATCHES = 4000


class ChartStudy(StudyWithRecord[Charting, Charted]):
    kind, design, record = "chart", Charting, Charted

    def resolve(self, asked: Asked[Charting]) -> Charting:
        plan = asked.plan(_DEFAULT_MATCHES)
        variants = swept(asked.request, asked_sweeps(asked.request, plan))
        check_count("--vary", variants, limits.CHARTED_VARIANTS)
        for variant in variants:
            variant.of(plan)  # This refuses a number of seats that the players do not fit.
        return Charting(plan=plan, variants=variants)

    def search(self, design: Charting, job: Job) -> Charted:
        plan, runner = design.plan, job.runner
        charts = measure_cells(runner, plan)
        boxes = {
            name: [cell.position for cell in cells if not cell.thin and (cell.gain.value or 0) > 0]
            for name, cells in charts.items()
        }
        follower = replace(plan.players[0], label="follower", chart=boxes)
        timid = replace(follower, label="always safe", chart={name: [] for name in boxes})
        fresh = replace(plan.reseeded("fresh"), matches=-(-plan.matches // plan.seats))
        (edge,) = edges(runner, fresh, [follower], timid)
        comment = f"{plan.players[0].label}, following the chart made with seed {plan.seed}."
        write_strategy(job.folder / FOLLOWER, plan.game, follower, comment)
        variants = [
            ChartedVariant(str(each), each.rules, measure_cells(runner, each.of(plan))) for each in design.variants
        ]
        return Charted(
            plan=plan, charts=charts, variants=variants, follower_edge=edge.estimate(), fresh_seed=fresh.seed
        )

    def page(self, findings: Charted, folder: Path, drawn: bool) -> Page:
        return chart_page(Findings(findings), folder)


STUDY = ChartStudy()
