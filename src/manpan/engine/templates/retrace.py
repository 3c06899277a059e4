"""Retracing rounds from a log alone, with no seed. The log may be a service's, and so may be wrong.

`chain` is a state that is never played. It carries from round to round whatever the log does not state.
"""

from manpan.engine.core.columns import CommonTables
from manpan.engine.core.control import Control
from manpan.engine.core.logged import MOST_FORKS, UNSTATED, Fault, LoggedRound, Trace
from manpan.engine.core.state import NOBODY, OVER, CommonState, Moves
from manpan.engine.core.steps import cards_of, kind_of, unpacked
from manpan.kernel.bits import count, lowest
from manpan.kernel.intrinsics import clear, copy, local
from manpan.kernel.jit import compiled
from manpan.kernel.record import Ints

from . import flow, rows, stepping
from .parts import State, engine

_MOST_TRIES = 256


@compiled(inline=True)
def _stated(value: int, otherwise: int) -> int:
    return otherwise if value == UNSTATED else value


@compiled(inline=True)
def is_answer(event: int) -> bool:
    return 0 < event <= engine.LAST_ANSWER


@compiled(inline=True)
def first_to_move(log: Ints, seats: int, otherwise: int) -> int:
    """The seat that plays the first card, or else the seat that is dealt the first."""
    dealt = NOBODY
    for entry in log:
        event, seat, card, _ = unpacked(entry)
        if 0 <= seat < seats and card and is_answer(event):
            return seat
        if 0 <= seat < seats and event == engine.DEAL and dealt == NOBODY:
            dealt = seat
    return otherwise if dealt == NOBODY else dealt


@compiled
def _take_up(chain: CommonState, told: LoggedRound, log: Ints) -> None:
    """Set the dealer, the money and whatever else a round starts from."""
    view, rules = chain.visible, chain.visible.rules
    if told.round == 0:
        flow.open_match(chain)
    chain.match, chain.match_key, view.round_index = told.match, flow.key_of_match(0, told.match), told.round
    view.dealer = told.dealer = _stated(told.dealer, first_to_move(log, view.seats, view.dealer))
    for seat in range(view.seats):
        held, net = view.balance[seat], told.net[seat]
        if net == UNSTATED or told.balance[seat] == UNSTATED:
            opening = max(held or (rules.refill_amount if rules.refills else rules.bankroll), -_stated(net, 0))
        else:
            opening = max(told.balance[seat] - net, 1)
        chain.refill[seat] = _stated(told.refill[seat], 0 if held else opening)
        view.refills_used[seat] = min(view.refills_used[seat] + (chain.refill[seat] > 0), rules.refills)
        view.balance[seat] = view.opening_balance[seat] = opening
    engine.take_up(view, told, log)


@compiled
def _lay_pack(chain: CommonState, told: LoggedRound, log: Ints, trace: Trace) -> int:
    """Put the pack in the order that the log shows, and pick out the log's answers. Return any fault."""
    view, top = chain.visible, chain.visible.seats * engine.HAND_SIZE
    cards = left = engine.cards_in_pack(view)
    chain.pack_size, trace.answer_count = count(cards), 0
    for seat in range(view.seats):
        told.hands[seat] = 0
    for place in range(len(log)):
        (event, seat, card, _), told.at = unpacked(log[place]), place
        if is_answer(event):
            trace.answers[trace.answer_count], trace.places[trace.answer_count] = log[place], place
            trace.answer_count += 1
        from_top = engine.cards_shown_by(log[place])[1]
        if from_top or event == engine.DEAL or (event == engine.STOCK and card):
            if not card & left:
                return Fault.REPEATED_CARD if card & cards else Fault.FOREIGN_CARD if card else Fault.MISSING_CARD
            left ^= card
        if from_top:
            chain.pack[min(top, chain.pack_size - 1)], top = card, top + 1  # Only short hands leave too many cards.
        elif event == engine.DEAL:
            if not 0 <= seat < view.seats or count(told.hands[seat]) == engine.HAND_SIZE:
                return Fault.BAD_DEAL
            turn = (seat + view.seats - view.dealer) % view.seats
            chain.pack[turn * engine.HAND_SIZE + count(told.hands[seat])] = card
            told.hands[seat] |= card
    told.at, trace.drawn, trace.unknown = len(log), top, count(left)
    for seat in range(view.seats):
        if count(told.hands[seat]) < engine.HAND_SIZE:
            return Fault.BAD_DEAL
    for entry in log:
        event, _, card, _ = unpacked(entry)
        if event == engine.STOCK and card:
            chain.pack[top], top = card, top + 1
    while left:
        chain.pack[top], top, left = lowest(left), top + 1, left & left - 1
    return Fault.NONE


@compiled
def stray(state: CommonState, log: Ints) -> int:
    """The place of an entry that should follow from the play but does not, or -1. This wipes the state's own log."""
    own = 0
    for place in range(len(log)):
        event, seat, card, _ = unpacked(log[place])
        if is_answer(event) or event in (engine.DEAL, engine.STOCK):
            continue
        for tried in range(state.logged + 1):
            if tried == state.logged:
                return place
            own = (own + 1) % state.logged
            true_event, true_seat, true_card, _ = unpacked(state.log[own])
            alike = (seat == true_seat or min(seat, true_seat) < 0) and (card == true_card or not (card and true_card))
            if event == true_event and alike:
                state.log[own] = 0
                break
    return -1


@compiled
def _play(state: CommonState, told: LoggedRound, log: Ints, trace: Trace) -> int:
    """Play the log's answers from the opening, by the ways that `trace.taken` picks. Return any fault."""
    view, moves, answers, read = state.visible, local(Moves), trace.answers[: trace.answer_count], 0
    trace.length = trace.forks = 0
    flow.open_round(state)
    stepping.step(state, 0, moves)
    while state.top <= trace.drawn:
        ended, over, fitting = read >= len(answers), view.question == OVER, 0
        event, seat, _, _ = unpacked(0 if ended else answers[read])
        told.at, in_turn = len(log) if ended else trace.places[read], seat < 0 or seat == view.seat
        for place in range(moves.length):
            move = moves.moves[place]
            if engine.fits_log(view, move, answers[read:]) and (kind_of(move) != event or in_turn):
                moves.moves[fitting], fitting = move, fitting + 1
        if fitting:
            move = moves.moves[0]
            if fitting > 1 and trace.forks < MOST_FORKS:
                move, trace.ways[trace.forks] = moves.moves[trace.taken[trace.forks]], fitting
                trace.forks += 1
            read += max(count(cards_of(move)), 1) * (kind_of(move) == event)  # A secret answer needs no entry.
            trace.moves[trace.length], trace.length = move, trace.length + 1
            stepping.step(state, move, moves)
        elif not ended and engine.NEEDLESS_ANSWERS >> event & 1 and (over or read + 1 < len(answers)):
            read += 1
        elif not over:
            return Fault.CUT_SHORT if ended else Fault.ILLEGAL_MOVE
        elif not ended or state.top < trace.drawn:
            return Fault.LEFT_OVER
        else:
            told.at = stray(state, log)
            return Fault.NONE if told.at < 0 else Fault.STRAY_EVENT
    told.at = len(log)
    return Fault.CUT_SHORT


@compiled(inline=True)
def _next_way(trace: Trace) -> bool:
    """Pick the next way through the forks, depth first. Return False once all have been tried."""
    for fork in range(trace.forks - 1, -1, -1):
        trace.taken[fork] = (trace.taken[fork] + 1) % trace.ways[fork]
        if trace.taken[fork]:
            return True
    return False


@compiled
def _search(chain: CommonState, state: CommonState, told: LoggedRound, log: Ints, trace: Trace) -> int:
    """Find moves that fit the log, and leave `state` at their end. Otherwise return the fault that came latest."""
    worst, latest = Fault.NONE + 0, -1
    for fork in range(MOST_FORKS):
        trace.taken[fork] = 0
    for _ in range(_MOST_TRIES):
        copy(state, chain)
        fault = _play(state, told, log, trace) + 0
        if not fault:
            return fault
        if told.at > latest:
            worst, latest = fault, told.at
        if not _next_way(trace):
            break
    told.at = latest
    return worst


@compiled(entry=True)
def retrace(chain: CommonState, told: LoggedRound, whole_log: Ints, opening: CommonState, trace: Trace) -> None:
    """Retrace one round into `trace`, and move `chain` past it. `opening` is left ready for `flow.open_round`."""
    view, log, end = chain.visible, whole_log[told.first : told.end], local(State)
    usual = view.match_rounds
    _take_up(chain, told, log)
    told.fault = _lay_pack(chain, told, log, trace) if len(log) else Fault.NO_EVENTS
    if not told.fault:
        told.fault = _search(chain, end, told, log, trace)
        if Fault.CUT_SHORT <= told.fault <= Fault.LEFT_OVER:
            # A match's last round has fewer questions, and only the events show whether the server took it for that.
            at, view.match_rounds = told.at, told.round + 1 + (usual == told.round + 1)
            told.fault *= _search(chain, end, told, log, trace) > 0
            told.at = at
    copy(opening, chain)
    view.match_rounds, replayed = usual, not told.fault
    for seat in range(view.seats):
        net = _stated(told.net[seat], end.visible.balance[seat] - view.balance[seat] if replayed else 0)
        view.balance[seat] = max(_stated(told.balance[seat], view.balance[seat] + net), 0)
    chain.outcome = _stated(told.outcome, end.outcome if replayed else UNSTATED)
    chain.winner = _stated(told.winner, end.winner if replayed else NOBODY)
    chain.points = _stated(told.points, end.points if replayed else 0)
    engine.pass_on(chain, told, log)
    flow.note_streaks(chain)
    view.dealer = engine.next_dealer(chain)


@compiled(entry=True)
def fill(chain: CommonState, rounds: list[LoggedRound], log: Ints, with_events: bool, tables: CommonTables) -> int:
    """Write the rows of these rounds until the buffers are full, and return how many rounds were read.

    A round that cannot be replayed gets only its events, as the log has them.
    """
    state, trace, control, moves, done = local(State), local(Trace), local(Control), local(Moves), 0
    clear(control)
    while done < len(rounds) and rows.have_room(tables):
        told, done = rounds[done], done + 1
        retrace(chain, told, log, state, trace)
        if told.fault:
            rows.write_entries(tables, state, log[told.first : told.end if with_events else told.first])
            continue
        flow.open_round(state)
        for move in trace.moves[: trace.length]:
            if engine.is_decision(state.visible):
                rows.write_decision(tables, state, move)
            stepping.step(state, move, moves)
        rows.write_round(tables, state, control)
        if with_events:
            rows.write_events(tables, state)
            tables.events.length -= trace.unknown
    return done
