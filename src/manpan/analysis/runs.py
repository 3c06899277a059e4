"""What is measured of a run: its headline figures alone, or all that its report shows."""

from collections.abc import Sequence

from manpan.analysis.batch import Batch, columns_for
from manpan.analysis.derived import derived_columns
from manpan.analysis.measuring import SEAT_ROWS_IN_MEMORY, Measuring
from manpan.analysis.notables import notable_parts, notable_uses
from manpan.analysis.over_time import BALANCE_USES, over_time
from manpan.analysis.points import POINTS_USES, Wins
from manpan.analysis.summary import Key, Part, Summary
from manpan.analysis.tally import tally, uses_of
from manpan.engine.metrics.measures import Group, Measure
from manpan.simulate.plan import Plan


def strategies_of(plan: Plan) -> list[int | None]:
    """Whom figures are given for: everybody, then each strategy if they differ."""
    return [None, *range(len(plan.labels))] if len(plan.labels) > 1 else [None]


def measuring_headline(plan: Plan) -> Measuring[Summary]:
    return Measuring(columns_for(plan, uses_of(plan.catalogue.headline_measures())), _headline)


def _headline(batches: Sequence[Batch]) -> Summary:
    (batch,) = batches
    return Summary([batch.matches], tally(batch, batch.plan.catalogue.headline_measures()))


def measuring_everything(plan: Plan) -> Measuring[Summary]:
    uses = [*uses_of(_measures(plan), len(plan.labels) > 1), *POINTS_USES, *BALANCE_USES, *notable_uses(plan.catalogue)]
    rows = SEAT_ROWS_IN_MEMORY // (2 if plan.logged_matches else 1)  # The events need as much again.
    # With two seats, the columns of the rounds weigh as much as a third.
    return Measuring(columns_for(plan, uses), _everything, rows // max(plan.seats, 3))


def hand_groups(plan: Plan) -> list[Group]:
    known = derived_columns(plan)
    return [group for group in plan.catalogue.hands() if group.by and group.by.name in known]


def _measures(plan: Plan) -> list[Measure]:
    catalogue = plan.catalogue
    rare = (each for group in catalogue.rare for each in group.measures if not each.off)
    return [
        *(each for group in (*catalogue.groups(), catalogue.players, *hand_groups(plan)) for each in group.measures),
        *rare,
    ]


def _everything(batches: Sequence[Batch]) -> Summary:
    (batch,) = batches
    plan, strategies = batch.plan, strategies_of(batch.plan)
    parts: dict[Key, Part] = {**tally(batch, _measures(plan), len(strategies) > 1), **over_time(batch, strategies)}
    for strategy in strategies:
        parts |= Wins.of(batch, strategy).parts(strategy)
    return Summary([batch.matches], parts | notable_parts(batch, plan.catalogue))
