"""Comparing a name that a user typed with the valid names."""

import re
import unicodedata
from collections.abc import Iterable
from itertools import count

_LONG_NAME = 8
"""A name with at least this many letters may have two typing mistakes and still be recognised."""


def squeezed(name: str) -> str:
    """Normalise a name for comparison: lower case, no full-width forms, and no spaces, underscores or hyphens."""
    return re.sub(r"[\s_-]", "", unicodedata.normalize("NFKC", name).lower())


def containing(typed: str, names: Iterable[str]) -> list[str]:
    """The names that contain `typed`. One or two ASCII characters match nothing, since too many names contain them."""
    part = squeezed(typed)
    return [] if part.isascii() and len(part) < 3 else [name for name in names if part in squeezed(name)]


def mistyped(typed: str, names: Iterable[str]) -> list[str]:
    """The names with the smallest edit distance from `typed`, provided that it is only a typing mistake or two."""
    letters, near = _letters(typed), {}
    for name in names:
        wanted = _letters(name)
        length = max(len(letters), len(wanted))
        allowed = 0 if length < 3 else 1 if length < _LONG_NAME else 2
        if abs(len(letters) - len(wanted)) <= allowed and (slips := _slips(letters, wanted)) <= allowed:
            near[name] = slips
    return [name for name, slips in near.items() if slips == min(near.values())]


def _letters(name: str) -> str:
    """Decompose Hangul syllables into their letters, so that one wrong key counts as one mistake."""
    return unicodedata.normalize("NFD", squeezed(name))


def _slips(one: str, other: str) -> int:
    """The edit distance: the fewest insertions, deletions, substitutions and swaps of neighbouring letters."""
    rows = [list(range(len(other) + 1))]
    for i, letter in enumerate(one, 1):
        row = [i]
        for j, wanted in enumerate(other, 1):
            row.append(min(row[-1] + 1, rows[-1][j] + 1, rows[-1][j - 1] + (letter != wanted)))
            if i > 1 and j > 1 and (one[i - 2], letter) == (wanted, other[j - 2]):
                row[j] = min(row[j], rows[-2][j - 2] + 1)
        rows.append(row)
    return rows[-1][-1]


def distinct(labels: Iterable[str]) -> list[str]:
    """Add a number to each repeated label, so that one label never takes another's place in a chart."""
    unique: dict[str, None] = {}
    for label in labels:
        numbered = (f"{label} #{number}" if number > 1 else label for number in count(1))
        unique[next(each for each in numbered if each not in unique)] = None
    return list(unique)
