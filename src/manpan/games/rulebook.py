"""Working out a full rule set from a preset and changes to it, as users give them."""

import re
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from manpan.base import limits, options
from manpan.base.errors import InputError, quoted, unknown
from manpan.base.files import read_toml, user_path
from manpan.base.models import Model, located
from manpan.base.names import squeezed
from manpan.base.text import Text, Words
from manpan.base.values import folded
from manpan.engine.game import Game
from manpan.engine.settings.setting import RuleSet, Setting
from manpan.games.registry import game_name, other_games, refuse_resizing

PRESET_TITLES = {
    name: Text(name, korean)
    for name, korean in {
        "standard": "표준",
        "basic": "입문",
        "plain": "단순",
        "hangame-like": "한게임식",
        "netmarble-like": "넷마블식",
        "pmang-like": "피망식",
        "battle": "전투",
        "ranked": "등수",
    }.items()
}
"""What a sentence calls the built-in presets of all the games."""


class _PresetFile(Model):
    name: object = None
    game: str | None = None
    preset: str = "standard"
    rules: dict[str, object] = {}


def refuse_if_foreign(game: Game, what: Text, name: str, names_in: Callable[[Game], Iterable[str]]) -> None:
    """Raise an error that names the right game, if `name` belongs to another game and not to this one."""
    if squeezed(name) in map(squeezed, names_in(game)):
        return
    for other in other_games(game):
        if squeezed(name) in map(squeezed, names_in(other)):
            raise InputError(
                Text(
                    "The {what} {name} belongs to {other}, not {game}. Leave it out, or play that game with --game "
                    "{other}.",
                    "{what} {name} 항목은 {game} 게임이 아니라 {other} 게임의 것입니다. 빼거나, --game {other} "
                    "옵션으로 그 게임을 치세요.",
                ),
                what=what,
                name=quoted(name),
                other=other.name,
                game=game.name,
            )


class OtherGame(InputError):
    pass


def check_game(game: Game, stated: str | None) -> None:
    if stated is not None and (name := game_name(stated)) != game.name:
        raise OtherGame(
            Text(
                "This file is for {name}, not {game}. Use another file, or play {name}, as with --game {name}.",
                "이 파일은 {game} 게임이 아니라 {name} 게임용입니다. 다른 파일을 쓰거나 --game {name} 옵션 등으로 그 "
                "게임을 고르세요.",
            ),
            name=name,
            game=game.name,
        )


def parse_rules(game: Game, given: Mapping[str, object]) -> dict[str, Any]:
    """Check some settings as users write them, and return just those, under their English names."""
    try:
        return game.rules.parse(
            given, Text("{game} setting", "{game} 설정").filled(game=game.name), f"manpan rules {game.name}"
        )
    except InputError:
        for name in given:
            refuse_resizing(game, str(name))
            refuse_if_foreign(game, Text("setting", "설정"), str(name), lambda each: each.rules.spellings())
        raise


class Knob(NamedTuple):
    """Something that --vary and --solve can turn: a rule setting, or a setting of a service."""

    name: str
    setting: Setting
    title: Words
    called: str
    """Its name as users type it in the current language."""

    def parse(self, value: object) -> Any:
        return self.setting.parse(self.name, value)


def rule_knob(game: Game, typed: str) -> Knob:
    rules = game.rules
    if (name := rules.spellings().get(squeezed(typed))) is None:
        (name,) = parse_rules(game, {typed: None})  # This raises the error that best explains the name.
    return Knob(name, rules.declared()[name], rules.title_of(name), rules.called(name))


def changed_rules(game: Game, changes: Mapping[str, object], base: RuleSet | None = None) -> dict[str, Any]:
    """Every setting, after laying `changes`, as users write them, over `base` or else over the game's defaults."""
    return {**(base or game.rules.defaults()), **parse_rules(game, changes)}


def preset_rules(game: Game, preset: str, folder: Path = Path()) -> dict[str, Any]:
    """Every setting under a preset. `preset` is a built-in preset's name, or a file's path relative to `folder`."""
    return named_preset(game, preset, folder)[1]


def named_preset(game: Game, preset: str, folder: Path, depth: int = 0) -> tuple[str, dict[str, Any]]:
    """The name that a preset's file gives it, which may be empty, and every setting under the preset."""
    for name, differences in game.presets.items():
        if folded(preset) in (folded(name), PRESET_TITLES[name].ko):
            return "", game.rules.defaults() | dict(differences)
    if not re.search(r"[./\\]", preset):
        refuse_if_foreign(game, Text("preset", "프리셋"), preset, lambda each: each.presets)
        raise unknown(Text("{game} preset", "{game} 프리셋").filled(game=game.name), preset, game.presets)
    path = user_path(preset, folder)
    if depth >= limits.NESTING:
        raise InputError(
            Text(
                "Presets build on each other past the limit of {most}. Does {path} name itself?",
                "프리셋이 다른 프리셋을 부르는 깊이가 한도인 {most}단계를 넘습니다. {path} 파일이 자기 자신을 "
                "가리키는지 확인하세요.",
            ),
            most=limits.NESTING,
            path=path,
        )
    table = read_toml(path)
    with located(path):
        file = _PresetFile.read(table)
        check_game(game, file.game)
        if not file.rules and "preset" not in file.model_fields_set:
            raise InputError(
                Text(
                    "This preset file is empty: it states no rules. Add settings under [rules], or preset = "
                    '"standard".',
                    '이 프리셋 파일에는 규칙이 하나도 없습니다. [rules] 아래에 설정을 적거나 preset = "standard" 줄을 '
                    "넣으세요.",
                )
            )
        own = parse_rules(game, file.rules)
        name = "" if file.name is None else options.line(file.name, "name")
    return name, named_preset(game, file.preset, path.parent, depth + 1)[1] | own


def asked_rules(game: Game, preset: object, changes: object) -> dict[str, Any]:
    """Every setting, from an API function's arguments `preset` and `rules`. Either may be None."""
    usual = preset_rules(game, options.path(preset or "standard", "preset"))
    return changed_rules(game, options.table(changes or {}, "rules"), usual)
