"""The round loop. A template: each game loads it with its own `engine`, `flow` and `tables`."""

from typing import Any

from manpan.engine.columns import ROUND_ROWS
from manpan.engine.control import Control, Parameters, Slot
from manpan.engine.state import OVER, Moves
from manpan.engine.steps import round_key
from manpan.kernel.intrinsics import call, copy, local
from manpan.kernel.jit import compiled
from manpan.kernel.record import Stream
from manpan.kernel.streams import Purpose, below, derive

engine: Any = globals()["engine"]
flow: Any = globals()["flow"]
tables: Any = globals()["tables"]


@compiled(entry=True)
def choose_at_random(view: Any, parameters: Parameters, dice: Stream) -> int:
    """The `random` strategy. Its one parameter picks among unrelated sets of dice."""
    moves = local(Moves)
    engine.legal(view, moves)
    if parameters.words[0]:
        dice.counter = derive(dice.counter, parameters.words[0])
    return moves.moves[below(dice, moves.length)]


@compiled(entry=True)
def ask_python(view: Any, parameters: Parameters, dice: Stream) -> int:
    """The strategy that stands in for a Python function, whose callback's address is its parameter."""
    return call(parameters.words[0])


@compiled(entry=True, allocates=True)
def look(view: Any, moves: Moves) -> Any:
    """What a Python strategy may see."""
    engine.legal(view, moves)
    return engine.view_fields(view, moves)


@compiled(inline=True)
def _answer(state: Any, control: Control, strategies: Any, slots: list[Slot]) -> int:
    """The move of the seat that is asked, or 0 if play must stop."""
    view = state.visible
    player = control.slot_of[view.seat]
    slot = slots[player]
    if control.halted:
        return 0
    if slot.built_in and engine.forced_move(view):
        return int(engine.forced_move(view))
    if slot.charted:
        cell, bold, safe = engine.charted(view)
        if cell >= 0 and slot.chart[cell]:
            return int(bold if slot.chart[cell] > 0 else safe)
    move: int = strategies[player](view, slot.parameters, slot.dice)
    control.failed = not move
    return move


@compiled
def _start_round(state: Any, control: Control, slots: list[Slot]) -> None:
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
def _finish_round(state: Any, control: Control) -> None:
    if not flow.close_round(state) or state.visible.round_index > control.last_round:
        control.in_match = False
        state.match += 1


@compiled(entry=True)
def play(state: Any, control: Control, strategies: Any, slots: list[Slot], rows: Any) -> None:
    """Play rounds into `rows` until the last match is done, the buffers are full or play must stop."""
    view = state.visible
    while state.match <= control.last_match and tables.have_room(rows):
        _start_round(state, control, slots)
        while view.question != OVER:
            move = _answer(state, control, strategies, slots)
            if not move:
                return
            if engine.is_decision(view):
                tables.write_decision(rows.decisions, state, move)
            engine.apply(state, move)
        tables.write_round(rows.rounds, rows.seats, state, control)
        if state.match < control.logged_matches and view.round_index >= control.first_logged_round:
            tables.write_events(rows.events, state)
        _finish_round(state, control)


@compiled
def _play_out(state: Any, move: int, control: Control, strategies: Any, slots: list[Slot]) -> int:
    """What the seat that is asked gains by `move`. It is played on the state itself, where Python strategies look."""
    before = local(engine.State)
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
def play_both_answers(state: Any, control: Control, strategies: Any, slots: list[Slot], rows: Any) -> None:
    """Like `play`, but write only a row for each charted question, with both of its answers played out."""
    view = state.visible
    while state.match <= control.last_match and rows.length < ROUND_ROWS // 2:
        _start_round(state, control, slots)
        while view.question != OVER:
            cell, bold, safe = engine.charted(view)
            if cell >= 0:
                rows.match[rows.length] = state.match
                rows.cell[rows.length] = cell
                rows.bold[rows.length] = _play_out(state, bold, control, strategies, slots)
                rows.safe[rows.length] = (
                    0 if control.failed | control.halted else _play_out(state, safe, control, strategies, slots)
                )
                rows.length += 1
            move = 0 if control.failed else _answer(state, control, strategies, slots)
            if not move:
                return
            engine.apply(state, move)
        _finish_round(state, control)
