"""What a chart found, in sentences."""

from collections.abc import Sequence
from pathlib import Path

from manpan.base.files import Json
from manpan.base.text import Text
from manpan.engine.control import CHART_SIDE
from manpan.engine.game import Chart
from manpan.engine.measures import Unit
from manpan.report.about import size_in_words
from manpan.report.document import when
from manpan.report.labels import band_label
from manpan.report.numbers import Amount
from manpan.simulate.plan import Plan
from manpan.stats.estimate import Estimate

FOLLOWER = "follower.toml"
Cells = Sequence[Json]


def range_label(band: Sequence[int]) -> str:
    return f"{band[0]}+" if band[1] == CHART_SIDE - 1 else band_label(*band)


def gain_in(cell: Json) -> Amount:
    return Amount(Estimate(**cell["gain"]), Unit.POINTS, change=True)


def place_labels(chart: Chart, cell: Json) -> list[str]:
    return [range_label(cell["position"][axis.name]) for axis in chart.axes]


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
            f"{str(axis.title).lower()} {label}"
            for axis, label in zip(chart.axes, place_labels(chart, cell), strict=True)
        )
        found.append(sentence(where=where, gain=gain_in(cell), **words))
    return found


class Findings:
    def __init__(self, data: Json) -> None:
        """`data` is what the folder's manifest holds."""
        self.data, self.plan = data, Plan.from_json(data)
        self.charted: list[tuple[Chart, Cells]] = [
            (chart, data["charts"][chart.name]) for chart in self.plan.game.charts
        ]
        self._edge = Amount(Estimate(**data["follower_edge"]), Unit.POINTS, change=True)
        self._of_charts = [finding for chart, cells in self.charted for finding in _findings(chart, cells)]

    def sentences(self, folder: Path) -> list[str]:
        follower = Text(
            "On {fresh} with a fresh seed, {name} following these charts has an "
            "edge of {edge} a round over the same player "
            "always answering {safe}. Its strategy file is {file}",
            "새 시드의 {fresh}에서, 이 차트를 따르는 {name} 전략은 늘 {safe}만 고르는 같은 전략보다 판당 {edge} "
            "앞섭니다. 전략 파일: {file}",
        )
        plan, safe = self.plan, Text(" or ", "·")().join(str(chart.safe) for chart, _ in self.charted)
        fresh = size_in_words(plan, self._edge.estimate.n)
        followed = follower(fresh=fresh, name=plan.players[0].label, edge=self._edge, safe=safe, file=folder / FOLLOWER)
        return [*self._of_charts, *when(any(cells for _, cells in self.charted), followed)]
