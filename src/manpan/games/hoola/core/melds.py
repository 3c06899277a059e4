"""Bit arithmetic on melds, for all four suits at once."""

from manpan.engine.core.state import Moves
from manpan.engine.core.steps import move_of, offer
from manpan.games.hoola.cards import ACES, EVERY_CARD, KINGS, RANK_BITS, RANKS, SEVENS, SPADES
from manpan.games.hoola.settings.rules import Ace, Rules
from manpan.kernel.bits import count, first, holds, lowest
from manpan.kernel.intrinsics import either
from manpan.kernel.jit import compiled


@compiled(inline=True)
def rank_sum(cards: int) -> int:
    ones, twos, fours, eights = RANK_BITS
    return count(cards & ones) + 2 * count(cards & twos) + 4 * count(cards & fours) + 8 * count(cards & eights)


@compiled(entry=True, inline=True)
def total(rules: Rules, cards: int) -> int:
    return rank_sum(cards) + (rules.seven_value - 7) * count(cards & SEVENS)


@compiled(inline=True)
def ranks_of(cards: int) -> int:
    """The ranks among `cards`, each given as the spade of that rank."""
    return (cards | cards >> RANKS | cards >> 2 * RANKS | cards >> 3 * RANKS) & SPADES


@compiled(inline=True)
def same_rank(cards: int) -> int:
    """Every card of each rank among `cards`."""
    return ranks_of(cards) * ACES


@compiled(inline=True)
def ranks_up_to(rank: int) -> int:
    """Every card of that rank or a lower one; an ace is 1."""
    return ((1 << min(rank, RANKS)) - 1) * ACES


@compiled(inline=True)
def _repeated_ranks(cards: int) -> tuple[int, int]:
    """The ranks that `cards` holds at least twice, and those that it holds at least three times, each as a spade."""
    spades, hearts, diamonds, clubs = cards, cards >> RANKS, cards >> 2 * RANKS, cards >> 3 * RANKS
    twice = spades & hearts | diamonds & clubs | (spades | hearts) & (diamonds | clubs)
    thrice = spades & hearts & (diamonds | clubs) | diamonds & clubs & (spades | hearts)
    return twice & SPADES, thrice & SPADES


@compiled(inline=True)
def paired(cards: int) -> int:
    return cards & _repeated_ranks(cards)[0] * ACES


@compiled(inline=True)
def above(rules: Rules, cards: int) -> int:
    """The cards one rank higher in the same suit. The ace is above the king, unless aces are only low."""
    return (cards & ~KINGS) << 1 | (cards & either(rules.ace == Ace.LOW, 0, KINGS)) >> RANKS - 1


@compiled(inline=True)
def beneath(rules: Rules, cards: int) -> int:
    """The cards one rank lower in the same suit. The king is beneath the ace, unless aces are only low."""
    return (cards & ~ACES) >> 1 | (cards & either(rules.ace == Ace.LOW, 0, ACES)) << RANKS - 1


@compiled(inline=True)
def inner(rules: Rules) -> int:
    """The cards that may have a neighbour on both sides in a run."""
    return EVERY_CARD if rules.ace == Ace.WRAP else EVERY_CARD & ~ACES


@compiled(inline=True)
def beyond(rules: Rules, cards: int) -> int:
    """The cards that would extend a run past these cards. Unless ranks wrap, a run goes no further than its ace."""
    cards &= inner(rules)
    return above(rules, cards) | beneath(rules, cards)


@compiled(inline=True)
def completers(rules: Rules, hand: int) -> int:
    """The cards that would make a set or run with two from `hand`."""
    higher, lower = above(rules, hand), beneath(rules, hand)
    middles = hand & inner(rules)
    runs = above(rules, middles & higher) | beneath(rules, middles & lower) | higher & lower & inner(rules)
    return (runs | _repeated_ranks(hand)[0] * ACES) & ~hand


@compiled(inline=True)
def claiming_pairs(rules: Rules, card: int, cards: int) -> int:
    """How many pairs among `cards` could claim this card."""
    higher, lower, twins = above(rules, cards), beneath(rules, cards), count(cards & same_rank(card))
    # These sets do not depend on `card`, so a caller's loop over cards works them out only once.
    between, over, under = higher & lower, above(rules, cards & higher), beneath(rules, cards & lower)
    return (twins * (twins - 1) >> 1) + count(card & between) + count(card & over) + count(card & under)


@compiled(inline=True)
def _middles(rules: Rules, cards: int) -> int:
    """The middle card of each run of three among `cards`."""
    return cards & above(rules, cards) & beneath(rules, cards) & inner(rules)


@compiled(inline=True)
def has_triple(rules: Rules, cards: int) -> bool:
    return _repeated_ranks(cards)[1] | _middles(rules, cards) != 0


@compiled(inline=True)
def is_set(meld: int) -> bool:
    """Whether a meld is a set: whether it holds its first card's rank in another suit too."""
    return meld >> first(meld) & ACES > 1


@compiled(inline=True)
def ends_of(rules: Rules, meld: int) -> int:
    """The cards that can be added to a meld."""
    pairs = SEVENS if rules.seven_pairs & (count(meld) == 1) else 0
    return either(is_set(meld), same_rank(meld), beyond(rules, meld) | pairs) & ~meld


@compiled(inline=True)
def offer_triples(rules: Rules, moves: Moves, kind: int, cards: int, needed: int) -> None:
    """Offer each set and each run of three among `cards` that includes the cards `needed`.

    Sets come first, in order of rank, and then runs, in order of their middle card.
    """
    ranks = _repeated_ranks(cards)[1]
    while ranks:
        group = cards & lowest(ranks) * ACES
        for suit in range(3, -1, -1):
            triple = group & ~(1 << first(ranks) + suit * RANKS)
            if count(triple) == 3 and holds(triple, needed):
                offer(moves, move_of(kind, triple))
        ranks &= ranks - 1
    middles = _middles(rules, cards)
    while middles:
        triple = lowest(middles) | beyond(rules, lowest(middles))
        if holds(triple, needed):
            offer(moves, move_of(kind, triple))
        middles &= middles - 1
