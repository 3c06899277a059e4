"""The report on a go chart or a stop chart."""

from collections.abc import Mapping
from itertools import pairwise
from pathlib import Path

from manpan.base.text import Text, command_line
from manpan.base.values import spelled_list
from manpan.engine.game import Chart
from manpan.games.registry import GAMES
from manpan.report import heat
from manpan.report.about import about, heuristic_caution, subtitle
from manpan.report.document import Document, Picture, Section, Table
from manpan.report.labels import NOTE
from manpan.report.names import player_names
from manpan.report.result import Page
from manpan.simulate.plan import repeated
from manpan.studies.chart.design import Cell
from manpan.studies.chart.findings import FOLLOWER, Cells, Findings, gain_in, place_labels, range_label
from manpan.studies.chart.measure import THIN

_AXIS = Text("{bold} less {safe}, points", "{bold} − {safe}, 점")
_METHOD = Text(
    "From each position that self-play met, both answers were played out with the same hidden cards. "
    "Blue cells favour the bold answer and red ones the safe. Each shows the mean difference in money, as points, and "
    "its 95% margin on the longer side. Hatched cells were met in fewer than {thin} matches. A boundary runs between "
    "the other cells wherever their signs differ.",
    "실제로 나온 상황마다 같은 패로 두 선택을 모두 끝까지 쳐 보았습니다. 파란 칸은 과감한 쪽, 빨간 칸은 안전한 쪽이 "
    "유리하며, 숫자는 딴 돈의 평균 차이(점수로 환산)와 95% 오차(긴 쪽)입니다. 빗금 친 칸은 그 상황이 나온 매치가 "
    "{thin}번 미만입니다. 경계선은 나머지 칸의 부호가 바뀌는 곳에 그었습니다.",
)
_NOTES = {
    "thin": Text("thin", "표본 적음"),
    "too_skewed": Text("too little play for its spread", "편차에 비해 표본 적음"),
}


class _Pictures:
    """One question's heat maps, under the baseline and each variant, on the same axes and colour scale."""

    def __init__(self, chart: Chart, baseline: Cells, variants: Mapping[str, Cells]) -> None:
        self._chart, self._cells = chart, {"": baseline, **variants}
        self._axis = _AXIS(bold=chart.bold, safe=chart.safe)
        every = [cell for cells in self._cells.values() for cell in cells]
        self._panels, self._rows, self._columns = (
            [
                range_label(band)
                for band in axis.bands()
                if any(cell.position[axis.name] == list(band) for cell in every)
            ]
            for axis in chart.axes
        )
        self._grids = {(name, panel): self._grid(name, panel) for name in self._cells for panel in self._panels}
        self._reach = heat.reach_of(self._grids.values())

    def _placed(self, name: str, panel: str) -> dict[heat.Place, Cell]:
        labelled = ((place_labels(self._chart, cell), cell) for cell in self._cells[name])
        return {(row, column): cell for (own, row, column), cell in labelled if own == panel}

    def _boundary(self, name: str, panel: str) -> list[heat.Edge]:
        bold = {place: (cell.gain.value or 0) > 0 for place, cell in self._placed(name, panel).items() if not cell.thin}
        lines = [[(row, column) for column in self._columns] for row in self._rows]
        neighbours = (pair for line in (*lines, *zip(*lines, strict=True)) for pair in pairwise(line))
        return [(one, other) for one, other in neighbours if {bold.get(one), bold.get(other)} == {True, False}]

    def _grid(self, name: str, panel: str) -> heat.Grid:
        placed, baseline = self._placed(name, panel), Text("baseline", "기준")()
        thin = frozenset(place for place, cell in placed.items() if cell.thin)
        lines = {name: self._boundary(name, panel), baseline: self._boundary("", panel)} if name else {}
        gains = {place: gain_in(cell) for place, cell in placed.items()}
        return heat.Grid("", self._rows, self._columns, gains, thin, lines)

    def _stem(self, name: str) -> str:
        return f"{self._chart.name}_variant_{list(self._cells).index(name)}" if name else self._chart.name

    def picture(self, name: str, panel: str) -> list[Picture]:
        panels, down, across = self._chart.axes
        number = [*map(range_label, panels.bands())].index(panel)
        title = " · ".join(filter(None, (str(self._chart.title), f"{panels.title}: {panel}", name)))
        grid = self._grids[name, panel]
        return heat.heat_map(
            f"{self._stem(name)}_{number}", title, grid, down.title, across.title, self._axis, self._reach
        )

    def lead(self, name: str) -> list[Picture]:
        """Draw the panel with the longest boundary between the answers, or whose boundary the variant moves most."""

        def interest(panel: str) -> tuple[int, int]:
            own, was = set(self._boundary(name, panel)), set(self._boundary("", panel) if name else ())
            return len(own ^ was), sum(cell.positions for cell in self._placed(name, panel).values())

        return self.picture(name, max(self._panels, key=interest)) if self._panels else []

    def section(self, name: str) -> Section:
        chart = self._chart
        listed = [
            (
                *place_labels(chart, cell),
                gain_in(cell),
                cell.positions,
                next((note for key, note in _NOTES.items() if getattr(cell, key)), ""),
            )
            for cell in self._cells[name]
        ]
        head = (*(each.title for each in chart.axes), self._axis, Text("Positions", "상황 수"), NOTE)
        table = Table(self._stem(name), Text("Every cell: {of}", "모든 칸: {of}")(of=name or chart.title), head, listed)
        drawn = [picture for panel in self._panels for picture in self.picture(name, panel)]
        return Section(f"{chart.title}: {name}" if name else chart.title, [*drawn, table] if listed else [])


def chart_page(findings: Findings, folder: Path) -> Page:
    plan, game = findings.plan, findings.plan.game
    sweeps: dict[str, list[object]] = {}
    for name, value in (pair for each in findings.record.variants for pair in each.rules.items()):
        sweeps.setdefault(name, []).append(value)
    varied = repeated("--vary", (f"{name}={spelled_list(values)}" for name, values in sweeps.items()))
    command = command_line(GAMES[game.name].chart_command, *varied, *plan.flags(), *plan.player_flags())
    pictures_of = {
        chart: _Pictures(chart, cells, {name: each[chart.name] for name, each in findings.variants.items()})
        for chart, cells in findings.charted
    }
    leads = [
        *(picture for chart, name, _, _ in findings.shifts()[:1] for picture in pictures_of[chart].lead(name)),
        *(picture for each in pictures_of.values() for picture in each.lead("")),
    ]
    sections = [each.section(name) for each in pictures_of.values() for name in ("", *findings.variants)]
    caution = Text(
        "The values hold for these players ({names}), who also play out each answer. Other players give other charts.",
        "이 값은 상황을 만들고 끝까지 친 전략({names})에 대한 것입니다. 전략이 다르면 차트도 달라집니다.",
    )
    document = Document(
        f"{game.title}: {game.charts[0].title}",
        subtitle(plan),
        findings.sentences(folder),
        findings.tiles(),
        leads,
        [*sections, about(plan, plan.players, command)],
        plan.catalogue.glossary,
        cautions=[caution(names=", ".join(player_names(game, plan.labels))), *heuristic_caution(plan)],
        methods=[_METHOD(thin=THIN)],
    )
    return Page(document, {"strategy_file": str(folder / FOLLOWER)})
