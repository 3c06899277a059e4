"""Keeping the summary of a folder's tables. It only saves time: whatever it lacks is made from them."""

import contextlib
import hashlib
import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import joblib

from manpan.analysis.batch import Batch, Columns
from manpan.analysis.measuring import Measuring, Summarise
from manpan.analysis.summary import Summary
from manpan.base.spans import joined, without
from manpan.base.version import source_hash
from manpan.simulate.shard import ROUNDS_IN_MEMORY
from manpan.simulate.workers import Workers
from manpan.store.folder import RunFolder
from manpan.store.tables import read_batch
from manpan.store.total import UNREADABLE, read_packed, write_packed

SUMMARIES = "summaries"

_SOURCE = source_hash()
_MOST_READERS = 4
"""Each holds a piece in memory."""


@dataclass(frozen=True)
class KeptSummary:
    file: Path
    folders: Mapping[str, RunFolder]
    """A study's arms by name, or a run without one."""
    summarise: Summarise

    def of(self, wanted: Sequence[range], known: Summary | None = None, jobs: int | None = None) -> Summary:
        """The summary of these matches, given that of some of them."""
        for folder in self.folders.values():
            folder.check_readable()
        summary, stored = known or Summary(), self._read()
        if not without(stored.matches, without(wanted, summary.matches)):
            summary += stored
        pieces = [(self._batch, piece) for span in without(wanted, summary.matches) for piece in self._pieces(span)]
        with Workers(min(jobs or _MOST_READERS, _MOST_READERS, joblib.cpu_count())) as workers:
            summary = sum(workers.map(self.summarise, pieces), summary)
        if summary.size > stored.size:
            self._write(summary)
        return summary

    def _batch(self, name: str, matches: range, columns: Columns) -> Batch:
        return read_batch(self.folders[name], matches, columns)

    def _pieces(self, span: range) -> Iterator[range]:
        """Cut where the first folder's shards end, so that its files are read once."""
        first, *_ = self.folders.values()
        for receipt in first.receipts_of(span):
            piece = range(span.start, min(receipt.span.stop, span.stop))
            if len(piece) * first.plan.match_rounds >= ROUNDS_IN_MEMORY or piece == span:
                yield piece
                span = range(piece.stop, span.stop)

    def _seal(self, matches: Sequence[range]) -> str:
        """Changes with the tables that it was made from, and with the code that made it."""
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


def run_summary(
    folder: RunFolder, name: str, measuring: Measuring[Summary], known: Summary | None, jobs: int | None
) -> Summary:
    if not folder.plan.tables:
        folder.check_readable()
        return folder.total.summary
    kept = KeptSummary(folder.path / SUMMARIES / f"{name}.json.gz", {"": folder}, measuring.of_arm)
    return kept.of(joined(folder.spans), known, jobs)
