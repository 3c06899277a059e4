"""The answer to a question: each group's estimate, in sentences and as JSON."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import polars as pl

from manpan.analysis.derived import OF_THE_MATCH
from manpan.analysis.summary import Key, Summary
from manpan.analysis.worlds import WorldMeasure
from manpan.base.files import Json
from manpan.base.names import distinct
from manpan.base.text import Text, Words
from manpan.engine.metrics.measures import ONE, ROUNDS, SEAT_ROUNDS, Basis, Measure, Unit
from manpan.queries.expression import Expression
from manpan.report.document import Name, when
from manpan.report.labels import percentile, uncapitalised
from manpan.report.names import player_names
from manpan.report.numbers import Amount, more_play
from manpan.simulate.service.plan import SITTINGS, Service
from manpan.stats.quantiles import Histogram
from manpan.stats.ratios import FEW_UNITS
from manpan.studies.ask.measure import ABOVE, BEYOND_0_AND_1, GROUP, NEGATIVE, Question

Value = bool | int | float | str | None
_SEATS, _FEW_SEATS = Basis(SITTINGS, ONE, Text("seats of sittings", "앉은 자리")), 300
_MISSIONS = {
    "none": Text("none", "없음"),
    "conditional": Text("conditional", "조건"),
    "unconditional": Text("unconditional", "무조건"),
}


class Group(NamedTuple):
    by: list[Value]
    label: str
    amount: Amount
    rows: int
    thin: bool
    """Whether the group has rows in too few matches for its estimate to be relied on."""
    quantiles: Mapping[float, Amount]


def _shown(value: Value) -> str:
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
    if isinstance(plan, Service):
        is_money = lone and any(each.money for each in asked.columns.values())
        return WorldMeasure("", Text(asked.typed, asked.typed), None, _SEATS, Unit.WON if is_money else unit, signed)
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
    def __init__(
        self, question: Question, groups: pl.DataFrame, summary: Summary, histograms: Sequence[Histogram]
    ) -> None:
        self._summary, self._histograms = summary, histograms
        self.question, self.measure = question, _measure(question, summary)
        keys = groups.rows() if question.by else [()]
        labelled = [self._group(key, place) for place, key in enumerate(keys)]
        labels = distinct(each.label for each in labelled)
        self.groups = [each._replace(label=label) for each, label in zip(labelled, labels, strict=True)]
        self.rows = sum(each.rows for each in self.groups)
        where = Text("{measure}, where {where}", "{measure} ({where}일 때)")
        typed = question.measure.in_words
        self.subject = where(measure=typed, where=question.where.in_words) if question.where else typed

    def _group(self, key: Sequence[Value], place: int) -> Group:
        moments, unit = self._summary.moments(Key(GROUP, place)), self.measure.unit
        quantiles = {
            level: Amount(
                self._histograms[place].estimate(level, self._summary.moments(Key(GROUP, place, ABOVE, number))),
                unit if self.measure.is_amount else Unit.NUMBER,
            )
            for number, level in enumerate(self.question.levels)
        }
        by = [int(each) if isinstance(each, float) and each.is_integer() else each for each in key]
        amount = Amount(self.measure.estimate(moments), self.measure.unit, self.measure.signed)
        label = ", ".join(map(self.shown, self.question.by, by)) or Text("All", "전체")()
        rows = int(moments.sums[(1,)])
        thin = rows < _FEW_SEATS if isinstance(self.measure, WorldMeasure) else moments.active < FEW_UNITS
        return Group(by, label, amount, rows, thin, quantiles)

    def shown(self, by: Expression, value: Value) -> str:
        """Show a group's value, with a player, an outcome or a kind of mission called as pages call them."""
        plan, column = self.question.folder.plan, by.tokens[0].text if len(by.tokens) == 1 else ""
        names: Mapping[Value, Words] = {}
        if column == "strategy":
            names = dict(zip(plan.labels, player_names(plan.game, plan.labels), strict=True))
        elif column == "outcome":
            (outcomes,) = (each for each in plan.catalogue.scoring if each.name == "outcomes")
            names = {each.name.removesuffix("_rate"): each.title for each in outcomes.measures}
        elif column == "mission":
            names = dict(_MISSIONS.items())
        return Name.of(str(names[value]), str(value)) if value in names else _shown(value)

    def _quantiles(self) -> list[str]:
        one = Text("The {level} of {subject} is {value}.", "{subject}의 {level}은 {value}입니다.")
        span = Text(
            "The {level} of {subject} runs from {low} ({lowest}) to {high} ({highest}).",
            "{subject}의 {level}은 {low}({lowest})에서 {high}({highest})까지 달라집니다.",
        )
        sentences, groups = [], [each for each in self.groups if not each.thin] or self.groups
        for level in self.question.levels if self.rows else ():
            low, *_, high = sorted([*groups, *groups], key=lambda each: each.quantiles[level].scaled[0])
            words = {"level": uncapitalised(percentile(level)), "subject": self.subject, "value": low.quantiles[level]}
            ends = {"low": low.quantiles[level].brief, "high": high.quantiles[level].brief}
            several = span(**words, **ends, lowest=self.named(low), highest=self.named(high))
            sentences.append(several if len(self.groups) > 1 else one(**words))
        return sentences

    def sentences(self) -> list[str]:
        return [*self._quantiles(), *self._means()]

    def ends(self) -> list[Group]:
        """Return the groups with the highest and the lowest mean.

        Thin groups would take those places by chance, so they are left out if at least two other groups remain.
        """
        solid = [each for each in self.groups if not each.thin]
        ordered = sorted(solid if len(solid) > 1 else self.groups, key=lambda each: each.amount.estimate.value or 0)
        return [ordered[-1], ordered[0]] if len(ordered) > 1 else ordered

    def _means(self) -> list[str]:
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
        return ", ".join(f"{each.in_words}: {self.shown(each, value)}" for each, value in pairs) or self.subject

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
                | (
                    {"quantiles": {str(level): q.estimate.to_json() for level, q in each.quantiles.items()}}
                    if each.quantiles
                    else {}
                )
                for each in self.groups
            ],
        }
