"""Hoola's melds, straight from the rules and by brute force, to check the engine's bit arithmetic against."""

from functools import cache
from itertools import combinations

RANKS = "A23456789TJQK"
LINES = {"low": RANKS, "high_low": RANKS + "A", "wrap": RANKS * 2}


def triples(cards):
    return combinations(cards, 3)


def is_meld(cards, ace, seven_pairs=False):
    return _is_meld(frozenset(cards), ace, seven_pairs)


@cache
def _is_meld(cards, ace, seven_pairs):
    ranks, suits, size = {card[0] for card in cards}, {card[1] for card in cards}, len(cards)
    if size == 1:
        return ranks == {"7"}
    if size == 2:
        return seven_pairs if ranks == {"7"} else len(suits) == 1 and ranks in ({"6", "7"}, {"7", "8"})
    line = LINES[ace]
    return len(ranks) == 1 or (len(suits) == 1 and any(ranks == set(line[at : at + size]) for at in range(len(line))))


def layings(hand, melds, registered, ace, seven_pairs):
    """Each way to lay something down, as the cards laid and the meld that they join, or None."""
    found = [(frozenset(cards), None) for size in (1, 3) for cards in combinations(hand, size) if is_meld(cards, ace)]
    joins = [(frozenset([card]), meld) for card in hand for meld in melds if is_meld(meld | {card}, ace, seven_pairs)]
    return found + joins * registered


@cache
def fewest_left(hand, melds, registered, ace, seven_pairs):
    after = (
        fewest_left(hand - cards, melds - {meld} | {cards | (meld or frozenset())}, True, ace, seven_pairs)
        for cards, meld in layings(hand, melds, registered, ace, seven_pairs)
    )
    return min(after, default=len(hand))
