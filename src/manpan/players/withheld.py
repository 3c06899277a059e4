"""The parts of a SPEC that are kept from other people: possible secrets, and the folders of absolute paths.

Nobody can tell which of a program's arguments is a secret, so all of them count as secrets. A function's parameters
have names, which show that some of them are harmless.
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
"""The mark that replaces a possible secret everywhere except in `Player.secrets`."""
_PLAIN_WORD = re.compile(r"[a-z_가-힣]{0,15}")
_SECRET_NAME = re.compile(r"key|token|secret|pass|pw|auth|cred|cookie|session|login|sig|비밀|암호", re.IGNORECASE)


class Withheld(InputError):
    """The folder lacks a stored player's secrets, so the player cannot play until the user gives its SPEC again."""


def may_be_secret(name: str, value: object) -> bool:
    """Whether a parameter may be a secret.

    Any text may be one, except a short plain word under a harmless name, as in style=bold.
    """
    return isinstance(value, str) and bool(_SECRET_NAME.search(name) or not _PLAIN_WORD.fullmatch(value))


def without_folder(path: object) -> str:
    """The last name of an absolute path, or the whole of a relative one. The path may come from Windows or POSIX."""
    parts = PureWindowsPath(str(path))
    return parts.name if parts.root else str(path)


def without_values(spec: str, keys: Iterable[str]) -> str:
    for key in keys:
        spec = re.sub(rf"(?<=[:,])(\s*{re.escape(key)}\s*=)([^,]|,(?=\d{{3}}(,|$)))*", rf"\1{WITHHELD}", spec)
    return spec


def seal_of(secrets: Mapping[str, str], earlier: str = "") -> str:
    """A salted hash of the secrets, which can later show whether they are the same.

    To compare the secrets with an `earlier` seal, pass that seal, so that its salt is used again.
    """
    return _sealed(json.dumps(secrets, sort_keys=True), earlier.partition(":")[0])


@cache
def _sealed(text: str, salt: str) -> str:
    """The hash is slow and salted, because a short secret could be recovered from a plain hash by guessing."""
    salt = salt or os.urandom(16).hex()
    return f"{salt}:{hashlib.scrypt(text.encode(), salt=salt.encode(), n=2**14, r=8, p=1, dklen=16).hex()}"
