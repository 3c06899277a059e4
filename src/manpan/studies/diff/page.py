"""The page that sets two runs side by side."""

from dataclasses import replace

from manpan.base.text import Text, command_line
from manpan.engine.metrics.measures import Unit
from manpan.report import pictures
from manpan.report.about import size_in_words, unfinished
from manpan.report.changes import CHANGE, DECIDING, WAS, judged, mark_of
from manpan.report.document import Command, Document, Picture, Section, Table, Tile, when
from manpan.report.labels import FIGURE, NOTE, OUT_OF, SETTING, axis_title
from manpan.report.numbers import Amount
from manpan.report.result import Page
from manpan.studies.diff.findings import Findings

_MOST_ROWS = 12


def _table(findings: Findings, name: str, title: Text, keys: list[str], folded: bool) -> Table:
    measures = findings.measures
    rows = [
        (measures[key].title, *findings.amounts(key), mark_of(findings.after, key), measures[key].basis.name)
        for key in keys
    ]
    return Table(name, title, (FIGURE, *findings.names, CHANGE, NOTE, OUT_OF), rows, folded=folded)


def _relative(findings: Findings, keys: list[str]) -> list[Picture]:
    """Draw changes as shares of the first run's figures, so that they fit one axis."""
    line = {}
    for key in keys:
        was, _, change = (each.estimate for each in findings.amounts(key))
        if was.value and not findings.measures[key].signed:
            line[str(findings.measures[key].title)] = Amount(change.scaled(1 / was.value), Unit.SHARE, True)
    axis = Text("% of the figure in {name}", "{name} 대비 %")(name=findings.names[0])
    return pictures.rows("changes", Text("How the figures change", "수치의 변화"), {"": line}, axis)


def diff_page(findings: Findings, title: str) -> Page:
    (first, _), measures, told = findings.plans, findings.measures, findings.told()
    keys = list(dict.fromkeys([*told[:2], *findings.deciding]))
    cells = {key: judged(findings.after, key, measures[key]) for key in keys}
    tiles = [
        Tile(
            DECIDING.get(key, measures[key].title),
            replace(cell, verdict=""),
            f"{cell.verdict} · {WAS(was=findings.amounts(key)[0].brief)}",
        )
        for key, cell in cells.items()
    ]
    was, now, _ = findings.amounts(keys[0])
    line = dict(zip(findings.names, (was, now), strict=True))
    lead = pictures.rows("answer", measures[keys[0]].title, {"": line}, axis_title(was, measures[keys[0]].basis.name))
    setups = Table(
        "setups", Text("What differs", "다른 점"), (SETTING, *findings.names), findings.setups(), folded=False
    )
    shown = list(dict.fromkeys([*told, *findings.deciding]))
    main = _table(
        findings, "changes", Text("The main figures, and those that change", "주요 수치와 달라진 수치"), shown, False
    )
    every = _table(findings, "figures", Text("Every figure", "전체 수치"), list(measures), False)
    played = Text("{name} is made by:", "{name}을 만든 명령:")
    commands = [
        part
        for name, plan in zip(findings.names, findings.plans, strict=True)
        for part in (played(name=name), Command(plan.command()))
    ]
    again = Command(command_line("diff", *(each.path for each in findings.folders)))
    sizes = (size_in_words(each.plan, findings.compared.paired or each.played) for each in findings.folders)
    document = Document(
        Text("{game}: {first} against {second}", "{game}: {first} 대 {second}")(
            game=first.game.title, first=findings.names[0], second=findings.names[1]
        ),
        " · ".join(dict.fromkeys(sizes)),
        findings.sentences(),
        tiles,
        lead,
        [
            Section(setups.title, [setups]),
            Section(Text("Changes", "변화"), [*_relative(findings, shown[:_MOST_ROWS]), main]),
            Section(every.title, [every], folded=True),
            Section(Text("How this was made", "만든 방법"), [again, *commands], folded=True),
        ],
        first.catalogue.glossary,
        [unfinished(each.played, each.plan.matches) for each in findings.folders if each.gaps()],
        findings.cautions(),
        findings.methods(),
    )
    return Page(
        document.titled(title),
        findings.to_json(),
        [*when(setups.rows, setups), replace(main, head=main.head[:4], rows=[row[:4] for row in main.rows])],
    )
