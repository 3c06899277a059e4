"""Finding the best layout: the way of laying down that leaves the fewest cards, and then the lowest sum of ranks.

Three facts keep the search exact and cheap. A seven does most when it is laid alone, since it then accepts cards on
both sides. A card does more on a run, which can keep growing, than on a set. And eight cards hold at most two new melds
of three.
"""

from manpan.engine.core.state import Moves
from manpan.engine.core.steps import cards_of, move_of, move_onto
from manpan.games.hoola.cards import SEVENS
from manpan.games.hoola.core.melds import beyond, ends_of, has_triple, is_set, offer_triples, rank_sum
from manpan.games.hoola.core.state import Move, View
from manpan.kernel.bits import count, lowest
from manpan.kernel.intrinsics import either, local
from manpan.kernel.jit import compiled


@compiled(inline=True)
def _burden(cards: int) -> int:
    """A key for comparing what is left in hand: first the number of cards, then the sum of their ranks."""
    return count(cards) << 8 | rank_sum(cards)


@compiled(inline=True)
def _with_meld(view: View, meld: int, run_ends: int, set_ends: int) -> tuple[int, int]:
    ends = ends_of(view.rules, meld)
    of_a_set = either(is_set(meld), ends, 0)
    return run_ends | ends ^ of_a_set, set_ends | of_a_set


@compiled(inline=True)
def _after_layoffs(view: View, cards: int, run_ends: int, set_ends: int) -> int:
    while cards & run_ends:
        laid = cards & run_ends
        cards ^= laid
        run_ends = beyond(view.rules, laid)
    return cards & ~set_ends


@compiled
def _best_triples(view: View, cards: int, run_ends: int, set_ends: int, left: int) -> tuple[int, int]:
    triples = local(Moves)
    triples.length = choice = 0
    offer_triples(view.rules, triples, Move.MELD, cards, 0)
    for one in range(triples.length):
        meld = cards_of(triples.moves[one])
        runs, sets = _with_meld(view, meld, run_ends, set_ends)
        for other in range(one, triples.length):
            second = cards_of(triples.moves[other])
            if other == one or not meld & second:
                rest = _after_layoffs(view, cards & ~meld & ~second, *_with_meld(view, second, runs, sets))
                if _burden(rest) < _burden(left):
                    left, choice = rest, meld
    return left, choice


@compiled(inline=True)
def best_layout(view: View, claimed: int) -> tuple[int, int]:
    """The cards that the best layout leaves in hand, and a meld of three to begin it with, or 0 if it needs none.

    `claimed` is a meld that a claim would lay first, or 0.
    """
    board = view.board
    hand = view.hand & ~claimed
    cards = hand & ~SEVENS
    run_ends, set_ends = board.run_ends | beyond(view.rules, hand & SEVENS), board.set_ends
    if claimed:
        run_ends, set_ends = _with_meld(view, claimed, run_ends, set_ends)
    registered = board.registered_turn[view.seat] | claimed | hand & SEVENS
    left = _after_layoffs(view, cards, either(registered != 0, run_ends, 0), either(registered != 0, set_ends, 0))
    if not has_triple(view.rules, cards):
        return left, 0
    return _best_triples(view, cards, run_ends, set_ends, left)


@compiled(inline=True)
def next_step(view: View, triple: int) -> int:
    """The first move of the best layout, given the `triple` that `best_layout` returned.

    There must be a card to lay.
    """
    board = view.board
    if triple or view.hand & SEVENS:
        return move_of(Move.MELD, triple or lowest(view.hand & SEVENS))
    on_a_run = view.hand & board.run_ends != 0
    card = lowest(view.hand & either(on_a_run, board.run_ends, board.set_ends))
    place = 0
    while (board.ends[place] & card == 0) | (is_set(board.melds[place]) == on_a_run):
        place += 1
    return move_onto(Move.ADD, card, place)


@compiled
def best_claim(view: View) -> tuple[int, int]:
    """The claim that leaves the least in hand, and the cards that it leaves."""
    claims = local(Moves)
    claims.length = 0
    offer_triples(view.rules, claims, Move.CLAIM, view.hand | view.board.offered, view.board.offered)
    choice, left = 0, view.hand
    for place in range(claims.length):
        rest = best_layout(view, cards_of(claims.moves[place]))[0]
        if _burden(rest) < _burden(left):
            choice, left = claims.moves[place], rest
    return choice, left
