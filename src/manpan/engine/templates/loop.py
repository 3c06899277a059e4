"""The round loop, which plays matches and writes their rows into the tables' buffers."""

from manpan.engine.contract import Chooser
from manpan.engine.core.columns import ROOM_FOR_A_ROUND, ROUND_ROWS, CommonTables, PlayoutTables
from manpan.engine.core.control import Control, Parameters, Sitting, Slot
from manpan.engine.core.state import NOBODY, OVER, CommonState, CommonView, Moves
from manpan.engine.core.steps import round_key
from manpan.kernel.bits import unsigned
from manpan.kernel.intrinsics import at, call, function_in, keep_function, local
from manpan.kernel.jit import compiled
from manpan.kernel.record import Stream
from manpan.kernel.streams import Purpose, below, derive

from . import flow, rows
from .parts import engine

Seated = tuple[Control, list[Slot]]
_SITTING_BYTES = Sitting.dtype.itemsize


@compiled(entry=True)
def give_strategy(slot: Slot, strategy: Chooser[CommonView]) -> None:
    keep_function(slot.strategy, strategy)


@compiled(entry=True)
def choose_at_random(view: CommonView, parameters: Parameters, dice: Stream) -> int:
    """The `random` strategy. Its one parameter, `dice`, picks among unrelated random streams."""
    moves = local(Moves)
    engine.legal(view, moves)
    if parameters.words[0]:
        dice.counter = derive(dice.counter, parameters.words[0])
    return moves.moves[below(dice, moves.length)]


@compiled(entry=True)
def ask_python(view: CommonView, parameters: Parameters, dice: Stream) -> int:
    """The compiled strategy that stands in for a Python function. Its parameter is the address of a C callback."""
    return call(parameters.words[0])


@compiled(inline=True)
def _answer(state: CommonState, seated: Seated) -> int:
    """The move of the seat that is asked, or 0 if play must stop."""
    view, (control, slots) = state.visible, seated
    player = control.called = control.slot_of[view.seat]
    if control.halted:
        return 0
    slot = slots[unsigned(player)]
    move = flow.answer(view, function_in(slot.strategy, (view, slot.parameters, slot.dice)), slot)
    control.failed = not move
    return move


@compiled(inline=True)
def _sitting(state: CommonState, control: Control) -> Sitting:
    return at(control.sittings + (state.match - control.first_sitting) * _SITTING_BYTES, Sitting)


@compiled(inline=True)
def _take_seats(state: CommonState, control: Control) -> int:
    """Say who sits where with how much, and return the number that picks the match's deals."""
    view = state.visible
    if control.sittings:
        sitting = _sitting(state, control)
        view.match_rounds = sitting.rounds
        for seat in range(view.seats):
            control.slot_of[seat], state.bankroll[seat] = sitting.slot_of[seat], sitting.balance[seat]
        return sitting.key
    seat = state.match % view.seats if control.rotating else 0
    for player in range(view.seats):
        control.slot_of[seat], state.bankroll[seat] = player, control.bankroll_of[player]
        seat = 0 if seat + 1 == view.seats else seat + 1
    return state.match


@compiled
def _ends_sitting(state: CommonState, sitting: Sitting) -> bool:
    """Add the round to the sitting's sums, and tell whether somebody must now leave."""
    view, ends = state.visible, False
    sitting.played += 1
    if state.winner != NOBODY:
        sitting.wins += 1
        sitting.dealer_wins += state.winner == view.dealer
        sitting.points += state.points
        sitting.fees[state.winner] += state.fee
    for seat in range(view.seats):
        sitting.payouts += max(view.balance[seat] - sitting.balance[seat], 0)
        sitting.balance[seat] = view.balance[seat]
        ends |= view.balance[seat] < sitting.floor[seat]
    return ends


@compiled
def start_round(state: CommonState, control: Control, slots: list[Slot]) -> None:
    """Seed each player's dice, shuffle and deal. If a match is starting, seat the players first."""
    view = state.visible
    if not control.in_match:
        control.in_match = True
        state.match_key = flow.key_of_match(control.seed, _take_seats(state, control))
        for seat in range(view.seats):
            slots[unsigned(control.slot_of[seat])].seat = seat
        flow.open_match(state)
    key = round_key(state, Purpose.STRATEGY)  # The same as `flow.dice_of`, with the round's key derived once.
    for seat in range(view.seats):
        slots[unsigned(control.slot_of[seat])].dice.counter = derive(key, seat)
    engine.shuffle(state)
    flow.open_round(state)


@compiled(inline=True)
def finish_round(state: CommonState, control: Control, slots: list[Slot]) -> None:
    """Call the players' listeners, then move on to the next round or the next match."""
    for seat in range(state.visible.seats):
        player = control.slot_of[seat]
        if slots[player].listener and not call(slots[player].listener):
            control.called, control.failed = player, True
            return
    control.rounds_played += 1
    somebody_leaves = control.sittings != 0 and _ends_sitting(state, _sitting(state, control))
    if not flow.close_round(state) or somebody_leaves or state.visible.round_index > control.last_round:
        control.in_match = False
        state.match += 1


@compiled(entry=True)
def play(state: CommonState, control: Control, slots: list[Slot], tables: CommonTables) -> None:
    """Play rounds into `tables` until the last match is done, the buffers are full or play must stop."""
    view, seated = state.visible, (control, slots)
    while state.match <= control.last_match and rows.have_room(tables) and not control.failed:
        start_round(state, control, slots)
        while view.question != OVER:
            move = _answer(state, seated)
            if not move:
                return
            if engine.is_decision(view):
                rows.write_decision(tables, state, move)
            engine.apply(state, move)
        rows.write_round(tables, state, control)
        if state.match < control.logged_matches and view.round_index >= control.first_logged_round:
            rows.write_events(tables, state)
        finish_round(state, control, slots)


@compiled
def _play_out(state: CommonState, move: int, seated: Seated) -> int:
    return flow.play_out(state, move, _answer, seated)


@compiled(entry=True)
def play_both_answers(state: CommonState, control: Control, slots: list[Slot], tables: PlayoutTables) -> None:
    """Like `play`, but write only a row for each charted question, with both of its answers played out."""
    view, seated, playouts = state.visible, (control, slots), tables.playouts
    while state.match <= control.last_match and playouts.length + ROOM_FOR_A_ROUND <= ROUND_ROWS and not control.failed:
        start_round(state, control, slots)
        while view.question != OVER:
            cell, bold, safe = engine.charted(view)
            if cell >= 0:
                playouts.match[playouts.length] = state.match
                playouts.cell[playouts.length] = cell
                playouts.bold[playouts.length] = _play_out(state, bold, seated)
                playouts.safe[playouts.length] = (
                    0 if control.failed | control.halted else _play_out(state, safe, seated)
                )
                playouts.length += 1
            move = 0 if control.failed else _answer(state, seated)
            if not move:
                return
            engine.apply(state, move)
        finish_round(state, control, slots)
