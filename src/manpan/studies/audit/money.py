"""Checking a round's money from its row of results alone, when it cannot be replayed.

The row does not show side payments, or every cap. A round is wrong only if no such thing could explain it.
"""

from itertools import product
from typing import NamedTuple

import numpy as np
import polars as pl

from manpan.engine.core.money import fee_on
from manpan.engine.core.state import NOBODY
from manpan.engine.metrics.checks import Checks
from manpan.engine.settings.stakes import MOST_OWED
from manpan.kernel.jit import uncompiled
from manpan.replays.logged import chain_of
from manpan.stats.moments import Values
from manpan.studies.audit.evidence import Evidence


class Money(NamedTuple):
    """For each round: the house's fee and the winner's net, as logged and by the rules. They agree if they can."""

    known: Values
    leeway: Values
    """Whether the rules allow more than one payment, as far as the row shows."""
    winner: Values
    fee: tuple[Values, Values]
    net: tuple[Values, Values]


def _column(evidence: Evidence, name: str, otherwise: int) -> Values:
    if not evidence.gives("rounds", name):
        return np.full(len(evidence.rounds), otherwise)
    return evidence.rounds[name].cast(pl.Int64).fill_null(otherwise).to_numpy()


def _may_run_out(evidence: Evidence, nets: Values, side: int) -> tuple[Values, Values]:
    """Whether a balance may have limited a payment, and the least that any seat held, which the win cap depends on."""
    if not evidence.gives("seats", "balance"):
        is_last = np.append(evidence.rounds["round"].to_numpy()[1:] == 0, True)
        return is_last | bool(evidence.plan.rules["refills"]), np.zeros(len(nets), int)
    after = evidence.by_seat(pl.col("balance").fill_null(0))
    least = (after - nets).min(axis=1) - side
    return (after.min(axis=1) <= side) | (least <= 0), least


def money_in(evidence: Evidence, checks: Checks) -> Money:
    plan, view = evidence.plan, chain_of(evidence.plan).visible
    rules, value, others = plan.rules, plan.rules["point_value"], plan.seats - 1
    nets = evidence.by_seat(pl.col("net").fill_null(0))
    known = np.asarray(evidence.by_seat(pl.col("net").is_not_null()).all(axis=1))
    sides = {others * own - sum(rest) for own, *rest in product(checks.side_points, repeat=plan.seats)}
    side, points, winner = max(sides) * value, _column(evidence, "points", -1), _column(evidence, "winner", NOBODY)
    if not evidence.gives("rounds", "winner"):
        # Side payments may leave the winner behind another seat, so a small win's points then say nothing.
        winner, points = nets.argmax(axis=1), np.where(points * (value / others) > 2 * side, points, -1)
    points = np.where(winner == NOBODY, 0, points)
    net = np.take_along_axis(nets, np.where(winner == NOBODY, nets.argmax(axis=1), winner)[:, None], 1)[:, 0]
    fee, due = -nets.sum(axis=1), np.minimum(points, MOST_OWED // value + 1) * value

    ran_out, least = _may_run_out(evidence, nets, side)
    cap = np.minimum(float(rules["win_cap"]) * least, MOST_OWED).astype(int) if rules["win_cap"] else MOST_OWED
    pushed, unbounded = _column(evidence, "pushed", -1) * checks.may_push, points < 0
    unbounded |= checks.has_pot & (_column(evidence, "carry", 0) != 1) & (winner != NOBODY)
    most = np.minimum(np.where(unbounded, MOST_OWED, due), others * rules["money_limit"] or MOST_OWED) * (pushed != 1)
    fewest = np.where(ran_out, 0, np.minimum(np.minimum(due, rules["money_limit"] or MOST_OWED), cap).clip(0, most))

    def fee_of(won: Values) -> Values:
        return np.asarray(uncompiled(fee_on)(view, won) + 0 * won)  # type: ignore[arg-type]

    right = ran_out & (side > 0) & (net + fee <= most + side) & (fee >= 0) & (fee <= fee_of(net + fee + side))
    for won in (net + fee - each * value for each in sides):
        right |= (fee == fee_of(won)) & (((fewest <= won) & (won <= most)) | ((won == 0) & (pushed != 0)))
    won, right = (net + fee).clip(fewest, most), right | ~known
    return Money(
        known,
        (fewest < most) | (pushed < 0),
        winner,
        (fee, np.where(right, fee, fee_of(won))),
        (net, np.where(right, net, won - fee_of(won))),
    )
