"""Parameters that every game's `random`, `search` and `expert` have."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from manpan.base.text import Text
from manpan.engine.settings.setting import Settings, Value, number

ENDGAME = "endgame"
"""The name of the dial that a learned player has in a game whose endgame can be solved."""
HANDICAP = "handicap"


class Dice(Settings):
    dice: int = number(
        0,
        0,
        10**9,
        Text("Which of many unrelated sets of dice to use", "서로 무관한 난수열 가운데 쓸 번호"),
        tuned=False,
        fitted=False,
    )


def rollouts(default: int) -> Any:
    return number(
        default,
        1,
        10**6,
        Text("Playouts for each question", "질문 하나에 끝까지 쳐 보는 횟수"),
        "탐색 횟수",
        tuned=False,
        fitted=False,
    )


def doubt(default: float) -> Any:
    help = Text(
        "Standard errors by which a move must beat the heuristic's",
        "휴리스틱의 수를 바꾸려면 앞서야 하는 표준오차의 배수",
    )
    return number(default, 0, 5, help, fitted=False)


class SearchBudget(Settings):
    """The parameters that every game's `search` has.

    A game declares them after its heuristic's parameters, so that the search and the heuristic can read the same
    record.
    """

    if TYPE_CHECKING:
        rollouts: int
        doubt: float


class Dials(Settings):
    """The parameters of a learned player.

    Each game adds one more, whose name ends in `_bias`. It leans the player towards or away from the bold answer of the
    game's chart.
    """

    mistakes: float = number(
        0.0,
        0,
        1,
        Text("From its best play, 0, to a beginner's, 1", "0이면 최선을 다하고 1이면 초보자 수준"),
        "실수",
        tuned=False,
    )
    handicap: float = number(
        0.0,
        0,
        1,
        Text(
            "From its best play, 0, to an easy opponent's, 1, by errors that look natural",
            "0이면 최선을 다하고 1이면 쉬운 상대. 자연스러워 보이는 실수만 함",
        ),
        "봐주기",
        tuned=False,
        fitted=False,
    )
    rollouts: int = number(
        0,
        0,
        10**6,
        Text(
            "Playouts with which to search each question; 0 is no search",
            "질문 하나에 미리 쳐 보는 횟수. 0이면 탐색하지 않음",
        ),
        "탐색 횟수",
        tuned=False,
        fitted=False,
    )
    doubt: float = number(
        1.0,
        0,
        5,
        Text(
            "In a search: standard errors by which a move must beat its first choice",
            "탐색에서 처음 고른 수를 바꾸려면 앞서야 하는 표준오차의 배수",
        ),
        tuned=False,
        fitted=False,
    )

    @staticmethod
    def bias_in(parameters: Mapping[str, Value]) -> float:
        return next(float(value) for name, value in parameters.items() if name.endswith("_bias"))

    @staticmethod
    def distort(parameters: Mapping[str, Value]) -> bool:
        """Whether these dials ever make the player pass over its best move."""
        return bool(parameters["mistakes"] or parameters.get(HANDICAP) or Dials.bias_in(parameters))


def bias(help: Text) -> Any:
    """Declare a bias: a share of what is at stake, which is added to the value of the bold answer."""
    return number(0.0, -1, 1, help, "과감함")
