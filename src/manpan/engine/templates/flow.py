"""The flow of a match: opening it, going from round to round, getting a player's move, and playing a move out."""

from collections.abc import Callable
from typing import TypeVar

from manpan.engine.contract import Chooser
from manpan.engine.core.control import Slot
from manpan.engine.core.money import earned, refill
from manpan.engine.core.state import NOBODY, OVER, CommonState, CommonView
from manpan.engine.core.steps import round_key
from manpan.kernel.intrinsics import at, copy, local
from manpan.kernel.jit import compiled
from manpan.kernel.streams import Purpose, derive

from .parts import State, engine

C = TypeVar("C")


@compiled(entry=True)
def open_match(state: CommonState) -> None:
    view = state.visible
    view.round_index = view.dealer = 0
    for seat in range(view.seats):
        view.balance[seat] = state.bankroll[seat] or view.rules.bankroll
        view.refills_used[seat] = state.refill[seat] = view.wins_before[seat] = view.losses_before[seat] = 0
    engine.open_match(view)


@compiled(entry=True)
def open_round(state: CommonState) -> None:
    """Deal the pack in its present order, and play up to the first question."""
    view = state.visible
    for seat in range(view.seats):
        view.opening_balance[seat] = view.balance[seat]
    state.top = state.logged = view.history_length = state.points = state.unpaid = state.fee = 0
    state.winner = NOBODY
    engine.deal(state)


@compiled(inline=True)
def note_streaks(state: CommonState) -> None:
    view = state.visible
    for seat in range(view.seats if state.winner != NOBODY else 0):
        view.wins_before[seat] = (view.wins_before[seat] + 1) * (seat == state.winner)
        view.losses_before[seat] = (view.losses_before[seat] + 1) * (seat != state.winner)


@compiled(entry=True)
def close_round(state: CommonState) -> bool:
    """Pass the deal on, and return whether the match has another round."""
    view = state.visible
    view.dealer = engine.next_dealer(state)
    view.round_index += 1
    if view.round_index >= view.match_rounds or not refill(state):
        return False
    note_streaks(state)
    return True


@compiled(inline=True)
def key_of_match(seed: int, match: int) -> int:
    return derive(derive(0, seed), match)


@compiled(entry=True, inline=True)
def dice_of(state: CommonState, seat: int) -> int:
    """The key of a seat's random stream for this round.

    The stream belongs to the seat and not to the player, so a strategy that plays itself in every seating breaks
    exactly even.
    """
    return derive(round_key(state, Purpose.STRATEGY), seat)


@compiled(entry=True, inline=True)
def unasked_move(view: CommonView, slot: Slot) -> int:
    """The move that a player makes without its strategy being asked, or 0: a forced move, or its chart's answer."""
    if slot.built_in and engine.forced_move(view):
        return engine.forced_move(view)
    if slot.charted:
        cell, bold, safe = engine.charted(view)
        if cell >= 0 and slot.chart[cell]:
            return bold if slot.chart[cell] > 0 else safe
    return 0


@compiled
def _as_believed(view: CommonView, slot: Slot, believed: CommonView) -> None:
    copy(believed, view)
    copy(believed.rules, at(slot.believed, State).visible.rules)
    engine.price_question(believed)


@compiled(inline=True)
def answer(view: CommonView, strategy: Chooser[CommonView], slot: Slot) -> int:
    """A seated player's move, or 0 if its strategy failed."""
    if slot.believed:
        believed = local(State).visible
        _as_believed(view, slot, believed)
        view = believed
    return unasked_move(view, slot) or strategy(view, slot.parameters, slot.dice)


@compiled(inline=True)
def _play_ahead(state: CommonState, last_round: int) -> bool:
    """Advance a playout to the next question that a strategy must answer. Return False once `last_round` is over."""
    view = state.visible
    while True:
        if view.question == OVER:
            if view.round_index >= last_round or not close_round(state):
                return False
            engine.shuffle(state)
            open_round(state)
        elif engine.closing_move(view):
            engine.apply(state, engine.closing_move(view))
        else:
            return True


@compiled(inline=True)
def play_out(state: CommonState, move: int, answer: Callable[[CommonState, C], int], context: C) -> int:
    """Play `move` out, with `answer` giving all later moves, and return what the asked seat gains, in won.

    The playout runs on the state itself, because that is where Python strategies read their view, and is then undone.
    If `answer` fails and gives 0, the state is left at that question.
    """
    before = local(State)
    copy(before, state)
    view = before.visible
    engine.apply(state, move)
    while _play_ahead(state, view.round_index + engine.rounds_ahead(view)):
        move = answer(state, context)
        if not move:
            return 0
        engine.apply(state, move)
    gain = earned(state.visible, view.seat) - earned(view, view.seat)
    copy(state, before)
    return gain
