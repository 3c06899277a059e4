"""The net's inputs for the twelve months, and the facts from which each game's `overview.py` builds the rest.

The shipped weights depend on every number here. Add new inputs at the end, and change none.

The rules reach the net mostly through their effects: the scores, the distance to a stop, and the baks in force.
"""

import numpy as np

from manpan.engine.learning.positions import Fact, cell, digits, level, note
from manpan.engine.learning.records import INPUT_ROWS, Position
from manpan.kernel.bits import count, first, unsigned
from manpan.kernel.jit import compiled

from ..cards import (
    ANIMALS,
    DOUBLE_PI,
    GUKJIN,
    GWANG,
    JOKERS,
    MISSION_SETS,
    SINGLE_PI,
)
from ..core.missions import meets_mission
from ..core.months import month_number, month_of, months_with
from ..core.scoring import SCORING_CARDS, SCORING_PI, score_as
from ..core.seats import of_opponents
from ..core.state import View
from ..settings.rules import Gukjin
from ..variant import SEATS
from .outlook import Outlook, multiplied

MONTHS = 12
HINTS = 28


def _month_tables() -> tuple[np.ndarray, np.ndarray, int]:
    """Two tables of rows of weights, indexed by a code for where a month's four cards are, and the first free row.

    The first table gives the row for that month and that exact pattern. The second gives the first of a block of rows,
    one for each hint, that is shared by all months with the same number of cards in each place.
    """
    rows, shapes = np.zeros((MONTHS, 256), np.uint16), np.zeros(256, np.uint16)
    patterns: dict[object, int] = {}
    counts: dict[object, int] = {}
    for code in range(256):
        # For each card: 0 is captured, 1 in hand, 2 on the floor and 3 unseen.
        places = [code >> card & 1 | code >> card + 3 & 2 for card in range(4)]
        if places.count(0) % 2 == 0:
            shapes[code] = counts.setdefault(tuple(sorted(places)), len(counts)) * HINTS
            for month in range(MONTHS):
                twins = SINGLE_PI >> 4 * month & 0b1100 == 0b1100
                pattern = (month, *places[:2], *(sorted(places[2:]) if twins else places[2:]))
                rows[month, code] = INPUT_ROWS + patterns.setdefault(pattern, len(patterns))
    return rows, shapes + INPUT_ROWS + len(patterns), INPUT_ROWS + len(patterns) + len(counts) * HINTS


MONTH_ROWS, SHAPE_ROWS, OVERVIEW_ROWS = _month_tables()


@compiled(inline=True)
def _begun_by(view: View, cards: int) -> int:
    seats = 0
    for seat in range(SEATS):
        seats += view.board.captured[seat] & cards != 0
    return seats


@compiled(inline=True)
def _prized(view: View) -> int:
    """The most valuable cards, including those of each combination that only one seat has begun."""
    prized = GWANG | DOUBLE_PI | GUKJIN | view.mission.cards * (_begun_by(view, view.mission.cards) <= 1)
    for cards in MISSION_SETS:
        prized |= cards * (_begun_by(view, cards) == 1)
    return prized


@compiled
def note_months(view: View, outlook: Outlook, months: int, position: Position) -> None:
    """Fill two slots for each of these months: where its cards are, and any hint that an opponent holds one of them."""
    board, prized = view.board, _prized(view)
    while months:
        month, cards = unsigned(month_number(months)), month_of(months)
        shift, lying, unseen = first(cards), outlook.floor & cards, outlook.unseen & cards
        code = unsigned((outlook.hand & cards | unseen) >> shift | (lying | unseen) >> shift << 4)
        hint = (outlook.ignored & lying != 0) + (outlook.ignored_twice & lying != 0)
        hint = 4 if outlook.shown & cards else 3 if outlook.passed & cards else hint
        hint = (4 * hint + 2 * (outlook.played & cards != 0) + (prized & (lying | unseen) != 0)) * (unseen != 0)
        if count(lying) == 3:
            owners = 2 * (board.piles[outlook.seat] & cards != 0) + (
                of_opponents(board.piles, outlook.seat) & cards != 0
            )
            hint = 20 + 2 * owners + (board.buried[month] != 0)
        position.rows[month] = MONTH_ROWS[month, code]
        position.rows[month + unsigned(MONTHS)] = SHAPE_ROWS[code] + hint
        months &= ~cards


@compiled(inline=True)
def score(view: View, outlook: Outlook, cards: int) -> int:
    """The score of `cards`, under the better of the readings of gukjin that the outlook leaves open."""
    points = score_as(view, cards, outlook.gukjin != Gukjin.ANIMAL)
    if cards & GUKJIN and outlook.gukjin != Gukjin.PI and count(cards & ANIMALS) >= SCORING_CARDS:
        return max(points, score_as(view, cards, False))
    return points


@compiled(inline=True)
def progress(wanted: int, mine: int, theirs: int, likely: int, hand: int, floor: int) -> Fact:
    """A fact about a combination of three cards: who has begun it, and where its other cards are."""
    own, other = count(mine & wanted), count(theirs & wanted)
    near = count(likely & wanted), count(hand & wanted), count(floor & wanted)
    value, size = cell((3 + other if other else own, 7), (near[0], 4), (near[1], 3), (near[2], 3))
    return size if own * other or not wanted else value, size + 1


@compiled(inline=True)
def pibak(view: View, winner: int, loser: int) -> Fact:
    """A fact about pi-bak: how much more pi the loser needs to be safe, and how much the winner needs to inflict it."""
    lacking = 9 if loser == 0 and view.rules.pibak_spares_zero else min(max(view.rules.pibak_limit + 1 - loser, 0), 8)
    return cell((lacking, 10), (max(SCORING_PI + 1 - winner, 0) >> 1, 4), level(view.rules.pibak_multiplier))


@compiled(inline=True)
def go_state(view: View, goes: int, surplus: int) -> Fact:
    return cell((goes, 3), (max(view.rules.go_double_from - goes, 0), 4), (max(surplus + 5, 0), 9))


@compiled(inline=True)
def likely_stake(view: View, multiplier: int, cards: int, points: int, goes: int, their_goes: int) -> int:
    """Roughly how many points a win would pay, with the multipliers that can no longer be lost."""
    rules = view.rules
    met = meets_mission(view, cards)
    points = 2 * (max(points, rules.target_score) + goes + met * view.mission.points) + 4
    multiplier = multiplied(
        multiplier, (rules.gobak_multiplier if their_goes else 1) * (view.mission.multiplier if met else 1)
    )
    return (points * multiplier << max(goes - rules.go_double_from + 1, 0)) + view.pot


@compiled(inline=True)
def likely_captures(hand: int, floor: int, unseen: int) -> int:
    """The cards that the seat will probably capture: those in hand that have a partner waiting, and the partners.

    A partner waits if it lies on the floor, or if none of its month is unseen. Jokers in hand count too.
    """
    return (hand | floor) & months_with(hand, 1) & (months_with(floor, 1) | ~months_with(unseen, 1)) | hand & JOKERS


@compiled(inline=True)
def note_flip(outlook: Outlook, position: Position) -> None:
    """Fill two slots: what the lead met on the floor, and what the flip may still make of that month."""
    led, unseen = month_of(outlook.led) if outlook.led else 0, outlook.unseen
    note(position, cell((outlook.met, 8), (count(unseen & led), 4), (count(outlook.hand & led), 3)))
    note(position, cell((month_number(led) + 1 if unseen & led else 0, 13), (outlook.met * (unseen & led != 0), 4)))


@compiled(inline=True)
def exposed_cards(outlook: Outlook) -> int:
    """The cards that an opponent might capture next."""
    floor, unseen = outlook.floor, outlook.unseen
    return (floor | unseen) & months_with(floor, 1) & months_with(unseen, 1) & ~outlook.passed


@compiled(inline=True)
def headroom(most: int, stake: int) -> int:
    """How far a stake can grow before a balance or the limit caps it, in half doublings."""
    return max(digits(most**2) - digits(min(stake, 1 << 30) ** 2) + 4, 0)
