"""Replaying a run's logs, to recover each answer together with the view in which it was given."""

from manpan.engine.core.columns import ROOM_FOR_A_ROUND
from manpan.engine.core.control import Answer, Control, Reading, Slot
from manpan.engine.core.fields import Numbers
from manpan.engine.core.state import OVER, CommonState, CommonView, Moves
from manpan.kernel.intrinsics import copy
from manpan.kernel.jit import compiled
from manpan.kernel.record import Ints

from . import loop, stepping
from .parts import engine


@compiled(entry=True)
def follow(
    state: CommonState,
    control: Control,
    slots: list[Slot],
    log: Ints,
    read: Reading,
    answers: list[Answer],
    views: list[CommonView],
) -> bool:
    """Replay whole rounds until the log ends or the buffers are full.

    Return False if the log and the deals disagree.
    """
    view = state.visible
    read.answers = read.rounds = 0
    while (
        read.entries < len(log) and read.answers + ROOM_FOR_A_ROUND <= len(answers) and read.rounds < len(read.match_of)
    ):
        loop.start_round(state, control, slots)
        first, entries = read.answers, log[read.entries :]
        while view.question != OVER:
            answer = answers[read.answers]
            answer.match, answer.round = state.match, view.round_index
            answer.seq = view.seats * engine.HAND_SIZE + state.logged
            answer.seat, answer.question = view.seat, view.question
            answer.strategy = control.label_of[control.slot_of[view.seat]]
            copy(views[read.answers], view)
            answer.move = stepping.follow(state, entries[state.logged :])
            if not answer.move:
                return False
            read.answers += 1
        for place in range(state.logged):
            if place >= len(entries) or entries[place] != state.log[place]:
                return False
        for answer in answers[first : read.answers]:
            answer.net = view.balance[answer.seat] - view.opening_balance[answer.seat]
        read.entries += state.logged
        read.match_of[read.rounds] = state.match
        read.rounds += 1
        loop.finish_round(state, control, slots)
    return True


@compiled(entry=True)
def write_views(views: list[CommonView], numbers: list[Numbers], moves: list[Moves]) -> None:
    for place in range(len(views)):
        stepping.write_view(views[place], numbers[place])
        engine.legal(views[place], moves[place])
