"""How a player's habits differ from its opponent's, in figures and in words."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from manpan.analysis.batch import Batch, columns_for
from manpan.analysis.measuring import Measuring
from manpan.analysis.summary import Summary
from manpan.analysis.tally import tally, uses_of
from manpan.base.text import Text
from manpan.engine.metrics.catalogue import Catalogue
from manpan.engine.metrics.measures import Measure
from manpan.jobs.design import StoredEstimate
from manpan.players.player import Player
from manpan.report.numbers import Amount
from manpan.simulate.plan import Plan
from manpan.simulate.runner import Runner
from manpan.simulate.shard import Work
from manpan.stats.decisions import holm
from manpan.stats.estimate import ALPHA
from manpan.stats.moments import Moments
from manpan.stats.ratios import FEW_UNITS, Statistic, ratio

_MORE, _LESS = Text("more", "더"), Text("less", "덜")
_WORTH_TELLING = 0.05
"""A habit is told only if the two players differ in it by this share."""


@dataclass(frozen=True)
class Difference:
    """A figure in which a player clearly differs from its opponent, overall or in one band of a breakdown."""

    metric: str
    by: str | None
    band: int | None
    trained: StoredEstimate
    opponent: StoredEstimate


class Habit(NamedTuple):
    title: str
    trained: Amount
    opponent: Amount
    is_choice: bool
    """Whether the figure measures a choice that the player makes, as opposed to an outcome of its choices."""
    is_overall: bool
    deed: Text | None
    """What the player does, with a {more} for the word "more" or "less", if the game has words for it."""

    @classmethod
    def of(cls, catalogue: Catalogue, difference: Difference) -> "Habit":
        (measure,) = (
            m for m in habits_in(catalogue) if (m.name, m.by and m.by.name) == (difference.metric, difference.by)
        )
        where = f" ({str(measure.by.title).lower()} {measure.by.label(difference.band or 0)})" if measure.by else ""
        trained, opponent = (Amount(each, measure.unit) for each in (difference.trained, difference.opponent))
        is_choice = any(each.name == measure.name for each in choices_in(catalogue))
        deed = None if measure.by else catalogue.deeds.get(measure.name)
        return cls(f"{measure.title}{where}", trained, opponent, is_choice, not measure.by, deed)


def tricks(catalogue: Catalogue, found: Iterable[Difference], most: int = 4) -> list[str]:
    """Say what the player does differently, with a sentence for each of its clearest habits."""
    text, told = Text("It {deed}: {own} against {other}.", "{deed}({own} 대 {other})."), []
    for habit in (Habit.of(catalogue, each) for each in found):
        own, other = habit.trained.scaled[0], habit.opponent.scaled[0]
        if habit.deed and abs(own - other) >= _WORTH_TELLING * max(own, other):
            deed = habit.deed(more=_MORE if own > other else _LESS)
            told.append(text(deed=deed, own=habit.trained.brief, other=habit.opponent.brief))
    return told[:most]


def choices_in(catalogue: Catalogue) -> list[Measure]:
    """List the figures for how often each question gets its bold answer. Each is the first figure of its group."""
    return [group.standing_alone()[0] for group in catalogue.decisions]


def habits_in(catalogue: Catalogue) -> list[Measure]:
    """List the figures that describe one player. The dealer's figures are left out, as they describe the table."""
    scoring = [each for group in catalogue.scoring for each in group.standing_alone()]
    return [*choices_in(catalogue), *(each for each in scoring if each.basis.whose in ("seat", "winner"))]


def _tallied(batches: Sequence[Batch]) -> Summary:
    (batch,) = batches
    return Summary([batch.matches], tally(batch, habits_in(batch.dataset.catalogue), split=True))


def _figures(runner: Runner, plan: Plan) -> Summary:
    columns = columns_for(plan, uses_of(habits_in(plan.catalogue), split=True))
    return sum((shard.result for shard in runner.play(Work([plan], Measuring(columns, _tallied)))), Summary())


def differences(runner: Runner, usual: Plan, learner: Player) -> list[Difference]:
    """List the habits that differ significantly after Holm's correction, the most significant first.

    The learner and its opponent are each measured against that same opponent, on independent deals.
    """
    mixed = replace(usual.reseeded("learner"), players=(learner, *usual.players[1:]))
    own, other = _figures(runner, mixed), _figures(runner, usual)
    measures = {(each.name, each.by and each.by.name): each for each in habits_in(usual.catalogue)}
    tested = []
    for key in sorted((key for key in own.parts.keys() & other.parts.keys() if key.of == 0), key=str):
        both: tuple[Moments, Moments] = own.moments(key), other.moments(key)
        one, two = map(ratio, both)
        if (
            one.value is not None
            and two.value is not None
            and (active := min(each.active for each in both)) >= FEW_UNITS
        ):
            gap = Statistic(one.value - two.value, math.hypot(one.error or 0, two.error or 0), active, active)
            learnt, theirs = (measures[key.name, key.bands].estimate(each) for each in both)
            tested.append((gap, Difference(key.name, key.bands, key.band, learnt, theirs)))
    tested.sort(key=lambda each: -each[0].z)
    return [habit for (_, habit), p in zip(tested, holm([gap.p_value for gap, _ in tested]), strict=True) if p < ALPHA]
