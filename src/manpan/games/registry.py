"""The games. Nothing of one is imported until it is asked for."""

from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

from manpan.base.errors import unknown
from manpan.base.values import folded

if TYPE_CHECKING:
    from manpan.engine.game import Game


class Listing(NamedTuple):
    korean: str
    chart_command: str
    chart_help: str


GAMES = {
    "matgo": Listing("맞고", "go-chart", "Chart when to go and when to push in Matgo."),
    "hoola": Listing("훌라", "stop-chart", "Chart when to stop in Hoola."),
}
DEFAULT_GAME = "matgo"


def is_game(typed: str) -> bool:
    return any(folded(typed) in (name, listing.korean) for name, listing in GAMES.items())


def game_name(typed: str) -> str:
    for name, listing in GAMES.items():
        if folded(typed) in (name, listing.korean):
            return name
    raise unknown("game", typed, GAMES)


def find_game(typed: str) -> "Game":
    game: Game = import_module(f"manpan.games.{game_name(typed)}.game").GAME
    return game


def other_games(game: "Game") -> list["Game"]:
    """For error messages that point to the game a name belongs to."""
    return [find_game(name) for name in GAMES if name != game.name]
