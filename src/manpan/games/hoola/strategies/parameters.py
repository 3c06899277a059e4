"""The parameters of Hoola's strategies. Discard weights are in outs: unseen cards that would complete a meld."""

from manpan.base.text import Text
from manpan.games.common import parameters
from manpan.games.settings import Settings, number


# fmt: off
class Weights(Settings):
    shed: float = number(0.08, -0.2, 1, Text("Gain for each point of total that a discard sheds", "버려서 줄어드는 합 1점의 가치"))
    shed_late: float = number(
        0.1, -0.2, 1, Text("The same, added once few enough cards are left to stop", "스톱할 수 있는 장수가 되면 거기에 더하는 값"))
    stop_ready: float = number(1.0, 0, 8, Text("Gain for keeping a hand that may stop", "스톱할 수 있는 패를 남기는 가치"))
    partners: float = number(
        0.1, -0.3, 1, Text("Worth of each unseen card that would pair with a card", "짝이 될 수 있는 안 나온 카드 한 장의 가치"))
    near_layoff: float = number(
        0.7, 0, 4, Text("Worth of a card that is one unseen card from a lay-off", "한 장만 더 붙으면 붙일 수 있는 카드의 가치"))
    near_seven: float = number(
        0.5, 0, 4, Text("Worth of a 6 or an 8 whose seven is unseen", "같은 무늬 7이 아직 안 나온 6이나 8의 가치"))
    later_layoff: float = number(
        1.5, 0, 8, Text("Worth of a card that can be laid off after registering", "등록만 하면 붙일 수 있는 카드의 가치"))
    feed: float = number(
        2.0, 0, 20, Text("Cost of a discard that is sure to be claimed", "틀림없이 땡큐당할 카드를 버리는 손해"))
    hold_cards: int = number(
        2, 0, 7, Text("Hold melds back for a hoola with at most this many loose cards", "안 맞는 카드가 이 장수 이하이면 훌라를 노리고 등록을 미룸"))
    hold_nerve: float = number(
        1.0, 0, 6, Text("How much danger of losing unregistered it accepts for a hoola", "훌라를 노릴 때 감수하는 미등록 위험의 정도"))
    their_rank: float = number(
        0.8, 0.3, 1.2, Text("Assumed rank of the others' cards, as a share of the unseen mean",
                            "안 나온 카드의 평균에 견주어 상대 카드의 숫자를 어림하는 비율"))
    stop_confidence: float = number(0.5, 0, 1, Text("The chance of winning at which it stops", "스톱을 부르는 최소 승률"))
    stop_bak_confidence: float = number(
        0.7, 0, 1, Text("The same when a failed stop pays for all", "스톱박이 독박일 때 스톱을 부르는 최소 승률"))


class Budget(Weights):
    rollouts: int = parameters.rollouts(2400)
    doubt: float = parameters.doubt(1.0)
# fmt: on
