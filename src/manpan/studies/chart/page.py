"""The report on a go chart or a stop chart."""

from pathlib import Path

from manpan.base.text import Text, command_line
from manpan.engine.game import Chart
from manpan.games.registry import GAMES
from manpan.report import pictures
from manpan.report.about import about, heuristic_caution, subtitle
from manpan.report.document import Document, Part, Section, Table
from manpan.report.labels import NOTE
from manpan.report.result import Result, publish
from manpan.studies.chart.findings import FOLLOWER, Cells, Findings, gain_in, place_labels, range_label
from manpan.studies.chart.measure import THIN


def _section(chart: Chart, cells: Cells) -> Section:
    panels, down, across = chart.axes
    axis = Text("{bold} less {safe}, points a position", "{bold} − {safe}, 국면당 점수")(
        bold=chart.bold, safe=chart.safe
    )
    parts: list[Part] = [
        Text(
            "From each position that self-play met, both answers were played out with the same hidden cards. "
            "Blue cells favour {bold}, "
            "red ones {safe}; each shows the mean difference in money, as points, and its 95% margin. "
            "Hatched cells were met in fewer than {thin} matches.",
            "실제 대국에 나온 국면마다 같은 패로 두 선택을 모두 끝까지 두어 보았습니다. 파란 칸은 {bold}, "
            "빨간 칸은 {safe} 쪽이 유리하며, "
            "숫자는 딴 돈의 평균 차이(점수로 환산)와 95% 오차입니다. "
            "빗금 친 칸은 그 국면이 나온 매치가 {thin}번 미만입니다.",
        )(bold=chart.bold, safe=chart.safe, thin=THIN)
    ]
    rows, columns = (
        [range_label(band) for band in axis.bands() if any(cell["position"][axis.name] == list(band) for cell in cells)]
        for axis in (down, across)
    )
    for number, band in enumerate(panels.bands()):
        shown = {
            (row, column): cell
            for cell in cells
            for panel, row, column in [place_labels(chart, cell)]
            if panel == range_label(band)
        }
        thin = frozenset(place for place, cell in shown.items() if cell["thin"])
        grid = pictures.Grid("", rows, columns, {place: gain_in(cell) for place, cell in shown.items()}, thin)
        parts += pictures.heat_map(
            f"{chart.name}_{number}", f"{panels.title}: {range_label(band)}", grid, down.title, across.title, axis
        )
    notes = {
        "thin": Text("thin", "표본 적음"),
        "too_skewed": Text("skewed: the interval may be too narrow", "치우침: 구간이 좁을 수 있음"),
    }
    listed = [
        (
            *place_labels(chart, cell),
            gain_in(cell),
            cell["positions"],
            next((note for key, note in notes.items() if cell[key]), ""),
        )
        for cell in cells
    ]
    head = (*(each.title for each in chart.axes), axis, Text("Positions", "국면 수"), NOTE)
    return Section(chart.title, [*parts, Table(chart.name, Text("Every cell", "모든 칸"), head, listed, folded=True)])


def publish_chart(found: Findings, folder: Path) -> Result:
    plan, game = found.plan, found.plan.game
    command = command_line(GAMES[game.name].chart_command, *plan.flags(), *plan.player_flags())
    sections = [
        *(_section(chart, cells) for chart, cells in found.charted if cells),
        about(plan, plan.players, command),
    ]
    caution = Text(
        "The values hold for these players ({names}), who also play out each answer. Other players give other charts.",
        "이 값은 국면을 만들고 끝까지 둔 전략({names})에 대한 것입니다. 전략이 다르면 차트도 달라집니다.",
    )
    title, cautions = (
        f"{game.title}: {game.charts[0].title}",
        [caution(names=", ".join(plan.labels)), *heuristic_caution(plan)],
    )
    document = Document(title, subtitle(plan), found.sentences(folder), sections, plan.catalogue.glossary, (), cautions)
    return publish(document, {**found.data, "strategy_file": str(folder / FOLLOWER)}, folder, [])
