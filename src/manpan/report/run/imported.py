"""What the report on an imported log adds: what was read, what could not be replayed, and what is left out."""

import polars as pl

from manpan.base.files import Json
from manpan.base.text import Text, command_line
from manpan.engine.core.logged import FAULTS
from manpan.engine.metrics.measures import Measure
from manpan.report.document import Command, Name, Section, Table, when
from manpan.report.labels import FIGURE
from manpan.store.folder import RunFolder
from manpan.store.imported import FAULT, Imported
from manpan.store.tables import Block

MATCH, ROUND, REASON = Text("Match", "매치 번호"), Text("Round", "판 번호"), Text("Reason", "까닭")
_LISTED, _NAMED = 100, 4


def _left_out(plan: Imported) -> dict[Measure, list[str]]:
    """The figures that the log cannot give, each with the columns that it lacks for them."""
    usual = plan.whole_catalogue
    measures = dict.fromkeys([*usual.headline_measures(), *usual.scalars.values(), *usual.players.measures])
    lacking = {
        each: sorted(plan.lacks(each.basis.table, each.y, each.basis.x))
        for each in measures
        if each.y is not None and not each.off
    }
    return {each: columns for each, columns in lacking.items() if columns}


def cautions(plan: Imported) -> list[str]:
    log, left_out = plan.log, _left_out(plan)
    unreplayed = Text(
        "{n:,} of {rounds:,} rounds could not be replayed, and keep only the log's results. The commonest reason: "
        "{reason}.",
        "{rounds:,}판 가운데 {n:,}판은 다시 쳐 볼 수 없어 로그의 결과만 남겼습니다. 가장 흔한 까닭: {reason}.",
    )
    lacking = Text(
        "The log has too little for {n} figures, which are left out. Among them: {titles}.",
        "로그만으로는 알 수 없는 수치 {n}개를 뺐습니다. 예: {titles}.",
    )
    repeated = Text("Rows that repeated another, and count once: {n:,}.", "똑같이 되풀이되어 한 번만 센 행: {n:,}개.")
    orphaned = Text(
        "Events that belong to none of the rounds, and are left out: {n:,}.",
        "어느 판에도 속하지 않아 뺀 이벤트: {n:,}개.",
    )
    assumed = Text(
        "The log does not give both nets and balances, so each sitting is taken to start with the rules' bankroll.",
        "로그에 손익과 잔액이 모두 있지는 않아, 매치마다 규칙의 밑천으로 시작한 것으로 보았습니다.",
    )
    reason = FAULTS[max(log.faults, key=log.faults.__getitem__)] if log.faults else ""
    titles = ", ".join(str(each.title) for each in [*left_out][:_NAMED])
    return [
        *when(log.faults, unreplayed(n=log.not_replayed, rounds=log.rounds, reason=reason)),
        *when(left_out, lacking(n=len(left_out), titles=titles)),
        *when(log.repeated_rows, repeated(n=log.repeated_rows)),
        *when(log.orphaned_events, orphaned(n=log.orphaned_events)),
        *when(log.events and not {"net", "balance"} <= {*log.given["seats"]}, str(assumed)),
    ]


def _unreplayed(folder: RunFolder) -> list[tuple[int, int, Name]]:
    rows: list[tuple[int, int, Name]] = []
    for span in (receipt.span for receipt in folder.receipts if len(rows) < _LISTED):
        faulty = Block.of_folder(folder, span).table("rounds").filter(pl.col(FAULT).is_not_null())
        found = faulty.select("match", "round", FAULT).head(_LISTED - len(rows)).collect().iter_rows()
        rows += [(match, index, Name.of(str(FAULTS[fault]), fault)) for match, index, fault in found]
    return rows


def section(folder: RunFolder, plan: Imported) -> Section:
    note = Text(
        "At most {n} are listed. The column `fault` of the rounds table marks them all.",
        "{n}판까지만 적었습니다. rounds 표의 `fault` 열에는 모두 표시되어 있습니다.",
    )
    unreplayed = Table(
        "not_replayed",
        Text("Rounds that could not be replayed", "다시 쳐 볼 수 없는 판"),
        (MATCH, ROUND, REASON),
        _unreplayed(folder) if plan.log.faults else [],
        note(n=_LISTED),
    )
    left_out = Table(
        "left_out",
        Text("Figures that are left out", "뺀 수치"),
        (FIGURE, Text("What the log lacks", "로그에 없는 것")),
        [(each.title, Command(", ".join(columns))) for each, columns in _left_out(plan).items()],
    )
    check = Text(
        "The figures are the log's, right or wrong. An interval covers the luck of the cards for these accounts. To "
        "check the settlements, the shuffle and the accounts:",
        "수치는 맞든 틀리든 로그에 적힌 대로입니다. 구간은 이 계정들이 겪는 패 운만 반영합니다. 정산과 섞기, 계정을 "
        "검사하는 명령:",
    )
    return Section(Text("The log", "로그"), [check, Command(command_line("audit", folder.path)), unreplayed, left_out])


def to_json(plan: Imported) -> Json:
    left_out = {each.name: columns for each, columns in _left_out(plan).items()}
    return {"rounds": plan.log.rounds, "not_replayed": plan.log.not_replayed, "left_out": left_out}
