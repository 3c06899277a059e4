"""The teaching loop: the value net plays rounds, and notes its opinion of each move for the policy to imitate."""

import math

from manpan.engine.contract import Chooser
from manpan.engine.core.control import Slot
from manpan.engine.core.state import CommonState, CommonView, Moves
from manpan.engine.learning.net import loss_by, stake_of
from manpan.engine.learning.practice import MOST_CHOICES, Choice, Drill, Lesson
from manpan.engine.learning.records import MOVE_SLOTS, Options
from manpan.kernel.intrinsics import copy, local
from manpan.kernel.jit import compiled
from manpan.kernel.record import Stream
from manpan.kernel.streams import below, uniform

from . import flow, learned, practice
from .parts import engine, inputs

_MOST_WEIGHT = 3.0


@compiled(entry=True)
def teach(
    state: CommonState,
    drill: Drill,
    opponent: Chooser[CommonView],
    slots: list[Slot],
    lessons: list[Lesson],
    choices: list[list[Choice]],
    views: list[CommonView],
) -> None:
    """Play this thread's share of a batch of rounds, as `practise` does."""
    view, dice, moves, options = state.visible, local(Stream), local(Moves), local(Options)
    for number in range(drill.part, len(lessons), drill.parts):
        lesson, first_stake = lessons[number], 0
        copy(view, views[number])
        practice.sit_down(state, drill, slots, number, dice)
        engine.shuffle(state)
        flow.open_round(state)
        lesson.length = 0
        while practice.next_choice(state, (drill, lesson.mind, opponent, slots), options):
            stake = stake_of(options)
            first_stake = first_stake or stake
            inputs.list_moves(view, moves, lesson.mind.inputs_version)
            if moves.length > 1 and lesson.length < MOST_CHOICES:
                choice = choices[number][lesson.length]
                lesson.length += 1
                inputs.sketch_moves(view, moves, choice.sketch)
                choice.sketch.doubts |= (1 << moves.length) - 1 if inputs.is_weighty(view) else 0
                choice.length, choice.slots = moves.length, MOVE_SLOTS
                for place in range(moves.length):
                    choice.losses[place] = loss_by(options, moves.moves[place])
                choice.weight = min(math.sqrt(stake / first_stake), _MOST_WEIGHT)
            chosen = below(dice, options.length) if uniform(dice) < practice.EXPLORING else options.best
            learned.apply(state, options.moves[chosen])
        if drill.control.failed | drill.control.halted:
            return
