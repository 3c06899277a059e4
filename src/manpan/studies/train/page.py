"""The report on a training."""

from pathlib import Path

from manpan.base.text import Text, command_line
from manpan.report import pictures
from manpan.report.about import about, subtitle
from manpan.report.document import Document, Picture, Section, Table, Tile, when
from manpan.report.labels import EDGE, EDGE_AXIS, FIGURE
from manpan.report.result import Page
from manpan.studies.train.findings import FILE, KIND, Findings

_ROUNDS = Text("Rounds of training", "학습한 판 수")


def _curve(findings: Findings) -> Section:
    title = Text("The edge over {rival}, as it learns", "학습하는 동안의 {rival} 상대 우위")(rival=findings.rival)
    note = Text(
        "Every point is measured on the same deals, which are neither the training's nor the final figure's.",
        "모든 점은 같은 패에서 쟀으며, 그 패는 학습에도 최종 수치에도 쓰지 않았습니다.",
    )
    picture = pictures.curves(
        "learning_curve", title, _ROUNDS, [pictures.Plot("", str(EDGE_AXIS), {"": findings.curve})]
    )
    table = Table("learning_curve", title, (_ROUNDS, EDGE), list(findings.curve.items()), note)
    return Section(Text("The learning curve", "학습 곡선"), [*picture, table])


def _habits(findings: Findings) -> Section:
    rival = findings.rival
    note = Text(
        "Each plays against {rival}. Only differences that stand after Holm's correction are listed.",
        "둘 다 {rival} 상대로 친 결과입니다. 홀름 보정 뒤에도 남는 차이만 적었습니다.",
    )(rival=rival)
    rows = [habit[:3] for habit in findings.habits]
    table = Table("differences", Text("Habits", "습관"), (FIGURE, Text("Trained", "학습한 전략"), rival), rows, note)
    return Section(Text("What it does differently", "무엇이 다른가"), [table])


def training_page(findings: Findings, folder: Path) -> Page:
    training, plan, game = findings.training, findings.training.plan, findings.training.plan.game
    flags = [
        *(("--from", training.start.stated(game)) if training.start else ()),
        *when(training.opposed, "--opponent", training.opponent.stated(game)),
        *when(training.any_rules, "--any-rules"),
    ]
    sections = [
        _curve(findings),
        *when(findings.habits, _habits(findings)),
        about(plan, list(filter(None, (training.start, training.opponent))), command_line(KIND, *flags, *plan.flags())),
    ]
    title = (
        Text("{game}: learning to beat {rival}", "{game}: {rival} 공략 학습")
        if training.opposed
        else Text("{game}: learning by self-play", "{game}: 자기 자신과 치며 학습")
    )
    heading = title(game=game.title, rival=findings.rival)
    tiles = [
        Tile(EDGE, findings.edge, Text("over {rival}", "{rival} 상대")(rival=findings.rival)),
        Tile(Text("Gain over where it started", "시작할 때보다 얻은 것"), findings.gain)
        if findings.gain
        else Tile(Text("At the curve's first point", "학습 곡선의 첫 점"), next(iter(findings.curve.values()))),
        Tile(_ROUNDS, plan.rounds),
        Tile(Text("Habits that differ", "달라진 습관"), len(findings.habits)),
        *(Tile(each.title, each.trained, f"{findings.rival}: {each.opponent.brief}") for each in findings.habits[:2]),
    ]
    curve = [part for part in sections[0].parts if isinstance(part, Picture)]
    document = Document(
        heading, subtitle(plan), findings.sentences(folder), tiles, curve, sections, plan.catalogue.glossary
    )
    return Page(document, {"strategy_file": str(folder / FILE)})
