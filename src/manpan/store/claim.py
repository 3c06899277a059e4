"""Making a folder, holding its lock, and saying how to carry on in it."""

import contextlib
import shutil
import time
from collections.abc import Iterator
from itertools import count
from pathlib import Path

from manpan.base.disk import PARTIAL, files_in, trouble_with
from manpan.base.errors import InputError, Interrupted, ManpanError
from manpan.base.progress import is_shown
from manpan.base.text import command_line, disk_size
from manpan.store.manifest import LOCK, MANIFEST

RESUMABLE = ("run", "compare", "balance", "train")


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
    from manpan.simulate.failure import StrategyFailure

    advice = f"What was finished is kept. To carry on:\n  {command_line(kind, '--resume', '--out', folder)}"
    if not is_shown():
        advice += "\nFrom Python, repeat the call with resume=True, and with that folder as `out`."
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


def check_disk(folder: Path | None, size: float, logging: bool) -> None:
    place = (folder or Path()).absolute()
    free = shutil.disk_usage(next(path for path in (place, *place.parents) if path.exists())).free
    if size > free:
        fix = (
            "Log fewer events, with --events 1000 or --events none, keep only the summaries with --tables none,"
            if logging
            else "Even with --events none it is too large. Keep only the summaries with --tables none, play less,"
        )
        raise InputError(
            f"This needs about {disk_size(size)} of disk, and {disk_size(free)} is free. {fix} or choose another --out."
        )
