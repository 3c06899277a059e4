"""Measuring how a second run's figures differ from a first run's."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import polars as pl

from manpan.analysis.batch import columns_for
from manpan.analysis.changes import Changes, IndependentChanges, Pairing, mark_clear
from manpan.analysis.measuring import Read
from manpan.analysis.points import POINTS_USES, SHAPES
from manpan.analysis.runs import has_points, measuring_everything
from manpan.analysis.summary import Key, Part, Summary
from manpan.analysis.tally import uses_of
from manpan.base.spans import joined, without
from manpan.base.text import Text
from manpan.engine.metrics.measures import Measure
from manpan.games.dataset import DataSet
from manpan.report.names import player_name
from manpan.store.arms import Arms
from manpan.store.folder import RunFolder
from manpan.store.imported import Imported
from manpan.store.summaries import summarised

_ARMS = ("first", "second")


class Compared(NamedTuple):
    before: Changes
    after: Changes
    paired: int
    """The number of matches that were paired, or 0 if the runs were compared as wholes."""
    related: bool
    """Whether the runs share their deals."""


def _players_measures(datasets: Sequence[DataSet], own: DataSet) -> dict[str, tuple[Measure, int]]:
    """Give each player's results, by names such as `win_rate[1]`, with the place of that player's label.

    They mean something only if both runs seat as many players, and one of the runs has players who differ.
    """
    if len({each.seats for each in datasets}) > 1 or all(len(each.labels) == 1 for each in datasets):
        return {}
    measures, text = {}, Text("{title} (player {n}, {name})", "{title}({n}번 플레이어, {name})")
    lineups = list(zip(*(each.lineup for each in datasets), strict=True))
    for number, (labels, label) in enumerate(zip(lineups, own.lineup, strict=True), 1):
        is_own = (pl.col("strategy") == label).cast(pl.Int8)
        name = Text.of(partial(_named, own, labels))
        for each in own.catalogue.players.measures if lineups.index(labels) == number - 1 else ():
            if each.y is None:
                continue
            basis = replace(each.basis, x=each.basis.x * is_own)
            title = text.filled(title=each.title, n=number, name=name)
            measure = replace(each, name=f"{each.name}[{number}]", title=title, y=each.y * is_own, basis=basis)
            measures[measure.name] = measure, own.labels.index(label)
    return measures


def _named(dataset: DataSet, labels: Sequence[str]) -> str:
    return " → ".join(player_name(dataset.game, label) for label in dict.fromkeys(labels))


def _summed(datasets: Sequence[DataSet], own: DataSet) -> dict[str, Measure]:
    known = {name: each for name, each in own.catalogue.scalars.items() if each.y is not None}
    return known | {name: each for name, (each, _) in _players_measures(datasets, own).items()}


def _paired_summary(datasets: Sequence[DataSet], read: Read, matches: range) -> Summary:
    pairing = Pairing()
    parts: dict[Key, Part] = {}
    for arm, dataset in zip(_ARMS, datasets, strict=True):
        measures = list(_summed(datasets, dataset).values())
        batch = read(arm, matches, columns_for(dataset, [*uses_of(measures), *POINTS_USES]))
        parts |= pairing.parts(arm, batch, measures) | pairing.shapes(arm, batch)
    return Summary([matches], parts)


def _own_summary(datasets: Sequence[DataSet], folder: RunFolder) -> Summary:
    """Get the summary of a run's report, with each player's results also under their names here."""
    plan = folder.plan
    summary = Arms.of(folder.path, "report", {"": plan}, measuring_everything(plan).of_arm).summary()
    keys = {
        Key(name): Key(name.partition("[")[0], place if len(plan.labels) > 1 else None)
        for name, (_, place) in _players_measures(datasets, plan).items()
    }
    return replace(
        summary,
        parts={**summary.parts, **{new: summary.parts[old] for new, old in keys.items() if old in summary.parts}},
    )


def _plays_alike(first: RunFolder, second: RunFolder) -> bool:
    return not any(replace(first.plan, events=0).differences(replace(second.plan, events=0)))


def compared(first: RunFolder, second: RunFolder) -> Compared:
    """Compare two runs of one game. They are paired, on the matches that both have, if they have the same deals."""
    datasets = first.plan, second.plan
    was, now = (_summed(datasets, each) | (SHAPES if has_points(each) else {}) for each in datasets)
    related = (first.plan.seed, first.plan.behaviour) == (second.plan.seed, second.plan.behaviour)
    related &= not any(isinstance(each, Imported) for each in datasets)
    shared = without(joined(first.spans), without(first.spans, second.spans))
    if related and shared and first.plan.tables and second.plan.tables:
        summary = summarised(dict(zip(_ARMS, (first, second), strict=True)), shared, partial(_paired_summary, datasets))
        before = Changes(summary, _ARMS[0], was, None, True)
        result = Compared(
            before, Changes(summary, _ARMS[1], now, before, _plays_alike(first, second)), summary.size, True
        )
    else:
        before = IndependentChanges(_own_summary(datasets, first), was, None, related)
        result = Compared(before, IndependentChanges(_own_summary(datasets, second), now, before, related), 0, related)
    mark_clear([result.after])
    return result
