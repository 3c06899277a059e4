"""Figures as users name them, in targets and in --precision."""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import NamedTuple

from manpan.analysis.points import SHAPES, Points
from manpan.analysis.summary import Key, Summary
from manpan.base import limits, values
from manpan.base.errors import InputError, quoted, unknown, words_of
from manpan.base.names import squeezed
from manpan.base.text import Text
from manpan.engine.game import KOREAN_STRATEGIES
from manpan.engine.metrics.measures import PERCENTAGES, Measure
from manpan.engine.settings.setting import POINTS, WON
from manpan.games.dataset import DataSet
from manpan.stats.estimate import Estimate, Z
from manpan.stats.moments import Moments
from manpan.stats.ratios import FEW_UNITS

_LONGEST = 4 * limits.NAME_CHARACTERS
_KOREAN = {
    "bust_rate": ("파산 확률", "파산율", "파산 비율", "올인 확률"),
    "own_bust_rate": ("개인 파산 확률",),
    "zero_rate": ("잔액 0 확률", "잔액이 0이 될 확률"),
    "money_per_round": ("판당 오가는 돈", "오가는 돈"),
    "fee_per_round": ("판당 수수료",),
    "refill_per_round": ("판당 충전액",),
    "money_growth_per_round": ("판당 머니 증가", "머니 증가"),
    "net_per_round": ("판당 손익", "손익"),
    "dealer_win_rate": ("선 승률",),
    "mean_turns": ("판의 길이", "판 길이"),
    "go_rate": ("고율",),
    "skill_share": ("실력 보상", "실력의 몫"),
    "skill_edge": ("실력 우위",),
}
"""Short Korean names for the figures that are typed most often. Every figure also goes by its title."""


class Figure(NamedTuple):
    metric: str
    player: int | None = None
    """The player's number in the data set's lineup, counted from 1. None means all the players together."""

    @classmethod
    def parse(cls, typed: str, metrics: Mapping[str, Measure], dataset: DataSet) -> "Figure":
        """Parse NAME or NAME[PLAYER]."""
        if whole := _matching(typed[:_LONGEST], metrics):  # The figures of an economy's groups have brackets.
            return cls(whole[0])
        # A listed rule's name and a player's label may hold brackets too, so each place to split is tried.
        splits = [
            (typed[: each.start()], typed.rstrip()[each.end() : -1]) for each in re.finditer(r"\[", typed[:_LONGEST])
        ]
        splits = splits if typed.rstrip().endswith("]") else []
        name, of_player = next(
            (each for each in splits if _matching(each[0], metrics)), splits[0] if splits else (typed, None)
        )
        measure = metrics[find_metric(name, metrics)]
        if of_player is not None and any(each.startswith(f"{measure.name}[") for each in metrics):
            raise unknown(Text("metric", "지표"), typed, (each for each in metrics if each.startswith(measure.name)))
        if of_player is not None and (measure.y is None or not measure.basis.whose):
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
        player = None if of_player is None else _player_named(of_player.strip(), dataset)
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
    typed = next((name for name, korean in KOREAN_STRATEGIES.items() if korean == typed and typed not in labels), typed)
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


def _korean_names(measure: Measure) -> tuple[str, ...]:
    return (*_KOREAN.get(measure.name, ()), measure.title.ko)


def _loosely(name: str) -> str:
    return re.sub(r"""[“”"':()[\]]""", "", squeezed(name))


def _matching(typed: str, metrics: Mapping[str, Measure]) -> list[str]:
    exact = ([name for name in metrics if alike(name) == alike(typed)] for alike in (str.strip, values.folded))
    titled = (
        name
        for name, each in metrics.items()
        if _loosely(typed) in map(_loosely, (each.title.en, *_korean_names(each)))
    )
    return next(filter(None, exact), None) or list(titled)


def find_metric(typed: str, metrics: Mapping[str, Measure]) -> str:
    """Find a figure by its name, its title in either language, or a short Korean name."""
    if not (names := _matching(typed, metrics)):
        raise unknown(
            Text("metric", "지표"), typed, metrics, {name: _korean_names(each) for name, each in metrics.items()}
        )
    return names[0]


def value_for(measure: Measure, typed: object) -> float:
    """Parse a number that the user typed for a measure, and refuse one that the measure could not have."""
    is_share = measure.unit in PERCENTAGES
    # An amount takes no percentage, since 5% of some points is not 0.05 points.
    percent = values.PERCENT if is_share or not measure.is_amount else ()
    number = values.amount(typed, (*percent, *WON, *POINTS))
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


def is_even_by_definition(measure: Measure, dataset: DataSet) -> bool:
    """Whether a figure, taken over all the players, is known without play, as their win rate is."""
    return measure.name in ("win_rate", "edge_per_round") or (
        measure.name == "net_per_round" and not dataset.rules["fee_percent"]
    )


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
