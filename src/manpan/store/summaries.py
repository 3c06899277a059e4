"""Keeping a folder's summary. It only saves time: whatever it lacks is made from the tables."""

import contextlib
import gzip
import hashlib
import json
import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import joblib

from manpan.analysis.measuring import Measuring
from manpan.analysis.summary import Summary
from manpan.base.disk import write_whole
from manpan.base.spans import joined, without
from manpan.base.version import source_hash
from manpan.simulate.workers import Workers
from manpan.store.folder import RunFolder
from manpan.store.tables import read_batch

SUMMARIES = "summaries"

_SOURCE = source_hash()
_PIECE_ROUNDS = 100_000
_MOST_READERS = 4
"""Each holds a piece in memory."""


@dataclass(frozen=True)
class KeptSummary:
    file: Path
    folders: Sequence[RunFolder]
    """The run, or a study's arms."""
    summarise: Callable[[range], Summary]
    """Makes the summary of some matches from the tables."""

    def of(self, wanted: Sequence[range], known: Summary | None = None, jobs: int | None = None) -> Summary:
        """The summary of these matches, given that of some of them."""
        for folder in self.folders:
            folder.check_readable()
        summary, stored = known or Summary(), self._read()
        if not without(stored.matches, without(wanted, summary.matches)):
            summary += stored
        pieces = [(piece,) for span in without(wanted, summary.matches) for piece in self._pieces(span)]
        with Workers(min(jobs or _MOST_READERS, _MOST_READERS, joblib.cpu_count())) as workers:
            summary = sum(workers.map(self.summarise, pieces), summary)
        if summary.size > stored.size:
            self._write(summary)
        return summary

    def _pieces(self, span: range) -> Iterator[range]:
        """Cut where the first folder's shards end, so that its files are read once."""
        first = self.folders[0]
        for receipt in first.receipts_of(span):
            piece = range(span.start, min(receipt.span.stop, span.stop))
            if len(piece) * first.plan.match_rounds >= _PIECE_ROUNDS or piece == span:
                yield piece
                span = range(piece.stop, span.stop)

    def _seal(self, matches: Sequence[range]) -> str:
        """Changes with the tables that it was made from, and with the code that made it."""
        files = [[each.files for span in matches for each in folder.receipts_of(span)] for folder in self.folders]
        return hashlib.sha256(json.dumps([_SOURCE, files]).encode()).hexdigest()

    def _read(self) -> Summary:
        try:
            stored = json.loads(gzip.decompress(self.file.read_bytes()))
            summary = Summary.from_json(stored)
            return summary if stored["seal"] == self._seal(summary.matches) else Summary()
        except (OSError, EOFError, zlib.error, ValueError, LookupError, TypeError):
            return Summary()

    def _write(self, summary: Summary) -> None:
        text = json.dumps({"seal": self._seal(summary.matches), **summary.to_json()}, separators=(",", ":"))
        with contextlib.suppress(OSError):  # The folder may be read-only.
            self.file.parent.mkdir(exist_ok=True)
            write_whole(self.file, gzip.compress(text.encode(), 1, mtime=0))


def run_summary(
    folder: RunFolder, name: str, measuring: Measuring[Summary], known: Summary | None, jobs: int | None
) -> Summary:
    def summarise(matches: range) -> Summary:
        return measuring.measure([read_batch(folder, matches, measuring.columns)])

    kept = KeptSummary(folder.path / SUMMARIES / f"{name}.json.gz", [folder], summarise)
    return kept.of(joined(receipt.span for receipt in folder.receipts), known, jobs)
