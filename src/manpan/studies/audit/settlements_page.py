"""The page on settlements, for whoever looks after the server."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby, islice
from typing import Any

from manpan.base.errors import InputError
from manpan.base.files import Json
from manpan.base.text import Text, command_line
from manpan.engine.core.logged import FAULTS
from manpan.engine.metrics.unit import Unit
from manpan.engine.notation.entries import SEAT
from manpan.replays.scenario import played_through
from manpan.replays.stored import logged_matches
from manpan.replays.story import Round, Step
from manpan.report import pictures
from manpan.report.about import about, subtitle
from manpan.report.document import Document, Name, Section, Table, Tile, when
from manpan.report.numbers import Amount, counted
from manpan.report.result import Page
from manpan.report.run.imported import MATCH, REASON, ROUND
from manpan.store.folder import RunFolder
from manpan.store.imported import PSEUDONYM
from manpan.studies.audit.evidence import LOG_IDS, given_in
from manpan.studies.audit.explain import Change
from manpan.studies.audit.listing import Listing
from manpan.studies.audit.settlements import loses_the_carry

Row = Mapping[str, Any]
IN_THE_LOG, ACCOUNT_NAME = Text("Id in the log", "로그의 식별자"), Text("Account", "계정")
_WRONG, _STAKE = Text("Wrong rounds", "정산이 틀린 판"), Text("Money at stake", "걸린 돈")
_UNREPLAYED, _GAPS = Text("Not replayed", "다시 쳐 볼 수 없는 판"), Text("Gaps in balances", "잔액이 어긋난 곳")
_LOGGED, _RULED = Text("The log says", "로그"), Text("The rules give", "규칙대로")
_SHOWN, _WORKED = 30, 5
_TITLES = {
    "outcome": Text("ending", "결과"),
    "winner": Text("winner's seat", "승자의 자리"),
    "points": Text("points", "점수"),
    "net": Text("net", "손익"),
    "balance": Text("balance", "잔액"),
    "fee": Text("fee", "수수료"),
    "money": Text("money moved", "오간 돈"),
    "carry": Text("carry", "배판"),
}


@dataclass(frozen=True)
class Settlements:
    folder: RunFolder
    checked: int
    wrong: int
    at_stake: int
    faults: Counter[str]
    explained_by: Sequence[Change]
    """The changes that would each explain everything, the likeliest first."""
    differences: Listing
    unreplayed: Listing
    gaps: Listing

    @property
    def listings(self) -> list[Listing]:
        return [self.differences, self.unreplayed, self.gaps]

    def to_json(self) -> Json:
        return {
            "checked": self.checked,
            "wrong": self.wrong,
            "explained_by": dict(self.explained_by[:1]) or None,
            "also_explained_by": dict(self.explained_by[1:]),
            "at_stake": self.at_stake,
            "not_replayed": dict(self.faults),
            "balance_gaps": self.gaps.size,
        }


def _named(row: Row) -> tuple[int, int, str]:
    return row["match"], row["round"], " / ".join(row[name] for name in LOG_IDS if name in row)


def _side(rows: Sequence[Row], side: str) -> str:
    def figure(row: Row) -> str:
        value, seat = row[side], "" if row["seat"] is None else f"{SEAT(seat=row['seat'])} "
        shown = "-" if value is None else f"{int(value):,}" if value.lstrip("-").isdecimal() else value
        return f"{seat}{_TITLES.get(row['column'], row['column'])} {shown}"

    return " · ".join(map(figure, rows))


def _arithmetic(folder: RunFolder, match: int, index: int, changes: Sequence[Change]) -> list[str]:
    """Tell how a round is settled: by the stated rules, and then after each change."""

    def told(rules: Mapping[str, object]) -> str:
        steps: list[Step] = []
        try:
            scenario = logged_matches(folder, range(match, match + 1), range(index, index + 1))[0].scenario()
            played_through(
                scenario | {"rules": {**scenario["rules"], **rules}}, True, None, lambda _, more: steps.extend(more)
            )
        except InputError:
            return ""
        _move, *lines = Round.of("", steps).frames[-1].told
        return " · ".join(line.rstrip(".") for line in lines)

    return [told(dict(change)) for change in ([], *([each] for each in changes))]


def _setting(found: Settlements, change: Change) -> str:
    name, rules = change[0], found.folder.plan.game.rules
    return f"{rules.called(name)}={rules.declared()[name].shown(change[1])}"


def _wrong_tables(found: Settlements) -> list[Table]:
    rounds = [(ids, [*rows]) for ids, rows in islice(groupby(found.differences.first, _named), _SHOWN)]
    listed = [(*ids, _side(own, "logged"), _side(own, "by_the_rules"), own[0]["at_stake"]) for ids, own in rounds]
    head, changes = (MATCH, ROUND, IN_THE_LOG, _LOGGED, _RULED, _STAKE), found.explained_by[:1]
    worked = [
        (*ids[:2], _side(own, "logged"), *told)
        for ids, own in rounds[:_WORKED]
        if ids[0] < found.folder.plan.logged_matches and any(told := _arithmetic(found.folder, *ids[:2], changes))
    ]
    under = [Text("With {setting}", "{setting}일 때")(setting=_setting(found, each)) for each in changes]
    return [
        Table(
            "arithmetic",
            Text("The arithmetic, side by side", "계산 견주어 보기"),
            (MATCH, ROUND, _LOGGED, _RULED, *under),
            worked,
            folded=False,
        ),
        Table("wrong", _WRONG, head, listed, found.differences.note(len(listed), found.wrong), folded=bool(worked)),
    ]


def _unreplayed_table(found: Settlements) -> Table:
    def event(row: Row) -> str:
        parts = ("" if row["seat"] is None else SEAT(seat=row["seat"]), row["event"], row["card"])
        return "" if row["seq"] is None else f"{row['seq']}: {' '.join(filter(None, parts))}"

    rows = [
        (*_named(each), Name.of(str(FAULTS[each["fault"]]), each["fault"]), event(each))
        for each in found.unreplayed.first[:_SHOWN]
    ]
    head = (MATCH, ROUND, IN_THE_LOG, REASON, Text("At this event", "드러난 이벤트"))
    return Table(
        "unreplayed", _UNREPLAYED, head, rows, found.unreplayed.note(len(rows), found.unreplayed.size), folded=False
    )


def _gaps_table(found: Settlements) -> Table:
    rows = [
        (*_named(each), each.get(PSEUDONYM) or SEAT(seat=each["seat"]), each["held"], each["started_with"], each["gap"])
        for each in found.gaps.first[:_SHOWN]
    ]
    amounts = (
        Text("After the round before", "앞 판 뒤 잔액"),
        Text("This balance less the net", "이 판의 잔액에서 손익을 뺀 값"),
        Text("Gap", "차액"),
    )
    head = (MATCH, ROUND, IN_THE_LOG, ACCOUNT_NAME, *amounts)
    return Table("gaps", _GAPS, head, rows, found.gaps.note(len(rows), found.gaps.size), folded=False)


def _findings(found: Settlements) -> list[str]:
    rules, stated = found.folder.plan.game.rules, found.folder.plan.rules
    if not found.checked:
        answer = Text(
            "The log has too little to check any settlement.", "로그만으로는 정산을 하나도 검사할 수 없습니다."
        )
    elif found.wrong:
        answer = Text(
            "{wrong:,} of the {n:,} rounds checked are not settled as the rules say, with {won} at stake.",
            "검사한 {n:,}판 가운데 {wrong:,}판의 정산이 규칙과 다르며, 걸린 돈은 {won}입니다.",
        )
    else:
        answer = Text(
            "All {n:,} rounds that were checked are settled as the rules say.",
            "검사한 {n:,}판 모두 규칙대로 정산되었습니다.",
        )
    sentences = [answer(n=found.checked, wrong=found.wrong, won=Amount.exactly(found.at_stake, Unit.WON))]
    for name, value in found.explained_by[:1]:
        plays = Text(
            "One setting explains every difference: the server plays {setting}, where the rules say {stated}.",
            "설정 하나로 모든 차이가 설명됩니다. 서버의 설정은 {setting}이고, 규칙에 적힌 값은 {stated}입니다.",
        )(setting=_setting(found, (name, value)), stated=rules.declared()[name].shown(stated[name]))
        broken = Text("{n:,} rounds do not follow the rules. ", "규칙대로 진행되지 않은 판이 {n:,}판 있습니다. ")
        sentences[0] = (f"{sentences[0]} " if found.wrong else broken(n=found.unreplayed.size)) + plays
    also = Text("These would explain them as well: {settings}.", "다음 설정으로도 설명됩니다: {settings}.")
    most = Text(
        "When most rounds differ, the description is the likelier culprit. Check its rules and its columns.",
        "대부분의 판이 다르다면 설명 파일이 틀렸을 가능성이 큽니다. 규칙과 열을 확인하세요.",
    )
    unexplained = Text("No single setting explains them all.", "설정 하나만으로는 모두 설명되지 않습니다.")
    unreplayed = Text("Rounds that cannot be replayed: {reasons}.", "다시 쳐 볼 수 없는 판: {reasons}.")
    reasons = "; ".join(f"{FAULTS[name]} ({n:,})" for name, n in found.faults.most_common())
    gaps = Text(
        "Balances that do not follow from the round before and the net: {n:,}.",
        "앞 판의 잔액에 손익을 더한 값과 맞지 않는 잔액: {n:,}번.",
    )
    return [
        *sentences,
        *when(
            found.explained_by[1:], also(settings=", ".join(_setting(found, each) for each in found.explained_by[1:]))
        ),
        *when(found.wrong and not found.explained_by, str(unexplained)),
        *when(found.wrong > found.checked / 2 and not found.explained_by, str(most)),
        *when(found.faults, unreplayed(reasons=reasons)),
        *when(found.gaps.size, gaps(n=found.gaps.size)),
    ]


def _cautions(found: Settlements) -> list[str]:
    plan = found.folder.plan
    rows_alone = Text(
        "A round that is not replayed is checked only against its own row: the points, the money and the fee. A wrong "
        "score would not show there.",
        "다시 쳐 보지 못한 판은 그 행의 점수와 돈, 수수료가 서로 맞는지만 검사했습니다. 점수 계산 자체가 틀린 것은 "
        "드러나지 않습니다.",
    )
    no_money = Text(
        "The log does not give both nets and balances, so gaps in balances cannot be seen, and a payment that a "
        "balance cut short may look wrong.",
        "로그에 손익과 잔액이 모두 있지는 않아 잔액이 어긋난 곳은 알 수 없고, 잔액이 모자라 덜 낸 판이 틀린 것으로 "
        "보일 수 있습니다.",
    )
    no_carry = Text(
        "The log has neither `match` nor `carry`, so a round after a nagari or a push may go unchecked, and a bonus "
        "for a streak may look wrong.",
        "로그에 `match` 열도 `carry` 열도 없어, 나가리나 밀기 다음 판은 검사하지 못할 수 있고 연승 보너스는 틀린 "
        "것으로 보일 수 있습니다.",
    )
    return [
        *when(loses_the_carry(plan), str(no_carry)),
        *when(found.faults or plan.logged_matches < plan.matches, str(rows_alone)),
        *when(not {"net", "balance"} <= {*given_in(plan)["seats"]}, str(no_money)),
    ]


def settlements_page(found: Settlements) -> Page:
    plan = found.folder.plan
    counts = {_WRONG: found.wrong, _UNREPLAYED: found.unreplayed.size, _GAPS: found.gaps.size}
    line = {str(title): counted(n, Unit.TIMES) for title, n in counts.items() if n}
    tiles = [
        Tile(Text("Rounds checked", "검사한 판"), found.checked),
        Tile(_WRONG, found.wrong),
        Tile(_STAKE, counted(found.at_stake, Unit.WON)),
        *(Tile(title, counts[title]) for title in (_UNREPLAYED, _GAPS)),
    ]
    method = Text(
        "Each round is replayed from the log's own dealer, carry and balances, and every figure that the log gives is "
        "compared. A round's money at stake is what went to the wrong hands. Matches and rounds are numbered from 0, "
        "as `manpan replay` takes them.",
        "판마다 로그에 적힌 선과 배판, 잔액에서 시작해 다시 쳐 보고, 로그에 있는 값을 모두 견주었습니다. 걸린 돈은 "
        "잘못 오간 금액입니다. 매치와 판의 번호는 `manpan replay` 명령에서처럼 0부터 셉니다.",
    )
    document = Document(
        Text("{game}: are the settlements right?", "{game}: 정산은 맞는가?")(game=plan.game.title),
        subtitle(plan),
        _findings(found),
        tiles,
        pictures.rows("faults", Text("What was found", "찾은 것"), {"": line}, Text("cases", "건수")),
        [
            Section(_WRONG, _wrong_tables(found)),
            Section(_UNREPLAYED, [_unreplayed_table(found)]),
            Section(_GAPS, [_gaps_table(found)]),
            about(plan, [], command_line("audit", found.folder.path)),
        ],
        plan.catalogue.glossary,
        cautions=_cautions(found),
        methods=[str(method)],
    )
    return Page(document, {"settlement": found.to_json()})
