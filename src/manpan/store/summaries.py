"""A cache of the summary of a folder's tables. It only saves time: whatever it lacks is computed from the tables."""

import contextlib
import hashlib
import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import joblib

from manpan.analysis.batch import Batch, Columns
from manpan.analysis.measuring import Summarise
from manpan.analysis.summary import Summary
from manpan.base.spans import cut, without
from manpan.base.version import source_hash
from manpan.simulate.shard import rounds_in_memory
from manpan.simulate.workers import Workers
from manpan.store.folder import RunFolder
from manpan.store.tables import read_batch
from manpan.store.total import UNREADABLE, read_packed, write_packed

SUMMARIES = "summaries"

_SOURCE = source_hash()
_MOST_READERS = 4
"""The most threads that read at once. Each of them holds a piece of the tables in memory."""


def readers(jobs: int | None) -> Workers:
    return Workers(min(jobs or _MOST_READERS, _MOST_READERS, joblib.cpu_count()))


def pieces_of(folder: RunFolder, spans: Sequence[range]) -> Iterator[range]:
    """Cut the spans into pieces that each fit in memory.

    Pieces end where shards end, so that each file is read only once, unless a single shard is too large.
    """
    most = rounds_in_memory(folder.plan.seats) // folder.plan.usual_rounds
    for span in spans:
        start = end = span.start
        for stop in (min(receipt.span.stop, span.stop) for receipt in folder.receipts_of(span)):
            if stop - start > most:
                yield from cut(range(start, end), most)
                start = end
            end = stop
        yield from cut(range(start, end), most)


def summarised(
    folders: Mapping[str, RunFolder], spans: Sequence[range], summarise: Summarise, jobs: int | None = None
) -> Summary:
    """Summarise these matches of some runs from their tables, a piece at a time."""

    def read(name: str, matches: range, columns: Columns) -> Batch:
        return read_batch(folders[name], matches, columns)

    longest = max(folders.values(), key=lambda each: each.plan.match_rounds)
    with readers(jobs) as workers:
        return sum(workers.map(summarise, [(read, piece) for piece in pieces_of(longest, spans)]), Summary())


@dataclass(frozen=True)
class KeptSummary:
    file: Path
    folders: Mapping[str, RunFolder]
    """A study's arms by name, or a lone run under the empty name."""
    summarise: Summarise

    def of(self, wanted: Sequence[range], known: Summary | None = None, jobs: int | None = None) -> Summary:
        """Return the summary of the `wanted` matches. `known` is a summary of some of them that is already at hand."""
        for folder in self.folders.values():
            folder.check_readable()
        summary, stored = known or Summary(), self._read()
        if not without(stored.matches, without(wanted, summary.matches)):
            summary += stored
        summary += summarised(self.folders, without(wanted, summary.matches), self.summarise, jobs)
        if summary.size > stored.size:
            self._write(summary)
        return summary

    def _seal(self, matches: Sequence[range]) -> str:
        """Hash the tables' checksums and manpan's source code, so that a change to either invalidates the cache."""
        files = [
            [each.files for span in matches for each in folder.receipts_of(span)] for folder in self.folders.values()
        ]
        return hashlib.sha256(json.dumps([_SOURCE, files]).encode()).hexdigest()

    def _read(self) -> Summary:
        try:
            stored = read_packed(self.file)
            summary = Summary.from_json(stored)
            return summary if stored["seal"] == self._seal(summary.matches) else Summary()
        except UNREADABLE:
            return Summary()

    def _write(self, summary: Summary) -> None:
        with contextlib.suppress(OSError):  # The folder may be read-only.
            write_packed(self.file, {"seal": self._seal(summary.matches), **summary.to_json()})
