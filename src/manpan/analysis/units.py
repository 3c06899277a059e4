"""From rows to the independent units of every figure: matches. The rows come in order of match.

The loops are compiled, since NumPy would sort the rows or widen every column first.
"""

import numpy as np

from manpan.kernel.jit import compiled
from manpan.stats.moments import Values, largest


@compiled(entry=True)
def _add_runs(values: Values, ends: Values, sums: Values) -> None:
    start = 0
    for unit in range(len(ends)):
        total = 0
        for value in values[start : ends[unit]]:
            total += value
        sums[unit], start = total, ends[unit]


@compiled(entry=True)
def _add_scattered(values: Values, units: Values, sums: Values) -> None:
    for row in range(len(values)):
        sums[units[row]] += values[row]


@compiled(entry=True)
def _number(matches: Values, groups: Values, sizes: Values, last: Values, units: Values) -> None:
    """Number each group's matches on from its entry in `sizes`. `last` starts with no match for any group."""
    for row in range(len(matches)):
        group = groups[row]
        sizes[group] += last[group] != matches[row]
        last[group] = matches[row]
        units[row] = sizes[group] - 1


def _read_only(values: Values) -> Values:
    """Polars gives either kind, and numba would compile for each."""
    values = values.view()
    values.flags.writeable = False
    return values


def _may_overflow(values: Values) -> bool:
    return values.itemsize >= 8 and largest(values) * len(values) >= 2**63


class Units:
    """A unit for each match that has rows."""

    def __init__(self, matches: Values) -> None:
        self._ends = np.flatnonzero(np.append(matches[1:] != matches[:-1], len(matches) > 0)) + 1
        self.matches = matches[self._ends - 1]
        self.groups = {0: slice(None)}

    def sums(self, values: Values) -> Values:
        if len(values) == len(self._ends):
            return values
        if _may_overflow(values):
            return np.diff(values.astype(object).cumsum()[self._ends - 1], prepend=0)
        sums = np.empty(len(self._ends), np.int64)
        _add_runs(_read_only(values), self._ends, sums)
        return sums


class GroupedUnits:
    """A unit for each group and match that has rows. Groups count from 0."""

    def __init__(self, matches: Values, groups: Values) -> None:
        matches, groups = _read_only(matches), groups.astype(np.uint32)
        sizes, self._units = np.zeros(groups.max(initial=0) + 1, np.int64), np.empty(len(matches), np.uint32)
        _number(matches, groups, sizes, np.full_like(sizes, -1), self._units)
        ends, self._size = sizes.cumsum(), int(sizes.sum())
        _number(matches, groups, ends - sizes, np.full_like(sizes, -1), self._units)  # Now laid end to end.
        self.groups = {
            group: slice(ends[group] - sizes[group], ends[group]) for group in np.flatnonzero(sizes).tolist()
        }
        """Where each group's units lie."""

    def sums(self, values: Values) -> Values:
        sums = np.zeros(self._size, object if _may_overflow(values) else np.int64)
        if sums.dtype == object:
            np.add.at(sums, self._units, values.astype(object))
        else:
            _add_scattered(_read_only(values), self._units, sums)
        return sums
