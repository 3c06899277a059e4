"""From rows to the independent units of every figure: matches."""

from itertools import pairwise

import numpy as np

from manpan.stats.moments import Values, largest


class Units:
    """Sums rows by match, or by group and match. The rows come in order of match."""

    def __init__(self, matches: Values, groups: Values | None = None) -> None:
        """A row whose group is negative is left out."""
        self._rows: Values | slice = slice(None)
        if groups is not None:
            kept = np.flatnonzero(groups >= 0)
            self._rows = kept[np.argsort(groups[kept].astype(np.min_scalar_type(largest(groups))), kind="stable")]
            matches, groups = matches[self._rows], groups[self._rows]
        is_first = np.ones(len(matches), bool)
        is_first[1:] = matches[1:] != matches[:-1]
        if groups is not None:
            is_first[1:] |= groups[1:] != groups[:-1]
        self.starts = np.flatnonzero(is_first)
        self.matches = matches[self.starts]
        self.groups = {0: slice(None)} if groups is None else _runs(groups[self.starts])
        """Where each group's units lie."""

    def sums(self, values: Values) -> Values:
        values = values[self._rows]
        if len(values) == len(self.starts):
            return values
        wide = values.itemsize == 8 and largest(values) * len(values) >= 2**63
        return np.add.reduceat(values, self.starts, dtype=object if wide else np.int64)


def _runs(groups: Values) -> dict[int, slice]:
    starts = np.flatnonzero(np.diff(groups, prepend=-1)).tolist()
    return {int(groups[start]): slice(start, end) for start, end in pairwise([*starts, len(groups)])}
