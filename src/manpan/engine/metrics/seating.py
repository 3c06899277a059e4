"""The figures on seats and on whole matches: who gains from their place at the table, and who runs out of money."""

from dataclasses import replace

import polars as pl

from manpan.base.text import Text
from manpan.engine.metrics import economy
from manpan.engine.metrics.measures import (
    MATCHES,
    ROUNDS,
    SEAT_MATCHES,
    WINS,
    Bands,
    Basis,
    Group,
    Measure,
    Unit,
    share,
)
from manpan.engine.settings.setting import RuleSet

ZERO_RATE = "zero_rate"
_LAST_ROUND = pl.col("match").ne_missing(pl.col("match").shift(-1))


def seat_gains(rules: RuleSet, name: str, title: Text, seated: pl.Expr) -> list[Measure]:
    """What a place at the table is worth: its net less the mean net of all seats.

    Taking off the mean stops a fee from hiding an advantage. With a fee, the plain net is a second figure.
    """
    basis = Basis("seats", seated, ROUNDS.name)
    net = Measure(name, title, pl.col("net") * seated, basis, Unit.WON, signed=True)
    if not rules["fee_percent"]:
        return [net]
    after_fees = Text("{title}, after fees", "{title}(수수료를 뺀 뒤)").filled(title=title)
    in_parts = replace(basis, x=seated * pl.col("seats"))
    return [
        replace(net, y=economy.GAIN_TIMES_SEATS * seated, basis=in_parts, kept_as=f"{name}_before_fees"),
        replace(net, name=f"{name}_after_fees", title=after_fees, kept_as=name),
    ]


def _matches(rules: RuleSet) -> list[Measure]:
    """The figures on running out of money.

    With refills, reaching 0 need not end the match, so the titles say whether they count reaching 0 or ending there.
    """
    ends, own = (
        (
            Text("Matches that end with a player at 0", "누군가 잔액 0으로 끝나는 매치"),
            Text("A player's risk of ending at 0, despite refills", "충전을 받고도 잔액 0으로 끝날 확률"),
        )
        if rules["refills"]
        else (
            Text("Matches that end in a bust", "파산으로 끝나는 매치"),
            Text("A player's own risk of a bust", "한 사람이 파산할 확률"),
        )
    )
    reaches = Text("A player's risk of reaching 0", "한 사람의 잔액이 0이 될 확률")
    not_refilled = (pl.col("balance") == 0).cast(pl.Int8) - (pl.col("refill") > 0).cast(pl.Int8)
    return [
        share(ZERO_RATE, reaches, pl.col("reached_zero"), SEAT_MATCHES),
        Measure("bust_rate", ends, (pl.col("bust") > 0) & _LAST_ROUND, MATCHES),
        Measure("own_bust_rate", own, not_refilled, SEAT_MATCHES),
    ]


def seating(rules: RuleSet, *more: Measure) -> list[Group]:
    dealer_wins = pl.col("winner").eq_missing(pl.col("dealer"))
    ahead = pl.col("seat") - pl.col("dealer")
    position = ahead + (ahead < 0) * pl.col("seats")
    dealer = [
        Measure("dealer_win_rate", Text("Dealer's win rate", "선의 승률"), dealer_wins, replace(WINS, whose="dealer")),
        *seat_gains(rules, "dealer_net", Text("Dealer's gain per round", "선이 한 판에 따는 돈"), ahead == 0),
    ]
    before_fees = Text(
        "A seat's gain is its net less the mean net of all seats, which leaves the fee out.",
        "자리의 손익은 그 자리의 순수익에서 모든 자리의 평균 순수익을 뺀 값이어서 수수료의 영향이 없습니다.",
    )
    after_dealer = Bands("position", Text("Seats after the dealer", "선 다음 몇 번째 자리(0이 선)"), position)
    return [
        Group(
            "dealer", Text("The dealer's advantage", "선의 이점"), dealer, before_fees if rules["fee_percent"] else None
        ),
        economy.players(rules).broken_down(after_dealer, Text("Advantage by position", "자리에 따른 유불리")),
        Group("matches", Text("Matches", "매치"), [*_matches(rules), *more]),
    ]
