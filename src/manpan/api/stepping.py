"""`play`, `bot`, `env` and `gym`, the public functions in which the caller has a seat at the table."""

import secrets
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from manpan.base import limits
from manpan.base.commands import Example, Purpose, command
from manpan.base.errors import InputError
from manpan.base.files import Json, user_path
from manpan.base.language import speaking
from manpan.base.options import Spec, count, player
from manpan.base.text import Text
from manpan.base.values import whole
from manpan.games.registry import DEFAULT_GAME
from manpan.jobs.parameters import Lang
from manpan.simulate import options

if TYPE_CHECKING:
    from manpan.api.environment import Environment
    from manpan.api.one_seat import OneSeat
    from manpan.report.result import Result

_OPPONENTS = replace(
    options.PLAYERS,
    help=Text(
        "Who plays against you (expert): once, or once for each other seat.",
        "상대 (expert). 한 번만 주거나 나머지 자리마다 한 번씩 줍니다.",
    ),
)
_SERVED = player("player", Text("The strategy that answers (expert).", "질문에 답할 전략 (expert)."), positional=True)
_LENGTH = count("match_rounds", "N", Text("Rounds in the match (100).", "매치의 판 수 (100)."), 1, limits.PLAYED_ROUNDS)
_SEAT = count("seat", "N", Text("Your seat (0, which deals first).", "내 자리 (0, 첫 판의 선)."), 0, 9)
_SAVED = replace(
    options.OUT,
    metavar="FILE.json|DIR",
    help=Text("Where to save the match (a new folder in runs/).", "매치를 저장할 곳 (runs/ 아래의 새 폴더)."),
)


def _print(lines: Iterable[object]) -> None:
    for line in lines:
        print(line, flush=True)


@command(
    Purpose.PLAY,
    Text("Play a match yourself, against any strategy under any rules.", "원하는 규칙과 상대를 골라 직접 쳐 봅니다."),
    Example("--match-rounds 3", Text("Play three rounds of Matgo against expert.", "expert와 맞고 세 판을 칩니다.")),
    Example(
        "--game hoola --player greedy", Text("Play Hoola against an easier opponent.", "더 쉬운 상대와 훌라를 칩니다.")
    ),
)
def play(
    players: Annotated[Spec | Sequence[Spec] | None, _OPPONENTS] = None,
    *,
    game: Annotated[str, options.GAME] = DEFAULT_GAME,
    preset: Annotated[str | Path, options.PRESET] = "standard",
    rules: Annotated[Mapping[str, object] | None, options.RULES] = None,
    seed: Annotated[int | str | None, options.SEED] = None,
    match_rounds: Annotated[int | str, _LENGTH] = 100,
    seat: Annotated[int | str, _SEAT] = 0,
    out: Annotated[str | Path | None, _SAVED] = None,
    lang: Lang = None,
    tell: Callable[[Iterable[object]], None] = _print,
) -> "Result":
    """Play a match yourself, against any strategy under any rules.

    Your moves are read from standard input. The lines to show are printed, or passed to `tell` if you give that
    function. The match is saved as a scenario, which `replay` can show again. At a terminal you would type your
    answers. This example answers "quit" at the first question.

    >>> import io
    >>> from unittest.mock import patch
    >>> shown = []
    >>> with patch("sys.stdin", io.StringIO("quit")):
    ...     result = manpan.play("greedy", seed=1, out="evening.json", tell=shown.extend)
    >>> result.data["file"], result.data["over"]
    ('evening.json', False)
    """
    from manpan.api.match import Match
    from manpan.api.terminal import TerminalMatch
    from manpan.players.spec import DEFAULT_PLAYER

    with speaking(lang):
        chosen_seed = secrets.randbelow(10**9) if seed is None else options.SEED.parse(seed, "--seed")
        match = Match(game, preset, rules, chosen_seed, 0, _LENGTH.parse(match_rounds, "--match-rounds"))
        own_seat = whole(seat, "--seat", 0, len(match.balances) - 1)
        table = TerminalMatch(match, _OPPONENTS.parse(players or DEFAULT_PLAYER, "--player"), own_seat, tell)
        return table.play(None if out is None else user_path(_SAVED.parse(out, "--out"), Path()), chosen_seed)


def _lines_of_standard_input() -> Iterator[bytes]:
    """Of a line that is past the limit, only the start is kept."""
    while line := sys.stdin.buffer.readline(limits.QUESTION_BYTES + 1):
        yield line
        while len(line) > limits.QUESTION_BYTES and not line.endswith(b"\n"):
            line = sys.stdin.buffer.readline(limits.QUESTION_BYTES + 1)


@command(
    Purpose.LIVE,
    Text("Let a game server use any player as its opponent.", "게임 서버가 어떤 플레이어든 상대로 쓸 수 있게 합니다."),
    Example(
        "expert:handicap=0.5",
        Text(
            "Answer questions on standard input, as an easy opponent.",
            "표준 입력으로 오는 질문에 쉬운 상대로서 답합니다.",
        ),
    ),
    details=Text(
        "It reads JSON Lines, as an exec: program does, and writes one line for each question. --game, --preset and "
        "--rule hold for the questions that give none.",
        "exec: 프로그램처럼 JSON Lines를 읽고 질문마다 한 줄을 씁니다. --game, --preset, --rule 옵션은 그것을 따로 "
        "적지 않은 질문에 적용됩니다.",
    ),
)
def bot(
    player: Annotated[Spec | None, _SERVED] = None,
    *,
    game: Annotated[str | None, options.GAME] = None,
    preset: Annotated[str | Path | None, options.PRESET] = None,
    rules: Annotated[Mapping[str, object] | None, options.RULES] = None,
    lang: Lang = None,
    lines: Iterable[bytes | str] | None = None,
) -> Iterator[Json]:
    """Answer a game server's questions as `player` would. Each reply has a `move`, or else an `error`.

    The messages are JSON Lines, which are read from standard input unless you give `lines`. A question needs only the
    seat, its hand and the public events.

    >>> import json
    >>> view = manpan.Match("matgo", preset="plain", seed=1).view.to_json()
    >>> question = {"type": "question", "view": {key: view[key] for key in ("seat", "hand", "history")}}
    >>> list(manpan.bot("greedy", preset="plain", lines=[json.dumps(question)]))
    [{'move': 'play 8a'}]
    """
    from manpan.api.server import Server
    from manpan.players.spec import DEFAULT_PLAYER

    def spoken(replies: Iterator[Json]) -> Json | None:
        with speaking(lang):
            return next(replies, None)

    with speaking(lang):
        server = Server(
            _SERVED.parse(player or DEFAULT_PLAYER, "SPEC"),
            None if game is None else options.GAME.parse(game, "--game"),
            None if preset is None else options.PRESET.parse(preset, "--preset"),
            options.RULES.parse(rules or {}, "--rule"),
        )
    return iter(partial(spoken, server.replies(_lines_of_standard_input() if lines is None else lines)), None)


@contextmanager
def _needing_rl(name: str) -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        raise InputError(
            Text(
                '{name} needs the rl extra ({error}). In the checkout, run: pip install ".[rl]"',
                "{name} 함수를 쓰려면 rl 추가 패키지가 필요합니다({error}). 소스 폴더에서 실행하세요: pip install "
                '".[rl]"',
            ),
            name=name,
            error=error,
        ) from None


def env(
    game: str = DEFAULT_GAME,
    preset: str | Path = "standard",
    rules: Mapping[str, object] | None = None,
    match_rounds: int = 1,
    *,
    render_mode: str | None = None,
    illegal: str = "raise",
) -> "Environment":
    """Make a PettingZoo AEC environment, for reinforcement learning. This needs the `rl` extra.

    Each seat is an agent, and an episode is a match of `match_rounds` rounds. After each round, every agent is rewarded
    with its net result in points. An illegal action raises InputError, unless `illegal` is "forfeit", which ends the
    episode with the loss of that seat's balance. In this example `greedy` chooses the actions.

    >>> env = manpan.env("matgo", preset="plain")
    >>> env.reset(seed=1)
    >>> for agent in env.agent_iter():
    ...     observation, reward, terminated, truncated, info = env.last()
    ...     if terminated:
    ...         print(agent, reward)
    ...     env.step(None if terminated else env.action_of(env.match.suggest("greedy")))
    seat_0 20.0
    seat_1 -20.0
    """
    with _needing_rl("env"):
        from manpan.api.environment import Environment
    return Environment(game, preset, rules, match_rounds, render_mode, illegal)


def gym(
    game: str = DEFAULT_GAME,
    preset: str | Path = "standard",
    rules: Mapping[str, object] | None = None,
    opponents: Spec | Sequence[Spec] | None = None,
    match_rounds: int = 1,
    *,
    seat: int | None = None,
    render_mode: str | None = None,
    illegal: str = "raise",
) -> "OneSeat":
    """Make a Gymnasium environment in which one learner plays fixed opponents. This needs the `rl` extra.

    It has the observation vector and the actions of `env`. `opponents` is one player for all the other seats, or one
    for each, and is `expert` by default. The learner takes the seats in turn, unless you give it a `seat`.

    >>> gym = manpan.gym("matgo", preset="plain", opponents="greedy")
    >>> observation, info = gym.reset(seed=1)
    >>> ended = False
    >>> while not ended:
    ...     observation, reward, ended, truncated, info = gym.step(gym.action_masks().argmax())
    >>> reward < 0
    True
    """
    with _needing_rl("gym"):
        from manpan.api.one_seat import OneSeat
    from manpan.players.spec import DEFAULT_PLAYER

    table = env(game, preset, rules, match_rounds, render_mode=render_mode, illegal=illegal)
    return OneSeat(table, _OPPONENTS.parse(DEFAULT_PLAYER if opponents is None else opponents, "opponents"), seat)
