"""Summing by match what each answer loses against `expert`'s, and checking the worst answers with playouts."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from manpan.analysis.playouts import known, mean_of, move_gains, solved_gains
from manpan.analysis.summary import Key, Part, Summary
from manpan.engine.core.control import Judgement, Parameters
from manpan.engine.learning.records import POINT_BITS
from manpan.engine.stepper import Stepper
from manpan.players.player import Player
from manpan.replays.answers import answers_in
from manpan.simulate.plan import Plan
from manpan.stats.estimate import Estimate
from manpan.stats.moments import Moments, Values
from manpan.stats.ratios import ratio
from manpan.store.tables import Block

Topic = tuple[int, ...]
"""A set of decisions over which losses are summed.

It is (strategy,), or (strategy, question), or (strategy, question, kind of answer given, kind of best answer). Each
item is a numeric code.
"""
_LOSS, _MISTAKES = "loss", "mistakes"
_PART_BITS = 10
"""Losses are counted in 1/1024ths of a point, because sums are exact only for integers."""
WORST, _FEWEST_WORST, _CANDIDATES, _SCREENING, PLAYOUTS = 10, 3, 3, 200, 2000


class Decision(NamedTuple):
    judged: float
    """The loss in points, as `expert` judged it before any playouts."""
    match: int
    round: int
    seq: int
    strategy: int
    move: int
    best: int
    view: bytes

    def position(self, plan: Plan) -> Stepper:
        """Rebuild the position from the stored view. It holds only what the seat could see."""
        state = plan.game.state.new()
        state.visible = plan.game.view.copy_of(self.view)
        return Stepper(plan.game, plan.rules, state)


@dataclass(frozen=True)
class Losses:
    """What the review found in some matches."""

    summary: Summary = field(default_factory=Summary)
    """Two sets of moments for each topic: the loss over the rounds in a seat, and the mistakes over the choices.

    A narrow topic's moments lack the matches of any block in which that topic never came up.
    """
    candidates: Sequence[Decision] = ()
    rounds: int = 0

    def __add__(self, other: "Losses") -> "Losses":
        candidates = _largest([*self.candidates, *other.candidates], WORST * _CANDIDATES)
        return Losses(self.summary + other.summary, candidates, self.rounds + other.rounds)

    @property
    def topics(self) -> list[Topic]:
        return [key.of for key in self.summary.parts if key.name == _LOSS and isinstance(key.of, tuple)]

    def mistakes(self, topic: Topic) -> int:
        return int(self.summary.moments(Key(_MISTAKES, topic)).sums[(0,)])

    def choices(self, topic: Topic) -> int:
        return int(self.summary.moments(Key(_MISTAKES, topic)).sums[(1,)])

    def loss(self, topic: Topic, is_judge: bool = False) -> Estimate:
        """Estimate the loss in points a round. If the strategy is the judge, `expert`, a loss of 0 is exact."""
        whole, part = (self.summary.moments(Key(_LOSS, each)) for each in (topic[:1], topic))
        own = {columns: value for columns, value in part.sums.items() if 0 in columns}
        loss = ratio(replace(whole, sums={**whole.sums, **own}, nonzero=part.nonzero))
        return replace(loss, exact=is_judge and not loss.value).estimate()


def _largest(decisions: Iterable[Decision], each: int) -> list[Decision]:
    """Keep the `each` decisions with the largest losses for every strategy."""
    kept: dict[int, list[Decision]] = defaultdict(list)
    for decision in sorted(decisions, reverse=True):
        kept[decision.strategy].append(decision)
    return [decision for own in kept.values() for decision in own[:each]]


def losses_in(block: Block, strategies: list[int], judge: Player) -> Losses:
    plan, game, candidates, size = block.plan, block.plan.game, list[Decision](), len(block.matches)
    mind, _net = judge.strategy.under(game, plan.rules).weights.mind(game, plan.rules)
    parameters, rounds = Parameters.copy_of(mind), np.zeros(size, np.int64)
    # For each topic and match: the loss, the mistakes and the choices.
    by_match: dict[Topic, Values] = defaultdict(lambda: np.zeros((size, 3), np.int64))
    for rows, views, match_of in answers_in(block):
        judged = np.zeros(np.count_nonzero(wanted := np.isin(rows["strategy"], strategies)), Judgement.dtype)
        rows, views = (rows, views) if wanted.all() else (rows[wanted], views[wanted])
        game.compiled.template("review").judge(rows, views, parameters, judged)
        best, loss = judged["best"], judged["loss"]
        np.add.at(rounds, match_of - block.matches.start, 1)
        loss, chosen = loss + (1 << POINT_BITS - _PART_BITS - 1) >> POINT_BITS - _PART_BITS, np.flatnonzero(best)
        topics = np.stack([rows["strategy"], rows["question"], judged["kind"], judged["best_kind"]], axis=1)
        distinct, group_of = np.unique(topics[chosen], axis=0, return_inverse=True)
        for group, whole in enumerate(map(tuple, distinct.tolist())):
            places = chosen[group_of.ravel() == group]
            counted = np.column_stack([loss[places], loss[places] > 0, np.ones_like(places)])
            for topic in (whole[:1], whole[:2], whole):
                np.add.at(by_match[topic], rows["match"][places] - block.matches.start, counted)
        for strategy in strategies:
            own = np.flatnonzero((rows["strategy"] == strategy) & (loss > 0))
            for place in own[np.argsort(loss[own], kind="stable")[-WORST * _CANDIDATES :]]:
                named = (int(rows[name][place]) for name in ("match", "round", "seq", "strategy", "move"))
                candidates.append(
                    Decision._make(
                        (int(loss[place]) / (1 << _PART_BITS), *named, int(best[place]), views[place].tobytes())
                    )
                )
        candidates = _largest(candidates, WORST * _CANDIDATES)
    seats = Counter(map(plan.labels.index, plan.lineup))
    parts: dict[Key, Part] = {}
    for topic in {*by_match, *((strategy,) for strategy in strategies)}:
        lost, mistakes, choices = by_match[topic].T
        parts[Key(_LOSS, topic)] = Moments.of((lost, rounds * seats[topic[0]] << _PART_BITS), skew=True)
        parts[Key(_MISTAKES, topic)] = Moments.of((mistakes, choices))
    return Losses(Summary([block.matches], parts), candidates, int(rounds.sum()))


class Checked(NamedTuple):
    decision: Decision
    loss: Estimate
    solved: bool


def _checked(plan: Plan, judge: Player, decision: Decision, playouts: int) -> Checked:
    """Measure a decision's loss in points. In an endgame the loss is exact, and the solver names the best move."""
    position, point = decision.position(plan), plan.rules["point_value"]
    if solved := solved_gains(position, judge):
        gains = dict(zip(position.codes, solved, strict=True))
        best = max((decision.best, *gains), key=gains.__getitem__)
        return Checked(
            decision._replace(best=best), known((gains[best] - gains[decision.move]) / point).estimate(), True
        )
    better, own = move_gains(position, judge, playouts, playouts, [decision.best, decision.move]).T
    return Checked(decision, mean_of(better - own, point).estimate(), False)


def _costliest_first(checked: Iterable[Checked]) -> list[Checked]:
    return sorted(checked, key=lambda each: -(each.loss.value or 0))


def worst_of(plan: Plan, candidates: Sequence[Decision], judge: Player) -> list[Checked]:
    """Pick the worst decisions among the candidates, and estimate the loss of each.

    A few playouts do the picking, and fresh playouts do the measuring, so that the estimates have no selection bias.
    """
    each = max(WORST // (len({one.strategy for one in candidates}) or 1), _FEWEST_WORST)
    ordered = _costliest_first(
        _checked(plan, judge, one, _SCREENING) for one in _largest(candidates, each * _CANDIDATES)
    )
    picked = (
        one if one.solved else _checked(plan, judge, one.decision, PLAYOUTS)
        for code in range(len(plan.labels))
        for one in [one for one in ordered if one.decision.strategy == code][:each]
    )
    return _costliest_first(one for one in picked if (one.loss.value or 0) > 0)
