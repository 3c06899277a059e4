"""`import`: a service's log becomes a run folder. It plays nothing, so it does not use the driver."""

import contextlib
import secrets
import shutil
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import polars as pl

from manpan.analysis.runs import measuring_everything, measuring_headline
from manpan.base.disk import new_file, trouble_with
from manpan.base.errors import InputError, Interrupted, ManpanError
from manpan.base.progress import notice, progress_bar
from manpan.base.text import Text, joined
from manpan.engine.core.columns import TABLES
from manpan.report.csv_files import write_csv
from manpan.report.painters import Painters
from manpan.report.result import Result, publish
from manpan.report.run.page import headline_alone, run_page
from manpan.simulate.shard import Shard
from manpan.simulate.workers import Workers
from manpan.store.arms import Arms
from manpan.store.claim import check_unused, claimed
from manpan.store.folder import RECEIPTS, STAGING, RunFolder
from manpan.store.imported import ACCOUNT, AS_PSEUDONYM, KEY_FILE, PSEUDONYM, Imported, Log
from manpan.store.summaries import readers
from manpan.studies.importing.description import Description
from manpan.studies.importing.events import Events
from manpan.studies.importing.rounds import Rounds
from manpan.studies.importing.sources import Source, sources_of
from manpan.studies.importing.tables import RESULTS, made

_SCRATCH = ".sorting"
_NOTHING_KEPT = Text("Nothing was kept; repeat the command.", "저장된 것이 없습니다. 명령을 다시 실행하세요.")


@contextlib.contextmanager
def _whole_or_nothing(out: Path | None, name: str) -> Iterator[Path]:
    """Claim a folder, and empty it again unless the import finishes. Its manifest is written last."""
    was_there, folder = bool(out and out.exists()), None
    try:
        with claimed(out, name, resuming=False) as folder:
            yield folder
    except BaseException as error:
        if folder is None:
            raise
        shutil.rmtree(folder, ignore_errors=True)
        if was_there:
            folder.mkdir(exist_ok=True)
        if isinstance(error, OSError):
            raise ManpanError(joined([trouble_with(error, folder), _NOTHING_KEPT], " ")) from None
        raise Interrupted(_NOTHING_KEPT) if isinstance(error, KeyboardInterrupt) else error from None


def _write_key(folder: Path, accounts: pl.DataFrame) -> None:
    heading = Text("account (personal data: do not share this file)", "계정(개인정보이므로 이 파일을 공유하지 마세요)")
    key = accounts.select(AS_PSEUDONYM.alias(Text(PSEUDONYM, "가명")()), pl.col(ACCOUNT).alias(str(heading)))
    with new_file(folder / KEY_FILE) as file:
        write_csv(file, key.iter_slices(100_000))


def _fill(
    path: Path, description: Description, sources: Sequence[list[Source]], title: str, jobs: int | None
) -> RunFolder:
    notice(Text("Reading the rounds. Writing to {folder}", "판을 읽는 중. 저장 위치: {folder}")(folder=path))
    rounds, game = Rounds(description, sources[0], path / _SCRATCH), description.game
    plan = Imported(
        game=game,
        rules=description.rules,
        match_rounds=rounds.longest,
        behaviour=game.behaviour,
        players=(),
        seed=0,
        matches=rounds.matches,
        events=None if sources[1] else 0,
        fixed_seats=True,
        title=title,
        rules_name=description.rules_name,
        log=Log(description.path.name, rounds.count),
    )
    folder = RunFolder(path, plan, secrets.token_hex(8))
    faults = Counter[str]()
    holes = {each: set[str]() for each in RESULTS}
    for name in (*TABLES, RECEIPTS):
        (path / name).mkdir()
    with (
        progress_bar(Text("Importing", "가져오기"), rounds.count * (1 + bool(sources[1]))) as advance,
        readers(jobs) as workers,
    ):
        events = Events(description, sources[1], rounds, path / _SCRATCH, advance) if sources[1] else None
        orphaned, repeated = events.orphaned if events else 0, rounds.repeated_rows
        for shard in workers.map(partial(made, plan, rounds, events), ((each,) for each in rounds.shards.buckets)):
            folder.commit(Shard(shard.matches, shard.rounds, 0, (), None), shard.files)
            faults, orphaned, repeated = faults + shard.faults, orphaned + shard.orphaned, repeated + shard.repeated
            holes = {table: holes[table] | {*shard.holes[table]} for table in RESULTS}
            advance(shard.rounds)
    if faults["no_events"] == rounds.count:
        raise InputError(
            Text(
                "No event in {source} belongs to any round. Check that `match` and `round` have the same ids in both "
                "files, with any leading zeros.",
                "{source} 파일의 이벤트가 어느 판에도 속하지 않습니다. 두 파일의 `match`와 `round` 값이 앞자리 0까지 "
                "같은지 확인하세요.",
            ),
            source=sources[1][0].sheet.source,
        )
    folder.keep_tables_readable()
    if len(rounds.accounts):
        _write_key(path, rounds.accounts)
    for name in (_SCRATCH, STAGING):
        shutil.rmtree(path / name)
    log = replace(
        plan.log,
        repeated_rows=repeated,
        orphaned_events=orphaned,
        accounts=len(rounds.accounts),
        faults=dict(sorted(faults.items())),
        columns=shard.columns,
        given=shard.given,
        holes={table: sorted(names) for table, names in holes.items()},
        events=events.kinds if events else [],
    )
    folder.plan = replace(plan, log=log)
    return folder


def import_described(path: Path, out: Path | None, title: str, reported: bool, jobs: int | None) -> Result:
    description = Description.read(path)
    if out:
        check_unused(out, resumable=False)
    sources = sources_of(description)
    with _whole_or_nothing(out, f"log-{description.game.name}") as place:
        folder = _fill(place, description, sources, title, jobs)
        folder.reported = reported
        folder.save()
    name, measuring = ("report", measuring_everything) if reported else ("headline", measuring_headline)
    summary = Arms.of(place, name, {"": folder.plan}, measuring(folder.plan).of_arm).summary(jobs=jobs)
    if not reported:
        return headline_alone(folder, summary)
    page = run_page(folder, summary, True)
    try:
        with Painters(Workers(jobs).spare) as painters:
            return publish(page._replace(document=page.document.titled(title)), place, painters=painters)
    except OSError as error:
        kept = Text(
            "The log was imported; `manpan report` writes its report.",
            "로그는 가져왔습니다. 보고서는 `manpan report` 명령으로 쓰세요.",
        )
        raise ManpanError(joined([trouble_with(error, place), kept], " ")) from None
