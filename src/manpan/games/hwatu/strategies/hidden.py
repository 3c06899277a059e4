"""Imagining the hidden cards, for `search` and `advise`."""

from manpan.engine.core.state import NOBODY
from manpan.engine.core.steps import cards_of, kind_of
from manpan.kernel.bits import count, lowest
from manpan.kernel.intrinsics import copy
from manpan.kernel.jit import compiled
from manpan.kernel.record import Stream
from manpan.kernel.streams import draw, pick, shuffle_into, uniform

from ..cards import JOKERS, SINGLE_PI
from ..core.months import month_of, months_with
from ..core.scoring import named_cards
from ..core.seats import opponent, seats_after
from ..core.state import OPPONENTS, Move, Question, State, View
from ..core.view_fields import hidden_cards, shown_by_opponent, still_shown
from ..settings.rules import BothChongtong

UNLIKELY = 0.1
"""The relative chance that an opponent holds a joker that it has not played, or a month that it left on the floor."""
_ATTEMPTS = 10_000
"""The most deals to try.

A real position needs only a few. In a typed position every hand may have a chongtong, and the search must not hang.
"""


@compiled(inline=True)
def worth_trying(view: View, move: int) -> bool:
    """Whether a move deserves playouts.

    No lead does while a joker is in hand, since playouts are wasted on delaying it. Nor does the second of two
    interchangeable single pi.
    """
    if view.question != Question.LEAD:
        return True
    twins = view.hand & SINGLE_PI & month_of(cards_of(move)) & ~named_cards(view) if kind_of(move) != Move.FLIP else 0
    return not view.hand & JOKERS and not (cards_of(move) & twins and cards_of(move) != lowest(twins))


@compiled(inline=True)
def would_have_shown(view: View, other: int, hand: int) -> bool:
    """Whether an opponent, holding `hand` now, was dealt a chongtong that must have ended the round."""
    led = view.board.led[other]
    earlier = seats_after(view.dealer, other) < seats_after(view.dealer, view.seat)
    comes_first = view.rules.both_chongtong == BothChongtong.NAGARI or earlier
    at_the_deal = view.question == Question.CHONGTONG and not view.board.turns[view.seat]
    certain = not view.rules.chongtong_continue or (at_the_deal and comes_first)
    in_play = view.rules.chongtong_points > 0 and view.question != Question.PUSH
    return certain and in_play and not led & JOKERS and months_with(hand | led, 4) != 0


@compiled(inline=True)
def unlikely_cards(view: View, other: int) -> int:
    return months_with(view.board.passed[other], 1) | (JOKERS if view.board.turns[other] else 0)


@compiled(inline=True)
def _likely_hand(view: View, other: int, stock: int, dice: Stream) -> int:
    hand = still_shown(view, other)
    unlikely = unlikely_cards(view, other)
    while count(hand) < view.board.hand_size[other]:
        card = pick(dice, stock & ~hand)
        if not card & unlikely or uniform(dice) < UNLIKELY:
            hand |= card
    return hand


@compiled(entry=True)
def deal_hidden_cards(view: View, dice: Stream, state: State) -> None:
    """Fill `state` with a random world that fits the view, favouring the hands that the others' play suggests."""
    copy(state.visible, view)
    state.match_key = draw(dice)
    state.logged = state.unpaid = 0
    state.winner = view.seat if view.question == Question.PUSH else NOBODY
    state.outcome, state.points = view.board.win_outcome, view.board.win_points
    state.hands[view.seat] = view.hand
    state.continued[view.seat], state.top = view.continued, 0
    for _ in range(_ATTEMPTS):
        stock, fits = hidden_cards(view) & ~shown_by_opponent(view), True
        for place in range(OPPONENTS):
            other = opponent(view.seat, place)
            state.hands[other], state.continued[other] = _likely_hand(view, other, stock, dice), False
            stock, fits = stock & ~state.hands[other], fits and not would_have_shown(view, other, state.hands[other])
        if fits:
            break
    state.pack_size = shuffle_into(dice, state.pack, stock)
