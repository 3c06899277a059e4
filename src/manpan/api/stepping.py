"""`env`, which needs PettingZoo only once it is called."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from manpan.base.errors import InputError
from manpan.base.text import Text
from manpan.games.registry import DEFAULT_GAME

if TYPE_CHECKING:
    from manpan.api.environment import Environment


def env(
    game: str = DEFAULT_GAME,
    preset: str | Path = "standard",
    rules: Mapping[str, object] | None = None,
    match_rounds: int = 1,
    *,
    render_mode: str | None = None,
) -> "Environment":
    """A PettingZoo AEC environment. Each round's net in points is the reward."""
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
