"""The rounds that an imitation learns from: a random part of a run, with the seats that `--where` chooses."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import polars as pl
from numpy.typing import NDArray

from manpan.analysis.batch import Batch, columns_for
from manpan.analysis.summary import Summary
from manpan.analysis.tally import tally, uses_of
from manpan.base.progress import progress_bar
from manpan.base.spans import cut
from manpan.base.text import Text
from manpan.engine.metrics.measures import Measure, Unit
from manpan.games.dataset import DataSet
from manpan.optimise.habits import choices_in
from manpan.queries.columns import rows_of, stored_columns
from manpan.queries.expression import Expression
from manpan.queries.operations import truth
from manpan.replays.answers import answers_of, chosen_matches, waves_of_blocks
from manpan.replays.logged import Entries, Logged, chain_of
from manpan.simulate.plan import Plan
from manpan.stats.moments import Values
from manpan.store.folder import RunFolder
from manpan.store.tables import read_batch, reading

_PIECE_ROUNDS = 2500
_CHOSEN = "chosen seats"
_ABOUT_MONEY = ("bust_rate", "zero_rate")


def compared_figures(dataset: DataSet) -> dict[str, Measure]:
    """The figures that tell of the play. Those on money are left out, since they depend on who brought how much."""
    catalogue = dataset.catalogue
    names = (*(each.name for each in choices_in(catalogue)), *catalogue.headline, *catalogue.deeds)
    measures = (catalogue.scalars[name] for name in names if name in catalogue.scalars and name not in _ABOUT_MONEY)
    return {each.name: each for each in measures if not each.off and each.y is not None and each.unit is not Unit.WON}


def _of_chosen(measure: Measure) -> Measure:
    """Count only the rows of the chosen seats. A figure that is no one seat's counts every round that has one."""
    basis, seats = measure.basis, pl.col(_CHOSEN)
    own = basis.whose and basis.own_x is None
    counts = seats // pl.lit(2).pow(pl.col(str(basis.whose))) % 2 == 1 if own else seats > 0
    return replace(measure, y=pl.when(counts).then(measure.y), basis=replace(basis, x=pl.when(counts).then(basis.x)))


def _end_to_end(rounds: NDArray[np.void], log: Entries) -> Logged:
    """Point the rounds into a log that holds their entries alone, in order."""
    rounds["end"] = (lengths := rounds["end"] - rounds["first"]).cumsum()
    rounds["first"] = rounds["end"] - lengths
    return Logged(rounds, log)


@dataclass(frozen=True)
class Sample:
    """Some whole sittings, in the order of their numbers."""

    plan: Plan
    logged: Logged
    chosen: Values
    """For each round, a bit for each seat whose answers count."""

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        parts = sorted(parts, key=lambda each: each.logged.rounds["match"][0])
        rounds, log = (np.concatenate([getattr(each.logged, name) for each in parts]) for name in ("rounds", "log"))
        return cls(parts[0].plan, _end_to_end(rounds, log), np.concatenate([each.chosen for each in parts]))

    @property
    def sittings(self) -> Values:
        return np.unique(self.logged.rounds["match"][self.chosen > 0])

    @property
    def seats(self) -> Values:
        """The number of chosen seats in each round."""
        return pl.Series(self.chosen).bitwise_count_ones().to_numpy().astype(np.int64)

    def of(self, sittings: Values) -> Self:
        """Only these sittings. They share the whole log, which is too large to copy."""
        kept = np.isin(self.logged.rounds["match"], sittings)
        return replace(self, logged=Logged(self.logged.rounds[kept], self.logged.log), chosen=self.chosen[kept])

    def trimmed(self) -> Self:
        """Drop the sittings that have no chosen seat, and their part of the log."""
        rounds, part = self.logged.rounds, self.of(sittings := self.sittings)
        entries = np.isin(rounds["match"], sittings).repeat(rounds["end"] - rounds["first"])
        return replace(part, logged=_end_to_end(part.logged.rounds, self.logged.log[entries]))

    def answers(self, dice: np.random.Generator) -> Iterator[tuple[int, NDArray[np.void], NDArray[np.void]]]:
        """Go through the sittings in a random order. Yield some rounds at a time: their number, answers and views.

        The arrays are overwritten by the next ones.
        """
        rounds = self.logged.rounds
        sitting = np.unique(rounds["match"], return_inverse=True)[1]
        shuffled = rounds[np.argsort(dice.permutation(len(rounds))[sitting], kind="stable")]
        for rows, views, read in answers_of(self.plan, Logged(shuffled, self.logged.log), chain_of(self.plan)):
            counts = self.chosen[self.logged.rows_of(rows)] >> rows["seat"] & 1 > 0
            yield (len(read), rows, views) if counts.all() else (len(read), rows[counts], views[counts])


def _chosen_seats(batch: Batch, where: Expression | None) -> Values:
    seats = batch.dataset.seats
    if where is None:
        return np.full(len(batch.tables["rounds"]), 2**seats - 1)
    holds = where.values(rows_of(batch, "seats", where.columns), "--where", truth).fill_null(False)
    return np.asarray(holds.to_numpy().reshape(-1, seats) @ 2 ** np.arange(seats))


def sampled(
    folder: RunFolder, where: Expression | None, most: int, dice: np.random.Generator, run_code: bool
) -> tuple[list[Sample], Summary]:
    """Read pieces of the run in a random order, until about `most` rounds are in hand. Also sum the log's figures."""
    plan, parts, summary, size = folder.plan, list[Sample](), Summary(), 0
    measures = compared_figures(plan).values()
    columns = stored_columns(plan, "seats", where.columns.values() if where else ())
    for table, names in columns_for(plan, uses_of(measures, split=True)).items():
        columns[table] = columns.get(table, set()) | names
    pieces = list(cut(chosen_matches(folder, None), min(_PIECE_ROUNDS, most // 20) // plan.usual_rounds))
    with reading(folder), progress_bar(Text("Reading", "읽는 중"), min(most, plan.rounds)) as advance:
        for piece in (pieces[place] for place in dice.permutation(len(pieces)) if size < most):
            batch = read_batch(folder, piece, columns)
            if not (chosen := _chosen_seats(batch, where)).any():
                continue
            tables = {**batch.tables, "rounds": batch.tables["rounds"].with_columns(pl.Series(_CHOSEN, chosen))}
            summary += Summary([piece], tally(Batch(plan, piece, tables), map(_of_chosen, measures)))
            folder.check_unaltered(piece[: max(plan.logged_matches - piece.start, 0)], ["events"])
            for block in (block for wave in waves_of_blocks(folder, piece, run_code) for block in wave):
                whole = Sample(plan, logged := Logged.of_block(block), chosen[: len(logged.rounds)])
                chosen, part = chosen[len(logged.rounds) :], whole.trimmed()
                parts += [part] if len(part.chosen) else []
                size += len(part.chosen)
                advance(len(part.chosen))
    return parts, summary
