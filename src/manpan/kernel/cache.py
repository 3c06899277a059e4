"""Where compiled code is kept between runs."""

import hashlib
import os
import sys
import tempfile
from functools import cache
from pathlib import Path

import numba
from llvmlite import binding

_PACKAGE = Path(__file__).parent.parent


@cache
def source_hash(*folders: str) -> str:
    """A digest of the source in these folders, or of all of it, whatever its line endings."""
    digest = hashlib.sha256()
    for folder in folders or ("",):
        for path in sorted((_PACKAGE / folder).rglob("[!.]*.py"), key=Path.as_posix):
            digest.update(path.read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()[:16]


def _target() -> str:
    """The processor and the compiler. Machines that share a home folder would overwrite each other's code."""
    settings = (os.environ.get(f"NUMBA_{name}") for name in ("CPU_NAME", "CPU_FEATURES", "BOUNDSCHECK", "OPT"))
    try:
        features = binding.get_host_cpu_features().flatten()
    except RuntimeError:  # LLVM cannot list them on every system.
        features = ""
    rest = (binding.get_process_triple(), features, *settings, numba.__version__, sys.version_info[:2])
    return f"{binding.get_host_cpu_name()}-{hashlib.sha256(repr(rest).encode()).hexdigest()[:8]}"


@cache
def cache_folder() -> Path | None:
    """A writable folder for this very source and machine, or None if there is none.

    numba notices neither an edit to a callee in another file nor a change of NUMBA_BOUNDSCHECK, and would run
    stale code, so both are part of the folder's name.
    """
    name = f"{source_hash('kernel', 'engine', 'games')}-{_target()}"
    try:
        chosen = os.environ.get("MANPAN_CACHE_DIR") or os.environ.get("NUMBA_CACHE_DIR")
        home = os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA")
        folder = Path(chosen or Path(home or Path.home() / ".cache") / "manpan").absolute() / name
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except (OSError, RuntimeError):
        return None
    return folder
