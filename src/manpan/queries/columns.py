"""The columns that a question may name. Together they form a table with one row for each seat in each round."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import polars as pl

from manpan.analysis.batch import Batch, columns_for
from manpan.analysis.derived import FLAGS, derived_columns
from manpan.base.text import Text
from manpan.engine.core.columns import FLAG, HAND, TEXT, TIME
from manpan.engine.metrics.measures import IS_WINNER
from manpan.engine.settings.bonuses import BonusList
from manpan.games.dataset import DataSet
from manpan.simulate.service.plan import SITTINGS, Service
from manpan.store.imported import ACCOUNT, FAULT, PSEUDONYM, Imported

_SHARED = ("match", "round")
SKILL = "skill"
_KOREAN = {
    "wins": "승률, 승리",
    "net": "손익",
    "balance": "잔액",
    "points": "정산 점수",
    "money": "오가는 돈",
    "fee": "수수료",
    "outcome": "끝난 방식",
    "strategy": "전략",
    "mission": "미션",
    "carry": "배판",
    "penalty": "벌점",
    "seat": "자리",
    ACCOUNT: "계정",
    SKILL: "실력",
    "day": "날짜",
    "hour": "시, 시간대",
}
"""The Korean names of the commonest columns. The facts of a hand and of a bonus have their own."""
UNRANKED = pl.col(PSEUDONYM)
"""Stands for the source of SKILL. Ranking the accounts takes long, so `Parser` does that only if the column is used."""


class Column(NamedTuple):
    table: str
    source: pl.Expr
    """The expression that gives the column's values from `table`."""
    meaning: Text
    flag: bool = False
    money: bool = False
    values: Collection[str] = ()
    """The names that the column may hold. This is empty unless it is a column of names."""
    korean: Sequence[str] = ()
    """The column's Korean names. Pages use the first."""
    text: bool = False

    @property
    def dtype(self) -> type[pl.DataType]:
        """The type that expressions see. Integers of every width become Int64, and names become plain text."""
        return pl.String if self.values or self.text else pl.Boolean if self.flag else pl.Int64


def _of_sittings(service: Service) -> dict[str, Column]:
    home = Text("From the table sittings", "sittings 표의 열")
    numbers = {
        "world": "세계",
        "day": "날",
        "slot": "시간대",
        "table": "테이블",
        "match": "매치",
        "seat": "자리",
        ACCOUNT: "계정",
    }
    numbers |= {"rounds": "판 수", "most_rounds": "최대 판 수", "all_in": "올인", "group": "그룹", "channel": "채널"}
    money = {"opening": "처음 잔액", "closing": "끝 잔액", "fees": "수수료"}
    names = {"group": service.groups, "channel": service.channels}
    columns = {
        name: Column(SITTINGS, pl.col(name), home, name == "all_in", name in money, names.get(name, ()), [korean])
        for name, korean in (numbers | money).items()
    }
    net = Text("closing less opening", "끝 잔액에서 처음 잔액을 뺀 값")
    return columns | {
        "net": Column(SITTINGS, pl.col("closing") - pl.col("opening"), net, money=True, korean=[_KOREAN["net"]])
    }


def columns_of(dataset: DataSet) -> dict[str, Column]:
    if isinstance(dataset, Service):
        return _of_sittings(dataset)
    homes = {
        "rounds": Text("From the table rounds", "rounds 표의 열"),
        "seats": Text("From the table seats", "seats 표의 열"),
    }
    columns, clashing = dict[str, Column](), dataset.columns("seats").keys() - _SHARED
    for table, home in homes.items():
        for name, stored in dataset.columns(table).items():
            if stored.kind == TIME or name == HAND:
                continue
            known = f"round_{name}" if table == "rounds" and name in clashing else name
            columns[known] = columns.get(known) or Column(
                table,
                pl.col(PSEUDONYM if name == ACCOUNT else name),  # An answer must not show real ids.
                home,
                stored.kind == FLAG,
                stored.money,
                dataset.names.get(name, ()),
                text=stored.kind == TEXT,
            )
    wins, dealt = Text("1 if the seat won, else 0", "이겼으면 1, 아니면 0"), Text("Whether the seat dealt", "선인지")
    if "winner" in columns:
        won = IS_WINNER if dataset.is_whole("rounds", "winner") else pl.when(pl.col(FAULT).is_null()).then(IS_WINNER)
        columns["wins"] = Column("seats", won.cast(pl.Int32), wins)
    if "dealer" in columns:
        columns["is_dealer"] = Column("seats", pl.col("seat") == pl.col("dealer"), dealt, flag=True)
    if ACCOUNT in columns and isinstance(dataset, Imported) and dataset.log.events:
        rank = Text(
            "The account's rank from 0, the weakest, to 99, by how little its moves lose against expert's",
            "고수 전략의 수에 견주어 얼마나 덜 잃는지로 매긴 계정의 순위. 0이 가장 약하고 99가 가장 강함",
        )
        columns.setdefault(SKILL, Column("seats", UNRANKED, rank))
    derived = derived_columns(dataset).items()
    columns |= {name: Column("seats", pl.col(name), each.meaning, name in FLAGS) for name, each in derived}
    bonuses = dataset.game.rules.declared()["bonuses"]
    assert isinstance(bonuses, BonusList)
    korean = {name: each.title.ko for name, each in dataset.catalogue.hand_facts.items()}
    korean |= {name: each.korean for name, each in bonuses.condition.facts.items()} | _KOREAN
    return {
        name: each._replace(korean=korean[name].split(", ") if name in korean else ()) for name, each in columns.items()
    }


def stored_columns(dataset: DataSet, table: str, columns: Collection[Column]) -> dict[str, set[str]]:
    """List, for each table, the stored columns that must be read to work out these columns."""
    return columns_for(dataset, [(table, pl.col("match")), *((each.table, each.source) for each in columns)])


def rows_of(batch: Batch, table: str, columns: dict[str, Column]) -> pl.DataFrame:
    by_name = {"match": batch.tables[table]["match"]}
    for name, column in columns.items():
        sources = column.source.meta.root_names()
        if column.table != table:
            values = batch.of_rounds(*sources)
        else:
            values = batch.frame(table, sources).select(column.source).to_series()
        by_name[name] = values.cast(column.dtype)
    return pl.DataFrame(by_name)
