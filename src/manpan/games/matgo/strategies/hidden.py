"""Making up the hidden cards, for `search` and `advise`."""

from manpan.engine.state import NOBODY
from manpan.engine.steps import cards_of, kind_of
from manpan.games.matgo.cards import JOKERS, SINGLE_PI
from manpan.games.matgo.months import month_of, months_with
from manpan.games.matgo.rules import BothChongtong
from manpan.games.matgo.scoring import named_cards
from manpan.games.matgo.state import Move, Question, State, View
from manpan.games.matgo.view_fields import hidden_cards, shown_by_opponent
from manpan.kernel.bits import count, lowest
from manpan.kernel.intrinsics import copy
from manpan.kernel.jit import compiled
from manpan.kernel.record import Stream
from manpan.kernel.streams import draw, pick, shuffle_into, uniform

_UNLIKELY = 0.1
"""The weight, in the opponent's hand, of a joker that it did not play or a month that it did not capture."""


@compiled(inline=True)
def worth_trying(view: View, move: int) -> bool:
    """Playouts are wasted on delaying a joker, and on the second of two single pi."""
    if view.question != Question.LEAD:
        return True
    twins = view.hand & SINGLE_PI & month_of(cards_of(move)) & ~named_cards(view) if kind_of(move) != Move.FLIP else 0
    return not view.hand & JOKERS and not (cards_of(move) & twins and cards_of(move) != lowest(twins))


@compiled(inline=True)
def _would_have_shown(view: View, hand: int) -> bool:
    """Whether the opponent, holding `hand` now, was dealt a chongtong that must have ended the round."""
    led = view.board.led[1 - view.seat]
    comes_first = view.rules.both_chongtong == BothChongtong.NAGARI or view.seat != view.dealer
    at_the_deal = view.question == Question.CHONGTONG and not view.board.turns[view.seat]
    certain = not view.rules.chongtong_continue or (at_the_deal and comes_first)
    in_play = view.rules.chongtong_points > 0 and view.question != Question.PUSH
    return certain and in_play and not led & JOKERS and months_with(hand | led, 4) != 0


@compiled(entry=True)
def deal_hidden_cards(view: View, dice: Stream, state: State) -> None:
    """Fill `state` with a world that fits the view, leaning towards what the opponent's play suggests."""
    copy(state.visible, view)
    state.match_key = draw(dice)
    state.logged = state.unpaid = 0
    state.winner = view.seat if view.question == Question.PUSH else NOBODY
    state.outcome, state.points = view.board.win_outcome, view.board.win_points
    state.hands[view.seat] = view.hand
    other, shown = 1 - view.seat, shown_by_opponent(view)
    state.continued[view.seat], state.continued[other] = view.continued, False
    unlikely = months_with(view.board.passed[other], 1) | (JOKERS if view.board.turns[other] else 0)
    while True:
        hand, stock = shown, hidden_cards(view) & ~shown
        while count(hand) < view.board.hand_size[other]:
            card = pick(dice, stock)
            if not card & unlikely or uniform(dice) < _UNLIKELY:
                hand, stock = hand | card, stock ^ card
        if not _would_have_shown(view, hand):
            state.hands[other], state.top = hand, 0
            state.pack_size = shuffle_into(dice, state.pack, stock)
            return
