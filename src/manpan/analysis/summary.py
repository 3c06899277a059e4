"""`Summary`: all that a report needs to know about some matches.

Summaries can be stored, and they add up exactly and in any order.
"""

import operator
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar, get_args

from manpan.base.files import Json
from manpan.base.spans import joined
from manpan.stats.bands import Products
from manpan.stats.moments import Moments
from manpan.stats.quantiles import Histogram
from manpan.stats.top import Top

Part = Moments | Histogram | Products | Top
P = TypeVar("P", Moments, Histogram, Products, Top)
_KINDS: dict[str, type[Part]] = {kind.__name__: kind for kind in get_args(Part)}


class Key(NamedTuple):
    name: str
    of: int | str | tuple[int, ...] | None = None
    """Whose figure it is.

    In a run, this is an index into the labels, or None for everybody. In a study, it names an arm or a pair.
    """
    bands: str | None = None
    band: int | None = None


@dataclass(frozen=True)
class Summary:
    matches: Sequence[range] = ()
    parts: Mapping[Key, Part] = field(default_factory=dict)

    def __add__(self, other: "Summary") -> "Summary":
        """The two summaries must cover different matches."""
        both = {key: operator.add(part, other.parts[key]) for key, part in self.parts.items() if key in other.parts}
        return Summary(joined([*self.matches, *other.matches]), {**self.parts, **other.parts, **both})

    @property
    def size(self) -> int:
        return sum(map(len, self.matches))

    @property
    def reach(self) -> int:
        """The number of the last match covered, plus one."""
        return self.matches[-1].stop if self.matches else 0

    def get(self, kind: type[P], key: Key) -> P | None:
        return part if isinstance(part := self.parts.get(key), kind) else None

    def moments(self, key: Key) -> Moments:
        moments = self.get(Moments, key)
        assert moments, key
        return moments

    def to_json(self) -> Json:
        parts = [[key, type(part).__name__, part.to_json()] for key, part in self.parts.items()]
        return {"matches": [[span.start, span.stop] for span in self.matches], "parts": parts}

    @classmethod
    def from_json(cls, stored: Json) -> "Summary":
        parts = {Key(*key): _KINDS[kind].from_json(part) for key, kind, part in stored["parts"]}
        return cls([range(*ends) for ends in stored["matches"]], parts)
