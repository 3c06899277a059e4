"""The tables of an economy, made from the records that its days have filled."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np
import polars as pl

from manpan.simulate.service.lobby import ChannelBooks, GroupBooks, Seat, Seating
from manpan.simulate.service.plan import MOST_TABLES, Service
from manpan.stats.moments import Values

Columns = dict[str, Values]
"""A large table, with each group and channel as its place in the service."""
_RICHEST = 10
"""The richest accounts are one in this many."""


def inequality(balances: Values) -> tuple[float, int, int]:
    """The Gini coefficient of some balances, their median, and the money of the richest tenth."""
    if not (total := int(balances.sum())):
        return 0.0, 0, 0
    size, ordered = len(balances), np.sort(balances)
    gini = (np.arange(1.0 - size, size, 2) * ordered).sum() / (size * total)
    return max(float(gini), 0.0), int(ordered[(size - 1) // 2]), int(ordered[-size // _RICHEST :].sum())


def _named(codes: Values, names: Iterable[str]) -> pl.Series:
    return pl.Series(list(names), dtype=pl.String).gather(codes)


def _table(world: int, days: range, axes: Mapping[str, Sequence[str]], columns: Mapping[str, Values]) -> pl.DataFrame:
    """Make a row for each day and each combination of the axes. A column has those dimensions, with room to spare."""
    shape = (len(days), *map(len, axes.values()))
    day, *codes = np.indices(shape, np.int32).reshape(len(shape), -1)
    keys = {"world": np.full_like(day, world), "day": day + days.start}
    names = {axis: _named(each, names) for (axis, names), each in zip(axes.items(), codes, strict=True)}
    used = tuple(map(slice, shape))
    return pl.DataFrame(keys | names | {name: values[used].ravel() for name, values in columns.items()})


def books_tables(
    service: Service, world: int, days: range, books: Values, spreads: Sequence[tuple[float, int, int]]
) -> dict[str, pl.DataFrame]:
    groups, channels = {"group": [*service.groups]}, {"channel": [*service.channels]}
    seating = {name: books["seating"][name] for name in Seating.fields}
    by_group = {name: books["groups"][name] for name in GroupBooks.fields}
    by_group |= {name: values.sum(2) for name, values in seating.items()}
    by_channel = {name: books["channels"][name] for name in ChannelBooks.fields}
    by_channel |= {name: values.sum(1) for name, values in seating.items()}
    totals = {name: values.sum(1) for name, values in (by_group | by_channel).items()}
    totals |= dict(
        zip(("gini", "median_balance", "richest_tenth"), map(np.array, zip(*spreads, strict=True)), strict=True)
    )
    return {
        "days": _table(world, days, {}, totals),
        "groups": _table(world, days, groups, by_group),
        "channels": _table(world, days, channels, by_channel),
        "seating": _table(world, days, groups | channels, seating),
        "flows": _table(world, days, groups | {"other": groups["group"]}, {"won": books["won"]}),
    }


def balances_table(world: int, day: int, accounts: Values) -> Columns:
    numbers = np.arange(len(accounts), dtype=np.int32)
    keys = {"world": np.full_like(numbers, world), "day": np.full_like(numbers, day), "account": numbers}
    return keys | {name: np.ascontiguousarray(accounts[name]) for name in ("group", "balance", "all_ins", "left")}


def sittings_table(service: Service, first: int, slots: Sequence[Values]) -> Columns:
    """`slots` holds the bytes of each slot's seats in turn, and `first` numbers the first slot's first sitting."""
    seats, sizes = np.concatenate(slots).view(Seat.dtype), [len(each) // Seat.dtype.itemsize for each in slots]
    numbers = first // MOST_TABLES + np.arange(len(slots))
    when = np.unravel_index(numbers, (service.matches, service.days, service.slots))
    columns = {"match": (numbers * MOST_TABLES).repeat(sizes) + seats["table"]}
    columns |= {
        name: each.astype(np.int32).repeat(sizes) for name, each in zip(("world", "day", "slot"), when, strict=True)
    }
    return columns | {name: np.ascontiguousarray(seats[name]) for name in Seat.fields}
