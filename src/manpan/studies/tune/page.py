"""The report on a tuning."""

from pathlib import Path

from manpan.base.files import Json
from manpan.base.text import Text, command_line
from manpan.engine.measures import Unit
from manpan.players.player import Player
from manpan.report import pictures
from manpan.report.about import STRATEGY, about, size_in_words, subtitle
from manpan.report.document import Document, Section, Table
from manpan.report.numbers import Amount
from manpan.report.result import Result, publish
from manpan.simulate.plan import Plan, repeated
from manpan.stats.estimate import Estimate
from manpan.store.manifest import read_manifest
from manpan.studies.compare.page import EDGE, EDGE_AXIS

KIND, FILE = "tune", "strategy.toml"


def report_again(folder: Path) -> Result:
    data, document, tables = read_manifest(folder, lambda stored: (stored, *_document(stored, folder)))
    return publish(document, {**data, "strategy_file": str(folder / FILE)}, folder, tables)


def _document(data: Json, folder: Path) -> tuple[Document, list[Table]]:
    plan, rival = Plan.from_json(data), Player.from_json(data["opponent"])
    game, start = plan.game, plan.players[0]
    before, after, *history = (
        Amount(Estimate(**each), Unit.POINTS, True)
        for each in (data["edge_before"], data["edge"], *data["generations"])
    )
    fresh = size_in_words(plan, after.estimate.n)
    findings = [
        Text(
            "On {fresh} that the search never saw, the tuned player's edge over {rival} is {after} a round. "
            "Before tuning it was {before}.",
            "탐색에 쓰지 않은 {fresh}에서 {rival} 상대 판당 우위는 조정 후 {after}, 조정 전 {before}입니다.",
        )(fresh=fresh, rival=rival.label, after=after, before=before),
        Text("The strategy file is {file}", "전략 파일: {file}")(file=folder / FILE),
    ]
    if data["parameters"] == start.parameters:
        findings.insert(
            0,
            str(
                Text(
                    "Nothing that the search found beat the starting point, which is kept.",
                    "처음 값보다 나은 것을 찾지 못해 그대로 두었습니다.",
                )
            ),
        )
    declared = start.strategy.settings(game)
    rows = [
        (name, str(start.parameters[name]), str(data["parameters"][name]), declared[name].help)
        for name in data["searched"]
    ]
    was, now = Text("Before", "조정 전"), Text("After", "조정 후")
    parameters = Table(
        "parameters", Text("Parameters", "매개변수"), (Text("Name", "이름"), was, now, Text("Meaning", "뜻")), rows
    )
    results = Table(
        "edges", Text("On fresh deals", "새 패에서의 성적"), (STRATEGY, EDGE), [(was, before), (now, after)], EDGE_AXIS
    )
    progress = pictures.Panel("", str(EDGE_AXIS), {"": dict(enumerate(history))})
    curve = pictures.curves(
        "generations",
        Text("The edge at the centre of each generation", "세대별 중심의 우위"),
        Text("Generation", "세대"),
        [progress],
    )
    flags = ["--opponent", rival.stated(game), "--generations", len(history), *plan.flags()]
    chosen = repeated("--parameter", data["searched"]) * (
        data["searched"] != [name for name, s in declared.items() if s.numeric and s.tuned]
    )
    sections = [
        Section(Text("The search", "탐색"), [results, *curve, parameters]),
        about(plan, [start, rival], command_line(KIND, start.stated(game), *flags, *chosen)),
    ]
    title = Text("{game}: tuning {name}", "{game}: {name} 조정")(game=game.title, name=start.label)
    return Document(title, subtitle(plan), findings, sections, game.catalogue(plan.rules).glossary), [parameters]
