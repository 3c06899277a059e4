"""What of a SPEC is kept from others: the words that may be secrets, and the folders of absolute paths.

Nobody can tell which of a program's arguments is a secret, so all count as such. A function's parameters have names,
which show that some of them are not.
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
_PLAIN_WORD = re.compile(r"[a-z_가-힣]{0,15}")
_SECRET_NAME = re.compile(r"key|token|secret|pass|pw|auth|cred|cookie|session|login|sig|비밀|암호", re.IGNORECASE)


class Withheld(InputError):
    """A stored player cannot be played until it is named again."""


def may_be_secret(name: str, value: object) -> bool:
    """Of a parameter. Any text may be, except a short plain word under an innocent name, as in style=bold."""
    return isinstance(value, str) and bool(_SECRET_NAME.search(name) or not _PLAIN_WORD.fullmatch(value))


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
