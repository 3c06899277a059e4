"""`Catalogue`, which lists all that a game's reports show, and the entries that every game's catalogue has."""

from collections.abc import Callable, Collection, Mapping, Sequence, Set
from dataclasses import dataclass, field, replace
from typing import Self

import polars as pl

from manpan.base.text import Text
from manpan.engine.metrics.measures import (
    ANY_SEAT,
    FIRST_ROUND,
    ROUNDS,
    SEAT_MATCHES,
    Bands,
    Basis,
    Group,
    Measure,
    share,
)
from manpan.engine.metrics.seating import ZERO_RATE
from manpan.stats.moments import Values

_GROUPS = ("scoring", "decisions", "settlements", "seating", "economy", "rare")
_STREAK, _BIG_ROUND = 10, 1000


@dataclass(frozen=True, eq=False)
class Oddity:
    """A kind of round that a report lists as worth replaying: those in which `value` is highest."""

    title: Text
    table: str
    value: pl.Expr


@dataclass(frozen=True, eq=False)
class HandFact:
    """A number that describes a hand as it was dealt."""

    title: Text
    of: Callable[[Values], Values]
    """Works the number out for an array of hands, each of which is a bit set of cards."""
    reported_up_to: int = 0
    """The last band in which a run's report breaks its results down by this number, or 0 for no breakdown."""


@dataclass(frozen=True, eq=False)
class Catalogue:
    """The figures that a game's reports show under one rule set, by section, and the words that go with them."""

    scoring: Sequence[Group]
    decisions_title: Text
    decisions: Sequence[Group]
    settlements: Sequence[Group]
    seating: Sequence[Group]
    economy: Sequence[Group]
    rare: Sequence[Group]
    """Rare events, which are shown as "1 in N". Only a run reports them, since a study has too few to compare."""
    players: Group
    """Figures that are of interest only when they are split by strategy."""
    hand_facts: Mapping[str, HandFact]
    """The facts about a dealt hand, by the name of each one's column."""
    headline: Sequence[str]
    """The names of the figures in a result's `metrics`. None needs a join between tables, so they are cheap."""
    subjects: Mapping[str, Text]
    """What a sentence calls each headline figure. The first figure that is the game's own is shown large."""
    findings: Sequence[Text]
    """Sentences for a run's report. Each {field} in them is the name of a figure."""
    deeds: Mapping[str, Text]
    """For the figures that show how somebody plays: what a player does {more} often, as the end of a sentence."""
    oddities: Sequence[Oddity]
    glossary: Mapping[Text, Text]
    single_rounds_omit: Text
    """A caution that says what cannot happen when every match is a single round."""
    off: Collection[str]
    """The names of the figures that are always 0 under these rules."""
    least_rounds: Mapping[str, int]
    """For some figures, the fewest rounds that a match needs. In a shorter match the figure is always 0."""
    lasting: Collection[str]
    """The columns whose values can depend on earlier rounds of the match."""
    carried: Mapping[str, pl.Expr] = field(default_factory=dict)
    """For each field of `Game.carried`, an expression for its value at the start of a round.

    It is evaluated on the match's rows of `rounds`, up to and including that round.
    """
    remembering: bool = False
    """Whether some player may remember earlier rounds, so that no round is independent of them."""
    own_hands: Sequence[Group] = ()
    """What `hands` gives, if that is not the usual."""
    scalars: dict[str, Measure] = field(init=False)

    def __post_init__(self) -> None:
        groups = (group for group in self.groups() if not group.by)
        object.__setattr__(self, "scalars", {each.name: each for group in groups for each in group.standing_alone()})

    @property
    def risk_of_zero(self) -> Measure:
        """The figure that reports lead with on running out of money.

        It is the bust rate, or the risk of reaching 0 if the rules have refills. With refills, few players who reach 0
        end their match there.
        """
        return self.scalars["bust_rate" if self.scalars["refills_used"].off else ZERO_RATE]

    @property
    def net(self) -> Measure:
        """A player's net money a round."""
        return next(each for each in self.players.measures if each.name == "net_per_round")

    def headline_measures(self) -> list[Measure]:
        """The figures in a result's `metrics`. If `risk_of_zero` is not `bust_rate`, it goes just before it."""
        place = self.headline.index("bust_rate")
        names = dict.fromkeys([*self.headline[:place], self.risk_of_zero.name, *self.headline[place:]])
        return [self.scalars[name] for name in names]

    def groups(self) -> list[Group]:
        return [*self.scoring, *self.decisions, *self.settlements, *self.seating, *self.economy]

    def hands(self) -> list[Group]:
        """The players' results, broken down by each reported fact about the hand that they were dealt."""
        return [*self.own_hands] or [
            self.players.broken_down(Bands(name, fact.title, pl.col(name), fact.reported_up_to), fact.title)
            for name, fact in self.hand_facts.items()
            if fact.reported_up_to
        ]

    def is_fresh(self, columns: Set[str]) -> bool:
        """Whether these columns' values in a round are independent of all earlier rounds."""
        return not self.remembering and columns.isdisjoint(self.lasting)

    def as_played(self, match_rounds: int) -> Self:
        """This catalogue for matches of the given length, with each figure's `off` and `trials_a_round` filled in."""

        def fitted(each: Measure) -> Measure:
            off = each.off or each.name in self.off or match_rounds < self.least_rounds.get(each.name, 1)
            columns = {name for term in (each.y, each.basis.x) if term is not None for name in term.meta.root_names()}
            by_round = each.basis.table == "rounds" or each.basis is ANY_SEAT
            return replace(each, off=off, trials_a_round=int(by_round and self.is_fresh(columns)))

        return self._changed(fitted)

    def _changed(self, change: Callable[[Measure], Measure]) -> Self:
        changed = {
            name: [replace(group, measures=[*map(change, group.measures)]) for group in getattr(self, name)]
            for name in _GROUPS
        }
        return replace(self, **changed)  # type: ignore[arg-type]

    def with_measures(self, change: Callable[[Measure], Measure]) -> Self:
        """This catalogue with every measure changed, those of the players and of their hands too."""
        players, hands = (
            [replace(group, measures=[*map(change, group.measures)]) for group in groups]
            for groups in ([self.players], self.hands())
        )
        return replace(self._changed(change), players=players[0], own_hands=hands)


def count_of(cards: Values) -> Values:
    """How many cards each of these bit sets holds."""
    return pl.Series(cards).bitwise_count_ones().to_numpy()


def rare_events(*own: Measure) -> list[Group]:
    big = Text("A round of {n:,} points or more", "{n:,}점 이상 난 판").filled(n=_BIG_ROUND)
    in_a_round = [*own, share("thousand_points", big, pl.col("points") >= _BIG_ROUND, ROUNDS)]
    losses, wins = Text("{n} losses in a row", "{n}연패"), Text("{n} wins in a row", "{n}연승")
    fell = Text("matches in which a player fell to a tenth", "밑천이 10분의 1까지 줄어든 매치")
    in_a_match = [
        share("five_losses", losses.filled(n=5), pl.col("most_losses") >= 5, SEAT_MATCHES),
        share("ten_losses", losses.filled(n=_STREAK), pl.col("most_losses") >= _STREAK, SEAT_MATCHES),
        share("ten_wins", wins.filled(n=_STREAK), pl.col("most_wins") >= _STREAK, SEAT_MATCHES),
        share(
            "comeback",
            Text("A comeback from a tenth of the bankroll", "밑천의 10분의 1에서 본전 찾기"),
            pl.col("came_back"),
            SEAT_MATCHES,
        ),
        share(
            "comeback_once_down",
            Text("The same, once down to a tenth", "그만큼 잃은 사람이 본전 찾기"),
            pl.col("came_back"),
            Basis("seats", FIRST_ROUND & pl.col("fell_to_a_tenth"), fell),
        ),
    ]
    note = Text(
        "For one player in one match, so a longer match has more. A round without a winner neither adds to a streak "
        "nor ends it. A comeback reaches the opening balance again, without a refill.",
        "한 사람이 매치 한 번에서 겪을 확률이므로 매치가 길수록 자주 나옵니다. 승자가 없는 판은 연승·연패에 넣지도 "
        "끊지도 않습니다. 본전 찾기는 충전 없이 처음 밑천까지 돌아오는 것입니다.",
    )
    unseen = Text(
        "What never came up is bounded by the rounds played; but by the matches if earlier rounds can bear on it, "
        "as a carry does on the points.",
        "한 번도 나오지 않은 일의 상한은 친 판 수로 구합니다. 다만 이월 배수가 붙는 점수처럼 앞 판의 영향을 받을 수 "
        "있으면 매치 수로 구합니다.",
    )
    return [
        Group("rare_rounds", Text("Rare rounds", "드문 판"), in_a_round, unseen),
        Group("streaks", Text("Streaks and comebacks", "연승·연패와 역전"), in_a_match, note),
    ]


COMMON_LEAST_ROUNDS = {
    "five_losses": 5,
    "ten_losses": _STREAK,
    "ten_wins": _STREAK,
    "comeback": 2,
    "comeback_once_down": 2,
}
COMMON_LASTING = ("round", "net", "balance", "refill", "money", "unpaid", "fee", "bust", "reached_zero")
COMMON_SUBJECTS = {
    "dealer_win_rate": Text("the dealer's share", "선의 승률"),
    "mean_points": Text("the mean win", "이긴 판의 평균 점수"),
    "money_per_round": Text("the money moved in a round", "한 판에 오가는 돈"),
    "fee_per_round": Text("the house's take in a round", "한 판의 수수료"),
    "bust_rate": Text("the share that ends in a bust", "누군가 잔액 0으로 끝나는 비율"),
}
COMMON_GLOSSARY = {
    Text("dealer", "선"): Text(
        "the player who moves first; usually the last round's winner", "먼저 치는 사람. 보통 앞 판을 이긴 사람"
    ),
    Text("match", "매치"): Text("a series of rounds on one bankroll", "한 밑천으로 이어서 치는 여러 판"),
    Text("bust", "파산"): Text(
        "a balance at 0, which ends the match unless a refill follows", "잔액이 0이 되는 것. 충전이 없으면 매치가 끝남"
    ),
    Text("points", "점수"): Text(
        "what a round is worth, before any payment is capped or passed up", "잔액 한도 등을 적용하기 전의 한 판의 값"
    ),
}
