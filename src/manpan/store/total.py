"""`Total`: the summary of matches whose tables are not kept.

A total is the only record of its matches, so every later release must still be able to read it.
"""

import gzip
import json
import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self

from manpan.analysis.summary import Summary
from manpan.base.disk import write_whole
from manpan.base.files import Json
from manpan.base.text import Text, Words
from manpan.simulate.checksums import Sample
from manpan.store.upgrade import upgrade_total

TOTALS = "totals"
UNREADABLE = (OSError, EOFError, zlib.error, ValueError, LookupError, TypeError, AttributeError)


def read_packed(file: Path) -> Json:
    """Read gzipped JSON. gzip's own checksum detects any damage."""
    stored: Json = json.loads(gzip.decompress(file.read_bytes()))
    return stored


def write_packed(file: Path, content: Json) -> None:
    file.parent.mkdir(exist_ok=True)
    write_whole(file, gzip.compress(json.dumps(content, separators=(",", ":")).encode(), 1, mtime=0))


def total_file(folder: Path, name: str = "report") -> Path:
    return folder / TOTALS / f"{name}.json.gz"


@dataclass(frozen=True)
class Total:
    file: Path
    runs: Mapping[str, str]
    """The identity of each arm, by the arm's name. A lone run has the empty name."""
    summary: Summary = field(default_factory=Summary)
    rounds: int = 0
    problem: Words = ""
    """The reason why the file cannot be used, if there is one. The total is then empty."""
    samples: Mapping[str, Sample] = field(default_factory=dict)
    """Checksums of the first matches of each arm that runs the user's code."""

    @classmethod
    def read(cls, file: Path, runs: Mapping[str, str], matches: int, of_all: bool = True) -> Self:
        """Read a total, or return an empty one if the file is missing or has a `problem`.

        The total must belong to exactly these runs, or to some of them if `of_all` is false. It must cover nothing
        beyond the first `matches`.
        """
        if not file.exists():
            return cls(file, runs)
        try:
            upgrade_total(stored := read_packed(file))
            samples = {
                name: {int(match): int(checksum) for match, checksum in pairs}
                for name, pairs in stored["samples"].items()
            }
            total = cls(file, dict(stored["runs"]), Summary.from_json(stored), int(stored["rounds"]), samples=samples)
        except UNREADABLE:
            return cls(
                file, runs, problem=Text("{file} is unreadable", "{file} 파일이 읽히지 않습니다").filled(file=file)
            )
        if not (total.runs == runs if of_all else total.runs.items() <= runs.items()):
            return cls(
                file,
                runs,
                problem=Text(
                    "{file} is foreign: it comes from another run", "{file} 파일이 다른 실행에서 온 것입니다"
                ).filled(file=file),
            )
        return (
            total
            if total.summary.reach <= matches
            else cls(
                file,
                runs,
                problem=Text("{file} does not fit this run", "{file} 파일이 이 실행과 맞지 않습니다").filled(file=file),
            )
        )

    def plus(self, summary: Summary, rounds: int) -> Self:
        return replace(self, summary=self.summary + summary, rounds=self.rounds + rounds, problem="")

    def with_sample(self, name: str, more: Sample, size: int) -> Self:
        first = sorted((self.samples.get(name, {}) | more).items())[:size]
        return replace(self, samples={**self.samples, name: dict(first)}) if more else self

    def write(self) -> None:
        samples = {name: list(sample.items()) for name, sample in self.samples.items()}
        write_packed(
            self.file, {"runs": self.runs, "rounds": self.rounds, "samples": samples, **self.summary.to_json()}
        )
