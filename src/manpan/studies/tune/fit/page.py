"""The report on a fit."""

from dataclasses import replace
from pathlib import Path

from manpan.base.text import Text, command_line
from manpan.engine.metrics.measures import Unit
from manpan.report import pictures
from manpan.report.about import about, subtitle
from manpan.report.document import Document, Picture, Section, Table, Tile
from manpan.report.labels import FIGURE, MEANING
from manpan.report.names import player_name
from manpan.report.numbers import Amount
from manpan.report.result import Page
from manpan.simulate.plan import repeated
from manpan.studies.tune.design import KIND
from manpan.studies.tune.fit.findings import Findings, file_name

_BEFORE, _AFTER = Text("Before", "맞추기 전"), Text("After", "맞춘 뒤")


def _gaps(fit: Findings) -> list[Picture]:
    def gap(amount: Amount, target: float) -> Amount:
        ends = (amount.estimate.value, amount.estimate.low, amount.estimate.high)
        value, low, high = (None if end is None else (end - target) / abs(target) for end in ends)
        return Amount(replace(amount.estimate, value=value, low=low, high=high), Unit.SHARE, change=True)

    targets = {name: each.target for name, each in fit.record.fit.items() if each.target}
    series = {
        str(title): {fit.title(name): gap(figures[name], target) for name, target in targets.items()}
        for title, figures in ((_BEFORE, fit.before), (_AFTER, fit.fits[0]))
    }
    title = Text("How far each figure is from its target", "목표와의 차이")
    axis = Text("% of the target", "목표 대비 %")
    return pictures.rows("gaps", title, series, axis)


def fit_page(fit: Findings, folder: Path) -> Page:
    record, plan, game, start = fit.record, fit.plan, fit.plan.game, fit.start
    verdicts = {
        "met": Text("met", "충족"),
        "missed": Text("out of reach", "닿지 못함"),
        "unclear": Text("not confirmed", "확인되지 않음"),
    }
    rows = [
        (fit.title(name), fit.target(name), fit.before[name], fit.fits[0][name], verdicts[fit.verdict(name)])
        for name in record.fit
    ]
    head = (FIGURE, Text("Target", "목표"), _BEFORE, _AFTER, Text("Result", "결과"))
    results = Table("fit", Text("On fresh deals", "새 패에서의 수치"), head, rows)
    files, declared = [file_name(number) for number in range(len(fit.fits))], start.strategy.settings(game)
    figures = Table(
        "figures",
        Text("The headline figures of each player", "전략별 주요 수치"),
        (FIGURE, _BEFORE, *files),
        [(fit.measures[name].title, was, *(each[name] for each in fit.fits)) for name, was in fit.before.items()],
    )
    parameters = Table(
        "parameters",
        Text("Parameters", "매개변수"),
        (Text("Name", "이름"), _BEFORE, *files, MEANING),
        [
            (
                name,
                start.parameters[name],
                *(each.parameters[name] for each in record.fits),
                declared[name].help if name in declared else "",
            )
            for name in record.searched
        ],
    )
    rivals = [record.opponent] if record.opponent else []
    flags = [
        *repeated("--opponent", (each.stated(game) for each in rivals)),
        *repeated("--fit", (f"{name}={each.target!r}" for name, each in record.fit.items())),
        *repeated("--parameter", record.chosen),
        *("--generations", record.steps, *plan.flags()),
    ]
    sections = [
        Section(Text("The fit", "맞춘 결과"), [*_gaps(fit), results, figures, parameters]),
        about(plan, [start, *rivals], command_line(KIND, start.stated(game), *flags)),
    ]
    title = Text("{game}: fitting {name}", "{game}: {name} 맞추기")(
        game=game.title, name=player_name(game, start.label)
    )
    notes = {name: Text("target {target}", "목표 {target}")(target=fit.target(name)) for name in record.fit}
    shown = [name for name in {**notes, **fit.fits[0]} if name in notes or not fit.measures[name].off][:6]
    tiles = [Tile(fit.measures[name].title, fit.fits[0][name], notes.get(name, "")) for name in shown]
    document = Document(
        title, subtitle(plan), fit.sentences(folder), tiles, _gaps(fit), sections, plan.catalogue.glossary
    )
    more = {
        "strategy_file": str(folder / files[0]),
        "other_strategy_files": [str(folder / name) for name in files[1:]],
        "fits_differ_in": list(fit.disagreements()),
    }
    return Page(document, more, [results])
