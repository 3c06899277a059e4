"""How the policy learns: it imitates a teacher's choices, by cross-entropy with a step of AdaGrad for each choice."""

import math

from manpan.engine.learning.policy import TEMPERATURE, close_moves
from manpan.engine.learning.practice import Choice, Lesson
from manpan.engine.learning.records import (
    MOST_OPTIONS,
    MOVE_SLOTS,
    POLICY_BITS,
    POLICY_WIDTH,
    SCORE_ROW,
    TRAIT_SLOTS,
    TRUST_ROW,
    Learner,
    Mind,
)
from manpan.kernel.intrinsics import at, local
from manpan.kernel.jit import compiled
from manpan.kernel.record import Floats, Record, array
from manpan.kernel.vectors import Vector, load, store, total, where_positive

_MEMORY, _FLOOR = 0.999, 1e-3
_QUESTION_RATE, _SCORE_RATE = 0.5, 0.1
_MOVE_RATES = (1.0,) * MOVE_SLOTS + (2.0,) * TRAIT_SLOTS + (5.0, 1.0)
"""The factor on the rate for each of a move's slots. The plainer a fact, the sooner it should explain an answer."""
_NEGLIGIBLE = 0.004


class _Work(Record):
    units: Floats = array((MOST_OPTIONS, POLICY_WIDTH), "f4")
    errors: Floats = array(MOST_OPTIONS, "f8")
    wanted: Floats = array(MOST_OPTIONS, "f8")


@compiled(inline=True)
def _size(gradient: Vector) -> float:
    return float(total(gradient * gradient)) / POLICY_WIDTH


@compiled(inline=True)
def _step(learner: Learner, row: int, gradient: Vector, size: float, rate: float) -> None:
    learner.policy_squares[row] = learner.policy_squares[row] * _MEMORY + size
    step = rate / math.sqrt(learner.policy_squares[row] + _FLOOR)
    store(learner.policy, row, load(learner.policy, row) - gradient * step)


@compiled(inline=True)
def _find_errors(learner: Learner, mind: Mind, choice: Choice, work: _Work) -> None:
    """Set each move's error: the chance that the policy gives it, less the chance that the teacher gives it."""
    table, sketch, top = learner.policy, choice.sketch, -math.inf
    question = load(table, 0)
    for place in range(mind.context_length):
        question = question + load(table, mind.context[place])
    for slot in range(sketch.slot):
        question = question + load(table, sketch.rows[slot])
    for place in range(choice.length):
        summed = question
        for slot in range(choice.slots):
            summed = summed + load(table, sketch.moves[place, slot])
        store(work.units, place, where_positive(summed, summed))
        work.errors[place] = total(load(work.units, place) * load(table, SCORE_ROW))
        work.errors[place] += table[TRUST_ROW, sketch.question] * sketch.leads[place] / (1 << POLICY_BITS)
        top = max(top, work.errors[place])
    given = wanted = 0.0
    for place in range(choice.length):
        work.errors[place] = math.exp(work.errors[place] - top)
        work.wanted[place] = math.exp(-choice.losses[place] / TEMPERATURE)
        given, wanted = given + work.errors[place], wanted + work.wanted[place]
    largest, skipped = 0, 0.0
    for place in range(choice.length):
        work.errors[place] = choice.weight * (work.errors[place] / given - work.wanted[place] / wanted)
        largest = place if abs(work.errors[place]) > abs(work.errors[largest]) else largest
    # Tiny errors are not worth a step. But the errors must still add up to 0, or all scores drift until they overflow.
    for place in range(choice.length):
        if abs(work.errors[place]) < _NEGLIGIBLE:
            skipped, work.errors[place] = skipped + work.errors[place], 0.0
    work.errors[largest] += skipped


@compiled(inline=True)
def _imitate(learner: Learner, mind: Mind, choice: Choice, rate: float) -> None:
    work, sketch = local(_Work), choice.sketch
    _find_errors(learner, mind, choice, work)
    on_question = on_score = load(learner.policy, 0)
    for place in range(choice.length):
        if work.errors[place]:
            gradient = where_positive(load(work.units, place), load(learner.policy, SCORE_ROW) * work.errors[place])
            on_question, on_score = on_question + gradient, on_score + load(work.units, place) * work.errors[place]
            size = _size(gradient)
            for slot in range(choice.slots):
                _step(learner, sketch.moves[place, slot], gradient, size, rate * _MOVE_RATES[slot])
    size = _size(on_question)
    for slot in range(sketch.slot + mind.context_length):
        row = sketch.rows[slot] if slot < sketch.slot else mind.context[slot - sketch.slot]
        if row:  # Row 0 stands for a slot that is not in use, and must stay zero.
            _step(learner, row, on_question, size, rate * _QUESTION_RATE)
    _step(learner, SCORE_ROW, on_score, _size(on_score), rate * _SCORE_RATE)


@compiled(entry=True)
def imitate(learner_at: int, lessons: list[Lesson], choices: list[list[Choice]], rate: float) -> None:
    """Learn from each round's choices in turn."""
    for number in range(len(lessons)):
        for place in range(lessons[number].length):
            _imitate(at(learner_at, Learner), lessons[number].mind, choices[number][place], rate)


@compiled(entry=True)
def mean_regret(lessons: list[Lesson], choices: list[list[Choice]]) -> float:
    """The share of the stake that a choice loses on average, by the teacher's measure, if only close moves are open."""
    regret, weight = 0.0, 1e-9
    for number in range(len(lessons)):
        for place in range(lessons[number].length):
            choice, least = choices[number][place], 1.0
            close = close_moves(lessons[number].mind, choice.sketch, choice.length)
            for move in range(choice.length):
                least = min(least, choice.losses[move]) if close >> move & 1 else least
            regret, weight = regret + choice.weight * least, weight + choice.weight
    return regret / weight
