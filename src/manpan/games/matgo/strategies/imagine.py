"""Making up the hidden cards, for `search` and `advise`."""

from manpan.games.common.records import NOBODY
from manpan.games.common.table import take_many
from manpan.games.matgo.cards import JOKERS
from manpan.games.matgo.months import months_with
from manpan.games.matgo.sight import hidden_cards, shown_by_opponent
from manpan.games.matgo.state import Question, State, View
from manpan.kernel.bits import count
from manpan.kernel.intrinsics import copy
from manpan.kernel.jit import compiled
from manpan.kernel.record import Stream
from manpan.kernel.streams import draw, shuffle_into


@compiled(inline=True)
def _would_have_shown(view: View, hand: int) -> bool:
    """Whether the opponent, holding `hand` now, was dealt a chongtong that must have ended the round."""
    led = view.board.led[1 - view.seat]
    certain = not view.rules.chongtong_continue or view.question == Question.CHONGTONG
    in_play = view.rules.chongtong_points > 0 and view.question != Question.PUSH
    return certain and in_play and not led & JOKERS and months_with(hand | led, 4) != 0


@compiled(entry=True)
def imagine(view: View, dice: Stream, state: State) -> None:
    """Fill `state` with a world drawn evenly from those that fit the view."""
    copy(state.visible, view)
    state.match_key = draw(dice)
    state.logged = state.unpaid = 0
    state.winner = view.seat if view.question == Question.PUSH else NOBODY
    state.outcome, state.points = view.board.won_by, view.board.won
    state.hands[view.seat] = view.hand
    shown = shown_by_opponent(view)
    while True:
        state.top = 0
        state.pack_size = shuffle_into(dice, state.pack, hidden_cards(view) & ~shown)
        hand = shown | take_many(state, view.board.hand_size[1 - view.seat] - count(shown))
        if not _would_have_shown(view, hand):
            state.hands[1 - view.seat] = hand
            return
