"""The report on a comparison."""

from collections.abc import Callable
from pathlib import Path

from manpan.analysis.notables import notables
from manpan.base.text import Text, command_line
from manpan.engine.metrics.measures import WINS, Unit
from manpan.report import heat, pictures
from manpan.report.about import about, contest_title, subtitle, unfinished
from manpan.report.document import Document, Part, Picture, Section, Table, Tile, when
from manpan.report.labels import EDGE, EDGE_AXIS, FAIR, STRATEGY
from manpan.report.notables import notables_section
from manpan.report.numbers import Amount
from manpan.report.result import Page
from manpan.simulate.plan import bankroll_flags
from manpan.studies.compare.design import Pair
from manpan.studies.compare.findings import PART_TITLES, Findings
from manpan.studies.compare.measure import PARTS, Standings

_OPPONENT, _NET = Text("Opponent", "상대"), Text("Net after fees", "수수료를 뺀 순수익")
_WIN_RATE = Text("Win rate", "승률")
_LEAD_ROWS = 7
_ADJUSTED, _PLAIN = Text("Edge, less luck", "운을 뺀 판당 우위"), Text("Edge as played", "실제 판당 우위")


class _Page:
    def __init__(self, findings: Findings) -> None:
        self._findings = findings
        self._design = findings.standings.comparison
        self._plan = findings.standings.comparison.plan

    def pairs_table(self) -> Table:
        undecided, charged = Text("cannot tell", "판정 불가"), self._plan.rules["fee_percent"]
        rows = [
            (
                *(self._findings.names[number] for number in pair),
                self._findings.edge(pair),
                *([self._findings.plain_edge(pair)] if self._design.adjust_luck else []),
                *when(charged, self._findings.net(pair)),
                self._findings.money(pair),
                self._findings.win_rate(pair),
                undecided
                if (winner := self._findings.standings.winner(pair)) is None
                else self._findings.names[winner],
            )
            for pair in self._design.pairs()
        ]
        edges = (_ADJUSTED, _PLAIN) if self._design.adjust_luck else (EDGE,)
        head = (
            STRATEGY,
            _OPPONENT,
            *edges,
            *when(charged, _NET),
            Text("Edge in won", "판당 우위(원)"),
            _WIN_RATE,
            Text("Better", "더 나은 쪽"),
        )
        note = Text(
            "Each deal is played once with the strategy in every seat and its opponent in the others. "
            "The edge is its net money, less the mean of all seats, "
            "over all rounds, in points. The win rate is out of {wins}; an even one is {even:.0%}.",
            "같은 패를 그 전략이 모든 자리에 한 번씩 앉아 칩니다. "
            "우위는 순수익에서 모든 자리의 평균을 빼고 점수로 나타낸 값입니다. "
            "승률은 {wins} 가운데의 비율이며, 대등하면 {even:.0%}입니다.",
        )
        return Table("pairs", Text("Each pair", "맞대결"), head, rows, note(wins=WINS.name, even=1 / self._plan.seats))

    def strategies_table(self) -> Table:
        findings, ratings, timed = self._findings, self._findings.standings.ratings, self._design.cpu_seconds
        mixed = self._design.gauntlet and ratings  # In a gauntlet the opponents differ, so mean edges mislead.
        rows = [
            (
                rank,
                findings.names[number],
                *([Amount(ratings[number], Unit.POINTS, change=True)] if ratings else []),
                *when(not mixed, findings.edge(number)),
                findings.win_rate(number),
                findings.opponents(number),
                *([_cpu_time(timed[number])] if timed else []),
            )
            for rank, number in enumerate(findings.standings.ranking(), 1)
        ]
        head = (
            Text("Rank", "순위"),
            STRATEGY,
            *when(ratings, Text("Rating", "레이팅")),
            *when(not mixed, Text("Mean edge over the others", "다른 전략들에 대한 평균 우위")),
            _WIN_RATE,
            _OPPONENT,
            *when(timed, Text("CPU time a round", "판당 연산 시간")),
        )
        rating = Text(
            "Ratings add up to 0, and the gap between two is the edge that all the results together suggest.",
            "레이팅의 합은 0이고, 두 레이팅의 차이는 모든 결과를 종합해 추정한 우위입니다.",
        )
        timing = Text(
            "CPU time is for one seat, from a short self-play on the machine that played, and is rough.",
            "연산 시간은 한 자리 기준이며, 실행한 컴퓨터에서 같은 전략끼리 잠깐 쳐서 잰 대략적인 값입니다.",
        )
        note = " ".join(map(str, (*when(ratings, rating), *when(timed, timing))))
        return Table("ranking", Text("Each strategy", "전략별 성적"), head, rows, note)

    def _by_opponent(
        self, name: str, title: Text, of: Callable[[Pair], Amount], axis: Text, most: int | None = None
    ) -> list[Picture]:
        """Draw a gauntlet as a bar for each opponent of the first strategy."""
        names = self._findings.names
        heading = Text("{title}: {name} against each opponent", "{title}: {name} 전략의 상대별 성적")
        line = {names[pair[1]]: of(pair) for pair in self._design.pairs()[:most]}
        return pictures.rows(name, heading(title=title, name=names[0]), {"": line}, axis)

    def _matrix(self) -> list[Part]:
        if self._design.gauntlet:
            wins = Text("%, out of {wins}", "% ({wins} 가운데)").filled(wins=WINS.name)
            return [
                *self._by_opponent("gauntlet", EDGE, self._findings.edge, EDGE_AXIS),
                *self._by_opponent("win_rates", _WIN_RATE, self._findings.win_rate, wins),
            ]
        order = self._findings.standings.ranking()
        cells: dict[heat.Place, Amount] = {}
        doubtful: set[heat.Place] = set()
        for a, b in self._design.pairs():
            own = self._findings.edge((a, b))
            mirrored = {(b, a): Amount(-own.estimate, own.unit, change=True)} if self._plan.seats == 2 else {}
            for (row, column), amount in {(a, b): own, **mirrored}.items():
                cells[self._findings.names[row], self._findings.names[column]] = amount
                doubtful |= (
                    {(self._findings.names[row], self._findings.names[column])}
                    if self._findings.standings.winner((a, b)) is None
                    else set()
                )
        names = [self._findings.names[number] for number in order]
        grid = heat.Grid(Text("Hatched: cannot tell", "빗금: 판정 불가"), names, names, cells, frozenset(doubtful))
        return [
            *heat.heat_map(
                "matrix",
                Text("Each row's edge over each column", "행의 전략이 열의 전략에 갖는 우위"),
                grid,
                STRATEGY,
                _OPPONENT,
                str(EDGE_AXIS),
            ),
        ]

    def _sources(self) -> list[Part]:
        pairs, title = self._design.pairs(), Text("The parts of each edge", "우위의 구성")
        series = {
            str(words): {self._findings.title(pair): self._findings.part(pair, name) for pair in pairs}
            for name, words in zip(PARTS[:3], PART_TITLES, strict=False)
        }
        rows = [(self._findings.title(pair), *(self._findings.part(pair, name) for name in PARTS)) for pair in pairs]
        note = Text(
            "The parts add up to the edge as played. Wins and losses are measured against an ordinary win: "
            "the mean when the opponent plays itself.",
            "구성 요소를 모두 더하면 실제로 친 우위가 됩니다. "
            "이기고 진 크기는 상대끼리 칠 때의 평균적인 한 판과 견주었습니다.",
        )
        return [
            *pictures.rows("parts", title, series, str(EDGE_AXIS)),
            Table("parts", title, (Text("Pair", "대결"), *PART_TITLES), rows, note),
        ]

    def _opening(self) -> tuple[list[Tile], list[Picture]]:
        findings, design = self._findings, self._design
        against, note = Text("Against {name}", "{name} 상대"), Text("a round · wins {rate}", "판당 · 승률 {rate}")
        deals = Tile(Text("Matches in each seating", "자리마다 친 매치"), findings.standings.matches)
        if len(findings.names) > 2 and design.gauntlet:
            tiles = [
                Tile(
                    against(name=findings.names[pair[1]]), findings.edge(pair), note(rate=findings.win_rate(pair).brief)
                )
                for pair in design.pairs()[:4]
            ]
            name = "answer" if len(design.pairs()) > _LEAD_ROWS else "gauntlet"
            lead = self._by_opponent(name, EDGE, findings.edge, EDGE_AXIS, _LEAD_ROWS)
            return [*tiles, Tile(_WIN_RATE, findings.win_rate(0), findings.names[0]), deals], lead
        if len(findings.names) > 2:
            ranked = findings.standings.ranking()[:_LEAD_ROWS]
            line = {findings.names[number]: findings.edge(number) for number in ranked}
            tiles = [Tile(findings.names[n], findings.edge(n), note(rate=findings.win_rate(n).brief)) for n in ranked]
            return [*tiles[:5], deals], pictures.rows("answer", Text("The ranking", "순위"), {"": line}, EDGE_AXIS)
        pair = design.pairs()[0]
        parts = {
            str(title).capitalize(): findings.part(pair, name)
            for name, title in zip(PARTS[:3], PART_TITLES, strict=False)
        }
        tiles = [
            Tile(_ADJUSTED if design.adjust_luck else EDGE, findings.edge(pair), findings.title(pair)),
            Tile(_WIN_RATE, findings.win_rate(pair), FAIR(share=1 / self._plan.seats)),
            *when(self._plan.rules["fee_percent"], Tile(_NET, findings.net(pair))),
            *(Tile(title, amount) for title, amount in parts.items()),
        ]
        whole = {str(_PLAIN if design.adjust_luck else EDGE): findings.plain_edge(pair), **parts}
        return tiles, pictures.rows("answer", Text("The edge and its parts", "우위와 그 내역"), {"": whole}, EDGE_AXIS)

    def document(self, folder: Path, complete: bool, drawn: bool) -> Document:
        plan, design = self._plan, self._design
        findings = self._findings
        kinds = (
            {str(_ADJUSTED): findings.edge, str(_PLAIN): findings.plain_edge}
            if design.adjust_luck
            else {"": findings.edge}
        )
        series = {name: {findings.title(pair): edge(pair) for pair in design.pairs()} for name, edge in kinds.items()}
        edges = pictures.rows("edges", EDGE, series, str(EDGE_AXIS))
        specs = [player.stated(plan.game) for player in design.players]
        switches = (
            *when(design.until_decided, "--until-decided"),
            *when(design.adjust_luck, "--adjust-luck"),
            *when(design.gauntlet, "--gauntlet"),
        )
        seating = Text("{pair}, in seat {seat}", "{pair}, {seat}번 자리")
        seatings = {
            arm: seating(pair=findings.title(pair), seat=seat)
            for pair in design.pairs()
            for seat, arm in enumerate(design.arms_of(pair))
        }
        sections = [
            Section(
                Text("Ranking", "순위"), [self.strategies_table(), *(self._matrix() if len(design.players) > 2 else ())]
            ),
            Section(Text("Edges", "우위"), [*edges, self.pairs_table()]),
            Section(Text("Where the edges come from", "우위의 내역"), self._sources()),
            notables_section(notables(self._findings.standings.summary, plan.catalogue), folder, drawn, seatings),
            about(
                plan,
                design.players,
                command_line("compare", *specs, *plan.flags(), *bankroll_flags(design.players), *switches),
            ),
        ]
        return Document(
            contest_title(plan.game, self._findings.names),
            subtitle(plan, self._findings.standings.matches),
            self._findings.sentences(),
            *self._opening(),
            sections,
            plan.catalogue.glossary,
            [] if complete else [unfinished(self._findings.standings.matches, plan.matches)],
            self._findings.cautions(),
            self._findings.methods(),
        )


def _cpu_time(seconds: float) -> str:
    unit, scale = ("s", 1) if seconds >= 1 else ("ms", 1e3) if seconds >= 1e-3 else ("µs", 1e6)
    return f"{float(f'{seconds * scale:.2g}'):g} {unit}"


def comparison_page(standings: Standings, folder: Path, complete: bool, drawn: bool) -> Page:
    findings = Findings(standings)
    page = _Page(findings)
    tables = [page.strategies_table(), page.pairs_table()]
    return Page(page.document(folder, complete, drawn), findings.to_json(complete), tables)
