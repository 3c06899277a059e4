"""The page that steps through rounds, move by move."""

import base64
import hashlib
import re
from collections.abc import Mapping, Sequence, Sized
from importlib.resources import files

from manpan.base import limits
from manpan.base.errors import InputError
from manpan.base.text import Text, Words
from manpan.base.values import fold_keys
from manpan.replays.story import Round, Step, round_title
from manpan.report.html import filled

_WORDS = {
    "first": Text("First", "처음"),
    "back": Text("Back", "이전"),
    "next": Text("Next", "다음"),
    "last": Text("Last", "끝"),
    "step": Text("Step", "진행"),
    "round": Text("Round", "판"),
    "balance": Text("Balance, won", "잔액(원)"),
    "keys": Text(
        "Keys: ← and → for a move, Home and End for the ends, Page Up and Page Down for a round.",
        "키보드: ←, → 한 수씩, Home, End 처음과 끝, Page Up, Page Down 한 판씩.",
    ),
    "story": Text("The whole story", "전체 진행"),
}


def check_drawable(scenarios: Sequence[object], one_round_each: bool) -> None:
    """Refuse scenarios that have too many rounds for one page. This check needs none of them to be played."""
    listed = (fold_keys(each).get("rounds") for each in scenarios if isinstance(each, Mapping))
    if sum(1 if one_round_each else len(each) for each in listed if isinstance(each, Sized)) > limits.DRAWN_ROUNDS:
        raise InputError(
            Text(
                "A page holds at most {most} rounds, and this is more. Choose one with --round, or fewer matches.",
                "한 페이지에는 {most}판까지 담을 수 있는데 그보다 많습니다. --round 옵션으로 한 판을 고르거나 매치 "
                "수를 줄이세요.",
            ),
            most=limits.DRAWN_ROUNDS,
        )


class Album:
    """Collects rounds for a page. Pass an album as the `watch` callback when a scenario is played."""

    def __init__(self, players: Sequence[str] = ()) -> None:
        self.rounds: list[Round] = []
        self._players = players

    def __call__(self, name: str | None, steps: list[Step]) -> None:
        if ours := re.fullmatch(r"match (\d+)(, round \d+)?", name or ""):
            name = Text("match {n}", "{n}번 매치")(n=ours[1])
        number = str(round_title(steps[0].after.view.round_index)).lower()
        self.rounds.append(Round.of(f"{name} · {number}" if name else number, steps, self._players))

    def page(self, warning: Words = "") -> str:
        title = Text("{game}, move by move", "{game} 한 수씩 보기")(game=self.rounds[0].game.title)
        return stepping_page(title, self.rounds, warning)


def stepping_page(title: Words, rounds: Sequence[Round], warning: Words = "") -> str:
    """Render the page. If there is a warning, the page opens at the last move, which the warning is about."""
    script = files("manpan.report").joinpath("templates/stepping.js").read_text(encoding="utf-8")
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    games = list(dict.fromkeys(each.game for each in rounds))
    return filled(
        "stepping.html",
        title=title,
        rounds=rounds,
        games=games,
        warning=warning,
        script=script,
        digest=digest,
        words=_WORDS,
    )
