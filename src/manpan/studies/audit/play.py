"""Examining the play of some sittings: their cards, each seat's luck, and what each seat lost by its answers."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import polars as pl

from manpan.players.player import Player
from manpan.replays.answers import seats_losses
from manpan.replays.logged import chain_of
from manpan.stats.moments import Values
from manpan.store.imported import ACCOUNT, PSEUDONYM
from manpan.studies.audit.cards import Cards
from manpan.studies.audit.evidence import Evidence
from manpan.studies.audit.shuffle import DEAL_WORTH, STOCK_WORTH, Sums, fingerprints, seat_facts, sums_of

CARD_FACTS = ("best_cards", "deal_rank", "stock_rank")
"""The columns of a sitting that tell of its cards. Each has a mean of 0, and its squares are in NAME_squared."""


class Examined(NamedTuple):
    sums: Sums
    deals: Values
    """A fingerprint of each deal that can be trusted."""
    sittings: pl.DataFrame | None


def _sittings(evidence: Evidence, measured: Mapping[str, Values]) -> pl.DataFrame | None:
    """Sum each account's rounds by sitting. Here a sitting also ends when somebody joins or leaves the table."""
    if PSEUDONYM not in evidence.seats or "net" not in evidence.seats:
        return None
    seats, lost = evidence.plan.seats, pl.col("lost")
    company = evidence.company
    begins = (evidence.rounds["round"] == 0).to_numpy() | (company != np.roll(company, 1))
    rows = evidence.seats.select(
        "match", "round", ACCOUNT, pl.col(PSEUDONYM).str.slice(1).cast(int), "net"
    ).with_columns(
        **{name: pl.Series(each.ravel(), nan_to_null=True) for name, each in measured.items()},
        sitting=begins.cumsum().repeat(seats),
    )
    own = (
        rows.drop_nulls([PSEUDONYM, "net"])
        .group_by("sitting", PSEUDONYM, maintain_order=True)
        .agg(
            pl.col("match", ACCOUNT).first(),
            pl.col("net").cast(float).sum(),
            pl.col("luck", "lost", *CARD_FACTS).sum(),
            (pl.col(CARD_FACTS) ** 2).sum().name.suffix("_squared"),
            rounds=pl.len().cast(int),
            judged=lost.count().cast(int),
            slips=lost.log1p().sum(),
            slips_squared=(lost.log1p() ** 2).sum(),
            worst_round=pl.col("round").get(lost.fill_null(0).arg_max()),
            worst=lost.max(),
        )
    )
    company_of = own.group_by("sitting").agg(table=pl.struct(other=PSEUDONYM, other_account=ACCOUNT, other_net="net"))
    return own.join(company_of, on="sitting", maintain_order="left")


def examined(evidence: Evidence, judge: Player | None, others: int, ranks_count: bool) -> Examined:
    """`others` is the number of imagined cards that each true one is set against.

    The ranks of the cards are known only for replayed rounds. If many are missing, they must not count for the shuffle.
    """
    plan, shape = evidence.plan, (len(evidence.rounds), evidence.plan.seats)
    measured = {name: np.full(shape, np.nan) for name in ("luck", "lost", *CARD_FACTS)}
    if not (evidence.logged and judge):
        return Examined({}, np.zeros(0, np.uint64), _sittings(evidence, measured))
    mind, _net = judge.strategy.under(plan.game, plan.rules).weights.mind(plan.game, plan.rules)
    luck = np.zeros((*shape, 3))
    plan.game.compiled.template("logged_luck").measure(
        chain_of(plan), evidence.logged.rounds, evidence.logged.log, mind, others, luck
    )
    cards, sums, replayed = Cards.of(evidence), Sums(), evidence.logged.rounds["fault"] == 0
    measured["luck"] = luck[..., 0]
    if ranks_count:
        measured["deal_rank"], measured["stock_rank"] = luck[..., 1], luck[..., 2]
    if cards.sound.any():
        hand_facts = plan.whole_catalogue.hand_facts.values()
        facts = seat_facts(hand_facts, cards)
        best = facts[next(each.title for each in hand_facts if each.reported_up_to)]  # Jokers, gwang or sevens.
        measured["best_cards"][cards.sound] = best - best.mean(axis=1, keepdims=True)
        ranks = {DEAL_WORTH: luck[cards.sound, :, 1], STOCK_WORTH: luck[cards.sound, :, 2]} if ranks_count else {}
        sums = sums_of(evidence, cards, facts | ranks)
    if PSEUDONYM in evidence.seats:
        measured["lost"][replayed] = seats_losses(plan, evidence.logged, judge)[replayed]
    return Examined(sums, fingerprints(cards), _sittings(evidence, measured))
