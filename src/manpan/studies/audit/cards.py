"""`Cards`: the cards that some rounds show, and the chance that each had if the shuffle was fair.

A card that was never drawn is not used, even if the log lists it. Each stock card is judged among the cards that were
still unseen when it came, so it does not matter when the players chose to stop.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from manpan.engine.core.logged import Fault
from manpan.engine.core.packing import NO_CARD, split_entry
from manpan.engine.metrics.catalogue import count_of
from manpan.engine.metrics.checks import Checks
from manpan.replays.logged import chain_of
from manpan.stats.moments import Values
from manpan.studies.audit.evidence import Evidence


@dataclass(frozen=True)
class Draws:
    """The cards that came from the stock, in order. Every set of cards is a bit set."""

    row: Values
    seat: Values
    card: Values
    number: Values
    """The card's place in its round's stock, from 0."""
    unseen: Values
    played: Values
    """The card of the answer just before, or 0."""

    @cached_property
    def left(self) -> Values:
        return count_of(self.unseen)

    def among(self, cards: Values | int) -> tuple[Values, Values]:
        """Whether each card was one of `cards`, and the chance of that."""
        return self.card & cards != 0, count_of(self.unseen & cards) / self.left


@dataclass(frozen=True)
class Cards:
    checks: Checks
    pack: int
    sound: Values
    """For each round of the evidence, whether its cards can be trusted. The fields below cover only those rounds."""
    dealer: Values
    hands: Values
    face_up: Values
    draws: Draws

    @classmethod
    def of(cls, evidence: Evidence) -> "Cards":
        """The evidence must have been retraced. A round with an illegal move counts, or the sample could be biased."""
        assert evidence.logged
        plan, told, log = evidence.plan, evidence.logged.rounds, evidence.logged.log
        checks, names = plan.game.checks(plan.rules), plan.game.names["event"]
        event, seat, number, _ = split_entry(log)
        card, row = (number != NO_CARD) << number, np.arange(len(told)).repeat(told["end"] - told["first"])
        is_laid, is_drawn = (np.isin(names, kinds)[event] for kinds in (("floor", "upcard"), ("flip", "draw")))
        np.bitwise_or.at(face_up := np.zeros(len(told), np.int64), row[is_laid], card[is_laid])
        sound = (told["fault"] == 0) | (told["fault"] > Fault.BAD_DEAL)
        sound &= count_of(face_up & ~checks.jokers) == checks.face_up
        pack, hands = int(plan.game.engine.cards_in_pack(chain_of(plan).visible)), told["hands"][sound, : plan.seats]

        is_answer = (event > 0) & (event <= plan.game.engine.LAST_ANSWER) & ~is_drawn
        at, answers = np.flatnonzero(is_drawn & sound[row]), np.append(0, np.flatnonzero(is_answer))
        before, rows, drawn = answers[np.searchsorted(answers, at).clip(1) - 1], (sound.cumsum() - 1)[row[at]], card[at]
        first, gone = np.searchsorted(rows, rows), drawn.cumsum() - drawn  # The sum wraps, and its differences do not.
        unseen = (pack - hands.sum(axis=1) - face_up[sound])[rows] - (gone - gone[first])
        played = card[before] * (is_answer[before] & (row[before] == row[at]))
        draws = Draws(rows, seat[at], drawn, np.arange(len(at)) - first, unseen, played)
        return cls(checks, pack, sound, told["dealer"][sound], hands, face_up[sound], draws)

    @cached_property
    def by_turn(self) -> Values:
        """The hands in the order of play, the dealer's first."""
        seats = self.hands.shape[1]
        return np.take_along_axis(self.hands, (self.dealer[:, None] + np.arange(seats)) % seats, 1)

    def family_of(self, cards: Values) -> Values:
        return np.asarray(sum(family * (cards & family != 0) for family in self.checks.families))

    def by_seat(self, happened: Values, chances: Values) -> Values:
        """For each round and seat, how many more of some event its stock cards brought than they should have."""
        excess, own = np.zeros(self.hands.shape), self.draws.seat >= 0
        np.add.at(excess, (self.draws.row[own], self.draws.seat[own]), (happened - chances)[own])
        return excess

    def spread(self, sets: Values) -> Values:
        """Turn bit sets into rows of 0 and 1, with a column for each card of the pack."""
        bits = np.unpackbits(np.ascontiguousarray(sets, "<i8")[:, None].view(np.uint8), axis=1, bitorder="little")
        return bits[:, [place for place in range(NO_CARD) if self.pack >> place & 1]]
