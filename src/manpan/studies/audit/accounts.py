"""Splitting each account's result into luck and skill, and testing whether its cards are as good as anyone's.

One account seldom has enough sittings to show how much results vary. Its variance is therefore the larger of its own
and that of all the accounts together.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np
import polars as pl

from manpan.base.text import Text
from manpan.stats.estimate import Z
from manpan.stats.ratios import FEW_UNITS
from manpan.stats.student import critical_value
from manpan.stats.surprise import chi_square_tail, deviate, either_way
from manpan.store.imported import ACCOUNT, PSEUDONYM
from manpan.studies.audit.play import CARD_FACTS
from manpan.studies.audit.verdict import Finding

_NET, _LUCK, _ROUNDS = pl.col("net"), pl.col("luck"), pl.col("rounds")
_FEWEST_ROUNDS = 30


def summed(buckets: Iterable[pl.DataFrame], **terms: pl.Expr) -> dict[str, float]:
    """Sum some expressions over every sitting. A bucket holds whole accounts."""
    parts = [each.select(**{name: term.sum().cast(float) for name, term in terms.items()}) for each in buckets]
    return pl.concat(parts).sum().row(0, named=True)


def _about_its_mean(amount: pl.Expr) -> pl.Expr:
    return amount - _ROUNDS * (amount.sum() / _ROUNDS.sum()).over(PSEUDONYM)


@dataclass(frozen=True)
class Pool:
    """What all the accounts together show."""

    worth: float
    """The won that a point of measured luck brings."""
    explained: float
    """The share of the results' variance that the measured luck accounts for."""
    variance: float | None
    """The variance of a round's result without its luck, or None if there are too few sittings to tell."""
    sittings: int
    of_cards: dict[str, float]
    """The variance in a round of each of the CARD_FACTS."""

    @classmethod
    def of(cls, buckets: Iterable[pl.DataFrame]) -> "Pool":
        squares = {name: pl.col(f"{name}_squared") for name in CARD_FACTS}
        terms = {"both": _NET * _LUCK, "luck": _LUCK**2, "net": _NET**2, "rounds": _ROUNDS, "sittings": _ROUNDS > 0}
        total = summed(buckets, **terms, **squares)
        worth = max(total["both"] / total["luck"], 0) if total["luck"] else 0.0
        # Measuring from 0, and not from each account's mean, errs on the wide side and works for a single sitting.
        left = max(total["net"] - worth * total["both"], 0)
        variance = left / total["rounds"] if total["sittings"] >= 2 * FEW_UNITS else None
        of_cards = {name: total[name] / total["rounds"] for name in CARD_FACTS}
        return cls(worth, 1 - left / total["net"] if total["net"] else 0.0, variance, int(total["sittings"]), of_cards)


def accounts_in(sittings: pl.DataFrame, pool: Pool) -> pl.DataFrame:
    """A row for each account. Its result, luck and skill are in won a round, and the last two share one `margin`."""
    skill, size = _NET - pool.worth * _LUCK, pl.len()
    own = (pl.col("residual") ** 2).sum() * size / (size - 1).clip(1)
    variance = (
        pl.max_horizontal(own, _ROUNDS.sum() * pool.variance) if pool.variance is not None else pl.lit(None, pl.Float64)
    )
    rows = (
        sittings.with_columns(residual=_about_its_mean(skill))
        .group_by(PSEUDONYM)
        .agg(
            pl.col(ACCOUNT).first(),
            pl.col("rounds", "net", *CARD_FACTS, *(f"{name}_squared" for name in CARD_FACTS)).sum(),
            sittings=size,
            result=_NET.sum() / _ROUNDS.sum(),
            luck=pool.worth * _LUCK.sum() / _ROUNDS.sum(),
            skill=skill.sum() / _ROUNDS.sum(),
            margin=(variance.sqrt() / _ROUNDS.sum()).first() * critical_value(max(pool.sittings // 2, 2), Z),
            lost=pl.col("lost").sum() / pl.col("judged").sum(),
        )
        .sort(PSEUDONYM)
    )
    deviates = {}
    for name, usual in pool.of_cards.items():
        total, squares, rounds = rows.select(name, f"{name}_squared", "rounds").to_numpy().T
        deviates[name] = deviate(total, np.maximum(squares, rounds * usual), usual**0.5)
    return rows.drop(f"{name}_squared" for name in CARD_FACTS).with_columns(pl.col("lost").fill_nan(None), **deviates)


@dataclass
class Favour:
    """The tests of whether some accounts get better cards than others, gathered over the buckets."""

    seats: int
    accounts: int = 0
    largest: float = 0.0
    pseudonym: int = 0
    """The account whose cards are the most unusual."""
    regulars: int = 0
    squares: dict[str, float] = field(default_factory=lambda: dict.fromkeys(CARD_FACTS, 0.0))

    def add(self, accounts: pl.DataFrame) -> None:
        sizes = np.abs(accounts.select(CARD_FACTS).to_numpy()).max(axis=1)
        regulars = accounts.filter(_ROUNDS >= _FEWEST_ROUNDS)
        self.largest, self.pseudonym = max(
            (self.largest, self.pseudonym), (sizes.max(), accounts[PSEUDONYM][int(sizes.argmax())])
        )
        self.accounts, self.regulars = self.accounts + len(accounts), self.regulars + len(regulars)
        self.squares = {name: total + float((regulars[name] ** 2).sum()) for name, total in self.squares.items()}

    def findings(self) -> list[Finding]:
        one = Text("The cards of the luckiest or unluckiest account", "패가 가장 좋거나 가장 나쁜 계정")
        spread = Text("How much the cards differ between accounts", "계정 사이에 패가 차이 나는 정도")
        # Accounts that always sit together mirror each other, so a table's worth of them counts as one.
        tails = (chi_square_tail(each / self.seats, self.regulars / self.seats) for each in self.squares.values())
        together = [Finding(p, spread) for p in tails] if self.regulars > self.seats else []
        return (
            [Finding(either_way(self.largest), one, self.accounts * len(CARD_FACTS)), *together] if self.largest else []
        )
