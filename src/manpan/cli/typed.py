"""`score GAME` and `advise GAME`. Their flags are the keywords of the game's own functions, loaded only if named."""

from collections.abc import Callable
from functools import partial
from typing import Annotated, Any, get_args

import typer

import manpan
from manpan.base.options import Option, Shape, keywords_of, text
from manpan.cli.commands import printing
from manpan.cli.flags import Group, add_command
from manpan.cli.output import print_json, print_lines
from manpan.games.registry import GAMES, find_game, game_name
from manpan.jobs.parameters import Html, Lang, Progress
from manpan.simulate.options import PRESET, RULES
from manpan.studies.advise.options import DICE, POLICY, ROLLOUTS

_SHAPES = {bool: Shape.SWITCH, list[str]: Shape.WORDS, list[str] | None: Shape.WORDS}


def _print_score(game: str, json: bool = False, **arguments: Any) -> None:
    found = manpan.score(game, **arguments)
    print_json(found.to_json()) if json else print_lines(found.lines)


class Calculators(Group):
    def list_commands(self, ctx: object) -> list[str]:
        return list(GAMES)

    def get_command(self, ctx: object, cmd_name: str) -> Any:
        game = game_name(cmd_name)
        korean = f"{GAMES[game].korean} 한 판의 정산을 한 줄씩 계산합니다."
        return _command(game, find_game(game).parts.score, manpan.score, partial(_print_score, game), korean)


def advice_command(typed: str) -> Any:
    game = game_name(typed)
    return _command(
        game,
        find_game(game).parts.position,
        _advice_options,
        partial(printing(manpan.advise), source=game),
        "직접 입력한 상황에서 수마다 기대 금액을 구합니다.",
    )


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
    """Those of `manpan.advise` that go with a typed position."""


def _command(
    game: str, own: Callable[..., object], shared: Callable[..., object], handle: Callable[..., None], korean: str
) -> Any:
    app, keywords = typer.Typer(add_completion=False, rich_markup_mode=None), keywords_of(own)
    options = [
        Option(each.name, text, None, help, _SHAPES.get(kind, Shape.WORD))
        for each in keywords
        for kind, help in [get_args(each.annotation)]
    ]
    required = [each.name for each in keywords if each.default is each.empty]
    add_command(app, game, shared, handle, *options, korean=korean, english=own.__doc__, required=required)
    return typer.main.get_command(app)
