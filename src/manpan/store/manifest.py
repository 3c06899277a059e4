"""Reading and writing a folder's manifest, `run.json`."""

import json
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from manpan.base.disk import inside, json_bytes, refuse_links, write_whole
from manpan.base.errors import InputError, words_of
from manpan.base.files import Json, json_values, read_text
from manpan.base.text import Text, language
from manpan.base.version import __version__
from manpan.engine.core.columns import FORMAT_VERSION
from manpan.engine.game import Game
from manpan.games.registry import find_game
from manpan.players.player import Player, stored_players
from manpan.players.spec import code_behind
from manpan.store.upgrade import upgrade_manifest

T = TypeVar("T")

MANIFEST, LOCK, ARMS, VARIANT = "run.json", ".lock", "arms", "variant-"
_MANIFEST_BYTES = 2**26


def read_manifest(folder: Path, interpret: Callable[[Json], T]) -> T:
    """Check and upgrade a folder's manifest, and pass it to `interpret`.

    Every command that is given a folder starts here.
    """
    path = folder / MANIFEST
    if not path.is_file():
        raise InputError(
            Text(
                "{folder} is not a run folder: it has no {manifest}. Give the folder that a run wrote.",
                "{folder} 경로는 실행 폴더가 아닙니다. {manifest} 파일이 없습니다. 실행이 만든 폴더를 주세요.",
            ),
            folder=folder,
            manifest=MANIFEST,
        )
    refuse_links(folder)
    stored: Any = next(json_values(read_text(path, _MANIFEST_BYTES), path), None)
    try:
        if isinstance(stored, InputError):
            raise stored
        if (version := stored["format_version"]) <= FORMAT_VERSION:
            upgrade_manifest(stored)
            return interpret(stored)
    except (KeyError, TypeError, AttributeError, ValueError) as error:
        cause = (
            Text("It lacks {key}.", "{key} 항목이 없습니다.").filled(key=error)
            if isinstance(error, KeyError)
            else words_of(error)
        )
        raise InputError(
            Text(
                "{path} is damaged. {cause} Restore it from a copy, or run the job again.",
                "{path} 파일이 손상되었습니다. {cause} 사본으로 되돌리거나 작업을 다시 실행하세요.",
            ),
            path=path,
            cause=cause,
        ) from None
    raise InputError(
        Text(
            "{path} has format version {version}, from manpan {maker}. This manpan ({own}) reads format versions up "
            "to {known}. Upgrade manpan to open it.",
            "{path} 파일은 manpan {maker}에서 만들었고 형식 버전은 {version}입니다. 이 manpan({own})은 형식 버전 "
            "{known}까지만 읽습니다. manpan을 업그레이드하세요.",
        ),
        path=path,
        version=version,
        maker=stored.get("manpan"),
        own=__version__,
        known=FORMAT_VERSION,
    )


def kind_of(folder: Path) -> str:
    return read_manifest(folder, lambda stored: str(stored["kind"]))


def is_complete(folder: Path) -> bool:
    return read_manifest(folder, lambda stored: bool(stored["status"] == "complete"))


class Described(NamedTuple):
    """What the manifest of every kind of job has."""

    game: Game
    players: list[Player]
    title: str


def described(stored: Json) -> Described:
    players = list(map(Player.from_json, stored_players(stored)))
    return Described(find_game(stored["game"]), players, str(stored.get("title", "")))


def code_of(folder: Path) -> list[str]:
    """List the user's code that resuming the folder would run."""
    game, players, _ = read_manifest(folder, described)
    return code_behind(game, players)


def arm_folder(study: Path, name: str) -> Path:
    return inside(study / ARMS, name)


def variant_name(number: int) -> str:
    return f"{VARIANT}{number:03d}"


def write_manifest(folder: Path, kind: str, complete: bool, content: Mapping[str, object]) -> None:
    head = {"kind": kind, "format_version": FORMAT_VERSION, "manpan": __version__}
    data = json_bytes({**head, "status": "complete" if complete else "unfinished", "lang": language(), **content})
    path = folder / MANIFEST
    if not path.exists() or json.loads(read_text(path, _MANIFEST_BYTES)) != json.loads(data):
        write_whole(path, data)
