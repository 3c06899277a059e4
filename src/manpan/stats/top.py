"""Keeping the few highest of many values, in a form that can be merged across shards."""

from collections.abc import Iterable
from dataclasses import dataclass

from manpan.base.files import Json


@dataclass(frozen=True)
class Top:
    size: int
    entries: tuple[tuple[int, int, int, str], ...]
    """Each entry is (value, match, round, arm). The highest value comes first, and the earliest wins a tie."""

    @classmethod
    def of(cls, size: int, entries: Iterable[tuple[int, int, int, str]]) -> "Top":
        return cls(size, tuple(sorted(set(entries), key=lambda entry: (-entry[0], *entry[1:]))[:size]))

    def __add__(self, other: "Top") -> "Top":
        return Top.of(self.size, self.entries + other.entries)

    def to_json(self) -> Json:
        return vars(self)

    @classmethod
    def from_json(cls, stored: Json) -> "Top":
        return cls.of(stored["size"], map(tuple, stored["entries"]))
