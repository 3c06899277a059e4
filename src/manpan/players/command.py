"""The words of an `exec:` command, and which of them may be shown."""

import os
import re
import shlex
from collections.abc import Container, Iterable, Sequence
from pathlib import Path

from manpan.base import limits
from manpan.players.withheld import WITHHELD, without_folder

_OPTION = re.compile(r"-[A-Za-z]|-jar")


def split(command: str) -> list[str]:
    """As a POSIX shell would, except that a backslash escapes only a space or a quote. Windows paths need the rest."""
    kept = re.sub(r"""\\(?![\s"'])[^\s"']*""", lambda found: found[0].replace("\\", "\0"), command)
    return [word.replace("\0", "\\") for word in shlex.split(kept)]


def join(words: Iterable[str]) -> str:
    return " ".join(word if re.fullmatch(r"""[^\s"'\\]+""", word) else shlex.quote(word) for word in words)


def _module_at(words: Sequence[str]) -> int | None:
    """The place of NAME in `python -m NAME`."""
    for place, word in enumerate(words):
        if re.fullmatch(r"(python|pypy|py)[\d.]*(\.exe)?", without_folder(word).rpartition("/")[2]):
            rest = " ".join(words[place + 1 :])
            if found := re.match(r"(-[A-Za-ln-z] )*-m [\w.]+( |$)", rest):
                return place + len(found[0].split())
    return None


def script_in(words: Sequence[str], folder: Path) -> list[str]:
    """The first file that it names, if any. Later ones may be its output, and an interpreter is passed over."""
    if place := _module_at(words):
        stem = words[place].replace(".", "/")
        words = [f"{stem}/__main__.py", f"{stem}.py"]
    files = [word for word in words if len(word) < limits.NAME_CHARACTERS and os.path.isfile(folder / word)]  # noqa: PTH113 (never raises)
    interpreted = Path(words[0]).is_absolute() or Path(words[0]).name.startswith("python")
    return (files[1:] if interpreted and words[0] in files[:-1] and not place else files)[:1]


def withholding(words: Sequence[str], scripts: Container[str]) -> list[str]:
    """Only the program is shown, with its script or module and the one-letter options before that."""
    last = _module_at(words) or next((place for place, word in enumerate(words) if word in scripts), 0)
    return [
        word if place in (0, last) or (place < last and _OPTION.fullmatch(word)) else WITHHELD
        for place, word in enumerate(words)
    ]
