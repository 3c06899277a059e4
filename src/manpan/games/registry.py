"""The list of games. A game's modules are imported only when that game is asked for."""

from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

from manpan.base.errors import InputError, quoted, unknown
from manpan.base.names import squeezed
from manpan.base.text import Text

if TYPE_CHECKING:
    from manpan.engine.game import Game


class Listing(NamedTuple):
    korean: str
    chart_command: str
    chart_help: Text | None = None
    """The help for `chart_command`. If games share a command, the first gives the help and is its default game."""
    fixed_seats: Text | None = None
    """For a game with a fixed number of seats, the error shown when a setting {name} tries to change it."""


GAMES = {
    "matgo": Listing(
        "맞고",
        "go-chart",
        Text(
            "Chart when to go, in Matgo or Go-Stop, and when to push.",
            "맞고와 고스톱에서 언제 고를 부르고 언제 밀지 차트로 만듭니다.",
        ),
        Text(
            "Matgo has two seats, so leave {name} out. For three players, play Go-Stop with --game gostop. Four or "
            "more are not modelled.",
            "맞고의 자리는 2개로 정해져 있으니 {name} 설정을 빼세요. 3명이 치려면 --game gostop 옵션으로 고스톱을 "
            "치세요. 4명 이상은 지원하지 않습니다.",
        ),
    ),
    "hoola": Listing(
        "훌라", "stop-chart", Text("Chart when to stop in Hoola.", "훌라에서 언제 스톱할지 차트로 만듭니다.")
    ),
    "gostop": Listing(
        "고스톱",
        "go-chart",
        fixed_seats=Text(
            "Go-Stop here has three seats, so leave {name} out. Four or more players are not modelled. For two, play "
            "Matgo with --game matgo.",
            "이 고스톱의 자리는 3개로 정해져 있으니 {name} 설정을 빼세요. 4명 이상은 지원하지 않습니다. 2명이 치려면 "
            "--game matgo 옵션으로 맞고를 치세요.",
        ),
    ),
}
DEFAULT_GAME = "matgo"
_SPELLINGS = {typed: name for name, listing in GAMES.items() for typed in (name, listing.korean)}


def is_game(typed: str) -> bool:
    return squeezed(typed) in _SPELLINGS


def game_name(typed: str) -> str:
    if not is_game(typed):
        raise unknown(Text("game", "게임"), typed, GAMES)
    return _SPELLINGS[squeezed(typed)]


def find_game(typed: str) -> "Game":
    game: Game = import_module(f"manpan.games.{game_name(typed)}.game").GAME
    return game


def other_games(game: "Game") -> list["Game"]:
    """Every game but this one. Error messages use them to say which game a name belongs to."""
    return [find_game(name) for name in GAMES if name != game.name]


def refuse_resizing(game: "Game", setting: str) -> None:
    """Raise an error if `setting` is a number of players and this game's is fixed.

    Such a user wants this game at another size, so it would not help to point to the game that has the setting.
    """
    answer = GAMES[game.name].fixed_seats
    if answer and any(other.rules.spellings().get(squeezed(setting)) == "players" for other in other_games(game)):
        raise InputError(answer, name=quoted(setting))
