"""`Coach`, which takes a net through the steps of a training on all cores. No result depends on the number of cores."""

import contextlib
import sys
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import cast

import numpy as np
from numpy.typing import NDArray

from manpan.engine.core.control import Slot
from manpan.engine.core.state import MOST_SEATS
from manpan.engine.learning.descent import descend
from manpan.engine.learning.practice import MOST_EXAMPLES, MOST_STEPS, Drill, Example, Lesson, Step
from manpan.engine.learning.records import (
    BIAS_ROW,
    LAST_ROW,
    NARROW,
    ROWS,
    SECOND_LAYER,
    UNIT_BITS,
    WIDTH,
    Learner,
    Mind,
    arrange,
    net_of,
)
from manpan.engine.weights import Matrix, Weights, mind_under
from manpan.kernel.record import address_of
from manpan.optimise.training import BATCH, Training
from manpan.players.connection import close_idle_programs
from manpan.players.workspace import Workspace
from manpan.simulate.failure import failure_of
from manpan.simulate.workers import Workers

Memory = Mapping[str, NDArray[np.generic]]
REMEMBERED = ("table", "squares", "updates")
_FEWEST_ROUNDS = 2
"""The fewest rounds that each thread plays in one step."""


def _first_table(training: Training) -> NDArray[np.float32]:
    """Return the weights that the training starts from.

    In a new net the inputs' rows start at 0, so an input that never comes up has no effect.
    """
    if training.start and training.start.weights:
        return training.start.weights.table(training.plan.game).astype(np.float32) / np.float32(1 << UNIT_BITS)
    table, dice = np.zeros((ROWS, WIDTH), np.float32), training.dice("weights")
    table[BIAS_ROW] = dice.normal(0.05, 0.05, WIDTH)
    table[SECOND_LAYER:LAST_ROW] = dice.normal(0, (2 / WIDTH) ** 0.5, (NARROW, WIDTH))
    biases, *outputs, their_biases = table[LAST_ROW].reshape(4, NARROW)
    biases[:], their_biases[:2] = 0.05, -0.5
    for weights in outputs:
        weights[:] = dice.normal(0, 0.1, NARROW)
    return table


class _Thread:
    """The game state, opponents and buffers that one thread practises with."""

    def __init__(self, training: Training, learner: Learner, part: int, parts: int) -> None:
        self.plan = plan = replace(training.plan.reseeded("practice"), match_rounds=1)
        self.state, self.slots, self.steps = (
            plan.game.new_state(plan.rules, 1),
            Slot.many(MOST_SEATS),
            Step.many(MOST_STEPS),
        )
        self.opponents = []
        for seat, slot in enumerate(self.slots):
            slot.seat = seat
            self.opponents.append(training.opponent.seat(plan.game, plan.rules, slot, self.state))
        self._practise = plan.game.compiled.practise
        self.drill = drill = Drill.new()
        drill.control.seed, drill.learner, drill.part, drill.parts = plan.seed, address_of(learner), part, parts
        drill.opposed, drill.short_stacks = training.opposed, training.short_stacks

    def practise(self, *batch: object) -> None:
        error = None
        try:
            self._practise(self.state, self.drill, self.opponents[0].choose, self.slots, self.steps, *batch)
        except Exception as raised:
            error = raised
        if error or self.drill.control.failed:
            seat = int(self.state.visible.seat)
            raise failure_of(self.plan, self.state, seat, self.opponents[seat], error)


class Coach:
    def __init__(self, training: Training, workers: Workers, memory: Memory | None = None) -> None:
        """To resume a training, pass the `memory` of the earlier coach."""
        self._training, game = training, training.plan.game
        self._learner = Learner.aligned()
        for name, values in (memory or {"table": _first_table(training)}).items():
            self._learner[name] = values
        self._net = net_of(self._rounded())
        rule_sets = training.rule_sets()
        self._minds = np.array([mind_under(game, rules, self._net) for rules in rule_sets], Mind.dtype)
        self._views = np.array([game.new_state(rules, 1).visible for rules in rule_sets], game.view.dtype)
        self._lessons, self._examples = np.zeros(BATCH, Lesson.dtype), np.zeros((BATCH, MOST_EXAMPLES), Example.dtype)
        self._parts = 1 if training.plan.runs_python else min(workers.local_jobs, BATCH // _FEWEST_ROUNDS)
        # Each row of the net is updated by one thread, its owner. The dense layers are much work, so their owner gets
        # fewer of the other rows.
        self._owners = (np.arange(ROWS) % (2 * self._parts - 1) + 1) // 2
        self._owners[0], self._owners[SECOND_LAYER : LAST_ROW + 1] = -1, 0
        self._threads: list[_Thread] = []
        workers.call(self._prepare)

    def _prepare(self) -> None:
        self._threads = [_Thread(self._training, self._learner, part, self._parts) for part in range(self._parts)]
        self._descend(self._parts, 0.0)

    def _rounded(self) -> Matrix:
        return np.rint(self._learner["table"] * (1 << UNIT_BITS)).clip(-32767, 32767).astype(np.int16)  # type: ignore[no-any-return]

    def weights(self) -> Weights:
        return Weights.from_table(self._training.plan.game, self._rounded())

    def memory(self) -> Memory:
        return {name: self._learner[name] for name in REMEMBERED}

    def _descend(self, part: int, rate: float) -> None:
        batch = cast(list[Lesson], self._lessons), cast(list[list[Example]], self._examples)
        descend(address_of(self._learner), address_of(self._net), *batch, self._owners, part, rate)

    def learn(self, steps: range) -> Iterator[int]:
        """Run these steps. After each one, yield the number of steps that are done."""
        pool = ThreadPoolExecutor(self._parts)
        try:
            with contextlib.ExitStack() as python:
                if self._training.plan.runs_python:
                    python.callback(self._dismiss_opponents)
                    python.enter_context(Workspace.taking_turns())
                    python.enter_context(contextlib.redirect_stdout(sys.stderr))
                for step in steps:
                    self._step(pool, step)
                    yield step + 1
        except BaseException:
            for thread in self._threads:
                thread.drill.control.halted = True
            raise
        finally:
            pool.shutdown(wait=False, cancel_futures=True)

    def _dismiss_opponents(self) -> None:
        for opponent in self._threads[0].opponents:
            opponent.leave()
        close_idle_programs()

    def _step(self, pool: ThreadPoolExecutor, step: int) -> None:
        turn = np.arange(step * BATCH, (step + 1) * BATCH) % len(self._views)
        self._lessons["mind"], views, rate = self._minds[turn], self._views[turn], self._training.rate(step)
        for thread in self._threads:
            thread.drill.first_round, thread.drill.pairing = step * BATCH, step >= self._training.unpaired_steps
        list(pool.map(lambda thread: thread.practise(self._lessons, self._examples, views), self._threads))
        list(pool.map(lambda part: self._descend(part, rate), range(self._parts)))
        arrange(self._net)
