"""The round loop. A template: each game loads it with its own `engine`, `State`, `flow` and `rows`."""

from typing import TYPE_CHECKING

from manpan.engine.columns import ROUND_ROWS, CommonTables, PlayoutTables
from manpan.engine.contract import Chooser, Engine
from manpan.engine.control import Control, Parameters, Slot
from manpan.engine.state import OVER, CommonState, CommonView, Moves
from manpan.engine.steps import round_key
from manpan.kernel.intrinsics import call, copy, local
from manpan.kernel.jit import compiled
from manpan.kernel.record import Stream
from manpan.kernel.streams import Purpose, below, derive

if TYPE_CHECKING:
    from manpan.engine.templates import flow, rows

engine: Engine[CommonState, CommonView, CommonTables] = globals()["engine"]
State: type[CommonState] = globals()["State"]
Strategies = tuple[Chooser[CommonView], ...]


@compiled(entry=True)
def choose_at_random(view: CommonView, parameters: Parameters, dice: Stream) -> int:
    """The `random` strategy. Its one parameter picks among unrelated sets of dice."""
    moves = local(Moves)
    engine.legal(view, moves)
    if parameters.words[0]:
        dice.counter = derive(dice.counter, parameters.words[0])
    return moves.moves[below(dice, moves.length)]


@compiled(entry=True)
def ask_python(view: CommonView, parameters: Parameters, dice: Stream) -> int:
    """The strategy that stands in for a Python function, whose callback's address is its parameter."""
    return call(parameters.words[0])


@compiled(entry=True, allocates=True)
def look(view: CommonView, moves: Moves) -> tuple[object, ...]:
    """What a Python strategy may see."""
    engine.legal(view, moves)
    return engine.view_fields(view, moves)


@compiled(inline=True)
def _answer(state: CommonState, control: Control, strategies: Strategies, slots: list[Slot]) -> int:
    """The move of the seat that is asked, or 0 if play must stop."""
    view = state.visible
    player = control.slot_of[view.seat]
    slot = slots[player]
    if control.halted:
        return 0
    if slot.built_in and engine.forced_move(view):
        return engine.forced_move(view)
    if slot.charted:
        cell, bold, safe = engine.charted(view)
        if cell >= 0 and slot.chart[cell]:
            return bold if slot.chart[cell] > 0 else safe
    move = strategies[player](view, slot.parameters, slot.dice)
    control.failed = not move
    return move


@compiled
def _start_round(state: CommonState, control: Control, slots: list[Slot]) -> None:
    view = state.visible
    if not control.in_match:
        control.in_match = True
        state.match_key = derive(derive(0, control.seed), state.match)
        flow.open_match(state)
        seat = state.match % view.seats if control.rotating else 0
        for player in range(view.seats):
            control.slot_of[seat] = player
            seat = 0 if seat + 1 == view.seats else seat + 1
    # Dice belong to the seat, not the player, so that a strategy that meets itself breaks exactly even.
    key = round_key(state, Purpose.STRATEGY)
    for seat in range(view.seats):
        slots[control.slot_of[seat]].dice.counter = derive(key, seat)
    engine.shuffle(state)
    flow.open_round(state)


@compiled(inline=True)
def _finish_round(state: CommonState, control: Control) -> None:
    if not flow.close_round(state) or state.visible.round_index > control.last_round:
        control.in_match = False
        state.match += 1


@compiled(entry=True)
def play(state: CommonState, control: Control, strategies: Strategies, slots: list[Slot], tables: CommonTables) -> None:
    """Play rounds into `tables` until the last match is done, the buffers are full or play must stop."""
    view = state.visible
    while state.match <= control.last_match and rows.have_room(tables):
        _start_round(state, control, slots)
        while view.question != OVER:
            move = _answer(state, control, strategies, slots)
            if not move:
                return
            if engine.is_decision(view):
                rows.write_decision(tables, state, move)
            engine.apply(state, move)
        rows.write_round(tables, state, control)
        if state.match < control.logged_matches and view.round_index >= control.first_logged_round:
            rows.write_events(tables, state)
        _finish_round(state, control)


@compiled
def _play_out(state: CommonState, move: int, control: Control, strategies: Strategies, slots: list[Slot]) -> int:
    """What the seat that is asked gains by `move`. It is played on the state itself, where Python strategies look."""
    before = local(State)
    copy(before, state)
    view = before.visible
    engine.apply(state, move)
    while flow.play_ahead(state, view.round_index + engine.rounds_ahead(view)):
        move = _answer(state, control, strategies, slots)
        if not move:
            return 0  # The caller finds the position at which a strategy failed.
        engine.apply(state, move)
    gain: int = state.visible.balance[view.seat] - view.balance[view.seat]
    copy(state, before)
    return gain


@compiled(entry=True)
def play_both_answers(
    state: CommonState, control: Control, strategies: Strategies, slots: list[Slot], tables: PlayoutTables
) -> None:
    """Like `play`, but write only a row for each charted question, with both of its answers played out."""
    view, found = state.visible, tables.playouts
    while state.match <= control.last_match and found.length < ROUND_ROWS // 2:
        _start_round(state, control, slots)
        while view.question != OVER:
            cell, bold, safe = engine.charted(view)
            if cell >= 0:
                found.match[found.length] = state.match
                found.cell[found.length] = cell
                found.bold[found.length] = _play_out(state, bold, control, strategies, slots)
                found.safe[found.length] = (
                    0 if control.failed | control.halted else _play_out(state, safe, control, strategies, slots)
                )
                found.length += 1
            move = 0 if control.failed else _answer(state, control, strategies, slots)
            if not move:
                return
            engine.apply(state, move)
        _finish_round(state, control)
