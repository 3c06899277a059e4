"""The page of an answer."""

from manpan.base.text import Text, command_line
from manpan.report import pictures
from manpan.report.about import about, subtitle, unfinished
from manpan.report.document import Document, Picture, Section, Table, Tile, when
from manpan.report.labels import NOTE, ROUNDS_PLAYED, axis_title, percentile
from manpan.report.numbers import Amount
from manpan.simulate.plan import repeated
from manpan.studies.ask.findings import Findings

_LEAD_ROWS, _MOST_ROWS, _MOST_LINES = 8, 60, 6
_COUNTED = {
    "seats": Text("Players' rounds counted", "센 판(사람별)"),
    "rounds": Text("Rounds counted", "센 판"),
    "sittings": Text("Seats counted", "센 자리"),
}


def table_of(findings: Findings) -> Table:
    question, thin = findings.question, Text("thin", "표본 적음")
    rows = [
        (
            *(
                value if type(value) in (int, float) else findings.shown(by, value)
                for by, value in zip(question.by, each.by, strict=True)
            ),
            each.amount,
            *each.quantiles.values(),
            each.rows,
            thin if each.thin else "",
        )
        for each in findings.groups
    ]
    mean = Text("Mean (95% interval)", "평균 (95% 구간)")
    head = (
        *(each.in_words for each in question.by),
        mean,
        *map(percentile, question.levels),
        _COUNTED[question.table],
        NOTE,
    )
    return Table("answer", findings.subject, head, rows, folded=len(rows) > _MOST_ROWS)


def _pictures(findings: Findings, name: str, most: int) -> list[Picture]:
    """Draw the groups as curves if that suits them, and otherwise draw the `most` commonest groups as rows.

    Curves are used when the first --by is numeric, and either there are many groups or there is a further --by.
    """
    groups, question = [each for each in findings.groups if not each.thin] or findings.groups, findings.question
    if not groups:
        return []
    axis = axis_title(groups[0].amount, findings.measure.basis.name)
    if (len(groups) > _LEAD_ROWS or question.by[1:]) and all(type(each.by[0]) in (int, float) for each in groups):
        lines: dict[str, dict[object, Amount]] = {}
        for each in groups:
            rest = zip(question.by[1:], each.by[1:], strict=True)
            lines.setdefault(", ".join(f"{by.in_words}: {findings.shown(by, value)}" for by, value in rest), {})[
                each.by[0]
            ] = each.amount
        if len(lines) <= _MOST_LINES:
            return pictures.curves(name, findings.subject, question.by[0].in_words, [pictures.Plot("", axis, lines)])
    kept = sorted(groups, key=lambda each: -each.rows)[:most]
    cut = Text("{title} (the {n} commonest groups)", "{title} (가장 흔한 묶음 {n}개)")
    title = " · ".join([findings.subject, *(each.in_words for each in question.by)])
    line = {each.label: each.amount for each in groups if each in kept}
    return pictures.rows(name, cut(title=title, n=most) if len(groups) > most else title, {"": line}, axis)


def _quantiles(findings: Findings) -> list[Picture]:
    """Draw the quantiles of the commonest groups, or each quantile as a bar if there is only one group."""
    groups, levels = findings.groups, findings.question.levels
    kept = sorted(groups, key=lambda each: -each.rows)[:_LEAD_ROWS]
    series = {
        percentile(level): {each.label: each.quantiles[level] for each in groups if each in kept} for level in levels
    }
    if len(groups) == 1:
        series = {"": {percentile(level): amount for level, amount in groups[0].quantiles.items()}}
    title = Text("Quantiles of {subject}", "{subject}의 분위수")(subject=findings.subject)
    return pictures.rows("quantiles", title, series, findings.subject) if levels else []


def document_of(findings: Findings) -> Document:
    question, folder, plan = findings.question, findings.question.folder, findings.question.folder.plan
    lone = findings.groups[0].quantiles if len(findings.groups) == 1 else {}
    tiles = [
        *(Tile(percentile(level), amount) for level, amount in lone.items()),
        *(
            Tile(findings.named(each), each.amount)
            for each in (findings.groups if len(findings.groups) <= 4 else findings.ends())
        ),
        Tile(_COUNTED[question.table], findings.rows),
        Tile(ROUNDS_PLAYED, folder.rounds),
        *when(len(findings.groups) < 2, Tile(str(plan.unit).capitalize(), folder.played)),
        *when(not findings.groups, Tile(Text("Groups", "묶음"), 0)),
    ]
    lead = _pictures(findings, "answer", _LEAD_ROWS)
    more = [each for each in _pictures(findings, "groups", _MOST_ROWS) if each.title != lead[0].title]
    flags = [
        *repeated("--by", (each.typed for each in question.by)),
        *(("--where", question.where.typed) if question.where else ()),
        *when(question.levels, "--quantile", ",".join(map(str, question.levels))),
    ]
    command = command_line("ask", folder.path, "--measure", question.measure.typed, *flags)
    method = Text(
        "A gap between groups shows a cause only if they fell at random, as dealt cards do.",
        "받은 패처럼 무작위로 나뉜 묶음일 때만 묶음 사이의 차이를 원인과 결과로 볼 수 있습니다.",
    )
    return Document(
        f"{plan.game.title}: {findings.subject}",
        subtitle(plan, folder.played),
        findings.sentences(),
        tiles[:6],
        [*_quantiles(findings), *lead],
        [
            Section(Text("Every group", "모든 묶음"), [*when(question.levels, *lead), *more, table_of(findings)]),
            about(plan, plan.players, command),
        ],
        plan.catalogue.glossary,
        when(folder.gaps(), unfinished(folder.played, plan.matches)),
        findings.cautions(),
        when(len(findings.groups) > 1, str(method)),
    )
