"""Checksums of the rows of a few matches, which show whether the user's code still plays as it did before."""

import zlib
from collections.abc import Mapping

import numpy as np

from manpan.engine.core.columns import TABLES
from manpan.simulate.plan import Plan
from manpan.stats.moments import Values

Sample = dict[int, int]
"""The checksum of each sampled match, by match number.

Folders without tables store their samples, so the way in which a checksum is computed must never change.
"""
SAMPLED_ROUNDS = range(2000)
"""A sample covers about this many rounds. If one match is longer than that, only its first rounds are covered."""


def sample_size(plan: Plan) -> int:
    """Return the number of matches in a sample."""
    return max(len(SAMPLED_ROUNDS) // plan.match_rounds, 1)


def sampled_columns(plan: Plan) -> dict[str, list[str]]:
    return {table: sorted(plan.columns(table)) for table in TABLES[:-1]}


class Checksums:
    """A sink that computes the checksums of the first matches that it is given."""

    def __init__(self, plan: Plan, matches: range) -> None:
        self._matches, self._columns = matches[: sample_size(plan)], sampled_columns(plan)
        self._sums = {table: dict.fromkeys(self._matches, 0) for table in self._columns}

    def take(self, table: str, columns: Mapping[str, Values]) -> None:
        if table not in self._sums:
            return
        wanted = np.flatnonzero((columns["match"] < self._matches.stop) & (columns["round"] < SAMPLED_ROUNDS.stop))
        rows = np.column_stack([columns[name][wanted] for name in self._columns[table]]).astype("<i8", order="C")
        matches, starts = np.unique(columns["match"][wanted], return_index=True)
        for match, of_match in zip(matches.tolist(), np.split(rows, starts)[1:], strict=True):
            self._sums[table][match] = zlib.crc32(of_match.tobytes(), self._sums[table][match])

    def result(self) -> Sample:
        return {match: sum(sums[match] for sums in self._sums.values()) for match in self._matches}
