"""A folder of ours: its `run.json`, and the lock that keeps it to one writer."""

import json
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, TypeVar

from manpan.base.disk import json_bytes, write_whole
from manpan.base.errors import InputError
from manpan.base.files import Json, json_values, read_text
from manpan.base.text import language
from manpan.base.version import __version__
from manpan.engine.columns import FORMAT_VERSION

T = TypeVar("T")

MANIFEST, LOCK, ARMS = "run.json", ".lock", "arms"
_MANIFEST_BYTES = 2**26


def read_manifest(folder: Path, interpret: Callable[[Json], T]) -> T:
    path = folder / MANIFEST
    if not path.is_file():
        raise InputError(f"{folder} is not a run folder: it has no {MANIFEST}. Give the folder that a run wrote.")
    stored: Any = next(json_values(read_text(path, _MANIFEST_BYTES), path), None)
    try:
        if isinstance(stored, InputError):
            raise stored
        if (version := stored["format_version"]) <= FORMAT_VERSION:
            return interpret(stored)
    except (KeyError, TypeError, AttributeError, ValueError) as error:
        cause = f"It lacks {error}." if isinstance(error, KeyError) else error
        raise InputError(f"{path} is damaged. {cause} Restore it from a copy, or run the job again.") from None
    raise InputError(
        f"{path} has format version {version}, from manpan {stored.get('manpan')}. This manpan ({__version__}) "
        f"reads format versions up to {FORMAT_VERSION}. Upgrade manpan to open it."
    )


def kind_of(folder: Path) -> str:
    return read_manifest(folder, lambda stored: str(stored["kind"]))


def is_complete(folder: Path) -> bool:
    return read_manifest(folder, lambda stored: bool(stored["status"] == "complete"))


def write_manifest(folder: Path, kind: str, complete: bool, content: Mapping[str, object]) -> None:
    head = {"kind": kind, "format_version": FORMAT_VERSION, "manpan": __version__}
    data = json_bytes({**head, "status": "complete" if complete else "unfinished", "lang": language(), **content})
    path = folder / MANIFEST
    if not path.exists() or json.loads(read_text(path, _MANIFEST_BYTES)) != json.loads(data):
        write_whole(path, data)
