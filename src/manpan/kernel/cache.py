"""Where compiled code is kept between runs."""

import hashlib
import os
import tempfile
from functools import cache
from pathlib import Path

_PACKAGE = Path(__file__).parent.parent


@cache
def engine_hash() -> str:
    """A digest of every source file that is compiled, whatever its line endings."""
    digest = hashlib.sha256()
    for folder in ("kernel", "games"):
        for path in sorted((_PACKAGE / folder).rglob("*.py"), key=Path.as_posix):
            digest.update(path.read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()[:16]


@cache
def cache_folder() -> Path | None:
    """A writable folder for this very source, or None if there is none.

    numba notices neither an edit to a callee in another file nor a change of NUMBA_BOUNDSCHECK, and would run
    stale code, so both are part of the folder's name.
    """
    name = f"{engine_hash()}-{os.environ.get('NUMBA_BOUNDSCHECK') or 0}"
    try:
        chosen = os.environ.get("MANPAN_CACHE_DIR") or os.environ.get("NUMBA_CACHE_DIR")
        home = os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA")
        folder = Path(chosen or Path(home or Path.home() / ".cache") / "manpan") / name
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except (OSError, RuntimeError):
        return None
    return folder
