"""`score GAME` and `advise GAME`, which take a position that the user types in.

Their flags are the keyword parameters of the game's own functions. A game is slow to load, so each command is built
only when the user names its game.
"""

from collections.abc import Callable
from functools import partial
from typing import Annotated, Any, get_args

import typer
from typer.core import TyperCommand

import manpan
from manpan.base.commands import Command, command_of
from manpan.base.options import Option, Shape, keywords_of, text
from manpan.base.text import Text
from manpan.cli.commands import printing
from manpan.cli.flags import add_command
from manpan.cli.help import Group, help_settings
from manpan.cli.output import print_json, print_lines
from manpan.games.registry import GAMES, find_game, game_name, is_game
from manpan.jobs.parameters import Html, Lang, Progress
from manpan.simulate.options import PRESET, RULES
from manpan.studies.advise.options import DICE, POLICY, ROLLOUTS

_SHAPES = {bool: Shape.SWITCH, list[str]: Shape.WORDS, list[str] | None: Shape.WORDS}
_SCORE = Text("Work out what a round of {game} pays.", "{game} 한 판의 정산을 한 줄씩 계산합니다.")
_ADVISE = Text(
    "Estimate what each legal move is worth in a position of {game} that you type in.",
    "직접 입력한 {game} 상황에서 수마다 기대 금액을 구합니다.",
)


def _for_game(function: Callable[..., object], summary: Text, game: str) -> Command:
    """Narrow a command's help to one game. The examples that remain are those that start with the game's name."""
    declared = command_of(function)
    examples = tuple(each for each in declared.examples if each.arguments.split()[0] == game)
    return Command(declared.name, declared.purpose, summary.filled(game=Text(game, GAMES[game].korean)), examples)


def _print_score(game: str, json: bool = False, **arguments: Any) -> None:
    calculation = manpan.score(game, **arguments)
    print_json(calculation.to_json()) if json else print_lines(calculation.lines)


class _Calculators(Group):
    """`score`, with a subcommand for each game."""

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        """Return a stand-in without flags, which is enough to list the game and does not load it."""
        return TyperCommand(cmd_name, short_help=str(_for_game(manpan.score, _SCORE, cmd_name).summary))

    def list_commands(self, ctx: Any) -> list[str]:
        return list(GAMES)

    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        if ctx.resilient_parsing and not is_game(args[0]):
            return None, None, args[1:]
        game = game_name(args[0])
        declared, handle = _for_game(manpan.score, _SCORE, game), partial(_print_score, game)
        return args[0], _command(declared, find_game(game).parts.score, manpan.score, handle), args[1:]


def add_calculators(app: typer.Typer) -> None:
    declared = command_of(manpan.score)
    calculators = typer.Typer(cls=_Calculators, no_args_is_help=True, subcommand_metavar="GAME [ARGS]...")
    app.add_typer(calculators, name=declared.name, **help_settings(declared))


def advice_command(typed_name: str) -> Any:
    """Build the command `advise GAME`."""
    game = game_name(typed_name)
    declared, handle = _for_game(manpan.advise, _ADVISE, game), partial(printing(manpan.advise), source=game)
    return _command(declared, find_game(game).parts.position, _advice_options, handle)


def _advice_options(
    preset: Annotated[None, PRESET] = None,
    rules: Annotated[None, RULES] = None,
    rollouts: Annotated[None, ROLLOUTS] = None,
    player: Annotated[None, POLICY] = None,
    seed: Annotated[None, DICE] = None,
    html: Html = None,
    lang: Lang = None,
    progress: Progress = False,
) -> None:
    """This signature lists the options of `manpan.advise` that apply to a typed position."""


def _command(
    declared: Command, own: Callable[..., object], shared: Callable[..., object], handle: Callable[..., None]
) -> Any:
    """Build a command with the flags of the game's `own` function, followed by those that all games share."""
    app, keywords = typer.Typer(add_completion=False, rich_markup_mode=None), keywords_of(own)
    options = [
        Option(each.name, text, "VALUE", help, _SHAPES.get(kind, Shape.WORD))
        for each in keywords
        for kind, help in [get_args(each.annotation)]
    ]
    required = [each.name for each in keywords if each.default is each.empty]
    add_command(app, declared, shared, handle, *options, required=required)
    return typer.main.get_command(app)
