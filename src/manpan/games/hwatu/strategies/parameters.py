"""The strategies' parameters, with Matgo's defaults.

The defaults come from `manpan tune`, and only their ratios matter.
"""

from manpan.base.text import Text
from manpan.engine.settings import parameters
from manpan.engine.settings.setting import Settings, number, switch

from ..variant import HEURISTIC, PUSHES, SEATS


class Greed(Settings):
    goes: int = number(0, 0, 100, Text("Goes to call before stopping", "스톱하기 전에 부를 고의 횟수"), "고 횟수")


class Priorities(Settings):
    gwang: float = number(
        1.8, 0, 5, Text("Worth of a gwang while three are within reach", "3광이 가능할 때 광 한 장의 가치")
    )
    animal: float = number(2.2, 0, 3, Text("Worth of an animal that scores", "점수가 나는 열끗 한 장의 가치"))
    ribbon: float = number(0.71, 0, 3, Text("Worth of a ribbon that scores", "점수가 나는 띠 한 장의 가치"))
    pi: float = number(2.0, 0, 3, Text("Worth of one pi", "피 한 장의 가치"))
    combination: float = number(
        0.37,
        0,
        1,
        Text(
            "Worth of a first card of godori, a dan or the mission, per point of it",
            "고도리, 단, 미션의 첫 장이 그 점수 1점당 갖는 가치",
        ),
    )
    progress: float = number(
        2.3,
        1,
        4,
        Text("How much each card already held multiplies that worth", "이미 모은 한 장마다 그 가치에 곱하는 값"),
    )
    block: float = number(
        0.73, 0, 2, Text("Weight of a card's worth to the opponent", "그 패가 상대에게 얼마나 값진지를 따지는 비중")
    )
    if SEATS > 2:
        block_last: float = number(
            0.5,
            0,
            2,
            Text(
                "The same for the seat before its own, which moves last", "마지막에 치는 바로 앞 자리에 대한 같은 비중"
            ),
        )
        feed_last: float = number(
            0.5,
            0,
            2,
            Text(
                "How much that seat's cards count, beside the next seat's, for a discard",
                "패를 버릴 때 바로 앞 자리의 손패를 다음 자리에 비해 따지는 비중",
            ),
        )
    pibak: float = number(
        1.1, 0, 3, Text("Extra worth of pi to a player in danger of pi-bak", "피박 위험이 있을 때 피에 더하는 가치")
    )
    gwangbak: float = number(
        1.5, 0, 5, Text("Extra worth of a gwang to a player with none", "광이 없을 때 광 한 장에 더하는 가치")
    )
    finish: float = number(4.3, 0, 10, Text("Bonus for a capture that allows a stop", "날 수 있게 되는 수에 더하는 값"))
    patience: float = number(
        0.41,
        -0.5,
        1.5,
        Text(
            "Share of its worth at which a capture that nobody can take away is rated",
            "굳은자를 지금 먹는 것에 매기는 가치의 비율",
        ),
    )
    urgency: float = number(
        1.6,
        0,
        3,
        Text(
            "Share added for the chance that the opponent holds the month",
            "상대가 그 월을 들고 있을 확률에 따라 더하는 비율",
        ),
    )
    capture: float = number(1.7, -3, 6, Text("Bonus for any capture", "무엇이든 먹는 수에 더하는 값"))
    ppeok: float = number(
        -2.8, -20, 20, Text("Cost of a ppeok whose last card is unseen", "남은 한 장을 모르는 뻑의 손해")
    )
    pair: float = number(
        4.0,
        -4,
        12,
        Text(
            "Bonus for capturing with one of two cards of a month in hand",
            "같은 월 두 장을 들고 한 장으로 먹는 수에 더하는 값",
        ),
    )
    feed: float = number(
        1.8, 0, 3, Text("Cost of what a discard offers the opponent", "버린 패가 상대에게 주는 가치의 비중")
    )
    wait: float = number(
        0.76,
        -1,
        2,
        Text("Cost of giving up the wait for a month's unseen cards", "아직 안 나온 같은 월 패를 기다리지 못하는 손해"),
    )
    bait: float = number(
        1.7,
        -4,
        4,
        Text("Bonus for discarding one of two cards of a month", "같은 월 두 장 가운데 한 장을 버리는 수에 더하는 값"),
    )
    safe: float = number(
        0.72, -4, 6, Text("Worth of a discard that nobody else can capture", "상대가 먹을 수 없는 패를 버리는 가치")
    )
    shake: float = number(
        2.5, -4, 10, Text("Bonus for a shake; below 0, never shake", "흔들기에 더하는 값. 0보다 작으면 흔들지 않음")
    )
    bomb: float = number(3.4, -4, 15, Text("Bonus for a bomb", "폭탄에 더하는 값"))
    flip: float = number(-0.89, -4, 6, Text("Worth of spending a gained flip", "폭탄으로 얻은 뒤집기를 쓰는 가치"))
    go_chance: float = number(
        0.84,
        0.02,
        0.98,
        Text("Assumed chance of raising the score in one turn", "한 차례에 점수를 더 낼 것으로 보는 확률"),
    )
    go_growth: float = number(
        0.28, 0, 1.5, Text("Assumed growth of the stake for each turn left", "남은 차례마다 판이 커질 것으로 보는 비율")
    )
    go_risk: float = number(
        0.88, 0, 3, Text("Assumed danger from an opponent at the point of scoring", "나기 직전인 상대의 위험도")
    )
    go_distance: float = number(
        1.5,
        0.3,
        8,
        Text("Points of the opponent's distance that cut the danger to 37%", "위험도를 37%로 줄이는 상대의 부족 점수"),
    )
    go_loss: float = number(
        38.0, 0, 100, Text("Assumed points of the opponent's win, before go-bak", "상대가 이길 때 고박 전 예상 점수")
    )
    if PUSHES:
        push_edge: float = number(
            3.0,
            0,
            40,
            Text("Points that it expects to gain from a round that it deals", "선을 잡은 판에서 딸 것으로 보는 점수"),
            tuned=False,
        )
    chongtong_edge: float = number(
        14.0,
        0,
        100,
        Text("Points that it expects from playing on with a chongtong", "총통을 들고 계속 칠 때 딸 것으로 보는 점수"),
        tuned=False,
    )
    calls_go: bool = switch(True, Text("Whether it ever calls go", "고를 부르는지 여부"))


Priorities.amend({name: {"default": default} for name, default in HEURISTIC.items()})


class Budget(Priorities, parameters.SearchBudget):
    rollouts: int = parameters.rollouts(1600)
    doubt: float = parameters.doubt(0.5)


class Dials(parameters.Dials):
    go_bias: float = parameters.bias(
        Text("Above 0 it calls go more often, and below 0 less", "0보다 크면 고를 더 자주, 작으면 덜 부름")
    )
    endgame: int = number(
        0,
        0,
        6 if SEATS == 2 else 5,
        Text(
            "Reads the other hands and solves the round exactly once this many flips are left; 0 is off",
            "뒤집을 패가 이만큼 남으면 상대 패를 읽고 판을 끝까지 정확히 계산함. 0이면 하지 않음",
        ),
        "끝내기",
        tuned=False,
        fitted=False,
    )
