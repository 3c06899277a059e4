"""`ask`: the mean and the quantiles of a user's expression over a run's tables, by group."""

import hashlib
import re
from collections.abc import Sequence
from pathlib import Path

import polars as pl

from manpan.analysis.summary import Summary
from manpan.base import limits, options
from manpan.base.disk import trouble_with
from manpan.base.errors import InputError, check_count, quoted
from manpan.base.progress import notice, progress_bar
from manpan.base.text import Text, language
from manpan.base.values import PERCENT, amount, folded
from manpan.engine.notation.typed import items_of
from manpan.queries.columns import columns_of
from manpan.queries.parser import Parser
from manpan.report.document import Table
from manpan.report.result import Page, Result, publish
from manpan.store.claim import check_unused
from manpan.store.folder import RunFolder
from manpan.store.summaries import readers
from manpan.store.tables import reading
from manpan.store.worlds import WorldsFolder
from manpan.studies.ask.findings import Findings
from manpan.studies.ask.measure import Question, histograms_of, merged, within_the_limit
from manpan.studies.ask.page import document_of, table_of
from manpan.studies.ask.rows import pieces_in

ASKED = "asked"


def list_columns(folder: RunFolder) -> Result:
    columns = columns_of(folder.plan)
    alike: dict[str, list[str]] = {}
    for name, each in columns.items():
        alike.setdefault(", ".join(map(repr, each.values)) or str(each.meaning), []).append(name)
    called = {
        name: f"{name} ({each.korean[0]})" if each.korean and language() == "ko" else name
        for name, each in columns.items()
    }
    rows = [(", ".join(map(called.__getitem__, names)), meaning) for meaning, names in alike.items()]
    head = (Text("Columns", "열"), Text("Meaning, or values", "뜻 또는 값"))
    example = Text(
        "Ask of them in SQL, as in: --measure wins --by is_dealer",
        "SQL 식으로 물어보세요. 예: --measure wins --by is_dealer",
    )
    listed = [{"name": name, "meaning": each.meaning.en, "values": [*each.values]} for name, each in columns.items()]
    title = Text("One row for each seat in a round", "판마다 자리 하나에 한 행")
    if isinstance(folder, WorldsFolder):
        title = Text("One row for each seat of a sitting", "매치마다 자리 하나에 한 행")
        example = Text(
            "Ask of them in SQL, as in: --measure all_in --by channel",
            "SQL 식으로 물어보세요. 예: --measure all_in --by channel",
        )
    table = Table("columns", title, head, rows)
    return Result({"kind": "ask", "columns": listed}, [str(example)], _tables=[table])


def _levels(typed: object) -> list[float]:
    given = options.each(lambda item, _: items_of(item), () if typed is None else typed, "--quantile")
    levels = set()
    for word in (word for words in given for word in words):
        level = 0.5 if folded(str(word)) in ("median", "중앙값") else amount(word, PERCENT)
        if level is None or not 0 < float(level) < 1:
            raise InputError(
                Text(
                    "--quantile must lie between 0 and 1, as 0.5 and 99% do, not {word}.",
                    "--quantile 값은 0.5나 99%처럼 0과 1 사이여야 합니다. 받은 값: {word}.",
                ),
                word=quoted(word),
            )
        levels.add(float(level))
    check_count("--quantile", levels, limits.QUANTILES)
    return sorted(levels)


def question_of(
    folder: RunFolder, measure: str, by: Sequence[str], where: str | None, quantiles: object, jobs: int | None
) -> Question:
    check_count("--by", by, limits.GROUPINGS)
    parsed, levels = Parser(folder, jobs).parsed, _levels(quantiles)
    condition = None if where is None else parsed("--where", where)
    return Question(folder, parsed("--measure", measure), [parsed("--by", each) for each in by], condition, levels)


def _findings(question: Question, jobs: int | None) -> Findings:
    """Read the run and estimate each group's mean.

    A first pass only lists the groups, and counts the values if quantiles are wanted. The figures then do not depend on
    how the run is cut into pieces.
    """
    folder, counted, summary = question.folder, pl.DataFrame(), Summary()
    pieces, twice = pieces_in(folder), bool(question.by or question.levels)
    with (
        reading(folder),
        readers(jobs) as workers,
        progress_bar(Text("Reading", "읽는 중"), (1 + twice) * folder.rounds) as advance,
    ):
        for more in workers.map(question.census, ((piece,) for piece in pieces if twice)):
            counted = merged(counted, more)
            advance(folder.rounds // len(pieces))
        groups = within_the_limit(counted)
        histograms = histograms_of(counted, groups) if question.levels else []
        for part in workers.map(question.tally, ((piece, groups, histograms) for piece in pieces)):
            summary += part
            advance(folder.rounds // len(pieces))
    return Findings(question, groups, summary, histograms)


def _folder_name(question: Question) -> str:
    """Name the folder of a question's page. The name is safe in a path, and the same question always gets it."""
    typed = [each.typed if each else "" for each in (question.measure, *question.by, question.where)]
    typed += map(str, question.levels)
    words = "-".join(re.findall(r"[a-z0-9_]+", " ".join(typed).lower()))[:60]
    return f"{words}-{hashlib.sha256(ascii(typed).encode()).hexdigest()[:6]}".lstrip("-")


def answer(question: Question, out: Path | None, title: str, reported: bool, jobs: int | None) -> Result:
    question.folder.check_has_tables("ask")
    if out:
        check_unused(out, resumable=False)
    findings = _findings(question, jobs)
    document, data, tables = document_of(findings).titled(title), findings.to_json(), [table_of(findings)]
    if reported:
        place = out or question.folder.path / ASKED / _folder_name(question)
        try:
            place.mkdir(parents=True, exist_ok=True)
            return publish(Page(document, data, tables), place)
        except OSError as error:
            if out:
                raise InputError(trouble_with(error, place)) from None
            notice(
                Text("No page was written. {trouble}", "페이지는 쓰지 못했습니다. {trouble}")(
                    trouble=trouble_with(error, place)
                )
            )
    return Result(data, document.sentences, _tables=tables)
