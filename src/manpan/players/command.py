"""Splitting an `exec:` command into words, and deciding which of the words may be shown."""

import os
import re
import shlex
from collections.abc import Container, Iterable, Sequence
from pathlib import Path

from manpan.base import limits
from manpan.players.withheld import WITHHELD, without_folder

_OPTION = re.compile(r"-[A-Za-z]|-jar")


def split(command: str) -> list[str]:
    """Split a command into words as a POSIX shell would, except that a backslash escapes only whitespace or a quote.

    Other backslashes are kept, because Windows paths need them.
    """
    kept = re.sub(r"""\\(?![\s"'])[^\s"']*""", lambda stretch: stretch[0].replace("\\", "\0"), command)
    return [word.replace("\0", "\\") for word in shlex.split(kept)]


def join(words: Iterable[str]) -> str:
    return " ".join(word if re.fullmatch(r"""[^\s"'\\]+""", word) else shlex.quote(word) for word in words)


def _module_at(words: Sequence[str]) -> int | None:
    """The index of NAME among the words of `python -m NAME`, or None for any other command."""
    for place, word in enumerate(words):
        if re.fullmatch(r"(python|pypy|py)[\d.]*(\.exe)?", without_folder(word).rpartition("/")[2]):
            rest = " ".join(words[place + 1 :])
            if options := re.match(r"(-[A-Za-ln-z] )*-m [\w.]+( |$)", rest):
                return place + len(options[0].split())
    return None


def script_in(words: Sequence[str], folder: Path) -> list[str]:
    """The first existing file that the command names, as a list of one name or none.

    An interpreter is skipped in favour of its script. Later files are ignored, because they may be the program's
    output.
    """
    if place := _module_at(words):
        stem = words[place].replace(".", "/")
        words = [f"{stem}/__main__.py", f"{stem}.py"]
    files = [word for word in words if len(word) < limits.NAME_CHARACTERS and os.path.isfile(folder / word)]  # noqa: PTH113 (never raises)
    interpreted = Path(words[0]).is_absolute() or Path(words[0]).name.startswith("python")
    return (files[1:] if interpreted and words[0] in files[:-1] and not place else files)[:1]


def withholding(words: Sequence[str], scripts: Container[str]) -> list[str]:
    """Replace each word that may be a secret with the WITHHELD mark.

    The only words kept are the program, its script or module, and the one-letter options (or `-jar`) before that script
    or module.
    """
    last = _module_at(words) or next((place for place, word in enumerate(words) if word in scripts), 0)
    return [
        word if place in (0, last) or (place < last and _OPTION.fullmatch(word)) else WITHHELD
        for place, word in enumerate(words)
    ]
