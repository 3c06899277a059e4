"""A folder of ours: its `run.json`, and the lock that keeps it to one writer."""

import contextlib
import json
import time
from collections.abc import Callable, Iterator, Mapping
from itertools import count
from pathlib import Path
from typing import Any, TypeVar

from manpan.base.disk import PARTIAL, files_in, json_bytes, trouble_with, write_whole
from manpan.base.errors import InputError, Interrupted, ManpanError
from manpan.base.files import json_values, read_text
from manpan.base.text import command_line, language
from manpan.base.version import __version__

T = TypeVar("T")

FORMAT_VERSION = 1
MANIFEST, LOCK = "run.json", ".lock"
RESUMABLE = ("run", "compare", "balance")
_MANIFEST_BYTES = 2**26


def read_manifest(folder: Path, interpret: Callable[[dict[str, Any]], T]) -> T:
    path = folder / MANIFEST
    if not path.is_file():
        raise InputError(f"{folder} is not a run folder: it has no {MANIFEST}. Give the folder that a run wrote.")
    stored: Any = next(json_values(read_text(path, _MANIFEST_BYTES), path), None)
    try:
        if isinstance(stored, InputError):
            raise stored
        if (version := stored["format_version"]) <= FORMAT_VERSION:
            return interpret(stored)
    except (KeyError, TypeError, AttributeError, ValueError) as error:
        cause = f"It lacks {error}." if isinstance(error, KeyError) else error
        raise InputError(f"{path} is damaged. {cause} Restore it from a copy, or run the job again.") from None
    raise InputError(
        f"{path} has format version {version}, from manpan {stored.get('manpan')}. This manpan ({__version__}) "
        f"reads format versions up to {FORMAT_VERSION}. Upgrade manpan to open it."
    )


def kind_of(folder: Path) -> str:
    return read_manifest(folder, lambda stored: str(stored["kind"]))


def write_manifest(folder: Path, kind: str, complete: bool, content: Mapping[str, object]) -> None:
    head = {"kind": kind, "format_version": FORMAT_VERSION, "manpan": __version__}
    data = json_bytes({**head, "status": "complete" if complete else "unfinished", "lang": language(), **content})
    path = folder / MANIFEST
    if not path.exists() or json.loads(read_text(path, _MANIFEST_BYTES)) != json.loads(data):
        write_whole(path, data)


def check_unused(folder: Path) -> None:
    leftovers = {LOCK, MANIFEST + PARTIAL}
    try:
        used = folder.exists() and (not folder.is_dir() or any(item.name not in leftovers for item in files_in(folder)))
    except OSError as error:
        raise InputError(f"Cannot use {folder}: {error.strerror}. Choose another --out.") from None
    if used:
        resume = ", or add --resume to carry on in it" if (folder / MANIFEST).exists() else ""
        raise InputError(f"{folder} already exists, and manpan never overwrites. Choose another --out{resume}.")


def _new_folder(name: str) -> Path:
    stem = f"{time.strftime('%Y%m%d-%H%M%S')}-{name}"
    Path("runs").mkdir(exist_ok=True)
    for number in count(1):
        folder = Path("runs", stem if number == 1 else f"{stem}-{number}")
        with contextlib.suppress(FileExistsError):
            folder.mkdir()
            return folder
    raise AssertionError


@contextlib.contextmanager
def claimed(out: Path | None, name: str, resuming: bool) -> Iterator[Path]:
    """Make a folder, under runs/ if `out` is None, and hold its lock. The system frees a dead process's lock."""
    from filelock import FileLock, Timeout

    try:
        folder = out or _new_folder(name)
        folder.mkdir(parents=True, exist_ok=True)
        lock = FileLock(folder / LOCK, timeout=0)
        lock.acquire()
    except Timeout:
        raise InputError(
            f"Another manpan process is writing {out} and holds its lock. Wait for it, or stop it."
        ) from None
    except OSError as error:
        raise InputError(f"Cannot write to {out or 'runs'}: {error.strerror}. Choose another --out.") from None
    try:
        if not resuming:
            check_unused(folder)
        yield folder
    finally:
        lock.release()


@contextlib.contextmanager
def resumable(folder: Path, kind: str) -> Iterator[None]:
    """Say how to carry on if the work inside is cut short."""
    from manpan.batch.sitting import StrategyFailure

    advice = f"What was finished is kept. To carry on:\n  {command_line(kind, '--resume', '--out', folder)}"
    if kind not in RESUMABLE:
        advice = "Nothing was kept; repeat the command."
    try:
        yield
    except KeyboardInterrupt:
        raise Interrupted(advice if (folder / MANIFEST).exists() else "") from None
    except StrategyFailure as failure:
        raise failure.saved_in(folder) from None
    except OSError as error:
        raise ManpanError(f"{trouble_with(error, folder)} {advice}") from None
    except InputError:
        raise
    except ManpanError as error:
        raise ManpanError(f"{error} {advice}") from None
