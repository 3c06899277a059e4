"""From a preset and overrides, as users give them, to a full rule set."""

import re
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

from manpan.base import limits
from manpan.base.errors import InputError, quoted, unknown
from manpan.base.files import read_toml, user_path
from manpan.base.models import Model, located
from manpan.base.names import squeezed
from manpan.base.values import folded
from manpan.engine.columns import FORMAT_VERSION
from manpan.engine.game import Game
from manpan.games.registry import game_name, other_games


class _PresetFile(Model):
    game: str | None = None
    preset: str = "standard"
    rules: dict[str, object] = {}


def refuse_if_foreign(game: Game, what: str, name: str, names_in: Callable[[Game], Iterable[str]]) -> None:
    """Say so if `name` is not this game's but another's."""
    if squeezed(name) in map(squeezed, names_in(game)):
        return
    for other in other_games(game):
        if squeezed(name) in map(squeezed, names_in(other)):
            raise InputError(
                f"The {what} {quoted(name)} belongs to {other.name}, not {game.name}. "
                f"Leave it out, or play that game with --game {other.name}."
            )


def check_game(game: Game, stated: str | None) -> None:
    if stated is not None and (name := game_name(stated)) != game.name:
        raise InputError(f"This file is for {name}, not {game.name}. Add --game {name}, or use another file.")


def parse_rules(game: Game, given: Mapping[str, object]) -> dict[str, Any]:
    try:
        return game.rules.parse(given, f"{game.name} setting", f"manpan rules {game.name}")
    except InputError:
        for name in given:
            refuse_if_foreign(game, "setting", str(name), lambda each: each.rules.spellings())
        raise


def preset_rules(
    game: Game, preset: str, folder: Path = Path(), version: int = FORMAT_VERSION, depth: int = 0
) -> dict[str, Any]:
    """Every setting under a preset's name, as this format `version` knew it; or a preset file's path from `folder`."""
    for name, differences in {**game.presets, **(game.first_presets if version == 1 else {})}.items():
        if folded(name) == folded(preset):
            return game.rules.defaults() | dict(differences)
    if not re.search(r"[./\\]", preset):
        refuse_if_foreign(game, "preset", preset, lambda each: each.presets)
        raise unknown(f"{game.name} preset", preset, game.presets)
    path = user_path(preset, folder)
    if depth >= limits.NESTING:
        raise InputError(f"Presets build on each other past the limit of {limits.NESTING}. Does {path} name itself?")
    table = read_toml(path)
    with located(path):
        file = _PresetFile.read(table)
        check_game(game, file.game)
        if not file.rules and "preset" not in file.model_fields_set:
            raise InputError(
                'This preset file is empty: it states no rules. Add settings under [rules], or preset = "standard".'
            )
        own = parse_rules(game, file.rules)
    return preset_rules(game, file.preset, path.parent, version, depth + 1) | own
