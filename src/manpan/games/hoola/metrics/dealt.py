"""The facts that describe a hand of Hoola as it was dealt."""

import numpy as np

from manpan.base.text import Text
from manpan.engine.metrics.catalogue import HandFact, count_of
from manpan.engine.settings.setting import RuleSet
from manpan.games.hoola.cards import ACES, KINGS, RANK_BITS, RANKS, SEVENS, SPADES
from manpan.stats.moments import Values


def _ranks_with(hands: Values, least: int) -> Values:
    """The ranks of which each hand holds at least `least` cards, each as a spade. `least` is 2 or 3."""
    a, b, c, d = (hands >> RANKS * suit & SPADES for suit in range(4))
    return np.asarray(a & b & (c | d) | (a | b) & c & d if least == 3 else a & b | c & d | (a | b) & (c | d))


def _in_melds(hands: Values, ace: str) -> Values:
    def below(cards: Values) -> Values:
        return np.asarray((cards & ~ACES) >> 1 | (cards & ACES) << RANKS - 1)

    def above(cards: Values) -> Values:
        return np.asarray((cards & ~KINGS) << 1 | (cards & KINGS) >> RANKS - 1)

    middles = hands & below(hands) & above(hands) & ~{"wrap": 0, "high_low": ACES, "low": ACES | KINGS}[ace]
    return count_of(middles | below(middles) | above(middles) | hands & _ranks_with(hands, 3) * ACES)


def hand_facts(rules: RuleSet) -> dict[str, HandFact]:
    def total(hands: Values) -> Values:
        worths = {digit: 1 << place for place, digit in enumerate(RANK_BITS)} | {SEVENS: rules["seven_value"] - 7}
        return np.asarray(sum(count_of(hands & cards).astype(int) * worth for cards, worth in worths.items()))

    return {
        "dealt_sevens": HandFact(Text("Sevens dealt", "받은 7"), lambda hands: count_of(hands & SEVENS), 3),
        "dealt_in_melds": HandFact(
            Text("Cards dealt in a set or run", "받자마자 조합이 되는 카드"),
            lambda hands: _in_melds(hands, rules["ace"]),
            5,
        ),
        "dealt_pairs": HandFact(
            Text("Ranks dealt twice", "두 장 받은 숫자"),
            lambda hands: count_of(_ranks_with(hands, 2) & ~_ranks_with(hands, 3)),
        ),
        "dealt_total": HandFact(Text("The total as dealt", "받은 패의 합"), total),
    }
