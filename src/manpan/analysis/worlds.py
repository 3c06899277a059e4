"""The figures of an economy. Each is a ratio of two sums over a table of its books, and a world is its unit."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np
import polars as pl

from manpan.base.text import Text
from manpan.engine.metrics.measures import PERCENTAGES, Basis, Measure, Unit
from manpan.simulate.service.plan import Service
from manpan.stats import ratios
from manpan.stats.estimate import Estimate, Z
from manpan.stats.moments import Moments, Values
from manpan.stats.ratios import Statistic

Sums = tuple[Values, Values]
"""A figure's y and x in each world."""
Scope = tuple[tuple[str, str], ...]
"""The columns and names that pick a figure's rows, such as (("group", "beginner"),)."""
_TABLES = {
    (): "days",
    ("group",): "groups",
    ("channel",): "channels",
    ("group", "channel"): "seating",
    ("group", "other"): "flows",
}
_MILLION = 10**6
_USUAL_WIN = 10
"""In points."""


def world_estimate(statistic: Statistic, z: float) -> Estimate:
    """A missing interval needs a second world, and not the many more units that an amount usually does."""
    return replace(statistic.estimate(z), needs=None)


@dataclass(frozen=True, eq=False)
class WorldMeasure(Measure):
    step: float = 1
    """How much one more event would add to y, or 0 if the service leaves nothing about this figure to chance."""
    scope: Scope = ()
    last_day: bool = False
    """Whether the figure is a level at the end of a period, and not a sum over its days."""

    @property
    def plain_name(self) -> str:
        return self.name.partition("[")[0]

    def statistic(self, moments: Moments) -> Statistic:
        trials = float(moments.sums[(1,)]) or 1
        return ratios.of_large_units(ratios.combination(moments, {(0, 1): 1}), self.step / trials)

    def estimate(self, moments: Moments | None, z: float = Z) -> Estimate:
        if moments is None:
            return super().estimate(None)
        most = 1.0 if self.unit in PERCENTAGES or self.name == "gini" else math.inf
        return world_estimate(self.statistic(moments), z).within(-math.inf if self.signed else 0.0, most)

    def of(self, sums: Sums, z: float = Z) -> Estimate:
        return self.estimate(Moments.of(sums, skew=True), z)

    def change(self, sums: Sums, before: Sums, step_before: float = 0) -> Statistic:
        """The change from `before`, paired by world."""
        statistic = ratios.combination(Moments.of((*sums, *before), skew=True), {(0, 1): 1, (2, 3): -1})
        grain = max(self.step, step_before) / (min(sums[1].sum(), before[1].sum()) or 1)
        return ratios.of_large_units(statistic.resting_on(int(np.count_nonzero(before[1]))), grain)


def _declared(
    service: Service, founders: int, channels: Iterable[str], quitting: bool
) -> Iterator[tuple[str, WorldMeasure]]:
    """Yield each figure, after the letters of whom it is measured for: the service, each group or each channel."""
    col, daily, rules = pl.col, service.daily, list(map(service.rules_of, channels))
    win = _USUAL_WIN * max(each["point_value"] for each in rules)
    fee = _USUAL_WIN * max(each["point_value"] * each["fee_percent"] / 100 for each in rules)
    refill, gift = daily["refill_amount"] * bool(daily["refills"]), daily["gift"] * quitting
    leaving = min(service.entries) * quitting
    any_money, joined = max(fee, refill, gift, leaving), col("joined") - col("founded")
    growth = joined + col("gifts") + col("refills") + col("net") - col("left")

    def basis(x: pl.Expr, name: Text) -> Basis:
        return Basis("days", x, name, None)

    days = basis(col("day") >= 0, Text("days", "전체 날"))
    playing = basis(col("playing"), Text("accounts' days with a sitting", "계정이 게임한 날"))
    queued = basis(col("sat") + col("waited"), Text("places in a queue", "줄을 선 횟수"))
    wishes = basis(queued.x + col("shut_out"), Text("wishes to play", "게임하려던 횟수"))
    first = basis(days.x.cast(pl.Int64) * founders, Text("the first accounts", "처음부터 있던 계정"))
    rounds = basis(col("rounds"), Text("all rounds", "전체 판"))
    wins = basis(col("wins"), Text("rounds with a winner", "승자가 있는 판"))
    accounts = basis(col("accounts"), Text("accounts", "전체 계정"))

    def flow(name: str, title: Text, y: pl.Expr, step: float, signed: bool = False) -> WorldMeasure:
        return WorldMeasure(f"{name}_per_day", title, y, days, Unit.WON, signed, off=not step, step=step)

    def level(name: str, title: Text, y: pl.Expr, over: Basis, unit: Unit, step: float) -> WorldMeasure:
        return WorldMeasure(name, title, y, over, unit, step=step, last_day=True)

    def count(name: str, title: Text, y: pl.Expr, over: Basis, step: float = 1) -> WorldMeasure:
        return WorldMeasure(name, title, y, over, Unit.NUMBER, step=step)

    growing = replace(
        flow("money_growth", Text("Money growth a day", "하루 머니 증가"), growth, any_money, True), off=False
    )
    yield from (("s", growing), ("g", replace(growing, step=max(any_money, win))))
    lately = col("day") >= service.days - max(service.days // 4, 1)
    late = Text("Money growth a day, in the last quarter", "마지막 4분의 1 기간의 하루 머니 증가")
    yield (
        "s",
        replace(
            growing,
            name="late_growth_per_day",
            title=late,
            y=growth * lately,
            basis=basis(lately, Text("the last quarter of the days", "마지막 4분의 1 기간")),
        ),
    )
    yield "sgc", flow("fees", Text("Fees a day", "하루 수수료"), col("fees"), fee)
    yield "sg", flow("refills", Text("Refills a day", "하루 충전액"), col("refills"), refill)
    yield "sg", replace(flow("gifts", Text("Gifts a day", "하루 출석 보상"), col("gifts"), gift), off=not daily["gift"])
    nobody_joins = not any(each["joining"] for each in service.groups.values())
    yield (
        "sg",
        replace(
            flow("joined", Text("New accounts' money a day", "하루 신규 가입자의 돈"), joined, 0), off=nobody_joins
        ),
    )
    yield "sg", flow("left", Text("Money that leaves a day", "하루에 떠난 계정의 돈"), col("left"), leaving)
    yield "g", flow("net", Text("Winnings a day, after fees", "수수료를 뺀 하루 손익"), col("net"), win, True)
    yield "sg", WorldMeasure("all_in_rate", Text("All-in rate", "올인 비율"), col("all_in"), playing)
    limited = bool(daily["loss_limit"])
    at_limit = Text("Days that end at the loss limit", "손실 한도에 닿은 비율")
    yield "sg", WorldMeasure("loss_limit_rate", at_limit, col("at_loss_limit"), playing, off=not limited, step=limited)
    yield (
        "sg",
        WorldMeasure("shut_out_rate", Text("Admitted nowhere", "들어갈 채널이 없는 비율"), col("shut_out"), wishes),
    )
    yield "sgc", WorldMeasure("waiting_rate", Text("Left waiting", "상대가 없어 기다린 비율"), col("waited"), queued)
    yield "sgc", count("seats_per_day", Text("Seats taken a day", "하루에 앉은 자리"), col("sat"), days)
    yield "sc", count("waiting_per_day", Text("Left waiting a day", "하루에 기다린 횟수"), col("waited"), days)
    yield "sc", count("rounds_per_day", Text("Rounds a day", "하루 판 수"), col("rounds"), days)
    seats = basis(col("sat"), Text("seats taken", "앉은 자리"))
    yield (
        "c",
        WorldMeasure("all_in_per_seat", Text("Seats that end all-in", "올인으로 끝난 자리"), col("all_ins"), seats),
    )
    for name, title, y, over, unit, step in (
        ("money_per_round", Text("Money moved per round", "한 판에 오가는 돈"), "payouts", rounds, Unit.WON, win),
        ("fee_per_round", Text("The house's take per round", "한 판의 수수료"), "fees", rounds, Unit.WON, fee),
        ("mean_points", Text("Mean points", "평균 점수"), "points", wins, Unit.POINTS, _USUAL_WIN),
        ("dealer_win_rate", Text("Dealer's win rate", "선의 승률"), "dealer_wins", wins, Unit.SHARE, 1),
    ):
        yield "sc", WorldMeasure(name, title, col(y), over, unit, off=not step, step=step)
    yield "s", level("money", Text("Money in the service", "서비스 안의 돈"), col("money"), days, Unit.WON, any_money)
    yield "sg", level("accounts", Text("Accounts", "계정 수"), col("accounts"), days, Unit.NUMBER, quitting)
    yield "sg", level("mean_balance", Text("Mean balance", "평균 잔액"), col("money"), accounts, Unit.WON, win)
    yield (
        "s",
        level("median_balance", Text("Median balance", "잔액의 중앙값"), col("median_balance"), days, Unit.WON, 1),
    )
    staying = level(
        "survival_rate",
        Text("First accounts still there", "처음 계정 중 남은 비율"),
        col("founders"),
        first,
        Unit.SHARE,
        quitting,
    )
    yield "sg", replace(staying, off=not quitting)
    lasted = count(
        "days_lasted", Text("Days that an account lasts", "계정이 버틴 날수"), col("founders"), first, quitting
    )
    yield "sg", replace(lasted, basis=replace(first, x=(col("day") == 0) * first.x), off=not quitting)
    yield (
        "sg",
        level(
            "never_all_in_rate",
            Text("First accounts never all-in", "처음 계정 중 올인을 겪지 않은 비율"),
            col("never_all_in"),
            first,
            Unit.SHARE,
            1,
        ),
    )
    millionths = replace(days, x=days.x.cast(pl.Int64) * _MILLION)
    yield "s", level("gini", Text("Gini coefficient", "지니 계수"), col("gini") * _MILLION, millionths, Unit.NUMBER, 1)
    held = basis(col("money"), Text("all the money", "전체 돈"))
    richest = Text("Held by the richest tenth", "상위 10%가 가진 돈")
    yield "s", level("richest_tenth_share", richest, col("richest_tenth"), held, Unit.PORTION, win)


def measures_of(service: Service) -> dict[str, WorldMeasure]:
    """Every figure that a target can name. That of a group or a channel has its name in brackets."""

    def declared(letter: str, groups: Iterable[str], channels: Iterable[str]) -> Iterator[WorldMeasure]:
        own = [service.groups[name] for name in groups]
        founders, quitting = sum(each["count"] for each in own), any(each["quits_after"] for each in own)
        return (each for whose, each in _declared(service, founders, channels, quitting) if letter in whose)

    measures = list(declared("s", service.groups, service.channels))
    parts = [("group", name, declared("g", [name], service.channels)) for name in service.groups]
    parts += [("channel", name, declared("c", service.groups, [name])) for name in service.channels]
    for kind, name, own in parts:
        for each in own:
            shared = name in service.groups and name in service.channels and kind == "channel"
            shared &= any(other.name == f"{each.name}[{name}]" for other in measures)
            label = f"channels.{name}" if shared else name
            title = Text(f"{each.title.en} ({{name}})", f"{each.title.ko} ({{name}})").filled(name=label)
            measures.append(replace(each, name=f"{each.name}[{label}]", title=title, scope=((kind, name),)))
    return {each.name: each for each in measures}


def seats_in(group: str, channel: str) -> WorldMeasure:
    """How often a group's accounts sit in a channel in a day."""
    days = Basis("seating", pl.col("day") >= 0, Text("days", "전체 날"), None)
    title = Text("Seats taken a day", "하루에 앉은 자리")
    return WorldMeasure(
        "seats_per_day", title, pl.col("sat"), days, Unit.NUMBER, scope=(("group", group), ("channel", channel))
    )


def winnings_between(service: Service) -> dict[tuple[str, str], WorldMeasure]:
    """For each pair of groups, what the first wins from the second in a day, before fees."""
    days = Basis("flows", pl.col("day") >= 0, Text("days", "전체 날"), None)
    step = _USUAL_WIN * max(service.rules_of(each)["point_value"] for each in service.channels)
    won = WorldMeasure("won_per_day", Text("Won a day", "하루에 딴 돈"), pl.col("won"), days, Unit.WON, True, step=step)
    return {
        pair: replace(won, scope=tuple(zip(("group", "other"), pair, strict=True)))
        for pair in combinations(service.groups, 2)
    }


class Books:
    """The books of all the worlds of one service."""

    def __init__(self, service: Service, tables: Mapping[str, pl.DataFrame]) -> None:
        self.service, self._parts = service, dict[Scope, pl.DataFrame]()
        for keys, table in _TABLES.items():
            ordered = tables[table].sort("world", "day")
            parts = ordered.partition_by(keys, as_dict=True) if keys else {(): ordered}
            self._parts |= {tuple(zip(keys, names, strict=True)): part for names, part in parts.items()}

    def by_period(self, measure: WorldMeasure, periods: Sequence[range]) -> list[Sums]:
        """Sum a figure over each of these periods of days. The sums are Python integers, which cannot overflow."""
        assert measure.y is not None
        rows = self._parts[measure.scope].select(y=measure.y, x=measure.basis.x).cast(pl.Float64)
        y, x = (rows[name].to_numpy().reshape(-1, self.service.days) for name in "yx")
        spans = [slice(days[-1] if measure.last_day else days.start, days.stop) for days in periods]
        return [(_whole(y[:, span].sum(1)), _whole(x[:, span].sum(1))) for span in spans]

    def sums(self, measure: WorldMeasure) -> Sums:
        return self.by_period(measure, [range(self.service.days)])[0]


def _whole(sums: Values) -> Values:
    return np.array(list(map(round, sums.tolist())), object)
