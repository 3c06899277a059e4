"""The practice loop: playing rounds for the net to learn from.

The value of each position that a seat chose is moved towards what the seat saw later, by TD(λ) (Sutton, 1988). That
alone is slow to tell close moves apart. So a rival move is also played on the same hidden cards, and the net learns the
gap between the two moves.
"""

import math

from manpan.engine.contract import Chooser
from manpan.engine.core.control import Slot
from manpan.engine.core.state import NOBODY, OVER, CommonState, CommonView
from manpan.engine.core.steps import round_key
from manpan.engine.learning.descent import correct, predict
from manpan.engine.learning.net import weigh, worth
from manpan.engine.learning.practice import HORIZON, MOST_EXAMPLES, MOST_STEPS, Drill, Example, Lesson, Step
from manpan.engine.learning.records import POINT_BITS, Learner, Mind, Options, Position
from manpan.kernel.intrinsics import at, copy, local
from manpan.kernel.jit import compiled
from manpan.kernel.record import Stream
from manpan.kernel.streams import Purpose, below, uniform
from manpan.kernel.vectors import load, store

from . import flow, learned
from .parts import State, engine, inputs

Seating = tuple[Drill, Mind, Chooser[CommonView], list[Slot]]
"""The drill, the learner's mind, the opponent's strategy, and the opponent's slot for each seat."""

_POINT = 1 << POINT_BITS
EXPLORING, _PLAYING_ON = 0.03, 0.5
"""The chance of making a random move, and the chance of also playing on from a position where the learner stopped."""
_TRACE, _GAP_TRACE = 0.4, 0.7
"""λ for a position's value, and for the gap to a rival move. The higher it is, the further ahead a target looks."""
_LEAST_STAKE = 0.1
"""The least that is taken to be at stake, as a share of the sum of a position's two scales."""
_GAP_WEIGHT, _NEARNESS, _LARGEST_ERROR = 5.0, 0.03, 20.0
"""The weight of a gap's error, the softmax temperature for drawing a rival, and the limit to which errors are clipped.

The last two are shares of what is at stake.
"""


@compiled(inline=True)
def _banked(state: CommonState, seat: int) -> float:
    """The points that the seat has gained so far in this round, net of what it has paid."""
    return (state.visible.balance[seat] - state.visible.opening_balance[seat]) / state.visible.rules.point_value


@compiled
def next_choice(state: CommonState, seating: Seating, options: Options) -> bool:
    """Play on until the learner has options, and weigh them. Return False if the round is over or play must stop."""
    view, (drill, mind, opponent, slots) = state.visible, seating
    while view.question != OVER and not drill.control.failed | drill.control.halted:
        if engine.closing_move(view):
            move = engine.closing_move(view)
        elif drill.seat == NOBODY or drill.seat == view.seat:
            move = learned.offer_all(view, mind, options)
            if not move:
                weigh(mind, options)
                return True
        else:
            move = flow.answer(view, opponent, slots[view.seat])
            drill.control.failed = not move
        if move:
            learned.apply(state, move)
    return False


@compiled(inline=True)
def _keep(position: Position, options: Options, place: int) -> None:
    store(position.rows, 0, load(options.rows, place))
    store(position.extras, 0, load(options.extras, place))
    position.extra_count = options.extra_counts[place]
    position.win_scale, position.loss_scale = options.win_scales[place], options.loss_scales[place]


@compiled(inline=True)
def _rival(options: Options, dice: Stream) -> int:
    """Draw an option whose move differs from the best one, favouring high values. Return NOBODY if there is none."""
    best, rival, top = options.best, NOBODY, -math.inf
    spread = _NEARNESS * (options.wins[best] + options.losses[best])
    for place in range(options.length):
        if options.moves[place] != options.moves[best]:
            # With Gumbel noise, the highest rating is a draw from the softmax.
            rating = worth(options, place) - spread * math.log(2e-12 - math.log(uniform(dice) + 1e-12))
            if rating > top:
                rival, top = place, rating
    for place in range(options.length if rival != NOBODY else 0):
        if options.moves[place] == options.moves[rival] and worth(options, place) > worth(options, rival):
            rival = place
    return rival


@compiled
def _try_rival(state: CommonState, seating: Seating, move: int, step: Step) -> None:
    """Play the rival `move`, and note in `step.ahead` how the seat stands at its next turns. Then restore the state."""
    before, options, turn, seen = local(State), local(Options), step.turn, 0
    copy(before, state)
    learned.apply(state, move)
    while seen < HORIZON and next_choice(state, seating, options):
        if state.visible.seat == step.seat and options.turn > turn:
            step.ahead[seen] = _banked(state, step.seat) + worth(options, options.best) / _POINT
            turn, seen = options.turn, seen + 1
        if seen < HORIZON:
            learned.apply(state, options.moves[options.best])
    for later in range(seen, HORIZON):
        step.ahead[later] = _banked(state, step.seat)
    if not seating[0].control.failed:
        copy(state, before)


@compiled
def _play(
    state: CommonState, seating: Seating, dice: Stream, steps: list[Step], length: int, branch: CommonState
) -> int:
    """Play the round to its end, adding to the `length` steps already noted, and return the new length.

    If the learner's best move ends the round, the state before that move is saved in `branch`. A call with a `length`
    of 0 resumes such a branch, and so begins with a rival move.
    """
    drill, options = seating[0], local(Options)
    forced, branch.visible.question = not length, OVER
    while next_choice(state, seating, options):
        step, best = steps[min(length, MOST_STEPS - 1)], options.best
        step.seat, step.turn, step.banked = state.visible.seat, options.turn, _banked(state, state.visible.seat)
        step.win, step.loss = options.wins[best] / _POINT, options.losses[best] / _POINT
        step.rival.win_scale, chosen = 0, best
        if forced:
            chosen, forced = _rival(options, dice), False
        elif not options.win_scales[best]:
            copy(branch, state)
        elif uniform(dice) < EXPLORING:
            chosen = below(dice, options.length)
            chosen = chosen if options.win_scales[chosen] else best
        elif drill.pairing:
            rival = _rival(options, dice)
            if rival != NOBODY and options.win_scales[rival]:
                _keep(step.rival, options, rival)
                _try_rival(state, seating, options.moves[rival], step)
        if drill.control.failed:
            break
        _keep(step.position, options, chosen)
        step.explored, step.planned = chosen != best, options.planned[chosen] != 0
        length = min(length + 1, MOST_STEPS)
        learned.apply(state, options.moves[chosen])
    return length


@compiled(inline=True)
def _gap(state: CommonState, steps: list[Step], place: int, length: int) -> float:
    """How much better this step's move turned out than its rival, as a λ-weighted mean over the seat's next turns."""
    step, later, turn = steps[place], place + 1, steps[place].turn
    gap, weight = 0.0, 1.0
    for seen in range(HORIZON):
        while later < length and (steps[later].seat != step.seat or steps[later].turn <= turn):
            later += 1
        value = _banked(state, step.seat)
        if later < length:
            value, turn = steps[later].banked + steps[later].win - steps[later].loss, steps[later].turn
        gap += weight * (1.0 if seen + 1 == HORIZON else 1 - _GAP_TRACE) * (value - step.ahead[seen])
        weight *= _GAP_TRACE
    return gap


@compiled(inline=True)
def _stake(position: Position, win: float, loss: float) -> float:
    """What is at stake in a position, in points.

    It is never near 0. Without that floor, the outputs for positions that nobody can win would be pushed down for ever,
    until training diverged.
    """
    return win + loss + _LEAST_STAKE * (position.win_scale + position.loss_scale)


@compiled(inline=True)
def _pull(drill: Drill, error: float, stake: float) -> float:
    """The gradient for an error: the error as a share of the stake, clipped and weighted.

    Larger stakes weigh more, but only by their square root, since they are noisier.
    """
    return min(max(error / stake, -_LARGEST_ERROR), _LARGEST_ERROR) * min(math.sqrt(stake / drill.usual_stake), 4.0)


@compiled
def _learn(
    state: CommonState, drill: Drill, steps: list[Step], length: int, lesson: Lesson, examples: list[Example]
) -> None:
    """Turn a finished round's steps into examples with gradients, working back from the end to build λ-returns."""
    learner, mind = at(drill.learner, Learner), lesson.mind
    for seat in range(state.visible.seats):
        win_target, loss_target, banked = 0.0, 0.0, _banked(state, seat)
        for place in range(length - 1, -1, -1):
            step = steps[place]
            if step.seat != seat or lesson.length + 2 > MOST_EXAMPLES:
                continue
            win_target += max(banked - step.banked, 0.0)
            loss_target += max(step.banked - banked, 0.0)
            banked = step.banked
            if step.position.win_scale and (step.rival.win_scale or not step.planned):
                example = examples[lesson.length]
                lesson.length += 1
                win, loss = predict(mind, step.position, example)
                stake = _stake(step.position, win, loss)
                on_win, on_loss = _pull(drill, win - win_target, stake), _pull(drill, loss - loss_target, stake)
                if step.rival.win_scale:
                    other = examples[lesson.length]
                    lesson.length += 1
                    rival_win, rival_loss = predict(mind, step.rival, other)
                    stake = (stake + _stake(step.rival, rival_win, rival_loss)) / 2
                    error = win - loss - rival_win + rival_loss - _gap(state, steps, place, length)
                    pull = _GAP_WEIGHT * _pull(drill, error, stake) / stake
                    correct(learner, other, -pull * rival_win, pull * rival_loss)
                    on_win, on_loss = on_win + pull * win, on_loss - pull * loss
                correct(learner, example, on_win, on_loss)
            # What followed a random move says nothing about the best move, so the trace is cut there.
            trace = 0.0 if step.explored else 1.0 if step.planned else _TRACE
            win_target = trace * win_target + (1 - trace) * step.win
            loss_target = trace * loss_target + (1 - trace) * step.loss


@compiled
def sit_down(state: CommonState, drill: Drill, slots: list[Slot], number: int, dice: Stream) -> None:
    """Set up the seats, the money and the dice for this round of the batch, up to the shuffle."""
    view = state.visible
    state.match = drill.first_round + number
    state.match_key = flow.key_of_match(drill.control.seed, state.match)
    flow.open_match(state)
    dice.counter = round_key(state, Purpose.PRACTICE)
    for seat in range(view.seats):
        slots[seat].dice.counter = flow.dice_of(state, seat)
    if uniform(dice) < drill.short_stacks:
        poor = below(dice, view.seats)
        points = view.balance[poor] // view.rules.point_value
        view.balance[poor] = max(points >> below(dice, 8), 1) * view.rules.point_value
    drill.seat = state.match % view.seats if drill.opposed else NOBODY


@compiled(entry=True)
def practise(
    state: CommonState,
    drill: Drill,
    opponent: Chooser[CommonView],
    slots: list[Slot],
    steps: list[Step],
    lessons: list[Lesson],
    examples: list[list[Example]],
    views: list[CommonView],
) -> None:
    """Play this thread's share of a batch of rounds. Each round takes its rules from its own item of `views`."""
    view, dice, branch = state.visible, local(Stream), local(State)
    for number in range(drill.part, len(lessons), drill.parts):
        lesson = lessons[number]
        copy(view, views[number])
        sit_down(state, drill, slots, number, dice)
        opening, lesson.length = steps[0], 0
        inputs.before_deal(view, opening.position)
        opening.win, opening.loss = predict(lesson.mind, opening.position, examples[number][0])
        opening.seat = view.dealer if drill.seat in (NOBODY, view.dealer) else NOBODY
        opening.banked, opening.rival.win_scale, opening.planned = 0.0, 0, False
        drill.usual_stake = _stake(opening.position, opening.win, opening.loss)
        engine.shuffle(state)
        flow.open_round(state)
        seating, length = (drill, lesson.mind, opponent, slots), 1
        while True:
            length = _play(state, seating, dice, steps, length, branch)
            if drill.control.failed | drill.control.halted:
                return
            _learn(state, drill, steps, length, lesson, examples[number])
            # The learner must sometimes play on where it would stop, or it never learns what playing on is worth.
            if branch.visible.question == OVER or uniform(dice) >= _PLAYING_ON:
                break
            copy(state, branch)
            length = 0
