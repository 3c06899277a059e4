"""Where compiled code, and anything else that is slow to make, is kept between runs."""

import atexit
import contextlib
import hashlib
import os
import re
import shutil
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path

import numba
import numpy as np
from llvmlite import binding

_KEPT_SECONDS = 30 * 24 * 3600
_LONGEST_WAIT_SECONDS = 120
_OURS = re.compile(r"[0-9a-f]{16}-.+-[0-9a-f]{8}")


@cache
def _target() -> str:
    """A name for the processor and the compiler's settings, which is part of each cache folder's name.

    Without it, different machines that share a home folder would overwrite each other's code.
    """
    settings = (os.environ.get(f"NUMBA_{name}") for name in ("CPU_NAME", "CPU_FEATURES", "BOUNDSCHECK", "OPT"))
    try:
        features = binding.get_host_cpu_features().flatten()
    except RuntimeError:  # LLVM cannot list the processor's features on every system.
        features = ""
    rest = (binding.get_process_triple(), features, *settings, numba.__version__, np.__version__, sys.version_info[:2])
    return f"{binding.get_host_cpu_name()}-{hashlib.sha256(repr(rest).encode()).hexdigest()[:8]}"


def cache_folder(key: str) -> Path | None:
    """A writable folder for this key and machine, marked as just used, or None if there is none."""
    try:
        chosen = os.environ.get("MANPAN_CACHE_DIR") or os.environ.get("NUMBA_CACHE_DIR")
        home = os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA")
        folder = Path(chosen or Path(home or Path.home() / ".cache") / "manpan").absolute() / f"{key}-{_target()}"
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
        os.utime(folder)
    except (OSError, RuntimeError):
        return None
    _prune_at_exit(folder.parent)
    return folder


def kept(recipe: object, make: Callable[[], bytes]) -> bytes:
    """The bytes that `make` returns, now or in an earlier run. The `recipe`'s repr must hold all that decides them."""
    if not (folder := cache_folder(_digest(repr(recipe).encode()))):
        return make()
    for file in folder.glob("*.kept"):
        with contextlib.suppress(OSError):
            if _digest(data := file.read_bytes()) == file.stem:  # It may be damaged, or still being written.
                return data
    data = make()
    with contextlib.suppress(OSError):
        (folder / f"{_digest(data)}.kept").write_bytes(data)
    return data


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]


@contextlib.contextmanager
def compiling_alone(folder: Path) -> Iterator[None]:
    """Wait until no other process is compiling into this folder, and keep the others waiting in turn.

    The lock only saves work, so a process goes on without it if its holder hangs or the file system has no locks.
    """
    from filelock import FileLock

    with contextlib.ExitStack() as held:
        with contextlib.suppress(OSError, NotImplementedError):  # A timeout is an OSError.
            held.enter_context(FileLock(folder / ".lock", timeout=_LONGEST_WAIT_SECONDS))
        yield


@cache
def _prune_at_exit(home: Path) -> None:
    atexit.register(prune, home)  # By the time of exit, every folder that this process needs is marked as used.


def prune(home: Path) -> None:
    """Delete the cache folders that have not been used for 30 days.

    `home` may be shared with other programs, so only folders whose names match our own pattern are touched.
    """
    with contextlib.suppress(OSError):
        for folder in home.iterdir():
            if _OURS.fullmatch(folder.name) and folder.stat().st_mtime < time.time() - _KEPT_SECONDS:
                shutil.rmtree(folder, ignore_errors=True)
