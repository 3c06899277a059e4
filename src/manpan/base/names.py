"""Comparing a typed name with the valid ones."""

import re
import unicodedata
from collections.abc import Iterable
from itertools import count

_LONG_NAME = 8
"""A name of this many letters may have two slips."""


def squeezed(name: str) -> str:
    """A name without case, width or any spacing."""
    return re.sub(r"[\s_-]", "", unicodedata.normalize("NFKC", name).lower())


def containing(typed: str, names: Iterable[str]) -> list[str]:
    """The names that `typed` is a part of. One or two Latin letters are part of too many to tell anything."""
    part = squeezed(typed)
    return [] if part.isascii() and len(part) < 3 else [name for name in names if part in squeezed(name)]


def mistyped(typed: str, names: Iterable[str]) -> list[str]:
    """The names that `typed` misses most narrowly, if that is by no more than a slip or two."""
    letters, near = _letters(typed), {}
    for name in names:
        wanted = _letters(name)
        length = max(len(letters), len(wanted))
        allowed = 0 if length < 3 else 1 if length < _LONG_NAME else 2
        if abs(len(letters) - len(wanted)) <= allowed and (slips := _slips(letters, wanted)) <= allowed:
            near[name] = slips
    return [name for name, slips in near.items() if slips == min(near.values())]


def _letters(name: str) -> str:
    """Hangul is compared by the keys that type it, not by whole syllables."""
    return unicodedata.normalize("NFD", squeezed(name))


def _slips(one: str, other: str) -> int:
    """The fewest letters added, dropped, changed or swapped with a neighbour that turn one into the other."""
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
    """The labels, with a number after any repeat, so that one never takes another's place in a chart."""
    found: dict[str, None] = {}
    for label in labels:
        numbered = (f"{label} #{number}" if number > 1 else label for number in count(1))
        found[next(each for each in numbered if each not in found)] = None
    return list(found)
