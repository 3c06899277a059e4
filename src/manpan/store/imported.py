"""`Imported`: the plan of a run that a live service played. It has a log in place of a seed and players."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np
import polars as pl

from manpan.analysis.batch import sources_of
from manpan.base.errors import InputError
from manpan.base.files import Json
from manpan.base.text import Text, command_line
from manpan.engine.core.columns import FLAG, HAND, TEXT, TIME, Column, columns_of
from manpan.engine.core.logged import Fault
from manpan.engine.core.state import NOBODY
from manpan.engine.game import LIVE, Game
from manpan.engine.metrics.catalogue import Catalogue
from manpan.engine.metrics.measures import Measure
from manpan.engine.settings.setting import RuleSet, names_of
from manpan.games.dataset import coded_names
from manpan.simulate.plan import Plan
from manpan.stats.moments import Values

FAULT, ACCOUNT, PSEUDONYM = "fault", "account", "pseudonym"
"""Why a round was not replayed; the real id of the account in a seat; and what pages call that account."""
PSEUDONYM_FORM = "P{}"
AS_PSEUDONYM = pl.format(PSEUDONYM_FORM, PSEUDONYM).alias(PSEUDONYM)
"""Turns the column of accounts' numbers into their pseudonyms."""
KEY_FILE = "accounts-personal-data.csv"
DTYPES: Mapping[str, pl.DataType] = {TEXT: pl.String(), TIME: pl.Datetime("us"), FLAG: pl.Boolean(), "i8": pl.Int64()}
"""The type of each kind of column. Every other kind has 32 bits."""
WITHOUT_EVENTS = Text(
    "This run was imported from a log, so it cannot be played again. To follow its rounds, import the log with its "
    "events.",
    "이 실행은 로그에서 가져온 것이라 다시 칠 수 없습니다. 판의 진행을 보려면 이벤트가 있는 로그를 가져오세요.",
)
ByTable = Mapping[str, Sequence[str]]
_FEW_ROUNDS = 100_000


def names_of_logs(game: Game, rules: RuleSet) -> dict[str, Sequence[str]]:
    """The names that a log's coded columns can hold. Its `strategy` is plain text."""
    return coded_names(game, rules) | {FAULT: names_of(Fault)}


@dataclass(frozen=True)
class Log:
    """What an import found. It is stored under `log` in the manifest."""

    description: str
    """The name of the file that described the log."""
    rounds: int
    repeated_rows: int = 0
    orphaned_events: int = 0
    """The events whose round is not among the log's rounds."""
    accounts: int = 0
    faults: Mapping[str, int] = field(default_factory=dict)
    columns: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    """The columns that `rounds` and `seats` have, each with its kind."""
    given: ByTable = field(default_factory=dict)
    """Those of them that are the log's word, and not the engine's."""
    holes: ByTable = field(default_factory=dict)
    """Those of them that are unknown in some rows."""
    events: Sequence[str] = ()
    """The kinds of event that the log has."""

    @property
    def not_replayed(self) -> int:
        return sum(self.faults.values()) if self.events else self.rounds


@dataclass(frozen=True, kw_only=True)
class Imported(Plan):
    log: Log

    @property
    def rounds(self) -> int:
        return self.log.rounds

    @property
    def usual_rounds(self) -> int:
        return -(-self.log.rounds // self.matches)

    @property
    def lineup(self) -> list[str]:
        return [LIVE] * self.seats

    @property
    def remembers(self) -> bool:
        return True

    @property
    def knows_hands(self) -> bool:
        return HAND in self.log.columns["seats"]

    @property
    def bankrolls(self) -> list[int]:
        return [self.rules["bankroll"]] * self.seats

    @property
    def has_odd_balances(self) -> bool:
        return self.log.rounds > _FEW_ROUNDS or super().has_odd_balances

    def strategy_in(self, matches: Values, seats: Values) -> Values:
        return np.where(seats == NOBODY, -1, 0)

    @cached_property
    def _own_columns(self) -> dict[str, dict[str, Column]]:
        found = {}
        for table, kinds in self.log.columns.items():
            declared = columns_of(self.game.tables, table, self.rules)
            found[table] = {
                name: replace(declared.get(name, Column(0, kind)), kind=kind) for name, kind in kinds.items()
            }
        return found

    def columns(self, table: str) -> dict[str, Column]:
        return self._own_columns.get(table) or super().columns(table)

    def is_whole(self, table: str, name: str) -> bool:
        return super().is_whole(table, name) and name not in self.log.holes.get(table, ())

    @property
    def names(self) -> dict[str, Sequence[str]]:
        return names_of_logs(self.game, self.rules)

    def lacks(self, table: str, *expressions: pl.Expr) -> list[str]:
        """List the columns that these expressions over a table need, and that the log cannot supply."""
        wanted = sources_of(self, table, expressions, lambda each: columns_of(self.game.tables, each, self.rules))
        lacking = [name for home, name in wanted if name not in self.columns(home)]
        return [*lacking, *["events"] * (table == "decisions" and not self.log.events)]

    def _limited(self, measure: Measure) -> Measure:
        """Leave a figure out if its columns are missing, and otherwise count only the rows in which they are known."""
        basis, by = measure.basis, [measure.by.value] if measure.by else []
        if measure.y is None or self.lacks(basis.table, measure.y, basis.x, *by):
            return replace(measure, y=None, off=True)
        used = sources_of(self, basis.table, [measure.y, basis.x, *by], self.columns)
        known = [
            pl.col(FAULT).is_null() if self.columns(home)[name].nullable else pl.col(name).is_not_null()
            for home, name in used
            if name in self.log.holes.get(home, ())
        ]
        if not known:
            return measure
        y, x = (pl.when(known).then(each) for each in (measure.y, basis.x))
        return replace(measure, y=y, basis=replace(basis, x=x))

    @cached_property
    def catalogue(self) -> Catalogue:
        usual = self.whole_catalogue
        oddities = [each for each in usual.oddities if not self.lacks(each.table, each.value)]
        return replace(usual.with_measures(self._limited), oddities=oddities)

    def playable(self) -> Self:
        raise InputError(WITHOUT_EVENTS)

    def command(self) -> str:
        return command_line("import", self.log.description)

    def repair(self, folder: Path) -> str:
        return self.command()

    def to_json(self) -> Json:
        return super().to_json() | {"seed": None, "log": vars(self.log)}

    @classmethod
    def from_json(cls, stored: Json, kept: Path = Path()) -> "Imported":
        from pydantic import TypeAdapter

        plain = Plan.read(stored | {"seed": 0}, kept)
        log = TypeAdapter(Log).validate_python(stored["log"])
        return cls(**{each.name: getattr(plain, each.name) for each in fields(plain)}, log=log)
