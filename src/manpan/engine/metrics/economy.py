"""The figures on a room's money: its fee, its refills, and what they leave each player."""

from dataclasses import replace

import polars as pl

from manpan.base.text import Text
from manpan.engine.metrics.measures import (
    ANY_SEAT,
    ONE,
    PLAYERS,
    ROUNDS,
    SEAT_MATCHES,
    SEAT_ROUNDS,
    Group,
    Measure,
    Unit,
)
from manpan.engine.settings.setting import RuleSet

_FEE, _REFILL, _NET = pl.col("fee"), pl.col("refill"), pl.col("net")
GAIN_TIMES_SEATS = _NET * pl.col("seats") + _FEE
"""A seat's net less the mean net of all seats, multiplied by the number of seats so that it stays a whole number."""
_TABLES_ROUNDS = replace(ANY_SEAT, whose=None)


def _in_points(rules: RuleSet, name: str, title: Text, won_times_seats: pl.Expr, signed: bool) -> Measure:
    basis = replace(SEAT_ROUNDS, x=ONE * pl.col("seats").cast(pl.Int64) * rules["point_value"])
    return Measure(name, title, won_times_seats, basis, Unit.POINTS, signed)


def economy(rules: RuleSet) -> list[Group]:
    """The figures on fees and refills.

    They exist under all rules, so that a study can compare a room that has refills with a room that has none.
    """
    charged, refilled = rules["fee_percent"] > 0, rules["refills"] > 0
    take = Text("The house's take per round", "한 판의 수수료")
    made = Text("Money made by refills per round", "한 판에 충전으로 풀리는 돈")
    growth = Text("Refills less fees, per round", "한 판의 충전액에서 수수료를 뺀 돈")
    used = Text("Refills that a player uses", "참가자가 받는 충전")
    needed = _in_points(
        rules, "break_even_edge", Text("The edge that breaks even", "본전이 되는 판당 우위"), _FEE, False
    )
    measures = [
        Measure("fee_per_round", take, _FEE, replace(ROUNDS, whose=None), Unit.WON, off=not charged),
        Measure("refill_per_round", made, _REFILL, _TABLES_ROUNDS, Unit.WON, off=not refilled),
        Measure(
            "money_growth_per_round",
            growth,
            _REFILL + _NET,
            _TABLES_ROUNDS,
            Unit.WON,
            signed=True,
            off=not (charged or refilled),
            rests_on="refill_per_round" if refilled else "",
        ),
        Measure("refills_used", used, _REFILL > 0, SEAT_MATCHES, Unit.TIMES, off=not refilled),
        replace(needed, basis=replace(needed.basis, whose=None), off=not charged),
    ]
    return [Group("economy", Text("Money in and out of the room", "방에 들고 나는 돈"), measures)]


def players(rules: RuleSet) -> Group:
    """Each player's results. With a fee the mean net is below 0, so a player's edge is shown beside its net."""
    if not rules["fee_percent"]:
        return PLAYERS
    wins, net = PLAYERS.measures
    edge = _in_points(rules, "edge_per_round", Text("Edge per round", "판당 우위"), GAIN_TIMES_SEATS, True)
    note = Text(
        "An edge is a player's net less the mean net of all seats.",
        "우위는 그 사람의 순수익에서 모든 자리의 평균 순수익을 뺀 값입니다.",
    )
    after = replace(net, title=Text("Net per round, after fees", "수수료를 뺀 판당 순수익"))
    return replace(PLAYERS, measures=[wins, after, edge], note=note)
