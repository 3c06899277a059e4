"""manpan's version number, and a hash that identifies its source code."""

import hashlib
from functools import cache
from pathlib import Path

__version__ = "0.2.0"

_PACKAGE = Path(__file__).parent.parent


@cache
def source_hash(folder: str = "") -> str:
    """A hash of the Python source in one folder of the package, or in all of it. Line endings do not affect it."""
    digest = hashlib.sha256()
    for path in sorted((_PACKAGE / folder).rglob("[!.]*.py"), key=Path.as_posix):
        digest.update(path.read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()[:16]
