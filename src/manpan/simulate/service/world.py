"""Playing some days of one world of a service, and turning them into tables."""

import contextlib
import math
import time
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import cache
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from numba import from_dtype, types

from manpan.base import limits
from manpan.engine.core.control import Sitting
from manpan.kernel.jit import compiled, unchecked
from manpan.kernel.record import memory_of
from manpan.kernel.streams import derive
from manpan.simulate.halt import Halt, Halted
from manpan.simulate.round_loop import RoundLoop
from manpan.simulate.service import lobby
from manpan.simulate.service.lobby import Account, Books, Seat, Terms
from manpan.simulate.service.plan import BALANCES, MOST_TABLES, SITTINGS, Service
from manpan.simulate.service.tables import Columns, balances_table, books_tables, inequality, sittings_table
from manpan.simulate.shard import Shard
from manpan.stats.moments import Values

Tables = Mapping[str, pl.DataFrame]


class Days(NamedTuple):
    books: Tables
    rows: Mapping[str, Columns]
    """The table of balances, and that of sittings if the service keeps it."""


@compiled(entry=True)
def _seed_of(seed: int, world: int, day: int, slot: int) -> int:
    return derive(derive(derive(derive(1, seed), world), day), slot) & limits.SEED


class _Steps:
    """The lobby's functions. They are called in every slot, so their arguments' types are not checked."""

    def __init__(self) -> None:
        whole, numbers = types.int64, types.int64[::1]
        sittings, seats = from_dtype(Sitting.dtype)[::1], from_dtype(Seat.dtype)[::1]
        shared = from_dtype(Terms.dtype), from_dtype(Books.dtype), from_dtype(Account.dtype)[::1]
        self.open_day, self.close_day = unchecked(lobby.open_day, *shared, whole), unchecked(lobby.close_day, *shared)
        self.queue_up = unchecked(lobby.queue_up, *shared, whole, numbers)
        self.fill_tables = unchecked(lobby.fill_tables, *shared, numbers, sittings, seats, numbers)
        self.settle = unchecked(lobby.settle, *shared, sittings, seats)
        self.seed_of = unchecked(_seed_of, whole, whole, whole, whole)


steps: Callable[[], _Steps] = cache(_Steps)


def all_accounts(service: Service, day: int) -> Values:
    """The accounts that have joined by this day, with no money yet. They are numbered in the order of their joining."""
    counts, joining = (np.array([each[key] for each in service.groups.values()]) for key in ("count", "joining"))
    sizes = np.array([counts, *[joining] * (day + 1)])
    accounts, batches = np.zeros(sizes.sum(), Account.dtype), np.arange(sizes.size).repeat(sizes.ravel())
    morning, accounts["group"] = np.divmod(batches, len(counts))
    accounts["joins"], accounts["founder"] = np.maximum(morning - 1, 0), morning == 0
    for group, size in enumerate(sizes.sum(0)):
        accounts["key"][accounts["group"] == group] = group * limits.SERVICE_ACCOUNTS + np.arange(size)
    return accounts


def _terms(service: Service) -> Terms:
    terms: Any = Terms.new()
    groups, channels, entries = [*service.groups.values()], service.channels, service.entries
    terms.channels, terms.groups, terms.lowest_entry = len(channels), len(groups), min(entries)
    for name, value in service.daily.items():
        terms[name] = value
    terms.seats[: len(channels)] = [service.game.seats(service.rules_of(name)) for name in channels]
    terms.entry[: len(channels)] = entries
    terms.ceiling[: len(channels)] = [each["ceiling"] for each in channels.values()]
    for place, group in enumerate(groups):
        terms.chance[place], cushion = group["sittings"] / service.slots, Fraction(str(group["cushion"]))
        terms.wanted[place, : len(channels)] = [
            min(math.ceil(cushion * each), 2 * limits.SERVICE_WON) for each in entries
        ]
        for name in ("bankroll", "rounds", "quits_after"):
            terms[name][place] = group[name]
    return Terms.copy_of(terms)


class _World:
    def __init__(self, service: Service, world: int, accounts: Values, loops: list[RoundLoop], halt: Halt) -> None:
        self._service, self._world, self._loops, self._halt = service, world, loops, halt
        self._steps = steps()
        self._terms = memory_of(_terms(service), np.uint8)
        self._buffers = service.game.tables.new()
        self._tickets, self._ends = np.empty(len(accounts), np.int64), np.zeros(len(loops), np.int64)
        self._sittings = np.zeros(len(accounts) // 2 + 1, Sitting.dtype)
        self._seats = np.zeros(len(accounts), Seat.dtype)
        self._address = self._sittings.ctypes.data
        self._rows = [self._buffers[name] for name in service.game.tables.fields]

    def _play(self, loop: RoundLoop, tables: range, first: int, seed: int) -> None:
        loop.take_on(
            self._address + tables.start * Sitting.dtype.itemsize,
            range(first + tables.start, first + tables.stop),
            seed,
        )
        while not loop.finished:
            loop.fill(self._buffers, self._halt)
            for rows in self._rows:  # Each sitting has its own sums, so the rows of its rounds are not kept.
                rows["length"] = 0

    def play_day(self, day: int, books: Values, accounts: Values) -> list[Values]:
        """Play a day into `books`, and return each slot's seats."""
        service, step, shared, seated = self._service, self._steps, (self._terms, books, accounts), []
        step.open_day(*shared, day)
        for slot in range(service.slots):
            seed = step.seed_of(service.seed, self._world, day, slot)
            first = first_sitting(service, self._world, day, slot)
            queued = self._tickets[: step.queue_up(*shared, seed, self._tickets)]
            queued.sort()
            seats = self._seats[: step.fill_tables(*shared, queued, self._sittings, self._seats, self._ends)]
            ends = self._ends.tolist()
            for loop, start, end in zip(self._loops, (0, *ends), ends, strict=False):
                if start < end:
                    self._play(loop, range(start, end), first, seed)
            step.settle(*shared, self._sittings, seats)
            seated += [seats.view(np.uint8).copy()] if service.tables else []
            if self._halt.is_set:  # A slot in which nobody plays never reaches a round loop.
                raise Halted
        step.close_day(*shared)
        return seated


def first_sitting(service: Service, world: int, day: int, slot: int = 0) -> int:
    return ((world * service.days + day) * service.slots + slot) * MOST_TABLES


def play_days(service: Service, world: int, days: range, before: pl.DataFrame | None, halt: Halt) -> Shard[Days]:
    """Play these days of a world. `before` is its table of balances after the day before, if there was one.

    The shard's span counts days through all the worlds.
    """
    started, accounts = time.thread_time(), all_accounts(service, days[-1])
    for column in () if before is None else before.select("balance", "all_ins", "left"):
        accounts[column.name][: len(column)] = column.to_numpy()
    books, spreads, seated = np.zeros(len(days), Books.dtype), [], []
    with contextlib.ExitStack() as leaving:
        loops = [RoundLoop(service.table(channel, service.players), range(0), False) for channel in service.channels]
        for loop in loops:
            leaving.callback(loop.leave)
        played = _World(service, world, accounts, loops, halt)
        for place, day in enumerate(days):
            present = accounts[: sum(service.accounts_by(day))]
            seated += played.play_day(day, books[place : place + 1].view(np.uint8), present)
            spreads.append(inequality(present["balance"][~present["left"]]))
    tables = books_tables(service, world, days, books, spreads)
    rows = {BALANCES: balances_table(world, days[-1], accounts)}
    if service.tables:
        rows[SITTINGS] = sittings_table(service, first_sitting(service, world, days.start), seated)
    span = range(world * service.days + days.start, world * service.days + days.stop)
    return Shard(span, int(tables["days"]["rounds"].sum()), time.thread_time() - started, (), Days(tables, rows))
