"""`Logged`: some rounds as tables tell them, in the form that the engine can retrace without a seed."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from manpan.base.files import Json
from manpan.base.text import Text
from manpan.engine.core.columns import TABLES, CommonEventRows, columns_of
from manpan.engine.core.logged import FAULTS, UNCONDITIONAL_MISSION, UNSTATED, Fault, LoggedRound, Trace
from manpan.engine.core.packing import NO_CARD, join_entry
from manpan.engine.core.state import NOBODY, CommonState
from manpan.engine.notation.entries import log_of
from manpan.engine.scenario import written_round
from manpan.engine.settings.bonuses import STREAKS
from manpan.engine.settings.setting import names_of
from manpan.engine.stepper import Stepper
from manpan.games.dataset import DataSet
from manpan.simulate.sinks import Sink
from manpan.store.tables import Block

Entries = NDArray[np.int64]
OF_ROUNDS = ("match", "round", "dealer", "carry", "pushed", "outcome", "winner", "points", "mission", "mission_name")
OF_SEATS = ("net", "balance", "refill")
"""The columns that retracing reads, if the tables have them."""


def entries_of(events: pl.DataFrame) -> Entries:
    """Pack rows of the events table as the engine logs them. `event` and `card` must be enums, in the game's order."""
    event, seat, card = (pl.col(name).to_physical().cast(pl.Int64) for name in ("event", "seat", "card"))
    value = pl.sum_horizontal(pl.exclude(list(CommonEventRows.fields)).cast(pl.Int64))
    parts = events.select(event, seat.fill_null(NOBODY), card.fill_null(NO_CARD), value.alias("value"))
    return join_entry(*(column.to_numpy() for column in parts.iter_columns()))


def _stated(dataset: DataSet, rounds: pl.DataFrame) -> Iterator[pl.Expr]:
    def code(name: str) -> pl.Expr:
        named = dataset.names.get(name)
        return (pl.col(name).cast(pl.String).cast(pl.Enum(named)).to_physical() if named else pl.col(name)).cast(int)

    for name in (name for name in OF_ROUNDS if name in rounds.columns and not name.startswith("mission")):
        yield code(name).fill_null(NOBODY if name == "winner" else UNSTATED)
    listed = [code("mission_name") + 1] if "mission_name" in rounds.columns else []
    if "mission" in rounds.columns:
        listed.append(pl.when(pl.col("mission") == "unconditional").then(UNCONDITIONAL_MISSION))
    yield from [pl.coalesce(listed).alias("mission")] if listed else []


@dataclass(frozen=True)
class Logged:
    rounds: NDArray[np.void]
    """A `LoggedRound` for each round, in order. Retracing writes its findings into them."""
    log: Entries

    @classmethod
    def of(cls, dataset: DataSet, rounds: pl.DataFrame, seats: pl.DataFrame, log: Entries, rows: Entries) -> "Logged":
        """`rows` is sorted, and gives the row of `rounds` to which each entry of `log` belongs."""
        told = np.zeros(len(rounds), LoggedRound.dtype)
        told.view(np.int64)[:] = UNSTATED
        for column in rounds.select(_stated(dataset, rounds)):
            told[column.name] = column.cast(pl.Int64).fill_null(UNSTATED).to_numpy()
        for name in (name for name in OF_SEATS if name in seats.columns):
            told[name][:, : dataset.seats] = seats[name].fill_null(UNSTATED).to_numpy().reshape(-1, dataset.seats)
        ends = np.searchsorted(rows, np.arange(len(rounds) + 1))
        told["first"], told["end"] = ends[:-1], ends[1:]
        return cls(told, np.require(log, requirements=["C", "W"]))

    @classmethod
    def of_tables(cls, dataset: DataSet, rounds: pl.DataFrame, seats: pl.DataFrame, events: pl.DataFrame) -> "Logged":
        def keys(frame: pl.DataFrame) -> NDArray[np.int64]:
            return np.asarray((frame["match"].to_numpy() - rounds["match"].min() << 32) + frame["round"].to_numpy())

        firsts = np.searchsorted(keys(events), keys(rounds)) if len(rounds) else np.zeros(0, int)
        rows = np.arange(len(rounds)).repeat(np.diff(firsts, append=len(events)))
        return cls.of(dataset, rounds, seats, entries_of(events), rows)

    @classmethod
    def of_block(cls, block: Block) -> "Logged":
        coded = [pl.col(name).cast(pl.String).cast(pl.Enum(block.plan.names[name])) for name in ("event", "card")]
        rounds, seats = (
            block.table(table).select(name for name in names if name in block.plan.columns(table)).collect()
            for table, names in (("rounds", OF_ROUNDS), ("seats", OF_SEATS))
        )
        return cls.of_tables(block.plan, rounds, seats, block.table("events").with_columns(coded).collect())

    @cached_property
    def _matches(self) -> NDArray[np.int64]:
        return np.ascontiguousarray(self.rounds["match"])

    def rows_of(self, answers: NDArray[np.void]) -> NDArray[np.int64]:
        """The place in `rounds` of each answer's round."""
        return np.asarray(np.searchsorted(self._matches, answers["match"]) + answers["round"])

    def replay(self, dataset: DataSet, sink: Sink[Any], with_events: bool = False) -> None:
        """Give the sink the engine's rows for each round that can be replayed, and note the faults of the others."""
        game, chain, tables, done = dataset.game, chain_of(dataset), dataset.game.tables.new(), 0
        while done < len(self.rounds):
            done += game.compiled.template("retrace").fill(chain, self.rounds[done:], self.log, with_events, tables)
            for table in TABLES:
                rows, columns = tables[table], columns_of(game.tables, table, dataset.rules)
                sink.take(table, {name: each.buffer(rows, name)[: rows["length"]] for name, each in columns.items()})
                rows["length"] = 0

    def scenario_rounds(self, dataset: DataSet, first: int) -> Iterator[tuple[np.void, Json | None]]:
        """Write each round from number `first` of its match as a scenario does, or give None if it has a fault."""
        game, chain, trace = dataset.game, chain_of(dataset), Trace.new()
        match = Stepper.opened(game, dataset.rules, 1)
        for told in self.rounds:
            game.compiled.template("retrace").retrace(chain, told, self.log, match.state, trace)
            if told["round"] < first:
                continue
            if told["fault"]:
                yield told, None
                continue
            view, deck = match.view, match.state.pack[: match.state.pack_size].tolist()
            start = match.start() | {name: view[name][: view.seats].tolist() for name in STREAKS}
            game.compiled.flow.open_round(match.state)
            for move in trace.moves[: trace.length].tolist():
                match.look(move)
            listed = written_round(game, dataset.rules, log_of(match.state), deck)
            yield told, {"start": start, "match_rounds": int(view.match_rounds), **listed}


def reason_for(told: np.void) -> Text:
    return FAULTS[names_of(Fault)[told["fault"]]]


def chain_of(dataset: DataSet) -> CommonState:
    return dataset.game.new_state(dataset.rules, dataset.match_rounds)
