"""The sums on which the shuffle is judged. docs/reference/statistics.md gives the reasoning."""

from collections.abc import Iterable, Iterator, Mapping
from enum import Enum
from math import comb, factorial
from typing import NamedTuple

import numpy as np
import polars as pl

from manpan.analysis.derived import OF_THE_MATCH, fortunes
from manpan.base.text import Text
from manpan.engine.core.state import NOBODY
from manpan.engine.metrics.catalogue import HandFact, count_of
from manpan.stats.moments import Values
from manpan.stats.surprise import Sum
from manpan.studies.audit.cards import Cards
from manpan.studies.audit.evidence import Evidence

_STREAK = 2
DEAL_WORTH = Text("How good the deal is", "받은 패의 좋고 나쁨")
STOCK_WORTH = Text("How good the stock cards are", "더미에서 나온 패의 좋고 나쁨")


class Question(Enum):
    PLACES = Text("Is each card as likely in each place?", "어느 패나 어느 위치에 나올 확률이 같은가?")
    CLUMPS = Text("Do cards that match stay together?", "짝이 맞는 패끼리 뭉치는가?")
    REPEATS = Text("Do deals repeat?", "같은 패가 되풀이되는가?")
    DEALER = Text("Do the cards depend on who deals, or on the seat?", "선이나 자리에 따라 패가 달라지는가?")
    BALANCE = Text("Do the cards depend on a player's money?", "가진 돈에 따라 패가 달라지는가?")
    STREAK = Text("Do the cards depend on a streak?", "연승이나 연패에 따라 패가 달라지는가?")
    ACCOUNT = Text("Do the cards depend on the account?", "계정에 따라 패가 달라지는가?")


class Test(NamedTuple):
    question: Question
    title: Text
    """What is counted. If the sums are by card, it is the place."""
    seat: Text | None = None
    """The seats that a contrast sets against the others."""
    is_rare: bool = False


Sums = dict[Test, Sum]
DEALERS_HAND = Test(Question.PLACES, Text("the dealer's hand", "선의 손"))
REPEATED = Test(Question.REPEATS, Text("The same deal twice", "똑같은 패가 두 번"), is_rare=True)


def stock_place(number: int) -> Test:
    return Test(Question.PLACES, Text("card {n} of the stock", "더미의 {n}번째 자리").filled(n=number + 1))


def _places(cards: Cards) -> Iterator[tuple[Test, Sum]]:
    size, hand, checks = cards.pack.bit_count(), int(cards.hands[0, 0]).bit_count(), cards.checks
    for turn, hands in enumerate(cards.by_turn.T):
        place = Text("the hand of player {n} in turn", "{n}번째로 치는 사람의 손").filled(n=turn + 1)
        yield (
            Test(Question.PLACES, place) if turn else DEALERS_HAND,
            Sum.of_events(cards.spread(hands), np.array(hand / size)),
        )
    rest = cards.pack - cards.hands.sum(axis=1)
    if checks.face_up:
        # A joker comes up if it lies above the last ordinary card that is laid.
        ordinary = count_of(rest & ~checks.jokers)[:, None] + cards.spread(np.array([checks.jokers]))
        chances = cards.spread(rest) * (checks.face_up / ordinary)
        yield Test(Question.PLACES, Text("the table", "바닥")), Sum.of_events(cards.spread(cards.face_up), chances)
    if jokers := checks.jokers & cards.pack:
        dealt = Sum.of_amounts(count_of(jokers & ~rest), jokers.bit_count() * hand * cards.hands.shape[1] / size)
        yield Test(Question.PLACES, Text("Jokers in the hands", "손에 들어온 조커")), dealt
    draws = cards.draws
    for number in range(draws.number.max(initial=-1) + 1):
        own = draws.number == number
        chances = cards.spread(draws.unseen[own]) / draws.left[own, None]
        yield stock_place(number), Sum.of_events(cards.spread(draws.card[own]), chances)


def _clumps(cards: Cards) -> Iterator[tuple[Test, Sum]]:
    checks, rounds, draws = cards.checks, len(cards.hands), cards.draws
    pairs = Text("Pairs of one {family} {where}", "{where} 같은 {family}의 쌍")
    several = Text("{n} of one {family} {where}", "{where} 같은 {family} {n}장")
    piles = (
        (Text("in a hand", "손에 든"), cards.hands.ravel(), cards.pack),
        (Text("on the table", "바닥에 깔린"), cards.face_up & ~checks.jokers, cards.pack & ~checks.jokers),
    )
    for where, sets, pack in (each for each in piles if int(each[1][0]).bit_count() > 1):
        held, size = int(sets[0]).bit_count(), pack.bit_count()
        counts = np.stack([count_of(sets & family).astype(int) for family in checks.families])
        sizes = [family.bit_count() for family in checks.families]
        mean = sum(comb(each, 2) for each in sizes) * comb(held, 2) / comb(size, 2) * len(sets) / rounds
        paired = (counts * (counts - 1) // 2).sum(axis=0).reshape(rounds, -1).sum(axis=1)
        yield Test(Question.CLUMPS, pairs.filled(family=checks.family, where=where)), Sum.of_amounts(paired, mean)
        for n in (3, 4):
            expected = sum(comb(each, n) * comb(size - each, held - n) for each in sizes) / comb(size, held) * len(sets)
            test = Test(Question.CLUMPS, several.filled(n=n, family=checks.family, where=where), is_rare=True)
            yield test, Sum.of_count(int((counts == n).sum()), expected, len(sets))
    if (n := (jokers := checks.jokers & cards.pack).bit_count()) > 1:
        chance = comb(int(cards.hands[0, 0]).bit_count(), n) / comb(cards.pack.bit_count(), n)
        test = Test(Question.CLUMPS, Text("Every joker in one hand", "한 사람에게 몰린 조커"), is_rare=True)
        yield test, Sum.of_events(cards.hands.ravel() & jokers == jokers, np.array(chance))
    follows = Text("A stock card of the {family} of the one before it", "더미에서 같은 {family} 패가 잇달아 나옴")
    for title, before in ((follows, np.roll(draws.card, 1) * (draws.number > 0)), (_MATCHES, draws.played)):
        test = Test(Question.CLUMPS, title.filled(family=checks.family), is_rare=True)
        yield test, Sum.of_events(*draws.among(cards.family_of(before)))


_MATCHES = Text("A stock card of the {family} that was just played", "방금 낸 패와 같은 {family} 패가 더미에서 나옴")


def _carried_over(cards: Cards, follows: Values) -> Iterator[tuple[Test, Sum]]:
    """Count the cards that come to the same hand as in the round before."""
    hand, seats = int(cards.hands[0, 0]).bit_count(), cards.hands.shape[1]
    for title, hands in (
        (Text("Cards dealt to the same seat twice running", "두 판 연속 같은 자리에 온 패"), cards.hands),
        (Text("Cards dealt to the same turn twice running", "두 판 연속 같은 순서에 온 패"), cards.by_turn),
    ):
        again = count_of((hands[1:] & hands[:-1]).sum(axis=1))[follows[1:]]
        yield Test(Question.REPEATS, title), Sum.of_amounts(again, seats * hand * hand / cards.pack.bit_count())


def fingerprints(cards: Cards) -> Values:
    """Hash each deal's hands, whichever seat got which."""
    return np.asarray(pl.Series(cards.hands.ravel()).hash().to_numpy().reshape(cards.hands.shape).sum(axis=1))


def repeats(seen: int, rounds: int, pack: int, hand: int, seats: int) -> Sum:
    """Set the deals that repeat an earlier one against their expected number, which allows for hashes that collide."""
    deals = factorial(pack) / (factorial(hand) ** seats * factorial(pack - hand * seats) * factorial(seats))
    return Sum.of_count(seen, comb(rounds, 2) * (1 / deals + 2.0**-64), rounds)


def _standings(evidence: Evidence, cards: Cards) -> Iterator[tuple[Question, Text, Values]]:
    """Mark seats by what was true of them before the deal."""
    seats, rounds, sound = evidence.plan.seats, evidence.rounds, cards.sound
    yield Question.DEALER, Text("the dealer", "선"), np.arange(seats) == cards.dealer[:, None]
    yield (
        Question.DEALER,
        Text("the first seat", "첫 번째 자리"),
        np.broadcast_to(np.arange(seats) == 0, cards.hands.shape),
    )
    net = pl.col("net").fill_null(0)
    measures = [((net.cum_sum() - net).over("match", "seat"), _BEHIND, _AHEAD)]
    if evidence.gives("seats", "balance", "net"):
        measures.insert(0, (pl.col("balance") - net, _POOREST, _RICHEST))
    for money, lowest, highest in measures:
        held = evidence.by_seat(money)[sound]
        yield Question.BALANCE, lowest, held == held.min(axis=1, keepdims=True)
        if seats > 2:
            yield Question.BALANCE, highest, held == held.max(axis=1, keepdims=True)
    winners, nothing = rounds["winner"].fill_null(NOBODY).to_numpy(), np.zeros(len(evidence.seats), int)
    facts = dict(
        zip(OF_THE_MATCH, fortunes(np.flatnonzero(rounds["round"] == 0), winners, nothing, nothing, seats), strict=True)
    )
    for name, seat in (
        ("losses_before", Text("a player who has lost {n} or more in a row", "{n}연패 이상인 사람")),
        ("wins_before", Text("a player who has won {n} or more in a row", "{n}연승 이상인 사람")),
    )[: seats - 1]:
        for n in (_STREAK, 2 * _STREAK):
            yield Question.STREAK, seat.filled(n=n), facts[name].reshape(-1, seats)[sound] >= n


_POOREST = Text("the player with the least money", "돈이 가장 적은 사람")
_RICHEST = Text("the player with the most money", "돈이 가장 많은 사람")
_BEHIND = Text("the player who is furthest behind in the sitting", "그 매치에서 가장 많이 잃고 있는 사람")
_AHEAD = Text("the player who is furthest ahead in the sitting", "그 매치에서 가장 많이 따고 있는 사람")


def seat_facts(facts: Iterable[HandFact], cards: Cards) -> dict[Text, Values]:
    """What each seat's cards were like, with a row for each round."""
    found = {each.title: each.of(cards.hands.ravel()).reshape(cards.hands.shape).astype(float) for each in facts}
    matching = cards.draws.among(cards.family_of(cards.draws.played))
    return found | {
        Text("Jokers from the stock", "더미에서 나온 조커"): cards.by_seat(*cards.draws.among(cards.checks.jokers)),
        _MATCHES.filled(family=cards.checks.family): cards.by_seat(*matching),
    }


def sums_of(evidence: Evidence, cards: Cards, facts: Mapping[Text, Values]) -> Sums:
    follows = (np.roll(cards.sound, 1) & (evidence.rounds["round"] > 0).to_numpy())[cards.sound]
    contrasts = {
        Test(question, title, seat): Sum.of_contrast(marked, amounts)
        for question, seat, marked in _standings(evidence, cards)
        for title, amounts in facts.items()
    }
    return {**dict(_places(cards)), **dict(_clumps(cards)), **dict(_carried_over(cards, follows)), **contrasts}
