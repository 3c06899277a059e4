"""Sets of matches, as ranges."""

import sys
from collections.abc import Iterable, Iterator


def joined(spans: Iterable[range]) -> list[range]:
    """In order, with neighbours made one. They must not overlap."""
    found: list[range] = []
    for span in sorted(filter(None, spans), key=lambda span: span.start):
        assert not found or found[-1].stop <= span.start
        found.append(range(found.pop().start, span.stop) if found and found[-1].stop == span.start else span)
    return found


def cut(span: range, size: int) -> Iterator[range]:
    """Into pieces of at most this size, but of at least one."""
    size = max(size, 1)
    return (span[start : start + size] for start in range(0, len(span), size))


def overlap(one: range, other: range) -> range:
    return range(max(one.start, other.start), min(one.stop, other.stop))


def without(spans: Iterable[range], removed: Iterable[range]) -> list[range]:
    ends = [0, *(end for span in joined(removed) for end in (span.start, span.stop)), sys.maxsize]
    between = [range(*pair) for pair in zip(ends[::2], ends[1::2], strict=True)]
    return joined(overlap(span, gap) for span in spans for gap in between)
