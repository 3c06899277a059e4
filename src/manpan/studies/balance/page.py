"""The report on a balance study."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from manpan.base.text import Text, Words, command_line
from manpan.base.values import spelled_list
from manpan.engine.game import EXPERT
from manpan.engine.metrics.measures import WINS, Unit
from manpan.optimise.habits import Habit
from manpan.optimise.targets import VERDICTS
from manpan.optimise.varied import BASELINE
from manpan.report import pictures
from manpan.report.about import about, heuristic_caution, size_in_words, subtitle
from manpan.report.changes import CHANGE, DECIDING, MONEY, WAS, judged, mark_of
from manpan.report.document import Document, Part, Section, Table, Tile, when
from manpan.report.labels import EDGE, EDGE_AXIS, FIGURE, NOTE, OUT_OF, TAIL, percentile
from manpan.report.names import player_name, settings_in_words
from manpan.report.notables import notables_section
from manpan.report.numbers import Amount, Judged
from manpan.report.result import Page
from manpan.simulate.plan import repeated
from manpan.studies.balance.design import STUDY_FILE
from manpan.studies.balance.findings import PANELS, Findings
from manpan.studies.balance.measure import SKILL, SKILL_SHARE
from manpan.studies.balance.pictures import Pictures

_VARIANT, _TARGETS = Text("Variant", "변형"), Text("Targets", "목표")
_DECIDING = DECIDING | {SKILL_SHARE.name: Text("Reward for skill", "실력 보상")}
_ADAPTING = Text("Gain by learning it", "규칙을 익힌 이득")
_VARIANTS_OPENING = 4
_QUANTILES = (0.5, 0.9, 0.99)


class _Page:
    def __init__(self, findings: Findings) -> None:
        self._findings, self._design, self._plan = findings, findings.design, findings.design.plan
        self._measures, self._pictures = findings.measures, Pictures(findings)
        self._pictured, self._everyone = self._pictures.pictured, self._pictures.everyone
        asked = [each.metric for each in self._design.targets if not each.player]
        self._first_key = next(iter([*asked, *(key for _, key in findings.largest())]), MONEY)

    def _decided(self, name: str) -> list[tuple[Words, Judged | Words]]:
        """Give one variant's line of the decision, with the title of each cell."""
        findings, cells = self._findings, list[tuple[Words, Judged | Words]]()
        for key, title in _DECIDING.items():
            cell = judged(findings.main[name], key, self._measures[key])
            if name == BASELINE:
                cell = replace(cell, verdict="")
            elif cell.trend and findings.disputing(name, key):
                cell = replace(cell, verdict=f"{cell.verdict} *", trend=0)
            cells.append((title, cell))
        if self._design.retune:
            cells.append((_ADAPTING, findings.adapting_gain(name) if name in self._design.adapting else ""))
        if self._design.targets and not findings.solution:
            verdicts = list(findings.judged(name).values())
            disputed = any(findings.disputing_target(name, each) for each in self._design.targets)
            counted = Text("{n} of {all} met", "{all}개 중 {n}개 충족")(n=verdicts.count("meets"), all=len(verdicts))
            cells.append((_TARGETS, f"{counted if verdicts[1:] else VERDICTS[verdicts[0]]}{' *' * disputed}"))
        return cells

    def decision(self, names: Sequence[str]) -> Table:
        lines = {name: self._decided(name) for name in (BASELINE, *names)}
        rows = [(self._findings.label(name), *(cell for _, cell in line)) for name, line in lines.items()]
        disputed = Text("* Other players clearly disagree.", "* 다른 전략으로 치면 결과가 분명히 다릅니다.")
        more = Text("The largest {n} of {all:,} variants.", "변형 {all:,}개 가운데 영향이 큰 {n}개입니다.")
        notes = [
            *when(len(names) < len(self._findings.order), more(n=len(names), all=len(self._findings.order))),
            *when(any(re.search(r" \*\)?$", str(cell)) for _, *cells in rows for cell in cells), str(disputed)),
        ]
        head = (_VARIANT, *(title for title, _ in lines[BASELINE]))
        return Table("decision", Text("What each variant does", "변형별 영향"), head, rows, " ".join(notes))

    def _opening(self) -> tuple[list[Tile], Table | None]:
        """Lay out the decision for the first screen: as tiles if there is one variant, and otherwise as a table."""
        findings = self._findings
        if findings.order[1:]:
            leading = findings.ranked[:_VARIANTS_OPENING]
            return [], self.decision([name for name in findings.order if name in leading])
        tiles = findings.solution.tiles() if findings.solution else []
        for (title, cell), (_, was) in zip(self._decided(findings.order[0]), self._decided(BASELINE), strict=True):
            if isinstance(cell, Judged):
                verdict = cell.verdict.replace(" *", str(Text(", by who plays", ", 전략에 따라 다름")))
                before = [WAS(was=was.brief)] if isinstance(was, Judged) else []
                tiles.append(Tile(title, replace(cell, verdict=""), " · ".join([verdict, *before])))
            else:
                tiles.append(Tile(title, str(cell).replace(" *", str(Text(", by who plays", ", 전략에 따라 다름")))))
        return tiles, None

    def overview(self) -> Table:
        findings = self._findings
        rows = [
            (
                findings.label(name),
                *((findings.amount if name == BASELINE else findings.change)(name, key) for key in self._pictured),
            )
            for name in self._everyone
        ]
        head = (_VARIANT, *(self._measures[key].title for key in self._pictured))
        note = ", ".join(
            f"{self._measures[key].title} ({OUT_OF}: {self._measures[key].basis.name})" for key in self._pictured
        )
        return Table(
            "changes",
            Text("The baseline, and each variant's change from it", "기준의 값과 변형별 변화"),
            head,
            rows,
            note,
        )

    def _tails(self) -> list[Part]:
        findings, title = self._findings, TAIL
        keys = ("mean_points", "points_spread", "top_1_percent_share")
        head = (
            _VARIANT,
            *(self._measures[key].title for key in keys),
            *(percentile(level) for level in _QUANTILES),
        )
        rows = [
            (
                findings.label(name),
                *(findings.amount(name, key) for key in keys),
                *(findings.quantile(name, level) for level in _QUANTILES),
            )
            for name in self._everyone
        ]
        return [*self._pictures.tails(), Table("settlements", title, head, rows, f"{OUT_OF}: {WINS.name}")]

    def _skill(self) -> list[Part]:
        findings, design = self._findings, self._design
        note = Text(
            "The edge of {stronger} over {weaker}, in points a round, from {size} in every seating. "
            "The last column is how long it "
            "must play to be ahead 95% of the time, by the normal approximation: the fewer rounds, "
            "the more skill counts against luck.",
            "{weaker} 상대 {stronger} 전략의 판당 우위이며, 자리마다 {size}에서 쟀습니다. "
            "마지막 열은 95%의 확률로 앞서기까지 필요한 판 수(정규 근사)로, "
            "적을수록 운보다 실력이 크게 작용합니다.",
        )(
            stronger=player_name(self._plan.game, design.stronger.label),
            weaker=player_name(self._plan.game, design.weaker.label),
            size=size_in_words(self._plan, design.side_matches),
        )
        rows = [
            (
                findings.label(name),
                findings.amount(name, SKILL.name),
                findings.change(name, SKILL.name),
                findings.rounds_to_lead(name),
            )
            for name in self._everyone
        ]
        head = (_VARIANT, SKILL.title, CHANGE, Text("Rounds to be ahead", "앞서기까지의 판 수"))
        return [
            *self._ranking(),
            Table("skill", Text("A stronger player against a weaker one", "잘 치는 쪽과 못 치는 쪽"), head, rows, note),
        ]

    def _ranking(self) -> list[Part]:
        findings, title = self._findings, Text("The rules, by how much they reward skill", "실력을 보상하는 순서")
        shares = {name: findings.amount(name, SKILL_SHARE.name) for name in findings.by_skill}
        rows = [
            (
                str(rank),
                findings.label(name),
                shares[name],
                *(("", "") if name == BASELINE else (findings.change(name, MONEY), str(findings.by_money[name]))),
            )
            for name, rank in findings.by_skill.items()
        ]
        head = (
            Text("Rank", "순위"),
            _VARIANT,
            SKILL_SHARE.title,
            self._pictures.change_title(MONEY),
            Text("Rank by the size of that", "그 크기의 순위"),
        )
        note = Text(
            "Doubling every payout leaves this share as it is. Where intervals overlap, this much play cannot "
            "order the rules, so each is given the range of places that it may hold.",
            "모든 금액을 두 배로 해도 이 비율은 그대로입니다. "
            "구간이 겹치는 규칙은 이 판 수로는 순서를 가릴 수 없어 가능한 순위의 범위를 적었습니다.",
        )
        return [*self._pictures.ranking(title, shares), Table("skill_ranking", title, head, rows, note)]

    def _targets(self) -> list[Part]:
        findings, targets = self._findings, self._design.targets
        head = [
            _VARIANT,
            *(
                title
                for target in targets
                for title in (target.title(self._measures[target.metric], self._plan), findings.target_in_words(target))
            ),
        ]
        rows = [
            [
                findings.label(name),
                *(
                    cell
                    for t in targets
                    for cell in (findings.amount(name, *t.figure), VERDICTS[findings.judged(name)[str(t)]])
                ),
            ]
            for name in self._everyone
        ]
        note = Text(
            "A variant meets or misses a target only if its whole interval does.",
            "구간 전체가 목표 안이나 밖에 있을 때만 충족 또는 미충족으로 봅니다.",
        )
        return (
            [
                Table(
                    "targets",
                    Text("Each variant against the targets", "변형별 목표 달성 여부"),
                    head,
                    rows,
                    note,
                    folded=False,
                )
            ]
            if targets
            else []
        )

    def _abuse(self) -> list[Part]:
        findings, adapting = self._findings, self._design.adapting
        if not (names := [name for name in findings.order if name in adapting]):
            return []
        gains = {findings.label(name): Amount(adapting[name].gain, Unit.POINTS, True) for name in names}
        note = Text(
            "Both players play the variant, on fresh deals. The other player has practised only under the baseline, "
            "and takes its payouts to hold.",
            "두 사람 모두 변형 규칙으로 새 패를 칩니다. 상대는 기준 규칙으로만 연습했고, 정산도 기준 규칙대로인 줄 "
            "압니다.",
        )
        habits = [
            (findings.label(name), *Habit.of(self._design.plan_of(findings.variants[name]).catalogue, each)[:3])
            for name in names
            for each in adapting[name].differences
        ]
        head = (_VARIANT, FIGURE, Text("Has learnt it", "익힌 쪽"), Text("Has not", "익히지 않은 쪽"))
        return [
            *pictures.rows("adapting", _ADAPTING, {"": gains}, EDGE_AXIS),
            Table("adapting", _ADAPTING, (_VARIANT, EDGE), list(gains.items()), note, folded=False),
            Table("habits", Text("What the learner does differently", "익힌 쪽이 다르게 하는 것"), head, habits),
        ]

    def _other_players(self) -> list[Part]:
        findings, disputed = self._findings, Text("depends on who plays", "전략에 따라 다름")
        rows = [
            (
                findings.label(name),
                self._measures[key].title,
                *(findings.change(name, key, panel) for panel in findings.panels),
                disputed if findings.disputing(name, key) else "",
            )
            for name in findings.order
            for key in findings.headline
            if key in self._pictures.everywhere or key in findings.main[name].clear
        ]
        head = (_VARIANT, FIGURE, *(PANELS[panel] for panel in findings.panels), NOTE)
        table = Table("players", Text("Each change, by who plays", "전략에 따른 변화"), head, rows)
        return [table] if len(findings.panels) > 1 else []

    def _details(self, name: str) -> Table:
        findings, effects = self._findings, self._findings.main[name]
        rows = [
            (
                self._measures[key].title,
                findings.amount(BASELINE, key),
                findings.amount(name, key),
                findings.change(name, key),
                mark_of(effects, key),
                self._measures[key].basis.name,
            )
            for key in effects.changes
        ]
        head = (FIGURE, findings.label(BASELINE), _VARIANT, CHANGE, NOTE, OUT_OF)
        variant = findings.variants[name]
        settings = f" ({settings_in_words(self._plan.game, variant.rules)})" if variant.name and variant.rules else ""
        return Table(name, findings.label(name) + settings, head, rows, findings.sentence(name))

    def _command(self, folder: Path) -> str:
        design, game = self._design, self._plan.game
        varied = (f"{name}={spelled_list(values)}" for name, values in design.sweeps.items())
        skill = ("--stronger", design.stronger.stated(game), "--weaker", design.weaker.stated(game))
        switches = {"--grid": design.grid, "--robust": design.styles, "--retune": design.retune}
        return command_line(
            "balance",
            *when(any(variant.name for variant in design.variants), folder / STUDY_FILE),
            *repeated("--vary", varied),
            *(switch for switch, on in switches.items() if on),
            *repeated("--solve", [str(design.solved)] if design.solved else []),
            *repeated("--target", map(str, design.targets)),
            *self._plan.flags(),
            *self._plan.player_flags(),
            *skill,
        )

    def document(self, folder: Path, drawn: bool) -> Document:
        findings, design, plan = self._findings, self._design, self._plan
        sections = [
            Section(Text("The boundary", "경계"), findings.solution.parts() if findings.solution else []),
            Section(
                Text("Effects", "영향"), [*self._pictures.forests(), self.decision(findings.order), self.overview()]
            ),
            Section(_TARGETS, self._targets()),
            Section(Text("Can it be abused?", "악용할 수 있는가"), self._abuse()),
            Section(Text("Grid", "격자"), self._pictures.grids()),
            Section(Text("Value by value", "값에 따른 변화"), self._pictures.sweeps()),
            Section(Text("Settlements", "정산"), self._tails()),
            Section(Text("Skill against luck", "실력과 운"), self._skill()),
            Section(Text("Other players", "다른 전략"), self._other_players()),
            Section(
                Text("Every figure of every variant", "변형별 전체 수치"),
                list(map(self._details, findings.order)),
                folded=True,
            ),
            notables_section(findings.notables, folder, drawn, findings.labels),
            about(plan, [*design.own_players(), *design.styles.values()], self._command(folder)),
        ]
        unfinished = Text(
            "This study is unfinished: it covers {done:,} of {planned:,} variants. Finish it with --resume.",
            "끝나지 않은 실험입니다. 변형 {planned:,}개 가운데 {done:,}개만 반영했습니다. "
            "--resume 옵션으로 마저 실행하세요.",
        )(done=len(findings.order), planned=len(design.variants))
        catalogue, (tiles, decision) = plan.catalogue, self._opening()
        return Document(
            Text("{game}: rule balance", "{game}: 규칙 밸런스")(game=plan.game.title),
            subtitle(plan),
            findings.sentences(),
            tiles,
            self._pictures.lead(self._first_key),
            sections,
            catalogue.glossary,
            when(len(findings.order) < len(design.variants), unfinished),
            [
                *findings.cautions(),
                *when(EXPERT not in design.styles, *heuristic_caution(plan)),
                *when(plan.match_rounds == 1, str(catalogue.single_rounds_omit)),
            ],
            findings.methods(),
            decision,
        )


def balance_page(findings: Findings, folder: Path, drawn: bool) -> Page:
    page = _Page(findings)
    return Page(
        page.document(folder, drawn),
        findings.to_json(findings.sentence),
        [page.decision(findings.order), page.overview()],
    )
