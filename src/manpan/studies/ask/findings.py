"""The answer to a question: each group's estimate, in sentences and as JSON."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import polars as pl

from manpan.analysis.derived import OF_THE_MATCH
from manpan.analysis.summary import Key, Summary
from manpan.base.files import Json
from manpan.base.names import distinct
from manpan.base.text import Text
from manpan.engine.metrics.measures import ROUNDS, SEAT_ROUNDS, Measure, Unit
from manpan.report.document import when
from manpan.report.numbers import Amount, more_play
from manpan.stats.moments import Moments
from manpan.stats.ratios import FEW_UNITS
from manpan.studies.ask.measure import BEYOND_0_AND_1, GROUP, NEGATIVE, Question

Value = bool | int | float | str | None


class Group(NamedTuple):
    by: list[Value]
    label: str
    amount: Amount
    rows: int
    thin: bool
    """Whether the group has rows in too few matches for its estimate to be relied on."""


def shown(value: Value) -> str:
    if value is None or isinstance(value, bool):
        return {None: Text("none", "없음"), True: Text("yes", "예"), False: Text("no", "아니요")}[value]()
    return value if isinstance(value, str) else f"{value:,}" if isinstance(value, int) else f"{value:,.15g}"


def _measure(question: Question, summary: Summary) -> Measure:
    """Describe the user's expression as a `Measure`, which decides its unit and its kind of confidence interval.

    If the expression is a single column that a run's report also measures, it gets the same kind of interval as there.
    """
    plan, asked = question.folder.plan, question.measure
    catalogue, lone = plan.catalogue, len(asked.tokens) == 1
    unit, signed = Unit.NUMBER if BEYOND_0_AND_1 in summary.parts else Unit.SHARE, NEGATIVE in summary.parts
    for column in asked.columns.values() if lone else ():
        unit = Unit.WON if column.money else unit
        for each in (*catalogue.scalars.values(), *catalogue.players.measures):
            alike = each.y is not None and each.basis.table == column.table and each.y.meta.eq(column.source)
            if alike and each.unit in (Unit.FREQUENCY, Unit.POINTS, Unit.WON, Unit.TURNS):
                unit, signed = each.unit, each.signed
    sources = {name for each in question.columns.values() for name in each.source.meta.root_names()}
    fresh = catalogue.is_fresh(sources) and sources.isdisjoint(OF_THE_MATCH)
    basis, trials = (ROUNDS, 1) if question.table == "rounds" else (SEAT_ROUNDS, plan.seats)
    measure = Measure("", Text(asked.typed, asked.typed), None, basis, unit, signed)
    return replace(measure, trials_a_round=trials * fresh)


class Findings:
    def __init__(self, question: Question, groups: pl.DataFrame, summary: Summary) -> None:
        self.question, self.measure = question, _measure(question, summary)
        keys = groups.rows() if question.by else [()]
        labelled = [self._group(key, summary.moments(Key(GROUP, place))) for place, key in enumerate(keys)]
        labels = distinct(each.label for each in labelled)
        self.groups = [each._replace(label=label) for each, label in zip(labelled, labels, strict=True)]
        self.rows = sum(each.rows for each in self.groups)
        where = Text("{measure}, where {where}", "{measure} ({where}일 때)")
        typed = question.measure.typed
        self.subject = where(measure=typed, where=question.where.typed) if question.where else typed

    def _group(self, key: Sequence[Value], moments: Moments) -> Group:
        by = [int(each) if isinstance(each, float) and each.is_integer() else each for each in key]
        amount = Amount(self.measure.estimate(moments), self.measure.unit, self.measure.signed)
        label = ", ".join(map(shown, by)) or Text("All", "전체")()
        return Group(by, label, amount, int(moments.sums[(1,)]), moments.active < FEW_UNITS)

    def ends(self) -> list[Group]:
        """Return the groups with the highest and the lowest mean.

        Thin groups would take those places by chance, so they are left out if at least two other groups remain.
        """
        solid = [each for each in self.groups if not each.thin]
        ordered = sorted(solid if len(solid) > 1 else self.groups, key=lambda each: each.amount.estimate.value or 0)
        return [ordered[-1], ordered[0]] if len(ordered) > 1 else ordered

    def sentences(self) -> list[str]:
        if not self.rows:
            return [
                Text(
                    "No row counts: each is null, or fails --where.",
                    "값이 없거나 --where 조건에 맞지 않아 셀 행이 없습니다.",
                )()
            ]
        if len(self.groups) == 1:
            one = Text("The mean of {subject} is {value}.", "{subject} 평균은 {value}입니다.")
            return [one(subject=self.subject, value=self.groups[0].amount)]
        text = Text(
            "The mean of {subject} runs from {low} ({lowest}) to {high} ({highest}).",
            "{subject} 평균은 {low}({lowest})에서 {high}({highest})까지 달라집니다.",
        )
        top, bottom = self.ends()
        if top.amount.estimate.value == bottom.amount.estimate.value and len(self.groups) == 2:
            same = Text(
                "The mean of {subject} is {value} in both groups.", "{subject} 평균은 두 묶음 모두 {value}입니다."
            )
            return [same(subject=self.subject, value=top.amount.brief)]
        ends = {
            "low": bottom.amount.brief,
            "lowest": self.named(bottom),
            "high": top.amount.brief,
            "highest": self.named(top),
        }
        chance = Text(
            "Their intervals overlap, so the gap may be chance.", "두 구간이 겹치므로 이 차이는 우연일 수 있습니다."
        )
        apart = top.amount.estimate.is_above(bottom.amount.estimate)
        return [text(subject=self.subject, **ends), *when(not apart, str(chance))]

    def named(self, group: Group) -> str:
        pairs = zip(self.question.by, group.by, strict=True)
        return ", ".join(f"{each.typed}: {shown(value)}" for each, value in pairs) or self.subject

    def cautions(self) -> list[str]:
        played = self.question.folder.played  # A group's own n counts only the matches in which it occurs.
        return more_play({self.named(each): replace(each.amount.estimate, n=played) for each in self.groups})

    def to_json(self) -> Json:
        question, folder = self.question, self.question.folder
        return {
            "kind": "ask",
            "measure": question.measure.typed,
            "by": [each.typed for each in question.by],
            "where": question.where and question.where.typed,
            "table": question.table,
            "complete": not folder.gaps(),
            "matches_played": folder.played,
            "groups": [
                {
                    "by": each.by,
                    "estimate": each.amount.estimate.to_json(),
                    "rows": each.rows,
                    "thin": each.thin,
                    "too_skewed": each.amount.estimate.is_open,
                }
                for each in self.groups
            ],
        }
