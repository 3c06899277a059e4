"""The `greedy` baseline. Its choices and tie-breaks are fixed, since a change would alter every seed's rows."""

from manpan.engine.core.control import Parameters
from manpan.engine.core.steps import move_of
from manpan.games.hoola.cards import ACES
from manpan.games.hoola.core.melds import above, beneath, inner, paired, ranks_of
from manpan.games.hoola.core.state import Move, Question, View
from manpan.games.hoola.core.turn import may_blast
from manpan.games.hoola.strategies.layout import best_claim, best_layout, next_step
from manpan.kernel.bits import first_of, highest, lowest
from manpan.kernel.jit import compiled
from manpan.kernel.record import Stream


@compiled(inline=True)
def _discard(view: View) -> int:
    """The highest card that has no partner in the hand, or the highest of all if every card has one.

    A partner is a card of the same rank, or a card with which it is one short of a run.
    """
    rules, hand = view.rules, view.hand
    higher, lower = above(rules, hand), beneath(rules, hand)
    near_run = higher | lower | above(rules, higher & inner(rules)) | beneath(rules, lower & inner(rules))
    cards = first_of(hand & ~near_run & ~paired(hand), hand)
    return lowest(cards & highest(ranks_of(cards)) * ACES)


@compiled(entry=True)
def choose(view: View, parameters: Parameters, dice: Stream) -> int:
    if view.question == Question.LAY:
        left, triple = best_layout(view, 0)
        return move_of(Move.DISCARD, _discard(view)) if left == view.hand else next_step(view, triple)
    if view.question == Question.CLAIM:
        return best_claim(view)[0]
    if may_blast(view):
        return move_of(Move.BLAST, 0)
    return move_of(Move.STOP if view.question == Question.STOP else Move.DRAW, 0)
