"""The report on a go chart or a stop chart."""

from collections.abc import Sequence
from pathlib import Path

from manpan.base.files import Json
from manpan.base.text import Text, command_line
from manpan.engine.control import CHART_SIDE
from manpan.engine.game import Chart
from manpan.engine.measures import Unit
from manpan.games.registry import GAMES
from manpan.report import pictures
from manpan.report.about import about, size_in_words, subtitle
from manpan.report.document import Document, Part, Section, Table
from manpan.report.numbers import Amount
from manpan.report.result import Result, publish
from manpan.report.run import band_label
from manpan.simulate.plan import Plan
from manpan.stats.estimate import Estimate
from manpan.store.manifest import read_manifest

FOLLOWER = "follower.toml"
THIN = 100
"""A cell met in fewer matches than this is marked, and not followed."""

Cells = Sequence[Json]


def _label(band: Sequence[int]) -> str:
    return f"{band[0]}+" if band[1] == CHART_SIDE - 1 else band_label(*band)


def _gain(cell: Json) -> Amount:
    return Amount(Estimate(**cell["gain"]), Unit.POINTS, change=True)


def _place(chart: Chart, cell: Json) -> list[str]:
    return [_label(cell["position"][axis.name]) for axis in chart.axes]


def _findings(chart: Chart, cells: Cells) -> list[str]:
    words = {"title": chart.title, "bold": chart.bold, "safe": chart.safe}
    solid = [cell for cell in cells if not cell["thin"] and cell["gain"]["low"] is not None]
    if not solid:
        none = Text(
            "{title}: the question never came up, or too rarely to chart.",
            "{title}: 그런 선택이 없거나 너무 드물어 차트를 만들 수 없습니다.",
        )
        return [none(**words)]
    total = sum(cell["positions"] for cell in cells)
    better = sum(cell["positions"] for cell in solid if cell["gain"]["low"] > 0)
    worse = sum(cell["positions"] for cell in solid if cell["gain"]["high"] < 0)
    summary = Text(
        "{title}: of {total:,} positions, {better:.0%} lie in cells where {bold} clearly makes more, "
        "and {worse:.0%} where {safe} does.",
        "{title}: 국면 {total:,}개 가운데 {bold} 쪽이 분명히 나은 칸에 {better:.0%}, "
        "{safe} 쪽이 분명히 나은 칸에 {worse:.0%}가 속합니다.",
    )
    found = [summary(total=total, better=better / total, worse=worse / total, **words)]
    extremes = {
        Text(
            "The surest best case for {bold} is {where}: {gain}.",
            "{bold} 쪽에 가장 확실히 유리한 칸은 {where}: {gain}.",
        ): max(solid, key=lambda cell: cell["gain"]["low"]),
        Text(
            "The surest worst case for {bold} is {where}: {gain}.",
            "{bold} 쪽에 가장 확실히 불리한 칸은 {where}: {gain}.",
        ): min(solid, key=lambda cell: cell["gain"]["high"]),
    }
    for sentence, cell in extremes.items():
        where = ", ".join(
            f"{str(axis.title).lower()} {label}" for axis, label in zip(chart.axes, _place(chart, cell), strict=True)
        )
        found.append(sentence(where=where, gain=_gain(cell), **words))
    return found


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
        [_label(band) for band in axis.bands() if any(cell["position"][axis.name] == list(band) for cell in cells)]
        for axis in (down, across)
    )
    for number, band in enumerate(panels.bands()):
        shown = {
            (row, column): cell
            for cell in cells
            for panel, row, column in [_place(chart, cell)]
            if panel == _label(band)
        }
        thin = frozenset(place for place, cell in shown.items() if cell["thin"])
        grid = pictures.Grid("", rows, columns, {place: _gain(cell) for place, cell in shown.items()}, thin)
        parts += pictures.heat_map(
            f"{chart.name}_{number}", f"{panels.title}: {_label(band)}", grid, down.title, across.title, axis
        )
    notes = {
        "thin": Text("thin", "표본 적음"),
        "too_skewed": Text("skewed: the interval may be too narrow", "치우침: 구간이 좁을 수 있음"),
    }
    listed = [
        (
            *_place(chart, cell),
            _gain(cell),
            cell["positions"],
            next((note for key, note in notes.items() if cell[key]), ""),
        )
        for cell in cells
    ]
    head = (*(each.title for each in chart.axes), axis, Text("Positions", "국면 수"), Text("Note", "비고"))
    return Section(chart.title, [*parts, Table(chart.name, Text("Every cell", "모든 칸"), head, listed, folded=True)])


def _document(data: Json, folder: Path) -> Document:
    plan = Plan.from_json(data)
    game, edge = plan.game, Amount(Estimate(**data["follower_edge"]), Unit.POINTS, change=True)
    charted = [(chart, data["charts"][chart.name]) for chart in game.charts]
    follower = Text(
        "On {fresh} with a fresh seed, {name} following these charts has an "
        "edge of {edge} a round over the same player "
        "always answering {safe}. Its strategy file is {file}",
        "새 시드의 {fresh}에서, 이 차트를 따르는 {name} 전략은 늘 {safe}만 고르는 같은 전략보다 판당 {edge} 앞섭니다. "
        "전략 파일: {file}",
    )
    safe = Text(" or ", "·")().join(str(chart.safe) for chart in game.charts)
    findings = [
        *(finding for chart, cells in charted for finding in _findings(chart, cells)),
        follower(
            fresh=size_in_words(plan, edge.estimate.n),
            name=plan.players[0].label,
            edge=edge,
            safe=safe,
            file=folder / FOLLOWER,
        ),
    ]
    findings = findings if any(cells for _, cells in charted) else findings[:-1]
    command = command_line(GAMES[game.name].chart_command, *plan.flags(), *plan.player_flags())
    sections = [*(_section(chart, cells) for chart, cells in charted if cells), about(plan, plan.players, command)]
    caution = Text(
        "The values hold for these players ({names}), who also play out each answer. Other players give other charts.",
        "이 값은 국면을 만들고 끝까지 둔 전략({names})에 대한 것입니다. 전략이 다르면 차트도 달라집니다.",
    )
    glossary = game.catalogue(plan.rules).glossary
    return Document(
        f"{game.title}: {game.charts[0].title}",
        subtitle(plan),
        findings,
        sections,
        glossary,
        (),
        [caution(names=", ".join(plan.labels))],
    )


def report_again(folder: Path) -> Result:
    data, document = read_manifest(folder, lambda stored: (stored, _document(stored, folder)))
    return publish(document, {**data, "strategy_file": str(folder / FOLLOWER)}, folder, [])
