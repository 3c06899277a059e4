"""What of a SPEC is kept from others: the words that may be secrets, and the folders of absolute paths.

Nobody can tell which word is a secret, so a program's arguments and a function's text parameters all count as such.
"""

import hashlib
import json
import os
import re
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import PureWindowsPath

from manpan.base.errors import InputError

WITHHELD = "<withheld>"
"""It stands for such a word everywhere but in `Player.secrets`."""


class Withheld(InputError):
    """A stored player cannot be played until it is named again."""


def without_folder(path: object) -> str:
    """An absolute path's last name, or a relative path whole. It may come from another system."""
    parts = PureWindowsPath(str(path))
    return parts.name if parts.root else str(path)


def without_values(spec: str, keys: Iterable[str]) -> str:
    for key in keys:
        spec = re.sub(rf"(?<=[:,])(\s*{re.escape(key)}\s*=)([^,]|,(?=\d{{3}}(,|$)))*", rf"\1{WITHHELD}", spec)
    return spec


def seal_of(secrets: Mapping[str, str], earlier: str = "") -> str:
    """What tells whether secrets are the same, with the salt of an `earlier` seal if there is one."""
    return _sealed(json.dumps(secrets, sort_keys=True), earlier.partition(":")[0])


@cache
def _sealed(text: str, salt: str) -> str:
    """A slow hash with a random salt, since a short secret is found from a plain one by guessing."""
    salt = salt or os.urandom(16).hex()
    return f"{salt}:{hashlib.scrypt(text.encode(), salt=salt.encode(), n=2**14, r=8, p=1, dklen=16).hex()}"
