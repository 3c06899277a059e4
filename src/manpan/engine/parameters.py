"""Parameters that every game's `random` and `search` have."""

from typing import TYPE_CHECKING, Any

from manpan.base.text import Text
from manpan.engine.settings import Settings, number


class Dice(Settings):
    dice: int = number(
        0,
        0,
        10**9,
        Text("Which of many unrelated sets of dice to use", "서로 무관한 난수열 가운데 쓸 번호"),
        tuned=False,
    )


def rollouts(default: int) -> Any:
    return number(
        default, 1, 10**6, Text("Playouts for each question", "질문 하나에 끝까지 두어 보는 횟수"), tuned=False
    )


def doubt(default: float) -> Any:
    help = Text(
        "Standard errors by which a move must beat the heuristic's",
        "휴리스틱의 수를 바꾸려면 앞서야 하는 표준오차의 배수",
    )
    return number(default, 0, 5, help)


class SearchBudget(Settings):
    """A game's search declares these after its heuristic's parameters, so that both can read one record."""

    if TYPE_CHECKING:
        rollouts: int
        doubt: float
