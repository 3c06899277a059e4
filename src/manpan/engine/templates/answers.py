"""Replaying a run's logs, to recover each answer together with the view in which it was given."""

from manpan.engine.core.columns import ROOM_FOR_A_ROUND
from manpan.engine.core.control import Answer
from manpan.engine.core.fields import Numbers
from manpan.engine.core.logged import LoggedRound, Trace
from manpan.engine.core.state import CommonState, CommonView, Moves
from manpan.kernel.intrinsics import copy, local
from manpan.kernel.jit import compiled
from manpan.kernel.record import Ints

from . import flow, retrace, stepping
from .parts import State, engine


@compiled(entry=True)
def follow(
    chain: CommonState, rounds: list[LoggedRound], log: Ints, answers: list[Answer], views: list[CommonView]
) -> tuple[int, int]:
    """Replay rounds until the buffers are full. Return how many rounds were read, and how many answers written."""
    state, trace, moves, done, written = local(State), local(Trace), local(Moves), 0, 0
    view = state.visible
    while done < len(rounds) and written + ROOM_FOR_A_ROUND <= len(answers):
        told, done = rounds[done], done + 1
        retrace.retrace(chain, told, log, state, trace)
        if told.fault:
            continue
        flow.open_round(state)
        for move in trace.moves[: trace.length]:
            answer = answers[written]
            answer.match, answer.round, answer.move, answer.net = told.match, told.round, move, told.net[view.seat]
            answer.seq = view.seats * engine.HAND_SIZE + state.logged
            answer.seat, answer.question = view.seat, view.question
            copy(views[written], view)
            stepping.step(state, move, moves)
            written += 1
    return done, written


@compiled(entry=True)
def write_views(views: list[CommonView], numbers: list[Numbers], moves: list[Moves]) -> None:
    for place in range(len(views)):
        stepping.write_view(views[place], numbers[place])
        engine.legal(views[place], moves[place])
