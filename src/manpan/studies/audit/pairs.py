"""Finding accounts that play far worse against one other account than against the rest, and lose money to it.

A round's slip is the logarithm of 1 plus the points that its answers lose, so that no single blunder decides a case.
Slips vary from round to round, and a player's form varies from sitting to sitting. The test allows for both.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import polars as pl

from manpan.stats.surprise import threshold
from manpan.store.imported import ACCOUNT, PSEUDONYM
from manpan.studies.audit.accounts import summed
from manpan.studies.audit.verdict import ALARM

FEWEST_ROUNDS, LEAST_RATIO = 10, 1.5
_MOST_RECEIVERS, _ROUNDS_NAMED = 3, 5
_JUDGED, _SLIPS, _WEIGHT = pl.col("judged"), pl.col("slips"), pl.col("weight")
_WITHIN = pl.col("slips_squared") - _SLIPS**2 / _JUDGED


def _judged(sittings: pl.DataFrame) -> pl.DataFrame:
    return sittings.filter(_JUDGED > 0)


@dataclass(frozen=True)
class Form:
    """How much slips vary, over all the accounts."""

    by_round: float
    by_sitting: float
    z: float
    """The deviate that a pair must pass, given how many pairs there are."""

    @classmethod
    def of(cls, buckets: Iterable[pl.DataFrame]) -> "Form":
        mean, first = (_SLIPS.sum() / _JUDGED.sum()).over(PSEUDONYM), pl.col(PSEUDONYM).is_first_distinct()
        total = summed(
            map(_judged, buckets),
            within=_WITHIN,
            rounds=_JUDGED - 1,
            between=_JUDGED * (_SLIPS / _JUDGED - mean) ** 2,
            sittings=~first,
            size=_JUDGED * (1 - _JUDGED / _JUDGED.sum().over(PSEUDONYM)),
            pairs=pl.col("table").list.len() - 1,
        )
        # The usual estimates of a one-way analysis of variance, with the sitting as a random effect.
        by_round = total["within"] / total["rounds"] if total["rounds"] else 0.0
        by_sitting = max(total["between"] - by_round * total["sittings"], 0) / max(total["size"], 1)
        return cls(by_round, by_sitting, threshold(2 * ALARM / max(total["pairs"], 1)))


def _with_each(sittings: pl.DataFrame) -> pl.DataFrame:
    """Give each sitting a row for each other account at its table."""
    return sittings.explode("table").unnest("table").filter(pl.col("other") != pl.col(PSEUDONYM))


def _clearest(sittings: pl.DataFrame, form: Form) -> pl.DataFrame:
    """For each account, its clearest pair, if it has one."""
    own = (_WITHIN.sum() / (_JUDGED - 1).sum().clip(1)).over(PSEUDONYM).clip(form.by_round)
    weighed = sittings.with_columns(weight=1 / (own / _JUDGED + form.by_sitting + 1e-9))
    weighed = weighed.with_columns(slip=_WEIGHT * _SLIPS / _JUDGED)
    names = ("weight", "slip", "judged", "lost")
    totals = weighed.with_columns(pl.col(names).sum().over(PSEUDONYM).name.prefix("all_"))
    pairs = (
        _with_each(totals)
        .group_by(PSEUDONYM, "other")
        .agg(
            pl.col(ACCOUNT, "other_account", *(f"all_{name}" for name in names)).first(),
            pl.col(*names, "net", "other_net").sum(),
            sittings=pl.len(),
            worst=pl.struct("match", round="worst_round")
            .sort_by("worst", "match", descending=True)
            .head(_ROUNDS_NAMED),
        )
    )
    rest = {name: pl.col(f"all_{name}") - pl.col(name) for name in names}
    here, elsewhere = pl.col("slip") / _WEIGHT, rest["slip"] / rest["weight"]
    clear = pairs.with_columns(
        z=(here - elsewhere) / (1 / _WEIGHT + 1 / rest["weight"]).sqrt(),
        lost=pl.col("lost") / _JUDGED,
        lost_elsewhere=rest["lost"] / rest["judged"],
    ).filter(
        _JUDGED >= FEWEST_ROUNDS,
        rest["judged"] >= FEWEST_ROUNDS,
        pl.col("z") > form.z,
        here.exp() - 1 >= LEAST_RATIO * (elsewhere.exp() - 1),
        pl.col("net") < 0,
        pl.col("other_net") > 0,
    )
    return clear.sort(pl.col("z").round(6), "other_net", "other", descending=True).unique(PSEUDONYM, keep="first")


def pairs_in(sittings: pl.DataFrame, form: Form) -> Iterator[dict[str, Any]]:
    """Once a pair is found its sittings are set aside, so that a bystander at the same table is not named too."""
    sittings = _judged(sittings).with_row_index("row")
    for _ in range(_MOST_RECEIVERS):
        found = _clearest(sittings, form)
        yield from found.iter_rows(named=True)
        theirs = _with_each(sittings).join(found, on=[PSEUDONYM, "other"], how="semi")
        sittings = sittings.join(found, on=PSEUDONYM, how="semi").join(theirs, on="row", how="anti")
