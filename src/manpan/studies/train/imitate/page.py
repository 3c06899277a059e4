"""The report on an imitation."""

from pathlib import Path

from manpan.base.text import Text, command_line
from manpan.engine.game import EXPERT
from manpan.engine.metrics.measures import Unit
from manpan.report import pictures
from manpan.report.about import about
from manpan.report.document import Document, Name, Picture, Section, Table, Tile, when
from manpan.report.labels import FIGURE, NOTE, OUT_OF
from manpan.report.names import player_name, rules_in_words
from manpan.report.numbers import Amount
from manpan.report.result import Page
from manpan.studies.train.findings import FILE, KIND
from manpan.studies.train.imitate.findings import Findings

_LOG = Text("The log", "로그")
_IMITATION = Text("The imitation", "흉내 낸 전략")
_AGREEMENT = Text("Agreement", "일치율")
_DRAWN = 5


def _relative(findings: Findings, name: str, keys: list[str]) -> list[Picture]:
    """Draw the figures as shares of the log's, so that they fit one axis."""
    names = (str(_LOG), str(_IMITATION), player_name(findings.plan.game, EXPERT))
    series = {
        who: {
            str(findings.measures[key].title): Amount(
                findings.figures[key][place].estimate.scaled(1 / logs), Unit.SHARE
            )
            for key in keys
            if (logs := findings.figures[key][0].estimate.value)
        }
        for place, who in enumerate(names)
    }
    title = Text("Self-play beside the log", "자기 자신과 친 결과와 로그")
    return pictures.rows(name, title, series, Text("% of the log's figure", "로그의 수치 대비 %"))


def _command(findings: Findings) -> str:
    record, plan = findings.record, findings.plan
    flags = [
        *when(record.where, f"--where={record.where}"),
        *(("--from", record.start.stated(plan.game)) if record.start else ()),
        *when(record.most_rounds, "--rounds", str(record.most_rounds)),
        *when(plan.title, f"--title={plan.title}"),
    ]
    return command_line(KIND, "--imitate", record.imitate, *flags, "--seed", plan.seed)


def imitation_page(findings: Findings, folder: Path) -> Page:
    record, plan, game, measures = findings.record, findings.plan, findings.plan.game, findings.measures
    expert, differs = player_name(game, EXPERT), Text("differs", "다름")
    figures = Table(
        "figures",
        Text("Figures in the log and in self-play", "로그의 수치와 자기 자신과 친 수치"),
        (FIGURE, _LOG, _IMITATION, expert, NOTE, OUT_OF),
        [
            (
                Name.of(str(measures[name].title), name),
                *amounts,
                differs if name in findings.differing else "",
                measures[name].basis.name,
            )
            for name, amounts in findings.figures.items()
        ],
        folded=False,
    )
    questions = Table(
        "agreement",
        Text("Agreement on the held-back matches", "남겨 둔 매치에서의 일치율"),
        (Text("Question", "질문"), Text("Answers learnt from", "배운 답의 수"), _IMITATION, expert),
        [
            (
                Name.of(game.said(name), name),
                each.learnt_from,
                Amount(each.imitation, Unit.SHARE),
                Amount(each.expert, Unit.SHARE),
            )
            for name, each in record.by_question.items()
        ],
        folded=False,
    )
    main = [name for name in plan.catalogue.headline if name in findings.figures]
    tiles = [
        Tile(_AGREEMENT, findings.agreement, f"{expert}: {findings.experts.brief}"),
        Tile(Text("Rounds learnt from", "배운 판 수"), record.rounds),
        *(
            Tile(measures[name].title, findings.figures[name][1], f"{_LOG}: {findings.figures[name][0].brief}")
            for name in list(dict.fromkeys([*findings.differing[:1], *list(findings.figures)[:1], *main]))[:4]
        ),
    ]
    title = Text("{game}: imitating the players of {folder}", "{game}: {folder}의 플레이어 흉내 내기")
    seed = Text("seed {seed}", "시드 {seed}")(seed=plan.seed)
    document = Document(
        title(game=game.title, folder=Path(record.imitate).name or record.imitate),
        " · ".join([*when(record.where, str(record.where)), plan.rules_name or rules_in_words(game, plan.rules), seed]),
        findings.sentences(folder),
        tiles,
        _relative(findings, "likeness", list(dict.fromkeys([*list(findings.figures)[:1], *main]))[:_DRAWN]),
        [
            Section(Text("Whole rounds", "판 전체의 수치"), [figures]),
            Section(Text("Single answers", "수 하나하나"), [questions]),
            about(plan, [record.start] if record.start else [], _command(findings)),
        ],
        plan.catalogue.glossary,
        cautions=findings.cautions(),
        methods=findings.methods(),
    )
    brief = Table(
        figures.name,
        figures.title,
        figures.head[:5],
        [
            row[:5]
            for name, row in zip(findings.figures, figures.rows, strict=True)
            if name in (*main, *findings.differing)
        ],
    )
    return Page(document, {"strategy_file": str(folder / FILE)}, [questions, brief])
