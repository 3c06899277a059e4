"""`score GAME`. Its flags are the parameters of the game's own calculator, which is loaded only if named."""

import inspect
from functools import partial
from typing import Any, get_args

import typer
from typer.core import TyperGroup

import manpan
from manpan.base.options import Option, Shape, text
from manpan.cli.flags import add_command
from manpan.cli.output import print_json, print_lines
from manpan.games.registry import GAMES, find_game, game_name

_SHAPES = {bool: Shape.SWITCH, list[str]: Shape.WORDS}


def _print_score(game: str, json: bool = False, **arguments: Any) -> None:
    found = manpan.score(game, **arguments)
    print_json(found.to_json()) if json else print_lines(found.lines)


class Calculators(TyperGroup):
    def list_commands(self, ctx: object) -> list[str]:
        return list(GAMES)

    def get_command(self, ctx: object, cmd_name: str) -> Any:
        game, app = game_name(cmd_name), typer.Typer(add_completion=False, rich_markup_mode=None)
        calculator = find_game(game).parts.score
        own = list(inspect.signature(calculator).parameters.values())[1:]
        options = [
            Option(each.name, text, None, help, _SHAPES.get(kind, Shape.WORD))
            for each in own
            for kind, help in [get_args(each.annotation)]
        ]
        required = [each.name for each in own if each.default is each.empty]
        add_command(
            app, game, manpan.score, partial(_print_score, game), *options, required=required, help=calculator.__doc__
        )
        return typer.main.get_command(app)
