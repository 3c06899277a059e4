"""`RunFolder`: the tables of one run, and the receipts that vouch for them.

A shard's files are written to a staging folder and then renamed into place. Its receipt, which holds the files'
checksums, is renamed last. A shard counts as stored only if it has a receipt.
"""

import bisect
import contextlib
import hashlib
import json
import operator
import shutil
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict, dataclass, replace
from itertools import count, product
from pathlib import Path

from manpan.analysis.precision import Precision
from manpan.base.disk import files_in, json_bytes, rename, write_durably
from manpan.base.errors import InputError
from manpan.base.files import Json
from manpan.base.spans import without
from manpan.base.text import Text, Words
from manpan.engine.core.columns import TABLES
from manpan.simulate.plan import Plan
from manpan.simulate.shard import Shard
from manpan.store.imported import Imported
from manpan.store.manifest import ARMS, kind_of, read_manifest, write_manifest
from manpan.store.shard_files import File, new_writer
from manpan.store.total import Total, total_file
from manpan.store.weights import keep_weights, weights_folder

RECEIPTS, STAGING, SET_ASIDE = "receipts", ".staging", "set-aside"


@dataclass(frozen=True)
class Receipt:
    run: str
    first: int
    matches: int
    rounds: int
    files: dict[str, Json]
    """The size (`bytes`) and the checksum (`sha256`) of each table's file."""

    @property
    def span(self) -> range:
        return range(self.first, self.first + self.matches)


@dataclass(frozen=True)
class Fault:
    message: Words
    paths: tuple[Path, ...]
    """The files that must be set aside before the matches can be played again."""


_MISSING = Text("is missing", "없습니다")


def _said_of(file: Path, problem: Words) -> Text:
    return Text("{file} {problem}", "{file} 파일이 {problem}").filled(file=file, problem=problem)


def _name(first: int) -> str:
    return f"{first:012d}"


_first = operator.attrgetter("first")


class RunFolder:
    def __init__(
        self,
        path: Path,
        plan: Plan,
        identity: str = "",
        complete: bool = False,
        reported: bool = False,
        precision: Precision | None = None,
    ) -> None:
        self.path, self.plan, self.complete, self.reported, self.precision = path, plan, complete, reported, precision
        self.identity = identity or identity_of(plan)
        self.total = self._read_total()
        """The summary that takes the place of tables and receipts under --tables none."""
        self.receipts: list[Receipt] = []
        self._bad_receipts: list[Fault] = []
        for file in files_in(path / RECEIPTS, "*.json"):
            self._read_receipt(file)

    @classmethod
    def open(cls, path: Path) -> "RunFolder":
        def interpret(stored: Json) -> "RunFolder":
            plan = (Imported if "log" in stored else Plan).from_json(stored, weights_folder(path))
            precision = Precision.from_json(asked, plan) if (asked := stored.get("precision")) else None
            return cls(path, plan, stored["id"], stored["status"] == "complete", stored["report"], precision)

        if (kind := kind_of(path)) != "run":
            which = (
                Text("one of the folders in {path}", "{path} 안의 폴더 가운데 하나").filled(path=path / ARMS)
                if (path / ARMS).is_dir() and kind != "economy"
                else Text("a folder from `manpan run`", "`manpan run` 명령이 만든 폴더")
            )
            raise InputError(
                Text(
                    "{path} holds a study by `manpan {kind}`, not a run. Give {which}.",
                    "{path} 폴더에 든 것은 실행이 아니라 {kind} 실험입니다. {which}를 주세요.",
                ),
                path=path,
                kind=kind,
                which=which,
            )
        return read_manifest(path, interpret)

    @property
    def _tables(self) -> tuple[str, ...]:
        return TABLES if self.plan.tables else ()

    @property
    def _size(self) -> int:
        """Where the spans of the shards end."""
        return self.plan.matches

    def _read_total(self) -> Total:
        return Total.read(total_file(self.path), {"": self.identity}, 0 if self._tables else self.plan.matches)

    def _read_receipt(self, file: Path) -> None:
        try:
            receipt = Receipt(**json.loads(file.read_bytes()))
            sound = receipt.rounds >= 0 and all(
                entry["bytes"] > 0 and entry["sha256"] for entry in receipt.files.values()
            )
            tables = self.plan.tables_from(receipt.first)
            after = self.receipts[-1].span.stop if self.receipts else 0
            fits = after <= receipt.first < receipt.span.stop <= self._size and file.stem == _name(receipt.first)
            problem = (
                ""
                if sound and fits and tuple(receipt.files) == tables
                else Text("does not fit this run", "이 실행과 맞지 않습니다")
            )
            problem = (
                Text("is foreign: it comes from another run", "다른 실행에서 온 것입니다")
                if receipt.run != self.identity
                else problem
            )
        except (OSError, ValueError, TypeError, KeyError, AttributeError):
            problem = Text("is unreadable", "읽히지 않습니다")
        if problem:
            self._bad_receipts.append(Fault(_said_of(file, problem), (file,)))
        else:
            self.receipts.append(receipt)

    def file(self, table: str, first: int) -> Path:
        return self.path / table / f"{_name(first)}.parquet"

    def receipt_file(self, first: int) -> Path:
        return self.path / RECEIPTS / f"{_name(first)}.json"

    @property
    def spans(self) -> list[range]:
        """The spans of matches that the folder holds."""
        return [*(receipt.span for receipt in self.receipts), *self.total.summary.matches]

    @property
    def played(self) -> int:
        return sum(map(len, self.spans))

    @property
    def rounds(self) -> int:
        return sum(receipt.rounds for receipt in self.receipts) + self.total.rounds

    def receipts_of(self, matches: range) -> list[Receipt]:
        start = bisect.bisect_right(self.receipts, matches.start, key=lambda each: each.span.stop)
        return self.receipts[start : bisect.bisect_left(self.receipts, matches.stop, key=_first)]

    def gaps(self) -> list[range]:
        return without([range(self._size)], self.spans)

    def holds_nothing(self) -> InputError:
        return InputError(
            Text(
                "{path} holds no matches yet. Finish the run with --resume.",
                "{path} 폴더에는 아직 매치가 없습니다. --resume 옵션으로 실행을 마치세요.",
            ),
            path=self.path,
        )

    def check_has_tables(self, command: str) -> None:
        if not self.plan.tables:
            raise InputError(
                Text(
                    "{name} reads tables, and {path} was played with --tables none. This plays the same rounds with "
                    "them:\n  {command}",
                    "{name} 명령은 표를 읽는데, {path} 폴더는 --tables none 옵션으로 쳤습니다. 같은 판을 표와 함께 "
                    "치는 명령:\n  {command}",
                ),
                name=command,
                path=self.path,
                command=replace(self.plan, tables=True).command(),
            )
        if not self.played:
            raise self.holds_nothing()

    def save(self) -> None:
        self.total = self._read_total()
        self.complete = not self.gaps()
        asked = {"precision": self.precision.to_json()} if self.precision else {}
        content = {"id": self.identity, **self.plan.to_json(), "report": self.reported, **asked}
        write_manifest(self.path, "run", self.complete, content)

    # Writing

    def prepare(self) -> list[Fault]:
        """Make the folder ready for more shards. Set aside whatever is damaged, and return the faults."""
        if not self.spans:
            self.save()
        keep_weights(self.path, self.plan.game, self.plan.players)
        for name in (*self._tables, RECEIPTS) if self._tables else ():
            (self.path / name).mkdir(exist_ok=True)
        self.roll_back()
        faults = list(self.faults(hashing=True))
        for path in {path for fault in faults for path in fault.paths if path.exists()}:
            set_aside(self.path, path)
        self.receipts = [receipt for receipt in self.receipts if self.receipt_file(receipt.first).exists()]
        self._bad_receipts = []
        self.keep_tables_readable()
        self.save()
        return faults

    def commit(self, shard: Shard[object], written: Mapping[str, File]) -> None:
        first, staging = shard.matches.start, self.path / STAGING
        files = {table: {"bytes": len(file.data), "sha256": file.sha256} for table, file in written.items()}
        receipt = Receipt(self.identity, first, len(shard.matches), shard.rounds, files)
        staging.mkdir(exist_ok=True)
        # The receipt is staged first. While it is there, the shard's files are known to be ours and unfinished.
        staged_receipt = staging / self.receipt_file(first).name
        write_durably(staged_receipt, json_bytes(asdict(receipt)))
        for table, file in written.items():
            write_durably(staging / table, file.data)
        for table in written:
            rename(staging / table, self.file(table, first))
        rename(staged_receipt, self.receipt_file(first))
        bisect.insort(self.receipts, receipt, key=_first)

    def _in_flight(self) -> list[Path]:
        staged = (int(file.stem) for file in (self.path / STAGING).glob("*.json") if file.stem.isdigit())
        return [
            self.file(table, first)
            for first in staged
            if not self.receipt_file(first).exists()
            for table in self._tables
        ]

    def roll_back(self) -> None:
        """Undo a commit that was cut short."""
        for path in (unfinished := self._in_flight()):
            path.unlink(missing_ok=True)
        shutil.rmtree(self.path / STAGING, ignore_errors=True)
        if unfinished:
            with contextlib.suppress(OSError):
                self.keep_tables_readable()

    def keep_tables_readable(self) -> None:
        """Give each table an empty first file until the real one replaces it, since Polars raises on an empty glob."""
        for table in self._tables:
            if not self.file(table, 0).exists():
                staged = self.path / f".{table}.partial"
                write_durably(staged, new_writer(self.plan, table).close())
                rename(staged, self.file(table, 0))

    # Checking

    def shard_fault(self, receipt: Receipt, message: Words) -> Fault:
        receipt_file = self.receipt_file(receipt.first)
        files = (self.file(table, receipt.first) for table in receipt.files)
        return Fault(message, (receipt_file, receipt_file.with_suffix(".rejected"), *files))

    def faults(self, hashing: bool) -> Iterator[Fault]:
        """Yield the damage that shows in the files themselves. Without `hashing`, only the files' sizes are checked."""
        yield from self._bad_receipts
        if self.total.problem:
            yield Fault(self.total.problem, (self.total.file,))
        expected = set(self._in_flight())
        for receipt in self.receipts:
            if (verdict := self.receipt_file(receipt.first).with_suffix(".rejected")).exists():
                yield self.shard_fault(receipt, verdict.read_text(encoding="utf-8", errors="replace"))
            for table, entry in receipt.files.items():
                expected.add(path := self.file(table, receipt.first))
                if problem := _problem_with(path, entry, hashing):
                    yield self.shard_fault(receipt, _said_of(path, problem))
        if self.complete:
            yield from (Fault(self._missing(gap), ()) for gap in self.gaps())
        for table in self._tables if hashing else ():
            for path in sorted(set(files_in(self.path / table, "[!.]*")) - expected):
                if path != self.file(table, 0) or not _is_empty(path):
                    yield Fault(
                        Text(
                            "{path} is foreign: no receipt of this run lists it",
                            "{path} 파일은 이 실행의 것이 아닙니다. 어느 검증 기록에도 없습니다",
                        ).filled(path=path),
                        (path,),
                    )
            if self.complete and self.file(table, 0) not in expected and not self.file(table, 0).exists():
                yield Fault(_said_of(self.file(table, 0), _MISSING), ())

    def _missing(self, gap: range) -> Text:
        text = Text("The shard of matches {first} to {last} is missing", "{first}~{last}번 매치의 조각이 없습니다")
        return text.filled(first=gap.start, last=gap.stop - 1)

    def check_readable(self) -> None:
        for fault in self.faults(hashing=False):
            raise self.damaged(fault.message)

    def check_unaltered(self, matches: range, tables: Iterable[str]) -> None:
        for receipt, table in product(self.receipts_of(matches), tables):
            if problem := _problem_with(path := self.file(table, receipt.first), receipt.files[table], hashing=True):
                raise self.damaged(_said_of(path, problem))

    def damaged(self, cause: Words) -> InputError:
        return InputError(
            Text(
                "{path} is damaged. {cause}. To rebuild what is lost:\n  {command}",
                "{path} 폴더가 손상되었습니다. {cause}. 복구 명령:\n  {command}",
            ),
            path=self.path,
            cause=cause,
            command=self.plan.repair(self.path),
        )


def set_aside(folder: Path, path: Path) -> None:
    (folder / SET_ASIDE).mkdir(exist_ok=True)
    names = (folder / SET_ASIDE / f"{path.parent.name}-{number}-{path.name}" for number in count(1))
    rename(path, next(name for name in names if not name.exists()), held=path)


def identity_of(plan: Plan) -> str:
    """Hash the plan, to tell this run's receipts from another's. The size is left out, since a run can be extended."""
    stated = {
        **replace(plan, title="", rules_name="").to_json(),
        "matches": None,
        "strategies": [(each.label, each.behaviour()) for each in plan.players],
    }
    return hashlib.sha256(json_bytes(stated)).hexdigest()[:16]


def _problem_with(path: Path, entry: Json, hashing: bool) -> Words:
    if not path.is_file():
        return _MISSING
    if (size := path.stat().st_size) < entry["bytes"]:
        return Text(
            "is truncated or replaced: it has {size:,} of {whole:,} bytes",
            "잘렸거나 바뀌었습니다. {whole:,}바이트 가운데 {size:,}바이트만 있습니다",
        ).filled(size=size, whole=entry["bytes"])
    altered = size > entry["bytes"] or (hashing and hashlib.sha256(path.read_bytes()).hexdigest() != entry["sha256"])
    return (
        Text(
            "is altered or replaced: it does not match its receipt",
            "고쳐졌거나 바뀌었습니다. 검증 기록과 맞지 않습니다",
        )
        if altered
        else ""
    )


def _is_empty(path: Path) -> bool:
    import pyarrow.parquet as pq

    try:
        with path.open("rb") as file:
            return bool(pq.read_metadata(file).num_rows == 0)
    except (OSError, ValueError):
        return False
