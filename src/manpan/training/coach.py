"""`Coach`, which takes a net through the steps of a training on all cores. No result depends on the number of cores."""

import contextlib
import sys
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import cast

import numpy as np
from numpy.typing import NDArray

from manpan.engine.core.control import Slot
from manpan.engine.core.state import MOST_SEATS
from manpan.engine.learning.descent import descend
from manpan.engine.learning.imitation import imitate, mean_regret
from manpan.engine.learning.practice import (
    MOST_CHOICES,
    MOST_EXAMPLES,
    MOST_STEPS,
    Choice,
    Drill,
    Example,
    Lesson,
    Step,
)
from manpan.engine.learning.records import (
    BIAS_ROW,
    INPUT_ROWS,
    LAST_ROW,
    MARGIN_ROW,
    NARROW,
    POLICY_BITS,
    POLICY_ROWS,
    POLICY_WIDTH,
    ROWS,
    SCORE_ROW,
    SECOND_LAYER,
    UNIT_BITS,
    WIDTH,
    Learner,
    Mind,
    arrange,
    net_of,
)
from manpan.engine.weights import INPUTS_VERSION, Tables, Weights, mind_under, untrained_rows
from manpan.kernel.record import address_of
from manpan.players.connection import close_idle_programs
from manpan.players.workspace import Workspace
from manpan.simulate.failure import failure_of
from manpan.simulate.workers import Workers
from manpan.training.course import BATCH, Course

Memory = Mapping[str, NDArray[np.generic]]
REMEMBERED = ("table", "squares", "updates", "policy", "policy_squares")
_FEWEST_ROUNDS = 2
"""The fewest rounds that each thread plays in one step."""
_DENSE_HASTE = 0.6
_MARGINS = np.geomspace(0.04, 15, 40)
_CALIBRATING_STEPS = 128
"""The policy gets the narrowest margin that keeps to the game's MOST_REGRET, in up to this many more steps."""


def _first_tables(course: Course, start: Tables | None) -> Memory:
    """Return the weights that the training starts from.

    In a new value net the inputs' rows start at 0, so an input that never comes up has no effect.
    """
    game, dice = course.plan.game, course.dice("weights")
    table, policy = np.zeros((ROWS, WIDTH)), course.dice("policy").uniform(-0.1, 0.1, (POLICY_ROWS, POLICY_WIDTH))
    policy[:INPUT_ROWS], policy[SCORE_ROW] = 0, np.resize((-2, 2), POLICY_WIDTH) / POLICY_WIDTH**0.5
    if start:
        table = start.value / (1 << UNIT_BITS)
        policy = start.policy / (1 << POLICY_BITS) if start.policy.any() else policy
        for rows in untrained_rows(game):
            table[rows] = policy[rows] = 0
    else:
        table[BIAS_ROW] = dice.normal(0.05, 0.05, WIDTH)
        table[SECOND_LAYER:LAST_ROW] = dice.normal(0, (2 / WIDTH) ** 0.5, (NARROW, WIDTH))
        biases, *outputs, their_biases = table[LAST_ROW].reshape(4, NARROW)
        biases[:], their_biases[:2] = 0.05, -0.5
        for weights in outputs:
            weights[:] = dice.normal(0, 0.1, NARROW)
    haste = np.where(table.any(axis=1), 1, course.haste_of_new_rows)
    haste[SECOND_LAYER : LAST_ROW + 1] = _DENSE_HASTE
    return {"table": table, "policy": policy, "haste": haste}


def as_integers(table: NDArray[np.floating], bits: int) -> NDArray[np.int16]:
    return np.rint(table * (1 << bits)).clip(-32767, 32767).astype(np.int16)


class _Thread:
    """The game state, opponents and buffers that one thread practises with."""

    def __init__(self, course: Course, learner: Learner, part: int, parts: int) -> None:
        self.plan = plan = replace(course.plan.reseeded("practice"), match_rounds=1)
        self.state = plan.game.new_state(plan.rules, 1)
        self.slots = Slot.many(MOST_SEATS)
        self.steps = Step.many(MOST_STEPS)
        self.opponents = []
        for seat, slot in enumerate(self.slots):
            slot.seat = seat
            self.opponents.append(course.opponent.seat(plan.game, plan.rules, slot, self.state))
        self.drill = drill = Drill.new()
        drill.control.seed, drill.learner, drill.part, drill.parts = plan.seed, address_of(learner), part, parts
        drill.opposed, drill.short_stacks = course.opposed, course.short_stacks

    def play(self, loop: Callable[..., None], *batch: object) -> None:
        error = None
        try:
            loop(self.state, self.drill, self.opponents[0].choose, self.slots, *batch)
        except Exception as raised:
            error = raised
        if error or self.drill.control.failed:
            seat = int(self.state.visible.seat)
            raise failure_of(
                self.plan, self.state, seat, self.plan.player_at(self.state.match, seat), self.opponents[seat], error
            )


class Coach:
    def __init__(self, course: Course, workers: Workers, memory: Memory | None = None) -> None:
        """To resume a training, pass the `memory` of the earlier coach."""
        self._course, game = course, course.plan.game
        self._learner, start = Learner.aligned(), course.first_tables()
        self._policy_is_new = not (start and start.policy.any())
        for name, values in {**_first_tables(course, start), **(memory or {})}.items():
            self._learner[name][: len(values)] = values
        self._net = net_of(as_integers(self._learner["table"], UNIT_BITS), np.zeros(POLICY_WIDTH, np.int16))
        rule_sets = course.rule_sets()
        self._minds = np.array([mind_under(game, rules, self._net, INPUTS_VERSION) for rules in rule_sets], Mind.dtype)
        self._views = np.array([game.new_state(rules, 1).visible for rules in rule_sets], game.view.dtype)
        self._lessons, self._examples = np.zeros(BATCH, Lesson.dtype), np.zeros((BATCH, MOST_EXAMPLES), Example.dtype)
        self._choices = np.zeros((BATCH, MOST_CHOICES), Choice.dtype)
        self._parts = 1 if course.plan.runs_python else min(workers.local_jobs, BATCH // _FEWEST_ROUNDS)
        # Each row of the net is updated by one thread, its owner. The dense layers are much work, so their owner gets
        # fewer of the other rows.
        self._owners = (np.arange(ROWS) % (2 * self._parts - 1) + 1) // 2
        self._owners[0], self._owners[SECOND_LAYER : LAST_ROW + 1] = -1, 0
        self._threads: list[_Thread] = []
        workers.call(self._prepare)

    def _prepare(self) -> None:
        self._threads = [_Thread(self._course, self._learner, part, self._parts) for part in range(self._parts)]
        compiled = self._course.plan.game.compiled
        self._practise, self._teach = compiled.practise, compiled.teach
        self._descend(self._parts, 0.0)
        self._imitate(0.0)
        mean_regret(*self._taught)

    def weights(self) -> Weights:
        """The weights as they stand. They have a policy only once the last step is done."""
        return Weights.from_tables(self._course.plan.game, Tables(self._net["table"], self._net["policy"]))

    def memory(self) -> Memory:
        return {name: self._learner[name] for name in REMEMBERED}

    def _descend(self, part: int, rate: float) -> None:
        batch = cast(list[Lesson], self._lessons), cast(list[list[Example]], self._examples)
        descend(address_of(self._learner), address_of(self._net), *batch, self._owners, part, rate)

    @property
    def _taught(self) -> tuple[list[Lesson], list[list[Choice]]]:
        return cast(list[Lesson], self._lessons), cast(list[list[Choice]], self._choices)

    def _imitate(self, rate: float) -> None:
        imitate(address_of(self._learner), *self._taught, rate)

    def learn(self, steps: range) -> Iterator[int]:
        """Run these steps. After each one, yield the number of steps that are done."""
        pool = ThreadPoolExecutor(self._parts)
        try:
            with contextlib.ExitStack() as python:
                if self._course.plan.runs_python:
                    python.callback(self._dismiss_opponents)
                    python.enter_context(Workspace.taking_turns())
                    python.enter_context(contextlib.redirect_stdout(sys.stderr))
                for step in steps:
                    self._step(pool, step)
                    yield step + 1
                if steps.stop == self._course.all_steps:
                    self._finish_policy(pool)
        except BaseException:
            for thread in self._threads:
                thread.drill.control.halted = True
            raise
        finally:
            pool.shutdown(wait=False, cancel_futures=True)

    def train(self, advance: Callable[[int], None] = lambda _: None) -> Weights:
        """Run every step, and return the weights. `advance` is told the number of rounds after each step."""
        for _ in self.learn(range(self._course.all_steps)):
            advance(BATCH)
        return self.weights()

    def _dismiss_opponents(self) -> None:
        for opponent in self._threads[0].opponents:
            opponent.leave()
        close_idle_programs()

    def _play(self, pool: ThreadPoolExecutor, step: int) -> None:
        """Play a step's rounds: for the value net to learn from at first, and for the policy afterwards."""
        turn = self._course.turns(step, len(self._views))
        self._lessons["mind"], views = self._minds[turn], self._views[turn]

        def play(thread: _Thread) -> None:
            thread.drill.first_round, thread.drill.pairing = step * BATCH, step >= self._course.unpaired_steps
            if step < self._course.steps:
                thread.play(self._practise, thread.steps, self._lessons, self._examples, views)
            else:
                thread.play(self._teach, self._lessons, self._choices, views)

        list(pool.map(play, self._threads))

    def _step(self, pool: ThreadPoolExecutor, step: int) -> None:
        self._play(pool, step)
        if step < self._course.steps:
            rate = self._course.rate(step)
            list(pool.map(lambda part: self._descend(part, rate), range(self._parts)))
            arrange(self._net)
        else:
            self._imitate(self._course.policy_rate(step, self._policy_is_new))

    def _finish_policy(self, pool: ThreadPoolExecutor) -> None:
        """Put the policy into the net, and choose its margin. A policy that has learnt little gets a wide one."""
        policy, margins = self._net["policy"], as_integers(_MARGINS, POLICY_BITS)
        policy[:], regrets = as_integers(self._learner["policy"], POLICY_BITS), np.zeros(len(margins))
        if self._policy_is_new:  # Rows that never came up still hold their random start.
            policy[self._learner["policy_squares"] == 0] = 0
        for step in range(steps := min(self._course.steps, _CALIBRATING_STEPS)):
            self._play(pool, self._course.all_steps + step)
            for place, policy[MARGIN_ROW, 0] in enumerate(margins):
                regrets[place] += mean_regret(*self._taught) / steps
        most = self._course.plan.game.parts.inputs.MOST_REGRET
        policy[MARGIN_ROW, 0] = margins[regrets <= most].min(initial=margins[-1])
