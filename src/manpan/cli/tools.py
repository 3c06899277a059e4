"""The commands that play no batch."""

import inspect
import sys
from collections.abc import Mapping
from typing import Annotated, Any, get_args

import typer
from typer.core import TyperGroup

import manpan
from manpan.base.errors import InputError
from manpan.base.text import Text, speaking
from manpan.base.values import spelled
from manpan.cli.options import (
    Command,
    Json,
    Lang,
    Preset,
    Rule,
    RunCode,
    Word,
    Words,
    argument,
    flag,
    keyword,
    rule_changes,
    with_parameters,
)
from manpan.cli.output import harmless, print_json, print_lines, print_table
from manpan.games.registry import DEFAULT_GAME, GAMES, find_game, game_name

Source = Annotated[str, argument("FILE|DIR", "A scenario file (JSON or JSON Lines), or a run folder.")]
GameName = Annotated[str, argument("GAME", " or ".join(GAMES) + ".")]
_DEFAULT, _RANGE, _MEANING = Text("Default", "기본값"), Text("Range", "범위"), Text("Meaning", "뜻")


def replay(
    source: Source,
    match: Annotated[Word, flag("--match", "N[-M]", "Which matches of a run folder, counted from 0.")] = None,
    round: Annotated[Word, flag("--round", "N", "Only this round, counted from 0.")] = None,
    export: Annotated[bool, flag("--export", None, "Print the matches as scenarios.")] = False,
    run_code: RunCode = False,
    lang: Lang = None,
    json: Json = False,
) -> None:
    """Tell scenarios, or matches of a run, turn by turn."""
    if export:
        if match is None or round is not None:
            raise InputError("--export prints whole matches of a run folder. Give it --match N, and no --round.")
        for scenario in manpan.scenarios(source, match, run_code=run_code):
            print_json(scenario)
        return
    replays = manpan.replay(
        source, match, round=round, story=not json, run_code=run_code, lang=lang or "en", progress=True
    )
    for played in replays:
        if json:
            print_json(played.to_json())
        elif played.error is None:
            print_lines([*[f"== {played.name} =="] * bool(played.name), *played.story, ""])
        if played.error is not None:
            print(harmless(f"Error in {played.name or 'a scenario'}: {played.error}"), file=sys.stderr)
    raise typer.Exit(InputError.exit_code if any(played.error for played in replays) else 0)


def _settings_rows(settings: Mapping[str, Any]) -> list[tuple[str, ...]]:
    return [
        (name, spelled(each.default) + " †" * each.assumed, each.range(), each.help) for name, each in settings.items()
    ]


def rules(game: GameName = DEFAULT_GAME, lang: Lang = None, json: Json = False) -> None:
    """List a game's settings and presets."""
    if json:
        print_json(manpan.rules(game, lang=lang or "en"))
        return
    found = find_game(game)
    declared = found.rules.declared()
    with speaking(lang or "en"):
        rows = [
            (f"{name}\n{', '.join(declared[name].korean_names)}", *rest) for name, *rest in _settings_rows(declared)
        ]
        print_table(found.title, (Text("Setting", "설정"), _DEFAULT, _RANGE, _MEANING), rows)
        print_lines([Text("† This project's own assumption.", "† 이 프로젝트가 임의로 정한 값입니다.")])
        presets = [
            (name, found.preset_help[name], ", ".join(f"{key}={spelled(value)}" for key, value in changes.items()))
            for name, changes in found.presets.items()
        ]
        print_table(
            Text("Presets", "프리셋"),
            (Text("Name", "이름"), _MEANING, Text("Differences", "기본값과 다른 점")),
            presets,
        )


def strategies(game: GameName = DEFAULT_GAME, lang: Lang = None, json: Json = False) -> None:
    """List a game's strategies, with every parameter."""
    if json:
        print_json(manpan.strategies(game, lang=lang or "en"))
        return
    with speaking(lang or "en"):
        listed: dict[str, Any] = {}
        for name, strategy in find_game(game).strategies.items():
            declared = strategy.parameters.declared()
            own = {key: setting for key, setting in declared.items() if setting is not listed.get(key)}
            more = (
                Text(" It also takes every parameter of heuristic.", " heuristic의 매개변수도 모두 받습니다.")
                if own != declared
                else ""
            )
            if own:
                print_table(
                    f"{name}: {strategy.help}.{more}",
                    (Text("Parameter", "매개변수"), _DEFAULT, _RANGE, _MEANING),
                    _settings_rows(own),
                )
            else:
                print_lines(["", f"{name}: {strategy.help}."])
            listed |= own


class Calculators(TyperGroup):
    """`score GAME`. Its flags are the parameters of the game's own calculator, which is loaded only if named."""

    def list_commands(self, ctx: Any) -> list[str]:
        return list(GAMES)

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        game = game_name(cmd_name)
        calculator = find_game(game).module("calculator").score

        def command(preset: Word, rule: Words, lang: Word, json: bool, **position: Any) -> None:
            found = manpan.score(
                game, preset=preset, rules=rule_changes(rule), lang=lang or "en", progress=True, **position
            )
            print_json(found.to_json()) if json else print_lines(found.lines)

        own = []
        for parameter in list(inspect.signature(calculator).parameters.values())[1:]:
            kind, help = get_args(parameter.annotation)
            typed = kind if kind in (bool, list[str]) else Word
            own.append(parameter.replace(annotation=Annotated[typed, flag(f"--{parameter.name}", None, help)]))
        shared = [
            keyword("preset", Preset, None),
            keyword("rule", Rule, None),
            keyword("lang", Lang, None),
            keyword("json", Json, False),
        ]
        app = typer.Typer(add_completion=False, rich_markup_mode=None)
        app.command(game, cls=Command, help=calculator.__doc__)(with_parameters(command, [*own, *shared]))
        return typer.main.get_command(app)
