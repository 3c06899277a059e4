"""Judging the `bonuses` setting between a winner and one loser: exactly at a settlement, and roughly before it."""

from enum import IntEnum

from manpan.engine.core.state import CommonView
from manpan.engine.settings.bonuses import (
    ABOVE,
    BELOW,
    EQUAL,
    FACT_SHIFT,
    MOST_COMPARISONS,
    MOST_FACTS,
    NUMBER_SHIFT,
    Bonuses,
)
from manpan.kernel.jit import compiled
from manpan.kernel.record import Floats, Ints, Record, array

WINNER, LOSER = 0, 1
_PLACE_MASK = (1 << NUMBER_SHIFT - FACT_SHIFT) - 1
_NEARLY_SURE, _REMOTE = 0.95, 0.05


class CommonFact(IntEnum):
    """The facts that every game has. Each game's `Fact` goes on from these."""

    IS_DEALER = 0
    WINS_BEFORE = 1
    LOSSES_BEFORE = 2
    TURNS = 3


class Facts(Record):
    """What a bonus may ask about, with a row for each fact and a column for the WINNER and the LOSER.

    A settlement fills only `known`. A strategy that looks ahead takes each fact to grow as a binomial variable.
    """

    known: Ints = array((MOST_FACTS, 2))
    room: Ints = array((MOST_FACTS, 2))
    """The most by which the fact may still grow."""
    growth: Floats = array((MOST_FACTS, 2), "f8")
    """How much it is expected to grow."""


@compiled(inline=True)
def names(bonuses: Bonuses, fact: int) -> bool:
    """Whether any bonus asks about this fact, of the winner or of a loser."""
    return bonuses.named >> 2 * fact & 3 != 0


@compiled(inline=True)
def note_common_facts(facts: Facts, view: CommonView, seat: int, side: int, turns: int) -> None:
    facts.known[CommonFact.IS_DEALER, side] = seat == view.dealer
    facts.known[CommonFact.WINS_BEFORE, side] = view.wins_before[seat]
    facts.known[CommonFact.LOSSES_BEFORE, side] = view.losses_before[seat]
    facts.known[CommonFact.TURNS, side] = turns


@compiled(inline=True)
def expect(facts: Facts, fact: int, side: int, growth: float, room: int) -> None:
    """Expect a fact to grow by `growth` more, in `room` more chances."""
    facts.growth[fact, side] += growth
    facts.room[fact, side] += room


@compiled(inline=True)
def _unpacked(comparison: int) -> tuple[int, int, int]:
    """A comparison's fact, side and number."""
    place = comparison >> FACT_SHIFT & _PLACE_MASK
    return place >> 1, place & 1, comparison >> NUMBER_SHIFT


@compiled
def bonuses_met(bonuses: Bonuses, facts: Facts) -> int:
    """A bit for each bonus whose condition holds."""
    met = 0
    for place in range(bonuses.length):
        holds = True
        for part in range(MOST_COMPARISONS):
            comparison = bonuses.when[place, part]
            fact, side, number = _unpacked(comparison)
            value = facts.known[fact, side]
            holds &= (
                not comparison or comparison & (BELOW if value < number else ABOVE if value > number else EQUAL) != 0
            )
        met |= holds << place
    return met


@compiled
def terms_of(bonuses: Bonuses, met: int) -> tuple[int, int]:
    """The sum of the points of the bonuses that are met, and the product of their multipliers."""
    points, multiplier = 0, 1
    for place in range(bonuses.length):
        if met >> place & 1:
            points, multiplier = points + bonuses.points[place], multiplier * bonuses.multiplier[place]
    return points, multiplier


@compiled(inline=True)
def _chance(facts: Facts, comparison: int) -> float:
    """The chance that a comparison holds in the end. Plain arithmetic keeps it the same on every processor."""
    fact, side, number = _unpacked(comparison)
    room, lacking = facts.room[fact, side], number - facts.known[fact, side]
    each, below, equal = min(facts.growth[fact, side] / max(room, 1), _NEARLY_SURE), 0.0, 1.0
    for _ in range(room):
        equal *= 1 - each
    for grown in range(min(lacking, room + 1)):
        below, equal = below + equal, equal * (room - grown) / (grown + 1) * each / (1 - each)
    equal *= lacking >= 0
    above = max(1 - below - equal, 0.0)
    return below * (comparison & BELOW != 0) + equal * (comparison & EQUAL != 0) + above * (comparison & ABOVE != 0)


@compiled
def expected_factor(bonuses: Bonuses, facts: Facts, base: float) -> float:
    """The factor by which the bonuses are expected to raise what a loser owes, if its base is about `base` points."""
    points, factor = base, 1.0
    for place in range(bonuses.length):
        chance = 1.0
        for part in range(MOST_COMPARISONS):
            if bonuses.when[place, part] and chance:
                chance *= _chance(facts, bonuses.when[place, part])
        points += chance * bonuses.points[place]
        factor *= 1 + chance * (bonuses.multiplier[place] - 1)
    return factor * points / base


@compiled(inline=True)
def at_play(win_factor: float, loss_factor: float) -> bool:
    """Whether bonuses with these expected factors are worth leaving a policy for, which knows nothing of them.

    While they are remote, a learned player moves as it would without them. So a study of a rare bonus measures the
    bonus, and not a change in how the player thinks.
    """
    return max(abs(win_factor - 1), abs(loss_factor - 1)) > _REMOTE
