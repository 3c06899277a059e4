"""`play` and `env`, the public functions in which the caller makes the moves."""

import secrets
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from manpan.base import limits
from manpan.base.commands import Example, Purpose, command
from manpan.base.errors import InputError
from manpan.base.files import user_path
from manpan.base.language import speaking
from manpan.base.options import Spec, count
from manpan.base.text import Text
from manpan.base.values import whole
from manpan.games.registry import DEFAULT_GAME
from manpan.jobs.parameters import Lang
from manpan.simulate import options

if TYPE_CHECKING:
    from manpan.api.environment import Environment
    from manpan.report.result import Result

_OPPONENTS = replace(
    options.PLAYERS,
    help=Text(
        "Who plays against you (expert): once, or once for each other seat.",
        "상대 (expert). 한 번만 주거나 나머지 자리마다 한 번씩 줍니다.",
    ),
)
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


def env(
    game: str = DEFAULT_GAME,
    preset: str | Path = "standard",
    rules: Mapping[str, object] | None = None,
    match_rounds: int = 1,
    *,
    render_mode: str | None = None,
) -> "Environment":
    """Make a PettingZoo AEC environment, for reinforcement learning. This needs the `rl` extra.

    Each seat is an agent, and an episode is a match of `match_rounds` rounds. After each round, every agent is rewarded
    with its net result in points. In this example `greedy` chooses the actions.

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
    try:
        from manpan.api.environment import Environment
    except ModuleNotFoundError as error:
        raise InputError(
            Text(
                'env needs the rl extra ({error}). In the checkout, run: pip install ".[rl]"',
                'env를 쓰려면 rl 추가 패키지가 필요합니다({error}). 소스 폴더에서 실행하세요: pip install ".[rl]"',
            ),
            error=error,
        ) from None
    return Environment(game, preset, rules, match_rounds, render_mode)
