"""`ask`: the mean of a user's expression over a run's tables, by group."""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import polars as pl

from manpan.analysis.summary import Summary
from manpan.base import limits
from manpan.base.disk import trouble_with
from manpan.base.errors import InputError, check_count, quoted
from manpan.base.models import located
from manpan.base.progress import notice, progress_bar
from manpan.base.spans import joined
from manpan.base.text import Text
from manpan.report.document import Table
from manpan.report.result import Page, Result, publish
from manpan.store.claim import check_unused
from manpan.store.folder import RunFolder
from manpan.store.summaries import pieces_of, readers
from manpan.store.tables import reading
from manpan.studies.ask.columns import columns_of
from manpan.studies.ask.expression import Expression
from manpan.studies.ask.findings import Findings
from manpan.studies.ask.measure import Question, within_the_limit
from manpan.studies.ask.page import document_of, table_of

ASKED = "asked"


def list_columns(folder: RunFolder) -> Result:
    columns = columns_of(folder.plan)
    alike: dict[str, list[str]] = {}
    for name, each in columns.items():
        alike.setdefault(", ".join(map(repr, each.values)) or str(each.meaning), []).append(name)
    rows = [(", ".join(names), meaning) for meaning, names in alike.items()]
    head = (Text("Columns", "열"), Text("Meaning, or values", "뜻 또는 값"))
    example = Text(
        "Ask of them in SQL, as in: --measure wins --by is_dealer",
        "SQL 식으로 물어보세요. 예: --measure wins --by is_dealer",
    )
    listed = [{"name": name, "meaning": each.meaning.en, "values": [*each.values]} for name, each in columns.items()]
    table = Table("columns", Text("One row for each seat in a round", "판마다 자리 하나에 한 행"), head, rows)
    return Result({"kind": "ask", "columns": listed}, [str(example)], _tables=[table])


def question_of(folder: RunFolder, measure: str, by: Sequence[str], where: str | None) -> Question:
    check_count("--by", by, limits.GROUPINGS)
    known = columns_of(folder.plan)

    def parsed(flag: str, typed: str) -> Expression:
        with located(f"{flag} {quoted(typed)}"):
            return Expression.parse(typed, known)

    condition = None if where is None else parsed("--where", where)
    return Question(folder, parsed("--measure", measure), [parsed("--by", each) for each in by], condition)


def _check_tables(folder: RunFolder) -> None:
    if not folder.plan.tables:
        raise InputError(
            Text(
                "ask reads tables, and {path} was played with --tables none. This plays the same rounds with them:\n"
                "  {command}",
                "ask 명령은 표를 읽는데, {path} 폴더는 --tables none 옵션으로 쳤습니다. 같은 판을 표와 함께 치는 "
                "명령:\n  {command}",
            ),
            path=folder.path,
            command=replace(folder.plan, tables=True).command(),
        )
    if not folder.played:
        raise folder.holds_nothing()


def _findings(question: Question, jobs: int | None) -> Findings:
    """Read the run and estimate each group's mean.

    A first pass only lists the groups, so that the figures do not depend on how the run is cut into pieces.
    """
    folder, groups, summary = question.folder, pl.DataFrame(), Summary()
    pieces = list(pieces_of(folder, joined(folder.spans)))
    passes = 2 if question.by else 1
    with (
        reading(folder),
        readers(jobs) as workers,
        progress_bar(Text("Reading", "읽는 중"), passes * folder.rounds) as advance,
    ):
        for more in workers.map(question.groups_in, ((piece,) for piece in pieces if question.by)):
            groups = within_the_limit(pl.concat([groups, more]) if groups.width else more)
            advance(folder.rounds // len(pieces))
        for part in workers.map(question.tally, ((piece, groups) for piece in pieces)):
            summary += part
            advance(folder.rounds // len(pieces))
    return Findings(question, groups, summary)


def _folder_name(question: Question) -> str:
    """Name the folder of a question's page. The name is safe in a path, and the same question always gets it."""
    typed = [each.typed if each else "" for each in (question.measure, *question.by, question.where)]
    words = "-".join(re.findall(r"[a-z0-9_]+", " ".join(typed).lower()))[:60]
    return f"{words}-{hashlib.sha256(ascii(typed).encode()).hexdigest()[:6]}".lstrip("-")


def answer(question: Question, out: Path | None, reported: bool, jobs: int | None) -> Result:
    _check_tables(question.folder)
    if out:
        check_unused(out)
    findings = _findings(question, jobs)
    document, data, tables = document_of(findings), findings.to_json(), [table_of(findings)]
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
