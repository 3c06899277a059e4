"""`Evidence`: some whole sittings of a log, with the log's own word kept apart from what the engine added."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np
import polars as pl

from manpan.base.spans import cut
from manpan.replays.logged import Logged
from manpan.simulate.plan import Plan
from manpan.simulate.workers import Workers
from manpan.stats.moments import Values
from manpan.store.folder import RunFolder
from manpan.store.imported import PSEUDONYM, Imported
from manpan.store.tables import read_batch

T = TypeVar("T")
IDS, LOG_IDS = ("match", "round"), ("log_match", "log_round")
_PIECE_ROUNDS, _WAVE = 10_000, 4


def given_in(plan: Plan) -> Mapping[str, Sequence[str]]:
    """The columns of `rounds` and `seats` that are the log's word. In a run of our own, those are all of them."""
    if isinstance(plan, Imported):
        return plan.log.given
    return {
        table: [name for name in plan.columns(table) if name not in (*IDS, "seat", "strategy")]
        for table in ("rounds", "seats")
    }


@dataclass(frozen=True)
class Evidence:
    plan: Plan
    rounds: pl.DataFrame
    seats: pl.DataFrame
    logged: Logged | None
    """The rounds as the engine retraces them, or None if they have no events."""

    @classmethod
    def read(cls, folder: RunFolder, matches: range) -> "Evidence":
        plan, given = folder.plan, given_in(folder.plan)
        tables = ["rounds", "seats", *["events"] * (matches.start < plan.logged_matches)]
        read = read_batch(folder, matches, {table: list(plan.columns(table)) for table in tables}).tables
        if (events := read.get("events")) is None:
            return cls(plan, read["rounds"], read["seats"], None)
        own = events.filter(pl.col("event").is_in(plan.log.events)) if isinstance(plan, Imported) else events
        rounds, seats = (read[table].select(*IDS, *given[table]) for table in ("rounds", "seats"))
        logged = Logged.of_tables(plan, rounds, seats, own.select(list(plan.columns("events"))))
        return cls(plan, read["rounds"], read["seats"], logged)

    def under(self, changes: Mapping[str, object]) -> "Evidence":
        """The same rounds under other rules, ready to be retraced afresh."""
        logged = self.logged and replace(self.logged, rounds=self.logged.rounds.copy())
        return replace(self, plan=replace(self.plan, rules={**self.plan.rules, **changes}), logged=logged)

    def where(self, kept: Values) -> "Evidence":
        logged = self.logged and replace(self.logged, rounds=self.logged.rounds[kept])
        return Evidence(self.plan, self.rounds.filter(kept), self.seats.filter(kept.repeat(self.plan.seats)), logged)

    def gives(self, table: str, *names: str) -> bool:
        return {*names} <= {*given_in(self.plan)[table]}

    def by_seat(self, column: pl.Expr) -> Values:
        """Evaluate an expression over `seats`, as an array with a row for each round."""
        return self.seats.select(column).to_series().to_numpy().reshape(-1, self.plan.seats)

    @property
    def company(self) -> Values:
        """For each round, a hash of the accounts at its table, whichever seats they have."""
        return np.asarray(self.by_seat(pl.col(PSEUDONYM if PSEUDONYM in self.seats else "seat").hash()).sum(axis=1))

    def named(self, rows: Values) -> pl.DataFrame:
        """The numbers of these rounds, and the log's own ids for them."""
        return self.rounds.select(*IDS, *(name for name in LOG_IDS if name in self.rounds))[rows]

    def rows_of(self, matches: Values, rounds: Values) -> Values:
        return np.asarray(np.searchsorted(self.rounds["match"].to_numpy(), matches) + rounds)


def in_order(workers: Workers, folder: RunFolder, examine: Callable[[Evidence], T]) -> Iterator[tuple[int, T]]:
    """Examine the whole log a piece at a time. Yield each piece's number of rounds, and what was found in it."""

    def task(matches: range) -> tuple[int, int, T]:
        evidence = Evidence.read(folder, matches)
        return matches.start, len(evidence.rounds), examine(evidence)

    logged, pieces = folder.plan.logged_matches, list[range]()
    for receipt in folder.receipts:
        edge = max(logged - receipt.first, 0)
        for span in (receipt.span[:edge], receipt.span[edge:]):
            pieces += cut(span, _PIECE_ROUNDS * receipt.matches // receipt.rounds)
    for wave in cut(range(len(pieces)), _WAVE * workers.jobs):
        found = workers.map(task, [(pieces[place],) for place in wave])
        yield from (each[1:] for each in sorted(found, key=lambda each: each[0]))
