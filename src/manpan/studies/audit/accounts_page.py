"""The page on accounts, for whoever looks into abuse. It names accounts only by their pseudonyms."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import polars as pl

from manpan.base.files import Json
from manpan.base.text import Text, command_line
from manpan.engine.metrics.unit import Unit
from manpan.report import pictures
from manpan.report.about import about, subtitle
from manpan.report.document import Command, Document, Section, Table, Tile, when
from manpan.report.numbers import Amount, counted
from manpan.report.result import Page
from manpan.stats.estimate import Estimate
from manpan.store.folder import RunFolder
from manpan.store.imported import ACCOUNT, AS_PSEUDONYM, KEY_FILE, PSEUDONYM, PSEUDONYM_FORM
from manpan.studies.audit.accounts import Favour, Pool
from manpan.studies.audit.listing import Listing
from manpan.studies.audit.pairs import FEWEST_ROUNDS, LEAST_RATIO
from manpan.studies.audit.settlements_page import ACCOUNT_NAME
from manpan.studies.audit.shuffle import Question
from manpan.studies.audit.verdict import ALARM, Verdict

Row = Mapping[str, Any]
_LUCK, _SKILL, _ROUNDS = Text("Luck", "운"), Text("Skill", "실력"), Text("Rounds", "판 수")
_LEADS, _SPLIT = Text("Leads", "살펴볼 짝"), Text("Luck and skill", "운과 실력")
_DRAWN, _SHOWN_PAIRS = 8, 100
_named = PSEUDONYM_FORM.format


def listed_accounts(accounts: pl.DataFrame, pool: Pool) -> pl.DataFrame:
    """The rows of the CSV file. Without events there is no luck to take off."""
    skill, margin = pl.col("skill"), pl.col("margin")
    rows = accounts.select(
        AS_PSEUDONYM,
        "sittings",
        "rounds",
        "net",
        "result",
        *(
            each
            for name in ("luck", "skill")
            for each in (
                name,
                (pl.col(name) - margin).alias(f"{name}_low"),
                (pl.col(name) + margin).alias(f"{name}_high"),
            )
        ),
        points_lost="lost",
    )
    if not pool.worth:
        rows = accounts.select(*rows[:, :5], result_low=skill - margin, result_high=skill + margin)
    return rows.with_columns(pl.col(pl.Float64).round(2)).cast({"net": pl.Int64}, strict=False)


def _estimate(account: Row, name: str) -> Estimate:
    value, margin = account[name], account["margin"]
    low, high = (None, None) if margin is None else (value - margin, value + margin)
    return Estimate(value, low, high, account["sittings"])


@dataclass(frozen=True)
class Accounts:
    folder: RunFolder
    pool: Pool | None
    """It is None if the log names no accounts, or has no money."""
    listing: Listing
    busiest: Sequence[Row]
    pairs: Sequence[Row]
    favour: Favour

    @property
    def parts(self) -> dict[str, Text]:
        return {"luck": _LUCK, "skill": _SKILL} if self.pool and self.pool.worth else {"result": Text("Result", "결과")}

    def to_json(self, real_ids: bool) -> Json:
        def name(row: Row, number: str, real: str) -> str:
            return str(row[real]) if real_ids else _named(row[number])

        pairs = [
            {
                "from": name(each, PSEUDONYM, ACCOUNT),
                "to": name(each, "other", "other_account"),
                "pseudonyms": [_named(each[PSEUDONYM]), _named(each["other"])],
                "sittings": each["sittings"],
                "rounds": each["judged"],
                "net": round(each["net"]),
                "points_lost": each["lost"],
                "points_lost_elsewhere": each["lost_elsewhere"],
                "z": each["z"],
                "look_at": each["worst"],
            }
            for each in self.pairs
        ]
        busiest = [
            {ACCOUNT: name(each, PSEUDONYM, ACCOUNT), "rounds": each["rounds"], "net": round(each["net"])}
            | {part: _estimate(each, part).to_json() for part in self.parts}
            for each in self.busiest
        ]
        return {"pairs": pairs, "accounts": {"count": self.listing.size, "busiest": busiest}}


def _findings(found: Accounts, verdict: Verdict) -> list[str]:
    if not found.pool:
        return [
            Text(
                "The log does not say which accounts won and lost, so nothing is told by account.",
                "로그에 계정별 손익이 없어 계정에 대해서는 알 수 없습니다.",
            )()
        ]
    if not found.folder.plan.logged_matches:
        return [
            Text(
                "The log has no events, so it shows each account's result, but neither its luck nor its play.",
                "로그에 이벤트가 없어 계정별 결과만 알 수 있고, 운과 치는 방식은 알 수 없습니다.",
            )()
        ]
    none = Text(
        "Among {n:,} accounts, none clearly gives money away to another by its play.",
        "계정 {n:,}개 가운데 일부러 져 주는 것이 뚜렷한 계정은 없습니다.",
    )
    lead = Text(
        "{giver} may be giving money away to {taker}: its answers lose {lost:.1f} points a round against that account, "
        "and {usual:.1f} against others.",
        "{giver} 계정이 {taker} 계정에 일부러 져 주는 것일 수 있습니다. 이 상대와 칠 때는 잘못된 수로 판당 "
        "{lost:.1f}점을 잃고, 다른 상대와 칠 때는 {usual:.1f}점을 잃습니다.",
    )
    leads = [
        lead(
            giver=_named(each[PSEUDONYM]), taker=_named(each["other"]), lost=each["lost"], usual=each["lost_elsewhere"]
        )
        for each in found.pairs[:3]
    ]
    luck = Text(
        "Measured luck accounts for {share:.0%} of how much the sittings' results vary. The rest is skill, and luck "
        "that could not be measured.",
        "매치 결과의 차이 가운데 {share:.0%}는 잴 수 있는 패 운으로 설명됩니다. 나머지는 실력과 재지 못한 운입니다.",
    )
    favoured = Text("The account with the most unusual cards is {name}.", "패가 가장 유별난 계정: {name}.")
    by_account = verdict.answers.get(Question.ACCOUNT)
    return [
        *(leads or [none(n=found.listing.size)]),
        luck(share=found.pool.explained),
        *when(by_account and by_account.biased, favoured(name=_named(found.favour.pseudonym))),
    ]


def _leads(found: Accounts) -> Section:
    def rounds(pair: Row) -> str:
        return ", ".join(f"{each['match']}/{each['round']}" for each in pair["worst"])

    rows = [
        (
            *map(_named, (each[PSEUDONYM], each["other"])),
            *(each["sittings"], each["judged"], round(each["net"])),
            *(round(each["lost"], 1), round(each["lost_elsewhere"], 1), rounds(each)),
        )
        for each in found.pairs[:_SHOWN_PAIRS]
    ]
    head = (
        *(Text("From", "주는 쪽"), Text("To", "받는 쪽"), Text("Sittings", "매치 수"), _ROUNDS),
        Text("The giver's net, in won", "주는 쪽의 손익(원)"),
        Text("Points lost a round", "판당 잃은 점수"),
        Text("The same against others", "다른 상대와 칠 때"),
        Text("Look at (match/round)", "살펴볼 판(매치/판 번호)"),
    )
    watch = [
        part
        for each in found.pairs[:1]
        for part in (
            Text(
                "This command shows the costliest round of the first lead, move by move:",
                "첫 번째 짝에서 가장 많이 잃은 판을 한 수씩 보는 명령:",
            ),
            Command(
                command_line(
                    "replay",
                    found.folder.path,
                    "--match",
                    each["worst"][0]["match"],
                    "--round",
                    each["worst"][0]["round"],
                )
            ),
        )
    ]
    return Section(_LEADS, [*watch, Table("pairs", _LEADS, head, rows, folded=False)])


def _split(found: Accounts) -> Table:
    rows = [
        (
            *(_named(each[PSEUDONYM]), each["rounds"], round(each["net"])),
            *(Amount(_estimate(each, part), Unit.WON, change=True) for part in found.parts),
        )
        for each in found.busiest
    ]
    note = Text(
        "These are the accounts that played most. All but the net are in won a round. {rest}",
        "가장 많이 친 계정들입니다. 손익 말고는 모두 판당 금액입니다. {rest}",
    )(rest=found.listing.note(0, 0))
    head = (ACCOUNT_NAME, _ROUNDS, Text("Net, in won", "손익(원)"), *found.parts.values())
    return Table("busiest", _SPLIT, head, rows, note, folded=False)


def accounts_page(found: Accounts, verdict: Verdict) -> Page:
    plan, pool, unknown = found.folder.plan, found.pool, Text("not measured", "재지 않음")
    judged = bool(pool and plan.logged_matches)
    series = {
        str(title): {
            _named(each[PSEUDONYM]): Amount(_estimate(each, part), Unit.WON, True) for each in found.busiest[:_DRAWN]
        }
        for part, title in found.parts.items()
    }
    tiles = [
        Tile(Text("Accounts", "계정 수"), found.listing.size),
        Tile(_LEADS, len(found.pairs) if judged else unknown),
        Tile(
            Text("Lost by the givers", "주는 쪽이 잃은 돈"),
            counted(-sum(each["net"] for each in found.pairs), Unit.WON) if judged else unknown,
        ),
        Tile(
            Text("Explained by measured luck", "잴 수 있는 운의 몫"),
            counted(pool.explained, Unit.PORTION) if pool and judged else unknown,
        ),
    ]
    no_proof = Text(
        "These are leads, not proof. A lost connection or a lent account can look the same, so watch the rounds first.",
        "이것은 단서일 뿐 증거가 아닙니다. 접속이 끊겼거나 계정을 빌려준 경우도 똑같아 보이니, 먼저 그 판들을 보세요.",
    )
    methods = [
        Text(
            "Luck is what the cards that came were worth, less what other cards would have been, as expert values "
            "them. Skill is the rest: what the account would make in the long run against the same opponents, after "
            "any fee. The split is uncertain, so both have an interval of the same width.",
            "운은 실제로 온 패의 값에서 다른 패가 왔을 때의 값을 뺀 것으로, 고수 전략이 매깁니다. 실력은 그 "
            "나머지이며, 같은 상대와 오래 쳤을 때 수수료를 내고 남을 금액입니다. 둘을 나누는 데 오차가 있어 두 구간의 "
            "폭은 같습니다.",
        )(),
        Text(
            "A pair is a lead if one account's answers lose at least {ratio:g} times as much against the other as "
            "against the rest, if it lost money there and the other won, and if chance cannot explain that. It needs "
            "{rounds} rounds on each side, so an account with only one opponent is never a lead. Honest play gives any "
            "lead at most {alarm:.0%} of the time.",
            "한 계정이 특정 상대에게 잘못된 수로 잃는 점수가 다른 상대의 {ratio:g}배 이상이고, 실제로 돈을 잃었으며, "
            "그 상대는 돈을 땄고, 우연으로 설명되지 않을 때 살펴볼 짝으로 꼽습니다. 양쪽에 {rounds}판씩 필요하므로 "
            "상대가 하나뿐인 계정은 꼽지 않습니다. 모두 정직하게 쳤을 때 짝이 하나라도 꼽힐 확률은 {alarm:.0%} "
            "이하입니다.",
        )(ratio=LEAST_RATIO, rounds=FEWEST_ROUNDS, alarm=ALARM),
        Text(
            "The real ids are in {file}, in the log's folder. That file is personal data.",
            "실제 식별자는 로그 폴더의 {file} 파일에 있습니다. 그 파일은 개인정보입니다.",
        )(file=KEY_FILE),
    ]
    document = Document(
        Text("{game}: the accounts", "{game}: 계정 살펴보기")(game=plan.game.title),
        subtitle(plan),
        _findings(found, verdict),
        tiles,
        pictures.rows(
            "accounts",
            Text("The accounts that played most", "가장 많이 친 계정"),
            series,
            Text("won a round", "판당 금액(원)"),
        ),
        [_leads(found), Section(_SPLIT, [_split(found)]), about(plan, [], command_line("audit", found.folder.path))],
        plan.catalogue.glossary,
        cautions=when(found.pairs, str(no_proof)),
        methods=methods if pool else [],
    )
    return Page(document, found.to_json(real_ids=False))
