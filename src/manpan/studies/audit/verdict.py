"""`Verdict`: whether the shuffle is fair, after a correction for the number of tests."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from manpan.base.files import Json
from manpan.base.text import Text
from manpan.stats.decisions import holm
from manpan.stats.surprise import Sum, chi_square_tail, either_way
from manpan.studies.audit.shuffle import DEALERS_HAND, Question, Sums, Test, stock_place

ALARM = 0.01
"""The chance that a fair shuffle, or honest accounts, may set off an alarm. It is low, since an alarm accuses."""
FEWEST_ROUNDS, _FEWEST_EXPECTED, _MOST_STOCK = 100, 20, 52
_COUNTED = Text(
    "{what}: {seen:,.0f} against {expected:,.0f} expected", "{what}: 기대 {expected:,.0f}번, 실제 {seen:,.0f}번"
)
_IN = Text("{card} in {place}", "{place}에 나온 {card}")
_MORE = Text(
    "{what}: {size:+.2g} a round for {seat}, against the others", "{what}: {seat}의 경우 남들에 견주어 판당 {size:+.2g}"
)
_UNEVEN = Text("How evenly the cards come to {place}", "{place}에 패가 고르게 나오는 정도")


class Finding(NamedTuple):
    p: float
    words: Text
    tests: int = 1
    """The number of tests among which this is the most unusual."""


class Answer(NamedTuple):
    p: float
    """The chance of so unusual a result, after the correction for all the tests."""
    tests: int
    clearest: Text

    @property
    def biased(self) -> bool:
        return self.p < ALARM


@dataclass(frozen=True)
class Verdict:
    rounds: int
    sums: Sums
    cards: Sequence[Text]
    """The names of the cards in the pack."""
    of_accounts: Sequence[Finding] = ()

    def _by_card(self, place: Text, own: Sum) -> Iterator[Finding]:
        card = int(np.abs(own.z).argmax())
        what = _IN.filled(card=self.cards[card], place=place)
        words = _COUNTED.filled(what=what, seen=own.observed[card], expected=own.expected[card])
        yield Finding(either_way(own.z[card]), words, len(self.cards))
        yield from self._evenness(place, [own])

    def _evenness(self, place: Text, sums: Sequence[Sum]) -> Iterator[Finding]:
        """Test all the cards together, which shows a slight bias in many of them."""
        size, ample = len(self.cards), [each for each in sums if each.variance.min() >= _FEWEST_EXPECTED]
        if ample:
            total = sum(((each.observed - each.expected) ** 2 / each.variance).sum() for each in ample)
            yield Finding(
                chi_square_tail(total * (size - 1) / size, len(ample) * (size - 1)), _UNEVEN.filled(place=place)
            )

    def _findings(self, question: Question) -> Iterator[Finding]:
        for test, own in self.sums.items():
            if test.question is not question or not np.any(own.spread):
                continue
            if np.ndim(own.observed):
                yield from self._by_card(test.title, own)
            elif test.seat:
                yield Finding(
                    either_way(own.z), _MORE.filled(what=test.title, size=own.observed / own.trials, seat=test.seat)
                )
            else:
                yield Finding(
                    either_way(own.z), _COUNTED.filled(what=test.title, seen=own.observed, expected=own.expected)
                )
        stock = [self.sums[test] for test in map(stock_place, range(_MOST_STOCK)) if test in self.sums]
        if question is Question.PLACES and stock:
            yield from self._by_card(Text("the stock", "더미"), sum(stock[1:], stock[0]))
            yield from self._evenness(Text("each place in the stock", "더미의 각 자리"), stock)
        yield from self.of_accounts if question is Question.ACCOUNT else ()

    @cached_property
    def answers(self) -> dict[Question, Answer]:
        """Bonferroni's correction is used within a question, and Holm's between the questions."""
        asked = {each: own for each in Question if self.rounds >= FEWEST_ROUNDS and (own := [*self._findings(each)])}
        tests = [sum(each.tests for each in own) for own in asked.values()]
        clearest = [min(own, key=lambda each: each.p) for own in asked.values()]
        adjusted = holm([min(each.p * n, 1.0) for each, n in zip(clearest, tests, strict=True)])
        return dict(zip(asked, map(Answer, adjusted, tests, (each.words for each in clearest)), strict=True))

    @property
    def biased(self) -> bool:
        return any(each.biased for each in self.answers.values())

    @property
    def tests(self) -> int:
        return sum(each.tests for each in self.answers.values())

    def _smallest(self, test: Test) -> float:
        return self.sums[test].smallest_seen(ALARM / len(self.answers) / self.answers[test.question].tests)

    @property
    def smallest_for_a_card(self) -> float:
        """How much more often than its due a card must come to a hand, as a share, for that to be found."""
        own = self.sums[DEALERS_HAND]
        return float(self._smallest(DEALERS_HAND) * own.trials / own.expected[0])

    @property
    def smallest_for_a_seat(self) -> dict[Test, float]:
        """For each question about seats, its first test, and the cards a round by which it must be off to be found."""
        usable = [test for test, own in self.sums.items() if test.seat and own.spread and test.question in self.answers]
        firsts = {test.question: test for test in reversed(usable)}
        return {firsts[each]: self._smallest(firsts[each]) for each in Question if each in firsts}

    @property
    def rare_events(self) -> dict[Text, Sum]:
        return {test.title: own for test, own in self.sums.items() if test.is_rare and own.expected}

    def to_json(self) -> Json:
        return {
            "biased": self.biased,
            "rounds": self.rounds,
            "tests": self.tests,
            "questions": {
                question.name.lower(): {
                    "biased": each.biased,
                    "p": each.p,
                    "tests": each.tests,
                    "clearest": str(each.clearest),
                }
                for question, each in self.answers.items()
            },
            "smallest_bias": self.smallest_for_a_card if self.answers else None,
            "rare_events": [
                {"event": str(title), "seen": int(own.observed), "expected": float(own.expected)}
                for title, own in self.rare_events.items()
            ],
        }
