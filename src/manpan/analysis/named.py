"""Figures as users name them, in targets and in --precision."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import NamedTuple

from manpan.analysis.points import SHAPES, Points
from manpan.analysis.summary import Key, Summary
from manpan.base import limits, values
from manpan.base.errors import InputError, quoted, unknown, words_of
from manpan.base.text import Text
from manpan.engine.metrics.measures import PERCENTAGES, Measure
from manpan.games.dataset import DataSet
from manpan.stats.estimate import Estimate, Z
from manpan.stats.moments import Moments
from manpan.stats.ratios import FEW_UNITS

_OF_A_PLAYER = re.compile(r"\s*(?P<metric>[\w-]+|.+:\w+)\s*\[(?P<player>.*)\]")


class Figure(NamedTuple):
    metric: str
    player: int | None = None
    """The player's number in the data set's lineup, counted from 1. None means all the players together."""

    @classmethod
    def parse(cls, typed: str, metrics: Mapping[str, Measure], dataset: DataSet) -> "Figure":
        """Parse NAME or NAME[PLAYER]."""
        of_player = _OF_A_PLAYER.fullmatch(typed) if len(typed) < 4 * limits.NAME_CHARACTERS else None
        measure = metrics[find_metric(of_player["metric"] if of_player else typed, metrics)]
        if of_player and (measure.y is None or not measure.basis.whose):
            hint = (
                Text(" Use own_bust_rate.", " own_bust_rate 지표를 쓰세요.")
                if measure.name == "bust_rate"
                else Text(" Leave the brackets out.", " 대괄호를 빼세요.")
            )
            raise InputError(
                Text(
                    "{measure} is not one player's figure.{hint}",
                    "{measure} 지표는 플레이어별로 나뉘지 않습니다.{hint}",
                ),
                measure=measure.name,
                hint=hint,
            )
        player = _player_named(of_player["player"].strip(), dataset) if of_player else None
        if player and dataset.pools_unlike_players(dataset.lineup[player - 1]):
            raise InputError(
                Text(
                    "{typed}: players with one name are measured together, and in fixed seats they fare differently. "
                    "Give each a strategy file with a name of its own, or leave --fixed-seats out.",
                    "{typed}: 이름이 같은 플레이어는 합쳐서 재는데, 자리가 고정되면 성적이 서로 다릅니다. 이름이 다른 "
                    "전략 파일을 각각 주거나 --fixed-seats 옵션을 빼세요.",
                ),
                typed=quoted(typed),
            )
        return cls(measure.name, player)

    def __str__(self) -> str:
        return f"{self.metric}[{self.player}]" if self.player else self.metric


def _player_named(typed: str, dataset: DataSet) -> int:
    labels = dataset.lineup
    if typed in labels:
        return labels.index(typed) + 1
    if typed.isdecimal() and 1 <= int(typed) <= len(labels):
        return int(typed)
    raise InputError(
        Text("{cause} Or give its number, from 1 to {n}.", "{cause} 1부터 {n}까지의 번호로 적어도 됩니다."),
        cause=words_of(unknown(Text("player", "플레이어"), typed, labels)),
        n=len(labels),
    )


def measures_of(dataset: DataSet) -> dict[str, Measure]:
    """Return every measure that a user can name, by its name."""
    return dataset.catalogue.scalars | {each.name: each for each in dataset.catalogue.players.measures} | SHAPES


def find_metric(typed: str, metrics: Iterable[str]) -> str:
    for alike in (str.strip, values.folded):
        for name in metrics:
            if alike(name) == alike(typed):
                return name
    raise unknown(Text("metric", "지표"), typed, metrics)


def value_for(measure: Measure, typed: object) -> float:
    """Parse a number that the user typed for a measure, and refuse one that the measure could not have."""
    is_share = measure.unit in PERCENTAGES
    # An amount takes no percentage, since 5% of some points is not 0.05 points.
    percent = values.PERCENT if is_share or not measure.is_amount else ()
    number = values.amount(typed, (*percent, "원", "won", "점", "points"))
    if number is None or abs(number) > 10**30:
        raise InputError(
            Text("{measure} needs a number, not {typed}.", "{measure} 지표에는 숫자가 필요합니다. 받은 값: {typed}."),
            measure=measure.name,
            typed=quoted(typed),
        )
    if is_share and not -measure.signed <= number <= 1:
        raise InputError(
            Text(
                "{measure} lies between 0 and 1, so {typed} decides nothing. Write 0.55 or 55%.",
                "{measure} 지표는 0과 1 사이이므로 {typed} 값으로는 아무것도 가릴 수 없습니다. 0.55 또는 55%처럼 "
                "적으세요.",
            ),
            measure=measure.name,
            typed=quoted(typed),
        )
    return float(number)


def strategy_of(dataset: DataSet, player: int | None) -> int | None:
    """Return the `Key.of` under which a summary keeps this player's figures."""
    return None if player is None or len(dataset.labels) == 1 else dataset.labels.index(dataset.lineup[player - 1])


def estimate_in(
    measures: Mapping[str, Measure], moments_of: Callable[[Measure], Moments | None], measure: Measure, z: float = Z
) -> Estimate:
    """Estimate a measure.

    If the measure `rests_on` a rare part of itself, it gets no interval until there are enough units for that part to
    have one.
    """
    moments = moments_of(measure)
    if moments and measure.rests_on and (part := moments_of(measures[measure.rests_on])):
        moments = moments if part.nonzero >= FEW_UNITS else replace(moments, nonzero=part.nonzero)
    return measure.estimate(moments, z)


def estimate_of(dataset: DataSet, summary: Summary, figure: Figure) -> Estimate:
    measures, strategy = measures_of(dataset), strategy_of(dataset, figure.player)
    if (measure := measures.get(figure.metric)) is None:  # The metric does not exist under these rules.
        return Estimate(None, None, None, 0)
    if measure.name in SHAPES:
        return Points(summary, None).estimate(measure)
    return estimate_in(measures, lambda each: summary.get(Moments, Key(each.key, strategy)), measure)
