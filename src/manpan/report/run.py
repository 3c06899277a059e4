"""The report on one run."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from manpan.analysis import shapes
from manpan.base.files import Json
from manpan.base.text import Text
from manpan.engine.measures import MATCHES, PLAYERS, SEAT_MATCHES, WINS, Group, Measure, Unit
from manpan.report import pictures
from manpan.report.about import FIGURE, OUT_OF, STRATEGY, about, contest_title, skew_caution, subtitle, unfinished
from manpan.report.document import Cell, Document, Part, Section, Table, Words
from manpan.report.figures import BALANCE_LEVELS, Analysis, Headline
from manpan.report.notables import notables_section
from manpan.report.numbers import Amount

POINTS = Text("Points", "점수")
_AFTER = Text("Rounds played", "진행한 판 수")
PERCENTILE = Text("{level:g}th percentile", "{level:g}백분위수")
_WHOSE = {
    "winner": Text("the winner's", "승자의"),
    "dealer": Text("the dealer's", "선의"),
    "seat": Text("the player's own", "그 사람 자신의"),
}


def axis_title(amount: Amount, basis: Words) -> str:
    share, mean = (
        Text("{unit}, out of {basis}", "{unit} (분모: {basis})"),
        Text("{unit}, over {basis}", "{unit} ({basis} 평균)"),
    )
    return (share if amount.unit in (Unit.SHARE, Unit.PORTION) else mean)(unit=amount.axis, basis=basis)


def band_label(low: int, high: int) -> str:
    return f"{low:,}" if low == high else f"{low:,}–{high:,}"


def headline_table(figures: Headline) -> Table:
    rows = [(measure.title, figures.amount(measure), measure.basis.name) for measure in figures.headline]
    title = Text("Headline figures, from {rounds:,} rounds", "주요 수치 ({rounds:,}판)")(rounds=figures.folder.rounds)
    return Table(
        "headline",
        title,
        (FIGURE, Text("Value (95% interval)", "값 (95% 구간)"), OUT_OF),
        rows,
    )


def warnings(figures: Headline) -> list[str]:
    return [unfinished(figures.folder.played, figures.plan.matches)] if figures.folder.gaps() else []


def cautions(figures: Headline) -> list[str]:
    omitted = [str(figures.catalogue.single_rounds_omit)] if figures.plan.match_rounds == 1 else []
    return [*omitted, *skew_caution([measure.title for measure in figures.too_skewed(figures.headline)])]


class RunReport:
    def __init__(self, analysis: Analysis) -> None:
        self._figures, self._plan, self._catalogue = analysis, analysis.plan, analysis.catalogue
        self._strategies = analysis.strategies
        self._mixed = len(self._strategies) > 1

    def document(self) -> Document:
        figures, catalogue, plan = self._figures, self._catalogue, self._plan
        sections = [
            Section(Text("Scoring frequencies", "득점 빈도"), self._groups(catalogue.scoring)),
            Section(catalogue.decisions_title, self._groups(catalogue.decisions)),
            Section(Text("Settlements", "정산"), [*self._settlement_shape(), *self._groups(catalogue.settlements)]),
            Section(Text("Seats and matches", "자리와 매치"), [*self._groups(catalogue.seating), *self._over_time()]),
            notables_section(figures.notables),
            about(plan, plan.players, plan.command()),
        ]
        if self._mixed:
            sections.insert(0, Section(Text("The strategies", "전략별 성적"), self._group(PLAYERS)))
        title = contest_title(plan.game, plan.labels)
        opening = subtitle(plan, figures.folder.played)
        opening += Text(" · {n:,} rounds played", " · 모두 {n:,}판")(n=figures.folder.rounds) * (plan.match_rounds > 1)
        return Document(
            title, opening, self.findings(), sections, catalogue.glossary, warnings(figures), cautions(figures)
        )

    def findings(self) -> list[str]:
        figures, plan = self._figures, self._plan
        amounts = {name: figures.amount(measure) for name, measure in self._catalogue.scalars.items()}
        amounts |= {"median": figures.quantile(0.5, None), "top": figures.amount(figures.tails[None][1])}
        sentences = [
            Text(
                "The dealer wins {dealer_win_rate} of the rounds that have a winner; "
                "an even share would be {even:.0%}.",
                "승자가 있는 판에서 선의 승률은 {dealer_win_rate}입니다. 공평하다면 {even:.0%}입니다.",
            ),
            Text(
                "A win is worth {mean_points} on average and {median} at the median. "
                "The top 1% of wins hold {top} of all points.",
                "이긴 판의 점수는 평균 {mean_points}, 중앙값 {median}입니다. "
                "상위 1%의 판이 차지하는 몫은 전체 점수의 {top}입니다.",
            ),
            Text("A round moves {money_per_round}.", "한 판에 오가는 돈은 {money_per_round}입니다."),
            *self._catalogue.findings,
        ]
        if plan.match_rounds > 1:
            bust = Text(
                "With {bankroll:,} won each, {bust_rate} of {length:,}-round matches end in a bust.",
                "{bankroll:,}원으로 시작하는 {length:,}판짜리 매치의 {bust_rate}에서 누군가 파산합니다.",
            )
            sentences.append(bust)
        undefined = [f"{{{name}}}" for name, amount in amounts.items() if amount.estimate.value is None]
        known: Json = {
            **amounts,
            "even": 1 / plan.seats,
            "bankroll": plan.rules["bankroll"],
            "length": plan.match_rounds,
        }
        found = [sentence(**known) for sentence in sentences if not any(name in sentence.en for name in undefined)]
        result = Text(
            "{name} makes {net} a round, and wins {wins} of its rounds that have a winner.",
            "{name}: 한 판에 {net}, 승률 {wins}.",
        )
        win_rate, net = PLAYERS.measures
        by_strategy = [
            result(name=figures.label(s), net=figures.amount(net, s), wins=figures.amount(win_rate, s))
            for s in self._strategies[1:]
        ]
        return [*by_strategy, *found] or [str(Text("No match has been finished yet.", "아직 끝난 매치가 없습니다."))]

    # Tables and charts, with a column or a line for each strategy when players differ

    def _series(self, line: Callable[[int | None], Mapping[Any, Amount]]) -> pictures.Series:
        return {self._figures.label(s) if self._mixed else "": line(s) for s in self._strategies[self._mixed :]}

    def _table(
        self,
        name: str,
        title: Words,
        head: Sequence[Words],
        rows: Iterable[tuple[Sequence[Any], Callable[[int | None], Cell]]],
        **more: Any,
    ) -> Table:
        columns = [self._figures.label(s) for s in self._strategies] if self._mixed else [Text("Value", "값")]
        return Table(
            name,
            title,
            [head[0], *columns, *head[1:]],
            [[first, *map(amount, self._strategies), *rest] for (first, *rest), amount in rows],
            **more,
        )

    def _groups(self, groups: Iterable[Group]) -> list[Part]:
        return [part for group in groups for part in (self._breakdown(group) if group.by else self._group(group))]

    def _note(self, group: Group) -> str:
        whose = Text(" or ", " 또는 ")().join(
            dict.fromkeys(str(_WHOSE[measure.basis.whose]) for measure in group.measures if measure.basis.whose)
        )
        split = Text("Split by {whose} strategy.", "{whose} 전략에 따라 나눴습니다.")(whose=whose) * self._mixed
        return f"{group.note or ''} {split}".strip()

    def _group(self, group: Group) -> list[Part]:
        amount, first = self._figures.amount, group.measures[0]
        series = self._series(lambda s: {str(measure.title): amount(measure, s) for measure in group.measures})
        drawn = (
            pictures.dots(group.name, group.title, series, axis_title(amount(first), first.basis.name)) * group.charted
        )
        rows = (((measure.title, measure.basis.name), self._of(measure)) for measure in group.measures)
        return [*drawn, self._table(group.name, group.title, (FIGURE, OUT_OF), rows, note=self._note(group))]

    def _of(self, measure: Measure) -> Callable[[int | None], Cell]:
        return lambda s: self._figures.amount(measure, s) if s is None or measure.basis.whose else ""

    def _breakdown(self, group: Group) -> list[Part]:
        figures, by = self._figures, group.by
        assert by
        bands = figures.bands_of(group.measures[0])
        if not bands:
            return []

        def panel(measure: Measure) -> pictures.Panel:
            series = self._series(lambda s: {band: figures.amount(measure, s, band) for band in bands})
            return pictures.Panel(measure.title, axis_title(figures.amount(measure), measure.basis.name), series)

        head = [
            by.title,
            *[STRATEGY] * self._mixed,
            *(f"{measure.title} ({OUT_OF}: {measure.basis.name})" for measure in group.measures),
        ]
        rows = [
            [
                by.label(band),
                *[figures.label(s)] * self._mixed,
                *(figures.amount(measure, s, band) for measure in group.measures),
            ]
            for band in bands
            for s in self._strategies
        ]
        ticks = {band: by.label(band) for band in bands}
        drawn = pictures.curves(group.name, group.title, by.title, list(map(panel, group.measures)), ticks=ticks)
        return [*drawn, Table(group.name, group.title, head, rows, self._note(group), folded=bool(drawn))]

    def _settlement_shape(self) -> list[Part]:
        figures = self._figures
        if not figures.bands:
            return [Text("No round had a winner.", "승자가 있는 판이 없었습니다.")]
        inside = {band_label(band.start, band.stop - 1): shapes.within(band) for band in figures.bands}
        beyond = {band.start: shapes.at_least(band.start) for band in figures.bands}
        axis = axis_title(figures.amount(shapes.within(figures.bands[0])), WINS.name)
        histogram, tail = (
            Text("The points of a win", "이긴 판의 점수 분포"),
            Text("The tail: wins of at least so many points", "꼬리: 그 점수 이상인 판"),
        )
        tails = self._series(lambda s: {x: figures.amount(measure, s) for x, measure in beyond.items()})
        summary: list[Any] = [
            ((PERCENTILE(level=100 * level), WINS.name), lambda s, level=level: figures.quantile(level, s))
            for level in shapes.LEVELS
        ]
        summary += [
            ((m.title, m.basis.name), lambda s, place=place: figures.amount(figures.tails[s][place], s))
            for place, m in enumerate(figures.tails[None])
        ]
        return [
            *pictures.bars(
                "histogram",
                histogram,
                POINTS,
                self._series(lambda s: {x: figures.amount(m, s) for x, m in inside.items()}),
                axis,
            ),
            self._table(
                "histogram",
                histogram,
                (POINTS, OUT_OF),
                (((x, WINS.name), self._of(m)) for x, m in inside.items()),
                folded=True,
            ),
            *pictures.curves("tail", tail, POINTS, [pictures.Panel("", axis, tails)], log=True),
            self._table(
                "tail", tail, (POINTS, OUT_OF), (((x, WINS.name), self._of(m)) for x, m in beyond.items()), folded=True
            ),
            self._table("quantiles", Text("Quantiles of the points", "점수의 분위수"), (FIGURE, OUT_OF), summary),
        ]

    def _over_time(self) -> list[Part]:
        figures, times = self._figures, self._figures.checkpoints
        if not times:
            return []

        def alive(strategy: int | None, after: int) -> Amount:
            return figures.amount(shapes.surviving(after)[strategy is not None], strategy)

        survival, spread = (
            Text("Survival: no bust so far", "생존 곡선: 아직 파산하지 않은 비율"),
            Text("The spread of balances", "잔액의 분포"),
        )
        lines = {
            figures.label(s) if self._mixed else "": {after: alive(s, after) for after in times}
            for s in self._strategies
        }
        own = Text("All: out of {all}. A strategy: out of {own}.", "전체의 분모는 {all}, 전략별 분모는 {own}입니다.")(
            all=MATCHES.name, own=SEAT_MATCHES.name
        )
        balances = {(s, after): figures.balances(after, s) for s in self._strategies for after in times}
        levels = {level: PERCENTILE(level=100 * level) for level in BALANCE_LEVELS}
        panels = [
            pictures.Panel(
                figures.label(s) * self._mixed,
                Text("Balance, won", "잔액(원)")(),
                {name: {after: balances[s, after][level] for after in times} for level, name in levels.items()},
            )
            for s in self._strategies[self._mixed :]
        ]
        rows = [[after, *[figures.label(s)] * self._mixed, *found.values()] for (s, after), found in balances.items()]
        kept = Text(
            "Out of all players in all matches. A match that is over keeps its last balances.",
            "모든 매치의 모든 사람이 대상이며, 끝난 매치는 마지막 잔액을 그대로 씁니다.",
        )
        survivors: list[Any] = [((after,), lambda s, after=after: alive(s, after)) for after in times]
        return [
            *pictures.curves(
                "survival",
                survival,
                _AFTER,
                [pictures.Panel("", axis_title(alive(None, times[0]), MATCHES.name), lines)],
            ),
            self._table("survival", survival, (_AFTER,), survivors, note=own * self._mixed, folded=True),
            *pictures.curves("balances", spread, _AFTER, panels),
            Table("balances", spread, [_AFTER, *[STRATEGY] * self._mixed, *levels.values()], rows, kept, folded=True),
        ]
