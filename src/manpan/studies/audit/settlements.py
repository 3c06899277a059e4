"""Setting each round's logged result beside the result that the rules give."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import polars as pl

from manpan.analysis.measuring import Collector
from manpan.engine.core.columns import columns_of
from manpan.engine.core.logged import Fault
from manpan.engine.core.packing import NO_CARD, split_entry
from manpan.engine.core.state import NOBODY
from manpan.engine.settings.setting import names_of
from manpan.simulate.plan import Plan
from manpan.stats.moments import Values
from manpan.store.imported import PSEUDONYM, Imported
from manpan.studies.audit.evidence import Evidence, given_in
from manpan.studies.audit.money import money_in

_STARTING_POINTS = ("dealer", "carry", "mission", "mission_name", "refill")
"""A replay takes these columns from the log, so it cannot check them."""


def _differences(
    name: str, rows: Values, seats: Values, logged: pl.Series, ruled: pl.Series, won: Values
) -> pl.DataFrame:
    """List the places at which two columns differ. `won` is what the difference is worth to each place's seat."""
    sides = {"logged": logged, "by_the_rules": ruled, "won": won.astype(float)}
    frame = pl.DataFrame({"row": rows.astype(int), "seat": seats.astype(int), **sides})
    differing = frame.filter(pl.col("logged").ne_missing(pl.col("by_the_rules")))
    return differing.with_columns(pl.col("logged", "by_the_rules").cast(pl.String), column=pl.lit(name))


def _replayed(evidence: Evidence) -> Iterator[pl.DataFrame]:
    """Replay the rounds, and compare each column that the log gives."""
    assert evidence.logged
    plan, has_nets = evidence.plan, evidence.gives("seats", "net")
    unchecked = (*_STARTING_POINTS, *["balance"] * has_nets)
    wanted = {table: [name for name in own if name not in unchecked] for table, own in given_in(plan).items()}
    evidence.logged.replay(plan, sink := Collector(wanted, plan, range(0)))
    replayed = evidence.where(is_sound := evidence.logged.rounds["fault"] == 0)
    for table, engine in sink.result().tables.items():
        own, declared = getattr(replayed, table), columns_of(plan.game.tables, table, plan.rules)
        rows = np.flatnonzero(is_sound).repeat(plan.seats if table == "seats" else 1)
        seats = own["seat"].to_numpy() if table == "seats" else np.full(len(own), NOBODY)
        for ruled in engine:
            name, logged = ruled.name, own[ruled.name]
            logged = logged if declared[name].nullable else logged.fill_null(ruled)
            if name == "balance":  # Without nets, a balance tells of a round only if the one before it is known.
                logged = logged.zip_with((own["round"] > 0) & (logged.shift(plan.seats) > 0).fill_null(False), ruled)
            worth = name in ("net", "balance") or (name == "points" and not has_nets) * plan.rules["point_value"]
            won = (logged - ruled).to_numpy() * float(worth) if worth else np.zeros(len(own))
            yield _differences(name, rows, seats, logged, ruled, won)


def _from_rows(evidence: Evidence, unreplayed: Values) -> Iterator[tuple[Values, pl.DataFrame]]:
    """Check what a row of results shows by itself. Yield the rounds that each check covers, and what it finds."""
    checks, rows = evidence.plan.game.checks(evidence.plan.rules), np.arange(len(unreplayed))
    for formulas, covered in ((checks.sums, unreplayed), (checks.sequels, np.ones_like(unreplayed))):
        for name, formula in formulas.items():
            if evidence.gives("rounds", name) and {*formula.meta.root_names()} <= {*evidence.rounds.columns}:
                logged, ruled = evidence.rounds.select(pl.col(name).cast(int), formula.cast(int).alias("ruled"))
                own = covered & (logged.is_not_null() & ruled.is_not_null()).to_numpy()
                at, both = rows[own], (logged.filter(own), ruled.filter(own))
                yield own, _differences(name, at, 0 * at + NOBODY, *both, 0 * at)
    if evidence.gives("seats", "net") and unreplayed.any():
        money = money_in(evidence, checks)
        own = money.known & unreplayed
        for name, seats, (paid, due) in (("net", money.winner, money.net), ("fee", 0 * rows + NOBODY, money.fee)):
            both = pl.Series(paid[own]), pl.Series(due[own])
            yield own, _differences(name, rows[own], seats[own], *both, (paid - due)[own])


def loses_the_carry(plan: Plan) -> bool:
    """Whether the log gives neither the carry nor the sittings through which it could be followed."""
    has_neither = "log_match" not in plan.columns("rounds") and "carry" not in given_in(plan)["rounds"]
    return isinstance(plan, Imported) and bool(plan.log.events) and "carry" in plan.game.carried and has_neither


def _may_have_a_carry(evidence: Evidence) -> Values:
    """Mark the rounds whose carry is unknown, since the same players' last round may have left one."""
    rounds = evidence.rounds
    if not loses_the_carry(evidence.plan):
        return np.zeros(len(rounds), bool)
    leaves = pl.col("winner").is_null() | (pl.col("pushed") if "pushed" in rounds else False)
    after = leaves.shift().over("company").fill_null(rounds["match"][0] > 0)
    return rounds.with_columns(company=evidence.company).select(after).to_series().to_numpy()


def is_surely_wrong(evidence: Evidence) -> bool:
    """A quick way to rule out rules: it stops at the first column in which a replay differs from the log."""
    return bool(evidence.logged) and not loses_the_carry(evidence.plan) and any(map(len, _replayed(evidence)))


@dataclass(frozen=True)
class Checked:
    evidence: Evidence
    covered: Values
    """For each round, whether anything about it could be checked."""
    faults: Values
    differences: pl.DataFrame

    @classmethod
    def of(cls, evidence: Evidence) -> "Checked":
        nothing, size = np.zeros(0, int), len(evidence.rounds)
        found = [_differences("", nothing, nothing, pl.Series(nothing), pl.Series(nothing), nothing)]
        found += _replayed(evidence) if evidence.logged else ()
        faults = evidence.logged.rounds["fault"] if evidence.logged else np.zeros(size, int)
        covered = faults == 0 if evidence.logged else np.zeros(size, bool)
        for own, more in _from_rows(evidence, ~covered):
            covered, found = covered | own, [*found, more]
        differences = pl.concat(found).sort("row", maintain_order=True)
        excused = _may_have_a_carry(evidence) & (np.bincount(differences["row"], minlength=size) > 0)
        return cls(evidence, covered & ~excused, faults, differences.filter(~excused[differences["row"].to_numpy()]))

    @property
    def wrong(self) -> Values:
        return np.bincount(self.differences["row"], minlength=len(self.faults)) > 0

    def wrong_rounds(self) -> pl.DataFrame:
        """A row for each figure that differs. A round's money at stake stands in its first row."""
        won, seat = pl.col("won"), pl.col("seat")
        at_stake = pl.max_horizontal(won.clip(0).sum(), -won.clip(None, 0).sum()).over("row").cast(int, strict=False)
        own = self.differences.select(
            "column",
            pl.when(seat != NOBODY).then(seat),
            "logged",
            "by_the_rules",
            at_stake=pl.when(pl.col("row").is_first_distinct()).then(at_stake.fill_null(2**62)),
        )
        return self.evidence.named(self.differences["row"].to_numpy()).hstack(own)

    def faulty_rounds(self) -> pl.DataFrame:
        """A row for each round that cannot be replayed, with the event at which that showed."""
        rows, names = np.flatnonzero(self.faults), self.evidence.plan.names
        at = entries = np.zeros(0, int)
        if logged := self.evidence.logged:
            told = logged.rounds[rows]
            at = np.where(
                (told["fault"] > Fault.NO_EVENTS) & (told["at"] < told["end"] - told["first"]), told["at"], -1
            )
            entries = np.append(logged.log, 0)[np.where(at < 0, -1, told["first"] + at)]
        event, seat, card, _ = split_entry(entries)
        cards = [*names["card"], *[None] * (NO_CARD + 1 - len(names["card"]))]
        shown = pl.DataFrame(
            {
                "seq": at,
                "event": pl.Series(names["event"]).gather(event),
                "seat": pl.Series(seat).replace(NOBODY, None),
                "card": pl.Series(cards).gather(card),
            }
        )
        return self.evidence.named(rows).with_columns(
            pl.Series("fault", names_of(Fault)).gather(self.faults[rows]),
            *shown.select(pl.when(pl.col("seq") >= 0).then(pl.all())),
        )


def gaps_in(evidence: Evidence) -> pl.DataFrame:
    """List each seat that starts a round with other money than it had after the round before, without a refill."""
    seats, step = evidence.seats.with_row_index("row"), evidence.plan.seats
    if not evidence.gives("seats", "net", "balance"):
        return pl.DataFrame()
    before, opening = pl.col("balance").shift(step), pl.col("balance") - pl.col("net") - pl.col("refill").fill_null(0)
    same = pl.col(PSEUDONYM).eq_missing(pl.col(PSEUDONYM).shift(step)) if PSEUDONYM in seats else pl.lit(True)
    gaps = seats.with_columns(held=before, started_with=opening, gap=opening - before, same=same).filter(
        "same", pl.col("round") > 0, pl.col("gap") != 0
    )
    own = gaps.select("seat", *[PSEUDONYM] * (PSEUDONYM in seats), "held", "started_with", "gap")
    return evidence.named(gaps["row"].to_numpy() // step).hstack(own)
