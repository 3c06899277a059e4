"""What is measured of a run: either its headline figures alone, or everything that its report shows."""

from collections.abc import Sequence

from manpan.analysis.batch import Batch, columns_for
from manpan.analysis.derived import derived_columns
from manpan.analysis.measuring import Measuring
from manpan.analysis.notables import notable_parts, notable_uses
from manpan.analysis.over_time import BALANCE_USES, checkpoints_of, over_time
from manpan.analysis.points import POINTS_USES, Wins
from manpan.analysis.summary import Key, Part, Summary
from manpan.analysis.tally import tally, uses_of
from manpan.engine.metrics.measures import Group, Measure
from manpan.games.dataset import DataSet


def strategies_of(dataset: DataSet) -> list[int | None]:
    """List whom figures are given for: everybody together (None), and then each strategy if there are several."""
    return [None, *range(len(dataset.labels))] if len(dataset.labels) > 1 else [None]


def measuring_headline(dataset: DataSet) -> Measuring[Summary]:
    return Measuring(columns_for(dataset, uses_of(dataset.catalogue.headline_measures())), _headline)


def _headline(batches: Sequence[Batch]) -> Summary:
    (batch,) = batches
    return Summary([batch.matches], tally(batch, batch.dataset.catalogue.headline_measures()))


def measuring_everything(dataset: DataSet) -> Measuring[Summary]:
    uses = [
        *uses_of(_measures(dataset), len(dataset.labels) > 1),
        *(POINTS_USES + notable_uses(dataset.catalogue) if has_points(dataset) else ()),
        *(BALANCE_USES if checkpoints_of(dataset) else ()),
    ]
    return Measuring(columns_for(dataset, uses), _everything, in_full=True)


def has_points(dataset: DataSet) -> bool:
    return dataset.catalogue.scalars["mean_points"].y is not None


def hand_groups(dataset: DataSet) -> list[Group]:
    known = derived_columns(dataset)
    return [group for group in dataset.catalogue.hands() if group.by and group.by.name in known]


def _measures(dataset: DataSet) -> list[Measure]:
    catalogue = dataset.catalogue
    rare = (each for group in catalogue.rare for each in group.measures if not each.off)
    return [
        *(each for group in (*catalogue.groups(), catalogue.players, *hand_groups(dataset)) for each in group.measures),
        *rare,
    ]


def _everything(batches: Sequence[Batch]) -> Summary:
    (batch,) = batches
    dataset, strategies = batch.dataset, strategies_of(batch.dataset)
    parts: dict[Key, Part] = {**tally(batch, _measures(dataset), len(strategies) > 1), **over_time(batch, strategies)}
    if has_points(dataset):
        for strategy in strategies:
            parts |= Wins.of(batch, strategy).parts(strategy)
        parts |= notable_parts(batch, dataset.catalogue)
    return Summary([batch.matches], parts)
