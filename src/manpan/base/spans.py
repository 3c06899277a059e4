"""Sets of match numbers, held as lists of ranges. Each range is called a span."""

import sys
from collections.abc import Iterable, Iterator


def joined(spans: Iterable[range]) -> list[range]:
    """Sort the spans, drop the empty ones, and merge those that are adjacent. The spans must not overlap."""
    merged: list[range] = []
    for span in sorted(filter(None, spans), key=lambda span: span.start):
        assert not merged or merged[-1].stop <= span.start
        merged.append(range(merged.pop().start, span.stop) if merged and merged[-1].stop == span.start else span)
    return merged


def cut(span: range, size: int) -> Iterator[range]:
    """Cut a span into pieces of at most `size` matches. A size below 1 counts as 1."""
    size = max(size, 1)
    return (span[start : start + size] for start in range(0, len(span), size))


def overlap(one: range, other: range) -> range:
    return range(max(one.start, other.start), min(one.stop, other.stop))


def without(spans: Iterable[range], removed: Iterable[range]) -> list[range]:
    ends = [0, *(end for span in joined(removed) for end in (span.start, span.stop)), sys.maxsize]
    between = [range(*pair) for pair in zip(ends[::2], ends[1::2], strict=True)]
    return joined(overlap(span, gap) for span in spans for gap in between)
