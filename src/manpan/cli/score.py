"""`score`."""

import inspect
from typing import Annotated, Any, get_args

import typer
from typer.core import TyperGroup

import manpan
from manpan.cli.options import (
    Command,
    Json,
    Lang,
    Preset,
    Rule,
    Word,
    Words,
    flag,
    keyword,
    rule_changes,
    with_parameters,
)
from manpan.cli.output import print_json, print_lines
from manpan.games.registry import GAMES, find_game, game_name


class Calculators(TyperGroup):
    """`score GAME`. Its flags are the parameters of the game's own calculator, which is loaded only if named."""

    def list_commands(self, ctx: Any) -> list[str]:
        return list(GAMES)

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        game = game_name(cmd_name)
        calculator = find_game(game).parts.score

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
