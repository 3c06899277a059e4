"""The round loop. A template: each game loads it with its own `engine`, `flow` and `tables`."""

from typing import Any

from manpan.engine.columns import ROUND_ROWS
from manpan.engine.control import Chair, Job, Parameters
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
    return engine.see(view, moves)


@compiled(inline=True)
def _answer(state: Any, job: Job, strategies: Any, chairs: list[Chair]) -> int:
    """The move of the seat that is asked, or 0 if play must stop."""
    view = state.visible
    player = job.chair_of[view.seat]
    chair = chairs[player]
    if job.halted:
        return 0
    if chair.built_in and engine.forced_move(view):
        return int(engine.forced_move(view))
    if chair.charted:
        cell, bold, safe = engine.charted(view)
        if cell >= 0 and chair.chart[cell]:
            return int(bold if chair.chart[cell] > 0 else safe)
    move: int = strategies[player](view, chair.parameters, chair.dice)
    job.failed = not move
    return move


@compiled
def _start_round(state: Any, job: Job, chairs: list[Chair]) -> None:
    view = state.visible
    if not job.in_match:
        job.in_match = True
        state.match_key = derive(derive(0, job.seed), state.match)
        flow.open_match(state)
        seat = state.match % view.seats if job.rotating else 0
        for player in range(view.seats):
            job.chair_of[seat] = player
            seat = 0 if seat + 1 == view.seats else seat + 1
    # Dice belong to the seat, not the player, so that a strategy that meets itself breaks exactly even.
    key = round_key(state, Purpose.STRATEGY)
    for seat in range(view.seats):
        chairs[job.chair_of[seat]].dice.counter = derive(key, seat)
    engine.shuffle(state)
    flow.open_round(state)


@compiled(inline=True)
def _finish_round(state: Any, job: Job) -> None:
    if not flow.close_round(state) or state.visible.round_index > job.last_round:
        job.in_match = False
        state.match += 1


@compiled(entry=True)
def play(state: Any, job: Job, strategies: Any, chairs: list[Chair], rows: Any) -> None:
    """Play rounds into `rows` until the job is done, the buffers are full or play must stop."""
    view = state.visible
    while state.match <= job.last_match and tables.have_room(rows):
        _start_round(state, job, chairs)
        while view.question != OVER:
            move = _answer(state, job, strategies, chairs)
            if not move:
                return
            if engine.is_decision(view):
                tables.write_decision(rows.decisions, state, move)
            engine.apply(state, move)
        tables.write_round(rows.rounds, rows.seats, state, job)
        if state.match < job.logged_matches and view.round_index >= job.first_logged_round:
            tables.write_events(rows.events, state)
        _finish_round(state, job)


@compiled
def _play_out(state: Any, move: int, job: Job, strategies: Any, chairs: list[Chair]) -> int:
    """What the seat that is asked gains by `move`. It is played on the state itself, where Python strategies look."""
    before = local(engine.State)
    copy(before, state)
    view = before.visible
    engine.apply(state, move)
    while flow.play_ahead(state, view.round_index + engine.rounds_ahead(view)):
        move = _answer(state, job, strategies, chairs)
        if not move:
            return 0  # The caller finds the position at which a strategy failed.
        engine.apply(state, move)
    gain: int = state.visible.balance[view.seat] - view.balance[view.seat]
    copy(state, before)
    return gain


@compiled(entry=True)
def probe(state: Any, job: Job, strategies: Any, chairs: list[Chair], rows: Any) -> None:
    """Like `play`, but write only a row for each charted question, with both of its answers played out."""
    view = state.visible
    while state.match <= job.last_match and rows.length < ROUND_ROWS // 2:
        _start_round(state, job, chairs)
        while view.question != OVER:
            cell, bold, safe = engine.charted(view)
            if cell >= 0:
                rows.match[rows.length] = state.match
                rows.cell[rows.length] = cell
                rows.bold[rows.length] = _play_out(state, bold, job, strategies, chairs)
                rows.safe[rows.length] = (
                    0 if job.failed | job.halted else _play_out(state, safe, job, strategies, chairs)
                )
                rows.length += 1
            move = 0 if job.failed else _answer(state, job, strategies, chairs)
            if not move:
                return
            engine.apply(state, move)
        _finish_round(state, job)
