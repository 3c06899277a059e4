"""The report on a tuning."""

from pathlib import Path

from manpan.base.text import Text, command_line
from manpan.report import pictures
from manpan.report.about import about, subtitle
from manpan.report.document import Document, Section, Table, Tile
from manpan.report.labels import EDGE, EDGE_AXIS, MEANING, STRATEGY
from manpan.report.names import player_name
from manpan.report.result import Page
from manpan.simulate.plan import repeated
from manpan.studies.tune.design import KIND
from manpan.studies.tune.findings import FILE, Findings


def tuning_page(tuned: Findings, folder: Path) -> Page:
    record, plan, game, start, rival = tuned.record, tuned.plan, tuned.plan.game, tuned.start, tuned.rival
    declared = start.strategy.settings(game)
    rows = [
        (
            name,
            start.parameters[name],
            record.parameters[name],
            declared[name].help if name in declared else "",
        )
        for name in record.searched
    ]
    was, now = Text("Before", "조정 전"), Text("After", "조정 후")
    parameters = Table("parameters", Text("Parameters", "매개변수"), (Text("Name", "이름"), was, now, MEANING), rows)
    results = Table(
        "edges",
        Text("On fresh deals", "새 패에서의 성적"),
        (STRATEGY, EDGE),
        [(was, tuned.before), (now, tuned.after)],
        EDGE_AXIS,
    )
    progress = pictures.Plot("", str(EDGE_AXIS), {"": dict(enumerate(tuned.history))})
    curve = pictures.curves(
        "generations",
        Text("The edge at the centre of each generation", "세대별 중심의 우위"),
        Text("Generation", "세대"),
        [progress],
    )
    flags = ["--opponent", rival.stated(game), "--generations", len(tuned.history), *plan.flags()]
    usual = [name for name, setting in declared.items() if setting.numeric and setting.tuned]
    chosen = repeated("--parameter", record.chosen or (record.searched if record.searched != usual else ()))
    sections = [
        Section(Text("The search", "탐색"), [results, *curve, parameters]),
        about(plan, [start, rival], command_line(KIND, start.stated(game), *flags, *chosen)),
    ]
    title = Text("{game}: tuning {name}", "{game}: {name} 조정")(game=game.title, name=player_name(game, start.label))
    tiles = [
        Tile(was, tuned.before, EDGE),
        Tile(now, tuned.after, EDGE),
        Tile(Text("Parameters searched", "탐색한 매개변수"), len(record.searched)),
        Tile(Text("Generations", "세대 수"), len(tuned.history)),
    ]
    document = Document(title, subtitle(plan), tuned.sentences(folder), tiles, curve, sections, plan.catalogue.glossary)
    return Page(document, {"strategy_file": str(folder / FILE)}, [parameters, results])
