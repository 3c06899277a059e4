"""The report on one run."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial

from manpan.analysis.points import LEVELS, SPREAD, TOP_SHARE
from manpan.analysis.precision import Width
from manpan.analysis.summary import Summary
from manpan.base.files import Json
from manpan.base.text import Text, Words, command_line
from manpan.engine.metrics.measures import MATCHES, SEAT_MATCHES, WINS, Group, Measure, Unit
from manpan.report import pictures
from manpan.report.about import about, adapted_caution, contest_title, heuristic_caution, subtitle
from manpan.report.document import Cell, Command, Document, Part, Picture, Section, Series, Table, Tile, when
from manpan.report.labels import FIGURE, OUT_OF, POINTS, STRATEGY, TAIL, VALUE, axis_title, band_label, percentile
from manpan.report.notables import notables_section
from manpan.report.numbers import Amount
from manpan.report.result import Page, Result
from manpan.report.run import imported
from manpan.report.run.figures import BALANCE_LEVELS, Figures, Headline
from manpan.report.run.findings import cautions, findings, headline_table, ranked, tiles, warnings
from manpan.store.folder import RunFolder
from manpan.store.imported import Imported

_AFTER = Text("Rounds played", "진행한 판 수")
_FROM = Text("Points (the start of each band)", "점수 (구간의 시작)")
_HAS_WINNER = "winner is not null"
_WHOSE = {
    "winner": Text("the winner's", "승자의"),
    "dealer": Text("the dealer's", "선의"),
    "seat": Text("the player's own", "그 사람 자신의"),
}


Figure = Callable[[int | None], Amount]
"""A function that gives one figure for a strategy, or for all the strategies together if it is passed None."""


class RunReport:
    def __init__(self, folder: RunFolder, figures: Figures) -> None:
        self._folder, self._plan, self._figures, self._catalogue = folder, folder.plan, figures, figures.catalogue
        self._strategies = figures.strategies
        self._mixed = len(self._strategies) > 1

    def document(self, widths: Sequence[Width], drawn: bool) -> Document:
        figures, catalogue, plan = self._figures, self._catalogue, self._plan
        sections = [
            Section(Text("Scoring frequencies", "득점 빈도"), self._groups(catalogue.scoring)),
            Section(catalogue.decisions_title, self._groups(catalogue.decisions)),
            Section(Text("Settlements", "정산"), [*self._settlement_shape(), *self._groups(catalogue.settlements)]),
            Section(
                Text("Seats and matches", "자리와 매치"),
                [*self._groups(catalogue.seating), *when(not figures.has_economy, *self._over_time())],
            ),
            Section(Text("What a hand is worth", "손패의 가치"), self._hands()),
            Section(Text("Rare events and streaks", "드문 일과 연승·연패"), self._rare()),
            notables_section(figures.notables, self._folder.path, drawn),
            about(plan, plan.players, plan.command()),
        ]
        if isinstance(plan, Imported):
            sections[-2:-1] = [*sections[-2:-1] * bool(plan.log.events), imported.section(self._folder, plan)]
        if figures.has_economy:
            sections.insert(0, Section(Text("The room's economy", "방의 경제"), self._economy()))
        elif self._mixed:
            sections.insert(0, Section(Text("The strategies", "전략별 성적"), self._group(catalogue.players)))
        title = contest_title(plan.game, [figures.label(s) for s in range(len(plan.labels))])
        opening = subtitle(plan, self._folder.played)
        if plan.match_rounds > 1:
            opening += Text(" · {n:,} rounds played", " · 모두 {n:,}판")(n=self._folder.rounds)
        plots = [part for section in sections for part in section.parts if isinstance(part, Picture)]
        return Document(
            title,
            opening,
            findings(figures),
            tiles(figures),
            [*self._gains(), *(each for name in ("histogram", "outcomes") for each in plots if each.name == name)],
            sections,
            catalogue.glossary,
            warnings(self._folder, widths),
            [*cautions(figures, widths), *adapted_caution(plan.game, plan.players), *heuristic_caution(plan)],
        )

    # Tables and pictures. When the players differ, each strategy gets its own column or line.

    def _name(self, strategy: int | None) -> str:
        return self._figures.label(strategy) if self._mixed else ""

    def _series(self, line: Mapping[str, Figure] | Mapping[int, Figure]) -> Series:
        drawn = self._strategies[1:] or self._strategies
        return {self._name(s): {place: figure(s) for place, figure in line.items()} for s in drawn}

    def _table(
        self,
        name: str,
        title: Words,
        head: Sequence[Words],
        rows: Iterable[tuple[Sequence[Cell], Callable[[int | None], Cell]]],
        note: str = "",
    ) -> Table:
        columns = [self._figures.label(s) for s in self._strategies] if self._mixed else [VALUE]
        cells = [[first, *map(figure, self._strategies), *rest] for (first, *rest), figure in rows]
        return Table(name, title, [head[0], *columns, *head[1:]], cells, note)

    def _groups(self, groups: Iterable[Group]) -> list[Part]:
        return [
            part
            for each in groups
            for part in (self._breakdown if each.by else self._grid if each.rows else self._group)(each)
        ]

    def _gains(self) -> list[Picture]:
        figures, net = self._figures, self._catalogue.net
        line = {figures.label(s): figures.amount(net, s) for s in ranked(figures)}
        return pictures.rows("gains", net.title, {"": line}, Text("won a round", "판당 금액(원)"))

    def _hands(self) -> list[Part]:
        more = Text("For any other question, start from:", "다른 것이 궁금하면 이 명령을 고쳐 쓰세요.")
        folder, hands = self._folder, self._figures.hands
        asked = [
            Command(command_line("ask", folder.path, "--measure", "wins", "--by", each.by.name, "--where", _HAS_WINNER))
            for each in hands
            if each.by
        ]
        return [*self._groups(hands), *when(asked and self._plan.tables, more), *asked[: self._plan.tables]]

    def _rare(self) -> list[Part]:
        figures, parts = self._figures, list[Part]()
        for group in figures.rare:
            parts += [Tile(each.title, figures.odds(each), each.basis.name) for each in group.measures]
            rows = (((each.title, each.basis.name), partial(figures.odds, each)) for each in group.measures)
            parts.append(self._table(group.name, group.title, (FIGURE, OUT_OF), rows, self._note(group)))
        return parts

    def _economy(self) -> list[Part]:
        catalogue, amount = self._catalogue, self._figures.amount
        flows = [each for group in catalogue.economy for each in group.measures if not each.off]
        room = [each for each in flows if not each.basis.whose]
        own = [
            *catalogue.players.measures,
            *(each for each in flows if each.basis.whose),
            *when(self._plan.rules["refills"], catalogue.risk_of_zero),
            catalogue.scalars["own_bust_rate"],
        ]
        title = catalogue.economy[0].title
        money = {str(each.title): amount(each) for each in room if each.unit is Unit.WON}
        rows = [(each.title, amount(each), each.basis.name) for each in room]
        return [
            *when(
                len(money) > 1, *pictures.rows("economy", title, {"": money}, Text("won a round", "판당 금액(원)")())
            ),
            *when(room, Table("economy", title, (FIGURE, VALUE, OUT_OF), rows)),
            *self._group(replace(catalogue.players, measures=own)),
            *self._over_time(),
        ]

    def _grid(self, group: Group) -> list[Part]:
        amount, first = self._figures.amount, group.row(0)
        lines = {str(name): group.row(place) for place, name in enumerate(group.rows)}
        head = [
            Text("Name", "이름"),
            *when(self._mixed, STRATEGY),
            *(f"{title} ({OUT_OF}: {each.basis.name})" for title, each in zip(group.columns, first, strict=True)),
        ]
        rows = [
            [name, *when(self._mixed, self._figures.label(s)), *(amount(each, s) for each in line)]
            for name, line in lines.items()
            for s in self._strategies
        ]
        place = next(place for place, each in enumerate(first) if each.name.endswith(":rate"))
        series = self._series({name: partial(amount, line[place]) for name, line in lines.items()})
        axis = axis_title(amount(first[place]), first[place].basis.name)
        drawn = pictures.rows(group.name, f"{group.title}: {str(group.columns[place]).lower()}", series, axis)
        return [*drawn, Table(group.name, group.title, head, rows, self._note(group))]

    def _note(self, group: Group) -> str:
        whose = Text(" or ", " 또는 ")().join(
            dict.fromkeys(str(_WHOSE[measure.basis.whose]) for measure in group.measures if measure.basis.whose)
        )
        split = Text("Split by {whose} strategy.", "{whose} 전략에 따라 나눴습니다.")(whose=whose)
        one_seat = Text(
            "Where a figure counts what any seat does, a strategy's counts one seat alone.",
            "누구든 한 일을 세는 수치라도 전략별 수치는 한 사람이 한 것만 셉니다.",
        )
        by_seat = self._mixed and any(each.basis.own_x is not None and each.basis.whose for each in group.measures)
        return " ".join([*when(group.note, str(group.note)), *when(self._mixed, split), *when(by_seat, str(one_seat))])

    def _group(self, group: Group) -> list[Part]:
        amount, first = self._figures.amount, group.measures[0]
        series = self._series({str(measure.title): partial(amount, measure) for measure in group.measures})
        axis = axis_title(amount(first), first.basis.name)
        drawn = pictures.rows(group.name, group.title, series, axis) if group.pictured else []
        rows = (((measure.title, measure.basis.name), self._of(measure)) for measure in group.measures)
        return [*drawn, self._table(group.name, group.title, (FIGURE, OUT_OF), rows, note=self._note(group))]

    def _of(self, measure: Measure) -> Callable[[int | None], Cell]:
        return lambda s: self._figures.amount(measure, s) if s is None or measure.basis.whose else ""

    def _breakdown(self, group: Group) -> list[Part]:
        figures, by = self._figures, group.by
        assert by
        group = replace(group, measures=[each for each in group.measures if each.y is not None])
        if not (bands := figures.bands_of(group.measures[0]) if group.measures else []):
            return []

        def panel(measure: Measure) -> pictures.Plot:
            series = self._series({band: partial(figures.amount, measure, band=band) for band in bands})
            return pictures.Plot(measure.title, axis_title(figures.amount(measure), measure.basis.name), series)

        head = [
            by.title,
            *when(self._mixed, STRATEGY),
            *(f"{measure.title} ({OUT_OF}: {measure.basis.name})" for measure in group.measures),
        ]
        rows = [
            [
                by.label(band),
                *when(self._mixed, figures.label(s)),
                *(figures.amount(measure, s, band) for measure in group.measures),
            ]
            for band in bands
            for s in self._strategies
        ]
        ends = dict.fromkeys((group.measures[0], group.measures[-1]))  # More panels would be too small to read.
        ticks = {band: by.label(band) for band in bands}
        drawn = pictures.curves(group.name, group.title, by.title, list(map(panel, ends)), ticks=ticks)
        return [*drawn, Table(group.name, group.title, head, rows, self._note(group))]

    def _settlement_shape(self) -> list[Part]:
        figures = self._figures
        if not figures.bands:
            return []
        inside = {band_label(band.start, band[-1]): partial(figures.within, band) for band in figures.bands}
        beyond = {band.start: partial(figures.at_least, band) for band in figures.bands}
        axis = axis_title(figures.within(figures.bands[0], None), WINS.name)
        histogram, head = Text("The points of a win", "이긴 판의 점수 분포"), (POINTS, OUT_OF)
        summary: list[tuple[Sequence[Cell], Figure]] = [
            *(((percentile(level), WINS.name), partial(figures.quantile, level)) for level in LEVELS),
            *(((each.title, each.basis.name), partial(figures.shape, each)) for each in (SPREAD, TOP_SHARE)),
        ]
        return [
            *pictures.bars(
                "histogram", histogram, _FROM, self._series({x.partition("–")[0]: f for x, f in inside.items()}), axis
            ),
            self._table("histogram", histogram, head, (((x, WINS.name), f) for x, f in inside.items())),
            *pictures.curves("tail", TAIL, POINTS, [pictures.Plot("", axis, self._series(beyond))], log=True),
            self._table("tail", TAIL, head, (((x, WINS.name), f) for x, f in beyond.items())),
            self._table("quantiles", Text("Quantiles of the points", "점수의 분위수"), (FIGURE, OUT_OF), summary),
        ]

    def _over_time(self) -> list[Part]:
        figures, times = self._figures, self._figures.checkpoints
        if not times:
            return []
        survival = (
            Text("Still playing, with the help of refills", "충전을 받아 가며 아직 치고 있는 비율")
            if self._plan.rules["refills"]
            else Text("Survival: no bust so far", "아직 파산하지 않은 비율")
        )
        spread = Text("The spread of balances", "잔액의 분포")
        lines = {self._name(s): {after: figures.surviving(after, s) for after in times} for s in self._strategies}
        own = Text(
            "All: out of {all}. A strategy: out of {own}.", "전체는 {all}, 전략별로는 {own} 가운데의 비율입니다."
        )(all=MATCHES.name, own=SEAT_MATCHES.name)
        balances = {(s, after): figures.balances(after, s) for s in self._strategies for after in times}
        levels = {level: percentile(level) for level in BALANCE_LEVELS}
        panels = [
            pictures.Plot(
                self._name(s),
                Text("Balance, won", "잔액(원)")(),
                {name: {after: balances[s, after][level] for after in times} for level, name in levels.items()},
            )
            for s in self._strategies[1:] or self._strategies
        ]
        rows = [
            [after, *when(self._mixed, figures.label(s)), *quantiles.values()]
            for (s, after), quantiles in balances.items()
        ]
        kept = Text(
            "Out of all players in all matches. A match that is over keeps its last balances.",
            "모든 매치의 모든 사람이 대상이며, 끝난 매치는 마지막 잔액을 그대로 씁니다.",
        )
        survivors = [((after,), partial(figures.surviving, after)) for after in times]
        plot = pictures.Plot("", axis_title(figures.surviving(times[0], None), MATCHES.name), lines)
        table = self._table("survival", survival, (_AFTER,), survivors, note=own if self._mixed else "")
        nobody_busts = figures.surviving(times[-1], None).estimate.value == 1
        return [
            *(replace(each, blank=nobody_busts) for each in pictures.curves("survival", survival, _AFTER, [plot])),
            replace(table, blank=nobody_busts),
            *pictures.curves("balances", spread, _AFTER, panels),
            Table("balances", spread, [_AFTER, *when(self._mixed, STRATEGY), *levels.values()], rows, kept),
        ]


def _widths(folder: RunFolder, summary: Summary) -> list[Width]:
    return folder.precision.widths(folder.plan, summary) if folder.precision else []


def _data(folder: RunFolder, figures: Headline, widths: Sequence[Width]) -> Json:
    progress: Json = {"complete": not folder.gaps(), "matches_played": folder.played, "rounds_played": folder.rounds}
    precision = {"precision": {str(each.figure): each.to_json() for each in widths}} if widths else {}
    progress |= imported.to_json(folder.plan) if isinstance(folder.plan, Imported) else {}
    return {"kind": "run", **folder.plan.to_json(), **progress, **figures.to_json(), **precision}


def run_page(folder: RunFolder, summary: Summary, drawn: bool) -> Page:
    figures, widths = Figures(folder.plan, summary), _widths(folder, summary)
    document = RunReport(folder, figures).document(widths, drawn)
    players = (table for table in document.parts(Table) if table.name == "players")
    return Page(document, _data(folder, figures, widths), [headline_table(figures, folder.rounds), *players])


def headline_alone(folder: RunFolder, summary: Summary) -> Result:
    plan = folder.plan
    figures, widths = Headline(plan, summary), _widths(folder, summary)
    sentences = [*warnings(folder, widths), *cautions(figures, widths), *adapted_caution(plan.game, plan.players)]
    return Result(
        _data(folder, figures, widths), sentences, folder.path, None, [headline_table(figures, folder.rounds)]
    )
