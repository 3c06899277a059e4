"""The facts that describe a hand as it was dealt."""

from manpan.base.text import Text
from manpan.engine.metrics.catalogue import HandFact, count_of
from manpan.engine.settings.setting import RuleSet
from manpan.stats.moments import Values

from .. import cards
from ..cards import FIRST_OF_EACH_MONTH


def _months_with(hands: Values, size: int) -> Values:
    """For each hand, the number of months of which it holds exactly `size` cards."""
    counts = sum((hands >> place & FIRST_OF_EACH_MONTH for place in range(1, 4)), hands & FIRST_OF_EACH_MONTH)
    apart = counts ^ FIRST_OF_EACH_MONTH * size
    return 12 - count_of((apart | apart >> 1 | apart >> 2) & FIRST_OF_EACH_MONTH)


def hand_facts(rules: RuleSet) -> dict[str, HandFact]:
    def among(kind: int, title: Text, reported_up_to: int = 0) -> HandFact:
        return HandFact(title, lambda hands: count_of(hands & kind), reported_up_to)

    jokers = rules["double_jokers"] + rules["triple_jokers"]
    return {
        "dealt_jokers": among(cards.JOKERS, Text("Jokers dealt", "받은 조커"), jokers and 4),
        "dealt_gwang": among(cards.GWANG, Text("Gwang dealt", "받은 광"), 3),
        "dealt_animals": among(cards.ANIMALS, Text("Animals dealt", "받은 열끗")),
        "dealt_ribbons": among(cards.RIBBONS, Text("Ribbons dealt", "받은 띠")),
        "dealt_single_pi": among(cards.SINGLE_PI, Text("Single pi dealt", "받은 피")),
        "dealt_double_pi": among(
            cards.DOUBLE_PI & ~cards.JOKERS, Text("Double pi dealt, of months 11 and 12", "받은 쌍피(11월과 12월)")
        ),
        "dealt_godori": among(cards.GODORI, Text("Godori birds dealt", "받은 고도리 패")),
        "dealt_pairs": HandFact(Text("Months dealt twice", "두 장 받은 월"), lambda hands: _months_with(hands, 2)),
        "dealt_triples": HandFact(
            Text("Months dealt three times", "세 장 받은 월"), lambda hands: _months_with(hands, 3)
        ),
        "dealt_fours": HandFact(Text("Months dealt whole", "네 장 받은 월"), lambda hands: _months_with(hands, 4)),
    }
