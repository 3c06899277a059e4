"""The page of an economy study."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from manpan.analysis.worlds import WorldMeasure, seats_in
from manpan.base.text import Text, Words, command_line
from manpan.base.values import spelled_list
from manpan.optimise.targets import VERDICTS
from manpan.optimise.varied import BASELINE
from manpan.players.withheld import without_folder
from manpan.report import pictures
from manpan.report.about import about, subtitle
from manpan.report.changes import CHANGE
from manpan.report.document import Document, Name, Part, Picture, Section, Series, Table, Tile, when
from manpan.report.labels import MEANING, NOTE, SETTING, STRATEGY, VALUE, axis_title
from manpan.report.names import player_name, settings_in_words
from manpan.report.numbers import Judged
from manpan.report.result import Page
from manpan.simulate.plan import repeated
from manpan.simulate.service.settings import Channel, Daily, Group
from manpan.studies.economy.design import SERVICE_FILE
from manpan.studies.economy.figures import ALL_IN, GROWTH, MONEY
from manpan.studies.economy.findings import SINKS, SOURCES, Findings

_DAY, _FIGURE, _VARIANT = Text("Day", "날"), Text("Figure", "지표"), Text("Variant", "변형")
_LAST_DAY = Text("the last day", "마지막 날")
_KINDS = {"group": Text("Group", "그룹"), "channel": Text("Channel", "채널")}
_KEY_FIGURES = (GROWTH, "fees_per_day", "refills_per_day", ALL_IN)
_MOST_LINES, _OPENING_VARIANTS, _MOST_PAIRS = 7, 4, 20
_GLOSSARY = {
    Text("all-in", "올인"): Text(
        "a sitting that leaves an account below every channel's entry",
        "치고 난 잔액이 어느 채널의 입장 금액에도 못 미치는 것",
    ),
    Text("world", "세계"): Text("one independent copy of the service", "서로 독립인 서비스의 사본 하나"),
    Text("Gini coefficient", "지니 계수"): Text(
        "0 if all balances are equal, and 1 if one account has everything",
        "잔액이 모두 같으면 0, 한 계정이 다 가지면 1",
    ),
}


class _Page:
    def __init__(self, findings: Findings) -> None:
        self._findings = findings
        self._arm = findings.baseline
        self._service = findings.design.plan
        self._measures = findings.measures

    def _of(self, kind: str) -> dict[str, dict[str, WorldMeasure]]:
        """The measures of each group, or of each channel."""
        return self._arm.split(self._measures)[1 if kind == "group" else 2]

    def _title(self, measure: WorldMeasure) -> Name:
        """A figure's title without the name of its group or channel."""
        whose = f" ({measure.name.partition('[')[2][:-1]})"
        return Name.of(str(measure.title).removesuffix(whose), measure.plain_name)

    def _curves(self, name: str, title: Words, series: Series, axis: Words = "") -> list[Picture]:
        first = next(iter(next(iter(series.values())).values()))
        return pictures.curves(name, title, _DAY, [pictures.Plot("", str(axis or first.axis), series)])

    def _by_day(self, name: str, title: Words, lines: Mapping[str, WorldMeasure], axis: Words = "") -> list[Picture]:
        if all(each.off for each in lines.values()):
            return []
        series = {label: self._arm.curve(self._findings.books, each) for label, each in lines.items()}
        return self._curves(name, title, series, axis)

    def _each_by_day(self, kind: str, key: str, axis: Words = "") -> list[Picture]:
        lines = {name: own[key] for name, own in self._of(kind).items()}
        return self._by_day(f"{key}_by_{kind}", self._title(next(iter(lines.values()))), lines, axis)

    def whole(self) -> Table:
        rows = [
            (self._title(each), self._arm.amount(key), _LAST_DAY if each.last_day else each.basis.name)
            for key, each in self._measures.items()
            if not each.scope
        ]
        head = (_FIGURE, Text("Value (95% interval)", "값 (95% 구간)"), Text("Out of, or over", "기준"))
        return Table("service", Text("The whole service", "서비스 전체"), head, rows)

    def _side_by_side(self, kind: str, title: Text) -> Table:
        parts = self._of(kind)
        first = next(iter(parts.values()))
        rows = [
            (self._title(first[key]), *(self._arm.amount(own[key].name) for own in parts.values())) for key in first
        ]
        return Table(f"{kind}s", title, (_FIGURE, *parts), rows)

    def brief(self, kind: str, keys: Sequence[str]) -> Table:
        parts = self._of(kind)
        head = (_KINDS[kind], *(self._title(next(iter(parts.values()))[key]) for key in keys))
        rows = [(name, *(self._arm.amount(own[key].name).brief for key in keys)) for name, own in parts.items()]
        return Table(f"{kind}s", Text("By {kind}", "{kind}별")(kind=str(_KINDS[kind]).lower()), head, rows)

    def _money_by_day(self) -> list[Picture]:
        findings = self._findings
        series: Series = {
            findings.labels[name]: arm.money_by_day for name, arm in list(findings.arms.items())[:_MOST_LINES]
        }
        return self._curves("money", self._measures[MONEY].title, series)

    def lead(self) -> list[Picture]:
        solution = self._findings.solution
        return [*(solution.lead() if solution else []), *self._money_by_day()]

    def _money(self) -> list[Part]:
        flows = {
            str(name): self._measures[key] for key, name in (SOURCES | SINKS).items() if not self._measures[key].off
        }
        return [
            *self._money_by_day(),
            *self._by_day(
                "sources", Text("Where money comes from and goes, each day", "하루에 들어오고 나가는 돈"), flows
            ),
            *self._by_day("growth", self._measures[GROWTH].title, {"": self._measures[GROWTH]}),
            self.whole(),
        ]

    def _channels(self) -> list[Part]:
        books, service, seats = self._findings.books, self._service, Text("seats a day", "하루에 앉은 자리")
        sitting = {
            group: {name: self._arm.shown(each := seats_in(group, name), books.sums(each)) for name in service.channels}
            for group in service.groups
        }
        panels = [
            pictures.Plot(
                name, str(seats), {group: self._arm.curve(books, seats_in(group, name)) for group in service.groups}
            )
            for name in service.channels
        ]
        who = Text("Who sits in which channel", "어느 그룹이 어느 채널에 앉는가")
        return [
            *self._each_by_day("channel", "seats_per_day", seats),
            *self._each_by_day("channel", "waiting_rate"),
            *pictures.curves("seating", who, _DAY, panels),
            self._side_by_side("channel", Text("Each channel", "채널별 수치")),
            Table(
                "seating",
                who,
                (_KINDS["group"], *service.channels),
                [(name, *each.values()) for name, each in sitting.items()],
            ),
        ]

    def _groups(self) -> list[Part]:
        keys = (ALL_IN, "survival_rate", "never_all_in_rate", "mean_balance")
        return [
            *(picture for key in keys for picture in self._each_by_day("group", key)),
            self._side_by_side("group", Text("Each group", "그룹별 수치")),
        ]

    def _winnings(self) -> list[Part]:
        turned = dict(
            (pair[::-1], replace(each, estimate=-each.estimate)) if (each.estimate.value or 0) < 0 else (pair, each)
            for pair, each in self._findings.won_from.items()
        )
        pairs = sorted(turned, key=lambda pair: -(turned[pair].estimate.value or 0))
        label = Text("{winner} from {loser}", "{loser}에서 {winner}으로")
        title = Text("Won a day, before fees", "하루에 딴 돈(수수료를 떼기 전)")
        line = {label(winner=winner, loser=loser): turned[winner, loser] for winner, loser in pairs[:_MOST_PAIRS]}
        head = (Text("Winner", "딴 그룹"), Text("Loser", "잃은 그룹"), title)
        return [
            *pictures.rows("winnings", title, {"": line}, Text("won", "원")),
            Table("winnings", title, head, [(*pair, turned[pair]) for pair in pairs], folded=len(pairs) > 1),
        ]

    def _inequality(self) -> list[Part]:
        balances = {str(self._measures[key].title): self._measures[key] for key in ("mean_balance", "median_balance")}
        gini, richest = self._measures["gini"], self._measures["richest_tenth_share"]
        return [
            *self._by_day("gini", gini.title, {"": gini}, gini.title),
            *self._by_day("richest_tenth", richest.title, {"": richest}),
            *self._by_day("balances", Text("The mean and the median balance", "잔액의 평균과 중앙값"), balances),
        ]

    def _settling(self) -> list[Part]:
        verdicts = {
            True: Text("settled", "안정"),
            False: Text("still moving", "변하는 중"),
            None: Text("unclear", "불분명"),
        }
        rows = [
            (Name.of(str(self._measures[key].title), key), *each[:3], verdicts[each.settled])
            for key, each in self._arm.drifts.items()
        ]
        head = (
            _FIGURE,
            Text("The quarter before", "그 앞 4분의 1"),
            Text("The last quarter", "마지막 4분의 1"),
            CHANGE,
            NOTE,
        )
        note = Text(
            "A figure still moves if it clearly changed by over 2%, and has settled if it surely changed by under 10%.",
            "2% 넘게 분명히 달라졌으면 변하는 중으로, 달라진 폭이 확실히 10% 안이면 안정된 것으로 봅니다.",
        )
        return [
            self._findings.settling(),
            Table("settling", Text("The last quarter of the days", "기간의 마지막 4분의 1"), head, rows, note),
        ]

    def decision(self, names: Iterable[str]) -> Table:
        findings, targets = self._findings, self._findings.design.targets
        keys = list(dict.fromkeys([*(each.metric for each in targets[:2]), *_KEY_FIGURES]))[:4]

        def cell(name: str, key: str) -> Judged:
            amount, trend = findings.arms[name].amount(key), 0
            if name != BASELINE and key in findings.clear[name]:
                trend = 1 if (findings.changes[name][key].value or 0) > 0 else -1
            verdict = f"{'▲' if trend > 0 else '▼'} {findings.change(name, key).brief.lstrip('+-')}" if trend else ""
            return Judged(**vars(amount), verdict=verdict, trend=trend)

        def verdict(name: str) -> Text:
            verdicts = {*findings.judged(name).values()}
            return VERDICTS[next(each for each in ("misses", "undecided", "meets") if each in verdicts)]

        rows = [
            (findings.labels[name], *(cell(name, key) for key in keys), *([verdict(name)] if targets else []))
            for name in (BASELINE, *names)
        ]
        head = (
            _VARIANT,
            *(Name.of(str(self._measures[key].title), key) for key in keys),
            *when(targets, Text("Targets", "목표")),
        )
        return Table("decision", Text("What each variant does", "변형별 영향"), head, rows)

    def _variants(self) -> list[Part]:
        findings, parts = self._findings, list[Part]()
        for key in (GROWTH, ALL_IN) if findings.variants else ():
            line = {findings.labels[name]: findings.change(name, key) for name in findings.variants}
            title = Text("Change: {title}", "변화: {title}")(title=self._measures[key].title)
            parts += pictures.rows(
                f"forest_{key}",
                title,
                {"": line},
                axis_title(findings.change(findings.variants[0], key), self._measures[key].basis.name),
            )
        for name in findings.variants:
            arm, clear = findings.arms[name], Text("clear", "분명함")
            rows = [
                (
                    Name.of(str(each.title), key),
                    arm.amount(key),
                    findings.change(name, key),
                    clear if key in findings.clear[name] else "",
                )
                for key, each in arm.measures.items()
            ]
            parts.append(Table(name, findings.labels[name], (_FIGURE, VALUE, CHANGE, NOTE), rows))
        return [*when(findings.variants, self.decision(findings.variants)), *parts]

    def _described(self) -> list[Part]:
        service, game = self._service, self._service.game

        def cells(kind: type[Channel | Group], values: Mapping[str, object]) -> list[object]:
            return [values[key] for key in kind.fields]

        def head(kind: type[Channel | Group]) -> list[Name]:
            return [Name.of(str(kind.title_of(key)), key) for key in kind.fields]

        daily = [
            (Name.of(str(Daily.title_of(key)), key), service.daily[key], each.help)
            for key, each in Daily.declared().items()
        ]
        channels = [
            (name, *cells(Channel, each), settings_in_words(game, each["rules"]))
            for name, each in service.channels.items()
        ]
        players = (player_name(game, player.label) for player in service.players)
        groups = [
            (name, player, *cells(Group, each))
            for (name, each), player in zip(service.groups.items(), players, strict=True)
        ]
        return [
            Table("daily_settings", Text("Each day", "하루의 설정"), (SETTING, VALUE, MEANING), daily),
            Table(
                "channel_settings",
                Text("The channels", "채널의 설정"),
                (_KINDS["channel"], *head(Channel), Text("Its own rules", "채널만의 규칙")),
                channels,
            ),
            Table(
                "group_settings", Text("The groups", "그룹의 설정"), (_KINDS["group"], STRATEGY, *head(Group)), groups
            ),
        ]

    def _command(self, folder: Path) -> str:
        design = self._findings.design
        return command_line(
            "economy",
            Path(without_folder(folder)) / SERVICE_FILE,
            *repeated("--vary", (f"{name}={spelled_list(values)}" for name, values in design.sweeps.items())),
            *when(design.grid, "--grid"),
            *repeated("--solve", [str(design.solved)] if design.solved else []),
            *repeated("--target", map(str, design.targets)),
        )

    def _sections(self, folder: Path) -> list[Section]:
        findings = self._findings
        made = about(self._service, findings.design.own_players(), self._command(folder))
        return [
            Section(Text("The search", "값 찾기"), findings.solution.parts() if findings.solution else []),
            Section(Text("Variants", "변형"), self._variants()),
            Section(Text("The money", "돈의 흐름"), self._money()),
            Section(Text("Has it settled?", "안정되었는가"), self._settling()),
            Section(Text("Channels", "채널"), self._channels()),
            Section(Text("Groups", "그룹"), self._groups()),
            Section(Text("Who wins from whom", "누가 누구에게서 따는가"), self._winnings()),
            Section(Text("Rich and poor", "빈부 격차"), self._inequality()),
            replace(made, parts=[*self._described(), *made.parts]),
        ]

    def _tiles(self) -> list[Tile]:
        findings = self._findings
        keys = (*_KEY_FIGURES, MONEY, "richest_tenth_share")
        own = [
            Tile(each.title, self._arm.amount(key), _LAST_DAY if each.last_day else "")
            for key in keys
            if not (each := self._measures[key]).off
        ]
        return findings.solution.tiles()[:6] if findings.solution else [] if findings.variants else own

    def document(self, folder: Path, drawn: bool) -> Document:
        findings, service = self._findings, self._service
        return Document(
            Text("{game}: a service's economy", "{game}: 서비스의 게임 머니")(game=service.game.title),
            subtitle(service),
            findings.sentences(),
            self._tiles(),
            self.lead(),
            self._sections(folder) if drawn else [],
            {**service.catalogue.glossary, **_GLOSSARY},
            cautions=findings.cautions(),
            methods=findings.methods(),
            decision=self.decision(findings.variants[:_OPENING_VARIANTS]) if findings.variants else None,
        )


def economy_page(findings: Findings, folder: Path, drawn: bool) -> Page:
    page = _Page(findings)
    tables = [
        page.brief("channel", ("seats_per_day", "waiting_rate", "fees_per_day", "money_per_round")),
        page.brief("group", (ALL_IN, "net_per_day", "refills_per_day", "mean_balance")),
        *([page.decision(findings.variants)] if findings.variants else []),
    ]
    return Page(page.document(folder, drawn), findings.to_json(), tables)
