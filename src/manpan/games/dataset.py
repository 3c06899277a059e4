"""`DataSet`: all that analysis knows of some matches, apart from their rows. It needs neither a seed nor players."""

import json
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import TYPE_CHECKING

from manpan.engine.core.columns import Column, columns_of
from manpan.engine.game import Game
from manpan.engine.settings.setting import RuleSet
from manpan.stats.moments import Values

if TYPE_CHECKING:
    from manpan.engine.metrics.catalogue import Catalogue


@dataclass(frozen=True, kw_only=True)
class DataSet(ABC):
    """A subclass says who sat where and what was dealt. The rest follows from the game and its rules."""

    game: Game
    rules: RuleSet
    match_rounds: int
    """The most rounds that a match can have."""

    @property
    @abstractmethod
    def lineup(self) -> list[str]:
        """The label of each player, in the order in which users number them. Players may share a label."""

    @abstractmethod
    def strategy_in(self, matches: Values, seats: Values) -> Values:
        """Give the place in `labels` of whoever sat in each of these seats of these matches, or -1 for NOBODY."""

    @property
    @abstractmethod
    def knows_hands(self) -> bool:
        """Whether `seats` has the column HAND, or else `dealt_hands` may be called.

        If not, the figures on starting hands are left out.
        """

    @abstractmethod
    def dealt_hands(self, matches: Values, rounds: Values, dealers: Values) -> Values:
        """Give the hand that each seat was dealt in each of these rounds, as a set of cards."""

    @property
    def remembers(self) -> bool:
        """Whether its players may let earlier rounds change their play, so that rounds are not independent."""
        return True

    def pools_unlike_players(self, label: str) -> bool:
        """Whether the players who share this label are known to fare differently, as they do in fixed seats."""
        return False

    @property
    def bankrolls(self) -> list[int]:
        return [self.rules["bankroll"]] * self.seats

    @property
    def has_odd_balances(self) -> bool:
        """Whether nearly every balance is different, as it is under a fee."""
        return bool(self.rules["fee_percent"])

    @property
    def seats(self) -> int:
        return self.game.seats(self.rules)

    @property
    def labels(self) -> list[str]:
        """The strategies that figures are split by."""
        return list(dict.fromkeys(self.lineup))

    @property
    def most_money(self) -> int:
        """The most that the players at a table can ever hold together."""
        return int(sum(self.bankrolls) + self.seats * self.rules["refills"] * self.rules["refill_amount"])

    @property
    def catalogue(self) -> "Catalogue":
        return self.whole_catalogue

    @property
    def whole_catalogue(self) -> "Catalogue":
        """Every figure of the game, whether or not these tables can give it."""
        return _catalogue(self.game, json.dumps(dict(self.rules)), self.match_rounds, self.remembers)

    def columns(self, table: str) -> dict[str, Column]:
        return columns_of(self.game.tables, table, self.rules)

    def is_whole(self, table: str, name: str) -> bool:
        """Whether a stored column is there, and is known in every row."""
        return name in self.columns(table)

    @property
    def names(self) -> dict[str, Sequence[str]]:
        """For each column that holds names, the name that each of its codes stands for."""
        return coded_names(self.game, self.rules) | {"strategy": self.labels}


def coded_names(game: Game, rules: RuleSet) -> dict[str, Sequence[str]]:
    declared = columns_of(game.tables, "rounds", rules)
    listed = {name: column.listed for name, column in declared.items() if column.place is None}
    return {**game.names, **{name: [entry["name"] for entry in rules[key]] for name, key in listed.items() if key}}


@lru_cache(maxsize=16)
def _catalogue(game: Game, rules: str, match_rounds: int, remembering: bool) -> "Catalogue":
    return replace(game.catalogue(json.loads(rules)), remembering=remembering).as_played(match_rounds)
