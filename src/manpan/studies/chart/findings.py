"""What a chart study found, in sentences."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from manpan.base.text import Text
from manpan.engine.core.control import CHART_SIDE
from manpan.engine.game import Chart
from manpan.engine.metrics.measures import Unit
from manpan.report.about import size_in_words
from manpan.report.document import Tile, when
from manpan.report.labels import STRATEGY_FILE, band_label
from manpan.report.names import settings_in_words
from manpan.report.numbers import Amount
from manpan.studies.chart.design import Cell, Charted

FOLLOWER = "follower.toml"
Cells = Sequence[Cell]


def range_label(band: Sequence[int]) -> str:
    return f"{band[0]}+" if band[1] == CHART_SIDE - 1 else band_label(*band)


def gain_in(cell: Cell) -> Amount:
    return Amount(cell.gain, Unit.POINTS, change=True)


def place_labels(chart: Chart, cell: Cell) -> list[str]:
    return [range_label(cell.position[axis.name]) for axis in chart.axes]


def solid(cells: Cells) -> list[Cell]:
    """Keep the cells that can be judged: those that are not thin, and whose interval has a lower end."""
    return [cell for cell in cells if not cell.thin and cell.gain.low is not None]


def verdict(cell: Cell) -> int:
    """Return 1 if the bold answer is clearly better, -1 if the safe answer is, and 0 if neither is."""
    return int(cell.gain.ends[0] > 0) - int(cell.gain.ends[1] < 0)


def share_of(cells: Cells, wanted: int) -> float:
    """Return the share of all positions that lie in solid cells with the `wanted` verdict."""
    chosen = sum(cell.positions for cell in solid(cells) if verdict(cell) == wanted)
    return float(chosen / (sum(cell.positions for cell in cells) or 1))


def _findings(chart: Chart, cells: Cells) -> list[str]:
    words = {"title": chart.title, "bold": chart.bold, "safe": chart.safe}
    if not cells:
        return [Text("{title}: the question never came up.", "{title}: 그런 선택은 한 번도 없었습니다.")(**words)]
    if not (sure := solid(cells)):
        few = Text(
            "{title}: no cell came up often enough to judge. Play more matches.",
            "{title}: 판단할 만큼 자주 나온 칸이 없습니다. 매치 수를 늘리세요.",
        )
        return [few(**words)]
    summary = Text(
        "“{bold}” is clearly better in {better:.0%} of positions, and “{safe}” in {worse:.0%}.",
        "상황의 {better:.0%}에서는 {bold} 쪽이, {worse:.0%}에서는 {safe} 쪽이 분명히 낫습니다.",
    )
    sentences = [summary(better=share_of(cells, 1), worse=share_of(cells, -1), **words)]
    extremes = {
        Text(
            "The surest best case for {bold} is {where}: {gain}.",
            "{bold} 쪽에 가장 확실히 유리한 칸은 {where}: {gain}.",
        ): max(sure, key=lambda cell: cell.gain.ends[0]),
        Text(
            "The surest worst case for {bold} is {where}: {gain}.",
            "{bold} 쪽에 가장 확실히 불리한 칸은 {where}: {gain}.",
        ): min(sure, key=lambda cell: cell.gain.ends[1]),
    }
    for sign, (sentence, cell) in zip((1, -1), extremes.items(), strict=True):
        where = ", ".join(
            f"{str(axis.title).lower()} {label}"
            for axis, label in zip(chart.axes, place_labels(chart, cell), strict=True)
        )
        sentences += when(verdict(cell) == sign, sentence(where=where, gain=gain_in(cell).brief, **words))
    return sentences


def _shift(chart: Chart, name: str, before: Cells, after: Cells) -> list[str]:
    was = {str(cell.position): verdict(cell) for cell in solid(before)}
    turned = [verdict(cell) for cell in solid(after) if verdict(cell) * was.get(str(cell.position), 0) < 0]
    moved = Text(
        "With {name}, “{bold}” is clearly better in {now:.0%} of positions, against {was:.0%} before.",
        "{name}: {bold} 쪽이 분명히 나은 상황이 {was:.0%}에서 {now:.0%}가 됩니다.",
    )
    cells = Text(
        "With {name}, cells that clearly turn to {bold}: {bolder}, and to {safe}: {safer}.",
        "{name}: {bold} 쪽으로 분명히 바뀐 칸은 {bolder}개, {safe} 쪽으로 바뀐 칸은 {safer}개입니다.",
    )
    words = {"name": name, "bold": chart.bold, "safe": chart.safe}
    return [
        moved(was=share_of(before, 1), now=share_of(after, 1), **words),
        *when(turned, cells(bolder=turned.count(1), safer=turned.count(-1), **words)),
    ]


class Findings:
    def __init__(self, record: Charted) -> None:
        self.record, self.plan = record, record.plan
        game = self.plan.game
        self.charted: list[tuple[Chart, Cells]] = [(chart, record.charts[chart.name]) for chart in game.charts]
        self.variants: dict[str, Mapping[str, Cells]] = {
            settings_in_words(game, each.rules): each.charts for each in record.variants
        }
        self.edge = Amount(record.follower_edge, Unit.POINTS, change=True)
        self._of_charts = [finding for chart, cells in self.charted for finding in _findings(chart, cells)]

    def shifts(self) -> list[tuple[Chart, str, Cells, Cells]]:
        """List each variant's cells beside the baseline's, as (chart, variant's name, before, after).

        They are ordered by the change in the share of positions that favour the bold answer, largest first.
        """
        shifts = [
            (chart, name, cells, varied[chart.name])
            for chart, cells in self.charted
            for name, varied in self.variants.items()
            if solid(cells) and solid(varied[chart.name])
            if chart is self.charted[0][0] or share_of(cells, 1) or share_of(varied[chart.name], 1)
        ]
        return sorted(shifts, key=lambda each: -abs(share_of(each[2], 1) - share_of(each[3], 1)))

    def sentences(self, folder: Path) -> list[str]:
        follower = Text(
            "Following these charts gains {edge} a round on always answering {safe}, in {fresh} with a fresh seed.",
            "이 차트를 따르면 늘 {safe}만 고를 때보다 판당 손익이 {edge} 달라집니다(새 시드의 {fresh}).",
        )
        safe = Text(" or ", "·")().join(str(chart.safe) for chart, _ in self.charted)
        followed = follower(fresh=size_in_words(self.plan, self.edge.estimate.n), edge=self.edge, safe=safe)
        return [
            *(sentence for each in self.shifts() for sentence in _shift(*each)),
            *self._of_charts,
            *when(any(cells for _, cells in self.charted), followed, STRATEGY_FILE(file=folder / FOLLOWER)),
        ]

    def tiles(self) -> list[Tile]:
        (chart, cells), better = self.charted[0], Text("Better to {answer}", "{answer} 쪽이 나은 상황")
        of_positions = Text("of positions", "기준 규칙") if self.variants else Text("of positions", "전체 상황 가운데")
        shares = {chart.bold: share_of(cells, 1), chart.safe: share_of(cells, -1)}
        return [
            *(
                Tile(better(answer=answer), f"{share:.0%}" if solid(cells) else "?", of_positions)
                for answer, share in shares.items()
            ),
            *(
                Tile(better(answer=each.bold), f"{share_of(after, 1):.0%}", name)
                for each, name, _, after in self.shifts()[:2]
            ),
            Tile(Text("Following the charts", "차트를 따를 때의 우위"), self.edge, Text("a round", "판당")),
            Tile(Text("Positions played out", "끝까지 쳐 본 상황"), sum(cell.positions for cell in cells)),
        ]
