"""Which build of manpan this is."""

import hashlib
from functools import cache
from pathlib import Path

__version__ = "0.2.0"

_PACKAGE = Path(__file__).parent.parent


@cache
def source_hash(folder: str = "") -> str:
    """A digest of the source in one folder, or of all of it, whatever its line endings."""
    digest = hashlib.sha256()
    for path in sorted((_PACKAGE / folder).rglob("[!.]*.py"), key=Path.as_posix):
        digest.update(path.read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()[:16]
