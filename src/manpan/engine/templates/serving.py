"""Rebuilding a whole view from the little that a game server tells `manpan bot`. The server may be wrong.

`told` is a view that holds only the rules, the match's standing, the seat, its hand and the public events. The round is
dealt from a random pack that agrees with them, and the events are played again.
"""

from manpan.engine.core.logged import UNSTATED, Fault, LoggedRound
from manpan.engine.core.state import MOST_SEATS, NOBODY, CommonState, CommonView
from manpan.engine.core.steps import cards_of, kind_of, unpacked
from manpan.kernel.bits import count
from manpan.kernel.intrinsics import clear, local
from manpan.kernel.jit import compiled
from manpan.kernel.record import Ints, Record, Stream, array

from . import redeal, retrace, stepping
from .parts import engine

_MOST_PACKS = 300
"""A pack can fail by chance, as when it deals another seat a chongtong."""


class _Unseen(Record):
    cards: Ints = array(MOST_SEATS)
    """How many of each seat's cards no event has shown."""


@compiled(inline=True)
def _fault_of_cards(told: CommonView, log: Ints) -> tuple[int, int, int]:
    """Check that some pack agrees with the events. Return any fault, its place, and the number of cards drawn."""
    held, drawn = local(_Unseen).cards, told.seats * engine.HAND_SIZE
    pack = unseen = engine.cards_in_pack(told)
    for seat in range(told.seats):
        held[seat] = engine.HAND_SIZE
    for place in range(len(log)):
        (cards, from_top), seat = engine.cards_shown_by(log[place]), unpacked(log[place])[1]
        if cards & ~pack:
            return Fault.FOREIGN_CARD + 0, place, drawn
        if from_top and (cards & ~unseen or drawn == count(pack)):
            return Fault.REPEATED_CARD + 0, place, drawn
        if (not cards) if from_top else cards & unseen != 0:
            if seat == NOBODY or held[seat] < count(cards & unseen):
                return Fault.MISSING_CARD + 0 if from_top else Fault.ILLEGAL_MOVE + 0, place, drawn
            held[seat] += from_top - count(cards & unseen)
        drawn, unseen = drawn + from_top, unseen & ~cards
    fits = count(told.hand & unseen) <= held[told.seat] and not told.hand & ~pack
    return Fault.NONE + 0 if fits else Fault.BAD_DEAL + 0, len(log), drawn


@compiled(inline=True)
def _set_balances(view: CommonView, told: CommonView) -> None:
    for seat in range(view.seats):
        view.balance[seat] = told.balance[seat]


@compiled
def _replay(state: CommonState, told: CommonView, log: Ints, declined: bool, drawn: int) -> tuple[int, int]:
    """Play the events up to the seat's question. Return any fault and its place."""
    view, read = state.visible, 0
    while state.top <= drawn:
        _set_balances(view, told)  # The balances that were told already hold any side payments.
        while read < len(log) and not retrace.is_answer(unpacked(log[read])[0]):
            read += 1
        is_due = view.seat == told.seat and view.question == (told.question or view.question)
        if read == len(log) and view.question and is_due and not (declined and engine.logged_move(view, log[read:])):
            if state.top < drawn:
                return Fault.LEFT_OVER + 0, read
            engine.price_question(view)
            if view.hand != told.hand:
                return Fault.BAD_DEAL + 0, read
            stray = retrace.stray(state, log)
            return Fault.NONE + 0 if stray < 0 else Fault.STRAY_EVENT + 0, stray
        asked, (event, seat, _, _) = view.seat, unpacked(log[read] if read < len(log) else 0)
        move = stepping.follow(state, log[read:])
        if not move or (kind_of(move) == event and seat != asked):
            return Fault.ILLEGAL_MOVE + 0, read
        read = min(read + max(count(cards_of(move)), 1) * (kind_of(move) == event), len(log))
    return Fault.CUT_SHORT + 0, read


@compiled(entry=True)
def rebuild(state: CommonState, told: CommonView, declined: bool, dice: Stream) -> tuple[int, int]:
    """Leave `state` at the seat's question, or return the fault that came latest and its place among the events.

    `told.question` may be 0, for the first that comes, and `told.dealer` may be NOBODY. `declined` says that the seat
    has just given a secret answer, such as a pass.
    """
    log, logged = told.history[: told.history_length], local(LoggedRound)
    fault, latest, drawn = _fault_of_cards(told, log)
    if fault:
        return fault, latest
    clear(logged)
    logged.carry, latest = UNSTATED, -1
    engine.take_up(told, logged, log)
    if told.dealer == NOBODY:
        told.dealer = retrace.first_to_move(log, told.seats, told.seat + 0)
    for _ in range(_MOST_PACKS):
        redeal.deal_a_pack(told, dice, state)
        found, place = _replay(state, told, log, declined, drawn)
        if not found:
            return found, place
        if place > latest:
            fault, latest = found, place
    return fault, latest
