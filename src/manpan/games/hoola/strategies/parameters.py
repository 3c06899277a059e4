"""The parameters of Hoola's strategies.

The weights for discards are measured in outs, which are unseen cards that would complete a meld. The defaults come from
`manpan tune`.
"""

from manpan.base.text import Text
from manpan.engine.settings import parameters
from manpan.engine.settings.setting import Settings, number


class Priorities(Settings):
    shed: float = number(
        0.075, -0.2, 1, Text("Gain for each point of total that a discard sheds", "버려서 줄어드는 합 1점의 가치")
    )
    shed_three: float = number(
        0.15, -0.2, 2, Text("The same when three loose cards will be left", "안 맞는 카드가 세 장 남을 때의 그 가치")
    )
    shed_two: float = number(1.3, -0.2, 3, Text("The same when two will be left", "두 장 남을 때의 그 가치"))
    shed_one: float = number(2.1, -0.2, 3, Text("The same when one will be left", "한 장 남을 때의 그 가치"))
    shed_battle: float = number(
        0.1,
        0,
        1,
        Text("The share of that gain that counts in Battle Hoola", "전투 훌라에서 그 가치를 인정하는 비율"),
        tuned=False,
    )
    stop_ready: float = number(
        3.2, 0, 8, Text("Gain for keeping a hand that may stop", "스톱할 수 있는 패를 남기는 가치")
    )
    partners: float = number(
        0.061,
        -0.3,
        1,
        Text("Worth of each unseen card that would pair with a card", "짝이 될 수 있는 안 나온 카드 한 장의 가치"),
    )
    near_layoff: float = number(
        0.62,
        0,
        4,
        Text("Worth of a card that is one unseen card from a lay-off", "한 장만 더 붙으면 붙일 수 있는 카드의 가치"),
    )
    near_seven: float = number(
        0.71, 0, 4, Text("Worth of a 6 or an 8 whose seven is unseen", "같은 무늬 7이 아직 안 나온 6이나 8의 가치")
    )
    later_layoff: float = number(
        2.8,
        0,
        8,
        Text("Worth of a card that can be laid off after registering", "등록만 하면 붙일 수 있는 카드의 가치"),
    )
    feed: float = number(
        2.0, 0, 8, Text("Cost of a discard that is sure to be claimed", "틀림없이 땡큐당할 카드를 버리는 손해")
    )
    hold_cards: float = number(
        -1.9,
        -8,
        8,
        Text(
            "Hold melds back for a hoola with at most this many loose cards, adjusted by the next three",
            "안 맞는 카드가 이 장수 이하이면 훌라를 노리고 등록을 미룸. 다음 세 값으로 보정",
        ),
    )
    hold_room: float = number(
        1.1, 0, 1.5, Text("Added for each card in the smallest other hand", "상대의 최소 장수 한 장마다 더하는 값")
    )
    hold_battle: float = number(
        0.3,
        0,
        4,
        Text("Taken off in Battle Hoola, for each seat beyond two", "전투 훌라에서 세 번째 사람부터 한 명마다 빼는 값"),
        tuned=False,
    )
    hold_seven: float = number(0.23, 0, 4, Text("Taken off for holding a seven", "7을 들고 있으면 빼는 값"))
    read_discards: float = number(
        0.71,
        0,
        1,
        Text(
            "Trust that a last card is no higher than its holder's last discard",
            "한 장 남은 상대의 카드가 직전에 버린 카드 이하라고 믿는 정도",
        ),
    )
    read_pairs: float = number(
        0.31,
        0,
        1,
        Text("The share of that trust for a hand of several cards", "여러 장을 든 상대에게 그 믿음을 적용하는 비율"),
    )
    stop_outs: float = number(
        0.5,
        0,
        1,
        Text("Confidence added in proportion to the chance of going out", "바로 털 수 있는 확률에 비례해 높이는 기준"),
    )
    stop_wait: float = number(
        -0.057,
        -0.3,
        0.3,
        Text("Confidence added for each card in hand beyond one", "손의 카드가 한 장 늘 때마다 높이는 기준"),
    )
    stop_confidence: float = number(
        0.62, 0, 1, Text("The chance of winning at which it stops", "스톱을 부르는 최소 승률")
    )
    stop_bak_confidence: float = number(
        0.8,
        0,
        1,
        Text("The same when a failed stop pays for all", "스톱박이 독박일 때 스톱을 부르는 최소 승률"),
        tuned=False,
    )


class Budget(Priorities, parameters.SearchBudget):
    rollouts: int = parameters.rollouts(3600)
    doubt: float = parameters.doubt(1.0)


class Dials(parameters.Dials):
    stop_bias: float = parameters.bias(
        Text("Above 0 it stops more often, and below 0 less", "0보다 크면 스톱을 더 자주, 작으면 덜 부름")
    )
