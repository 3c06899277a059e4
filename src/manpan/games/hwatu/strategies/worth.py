"""What each card is worth to the heuristic right now: for the seat's own score, and as a card denied to an opponent."""

import numpy as np

from manpan.kernel.bits import count, first, lowest, unsigned
from manpan.kernel.intrinsics import clear, either
from manpan.kernel.jit import compiled, uncompiled
from manpan.kernel.record import Floats, Index, Ints, Record, array

from ..cards import (
    ANIMALS,
    DOUBLE_PI,
    GUKJIN,
    GWANG,
    MISSION_SETS,
    MONTH_CARDS,
    RAIN_GWANG,
    RIBBONS,
    SINGLE_PI,
    TRIPLE_PI,
)
from ..core.facts import Fact
from ..core.scoring import SCORING_CARDS, SCORING_PI, animal_count, count_of_kind, pi_value
from ..core.seats import of_opponents, opponent
from ..core.state import OPPONENTS, View
from ..settings.own_rules import MOST_COMBINATIONS, Kind
from ..settings.rules import Gukjin
from ..variant import SEATS
from .bonuses import bonus_gain
from .parameters import Priorities

_KINDS = (GWANG & ~RAIN_GWANG, RAIN_GWANG, ANIMALS & ~GUKJIN, GUKJIN, RIBBONS, SINGLE_PI, DOUBLE_PI, TRIPLE_PI)
_GWANG, _RAIN, _ANIMAL, _GUKJIN, _RIBBON, SINGLE, _DOUBLE, _TRIPLE = range(len(_KINDS))
_NO_CARD = 64


def _index(sets: tuple[int, ...]) -> np.ndarray:
    """For each card, the index of the one of `sets` that holds it, or `len(sets)` if none does."""
    return np.array([[*(cards >> card & 1 for cards in sets), 1].index(1) for card in range(_NO_CARD + 1)], np.uint8)


_KIND_OF, _SET_OF = _index(_KINDS), _index(MISSION_SETS)


class Worth(Record):
    """A price list for one position.

    A card's worth is its kind's, plus that of each combination or mission it is in.
    """

    kinds: Floats = array(len(_KINDS) + 1, "f8")
    sets: Floats = array(len(MISSION_SETS) + 1, "f8")
    mission: float
    mission_cards: int
    listed: Index
    """How many entries the `combinations` setting has."""
    listed_cards: Ints = array(MOST_COMBINATIONS)
    listed_worth: Floats = array(MOST_COMBINATIONS, "f8")


@compiled(inline=True)
def _towards(priorities: Priorities, wanted: int, own: int, other: int) -> float:
    """The share of a three-card combination's points that its next card is worth."""
    held = count(own & wanted)
    second = priorities.combination * priorities.progress
    share = either(held >= 2, second * priorities.progress, either(held >= 1, second, priorities.combination))
    return either(other & wanted != 0, 0.0, share)


@compiled(inline=True)
def _towards_any(priorities: Priorities, wanted: int, need: int, own: int, other: int) -> float:
    """Like `_towards`, for a combination that needs `need` of any number of cards.

    The more cards there are to spare, the less each one matters.
    """
    missing, left = need - count(own & wanted), count(wanted & ~own & ~other)
    if not 0 < missing <= left:
        return 0.0
    share = (
        priorities.combination
        * (priorities.progress if missing <= 2 else 1.0)
        * (priorities.progress if missing == 1 else 1.0)
    )
    for _ in range(2 * missing - left - 3):
        share /= priorities.progress
    return share * (missing / left)


@compiled(inline=True)
def _nearness(held: int, needed: int) -> float:
    """How near one more card brings a count to `needed`, from 0 to 1."""
    return min(held + 1, needed) / needed


_NEAR_PI, _NEAR_CARDS = (
    np.array([uncompiled(_nearness)(held, needed) for held in range(64)]) for needed in (SCORING_PI, SCORING_CARDS)
)


@compiled(inline=True)
def _as_points(view: View, multiplier: int) -> int:
    """The points that a multiplier adds to a typical win."""
    return (multiplier - 1) * view.rules.target_score


@compiled(inline=True)
def _most_of(view: View, seat: int, kind: int, as_pi: bool) -> int:
    """The most cards of this kind that any one of the seat's opponents has captured. Pi is counted by value."""
    most = 0
    for place in range(OPPONENTS):
        most = max(most, count_of_kind(kind, view.board.captured[opponent(seat, place)], as_pi))
    return most


@compiled(inline=True)
def _add_to_kind(worth: Worth, kind: int, as_pi: bool, extra: float) -> None:
    for each in range(len(_KINDS)):
        worth.kinds[each] += extra * count_of_kind(kind, lowest(_KINDS[each]), as_pi)


@compiled
def _add_own_rules(worth: Worth, view: View, priorities: Priorities, seat: int, weight: float) -> None:
    own, other = view.board.captured[seat], of_opponents(view.board.captured, seat)
    as_pi = view.board.gukjin != Gukjin.ANIMAL
    sets, baks = view.rules.combinations, view.rules.baks
    worth.listed = sets.length
    for place in range(sets.length):
        cards, points = sets.cards[place], sets.points[place] + _as_points(view, sets.multiplier[place])
        worth.listed_cards[place] = cards
        worth.listed_worth[place] += weight * points * _towards_any(priorities, cards, sets.need[place], own, other)
    for place in range(baks.length):
        kind, rich, poor = baks.kind[place], baks.winner[place], baks.loser[place]
        mine, theirs = count_of_kind(kind, own, as_pi), _most_of(view, seat, kind, as_pi)
        # A card can help the seat to escape the bak, and can help it to inflict the bak.
        escape = (mine <= poor) * _nearness(theirs, max(rich, 1))
        threat = (theirs <= poor and mine < rich) * _nearness(mine, max(rich, 1)) ** 2
        extra = weight * (baks.multiplier[place] - 1) * (escape + threat)
        extra *= priorities.pibak if kind == Kind.PI else priorities.gwangbak
        _add_to_kind(worth, kind, as_pi, extra)
    for kind in range(Kind.PI + 1 if view.rules.bonuses.length else 0):
        _add_to_kind(worth, kind, as_pi, weight * bonus_gain(view, seat, 0, Fact.GWANG + kind))


@compiled(inline=True)
def _add_side(worth: Worth, view: View, priorities: Priorities, seat: int, weight: float) -> None:
    """Add what each card is worth to one seat, multiplied by `weight`."""
    rules, board = view.rules, view.board
    own, other = board.captured[seat], of_opponents(board.captured, seat)
    as_pi = board.gukjin != Gukjin.ANIMAL

    gwang, their_gwang = count(own & GWANG), count(other & GWANG)
    reach = either(their_gwang <= 2, priorities.gwang, 0.0) * (1 + (priorities.progress - 1) * gwang) / 3
    shield = either((gwang == 0) & (rules.gwangbak_multiplier > 1), priorities.gwangbak, 0.0)
    shield = shield * (1 + _most_of(view, seat, Kind.GWANG, as_pi)) / 3
    plain, rain = float(rules.three_gwang_points), float(rules.rain_gwang_points)
    if gwang >= 3:
        beyond_three = (gwang == 3) * rules.four_gwang_points / 2 + (gwang == 4) * rules.five_gwang_points / 3
        plain, rain = beyond_three or plain, beyond_three or rain
    worth.kinds[_GWANG] += weight * (shield + reach * plain)
    worth.kinds[_RAIN] += weight * (shield + reach * rain)

    own_pi = pi_value(own, as_pi)
    exposed = (own_pi <= rules.pibak_limit) & (rules.pibak_multiplier > 1)
    pi = priorities.pi * (1 + _NEAR_PI[unsigned(own_pi)]) / 2
    pi += either(exposed, priorities.pibak, 0.0) * _NEAR_PI[unsigned(_most_of(view, seat, Kind.PI, as_pi))]
    animal = priorities.animal * _NEAR_CARDS[unsigned(animal_count(own, board.gukjin == Gukjin.PI))]
    worth.kinds[_ANIMAL] += weight * animal
    worth.kinds[_GUKJIN] += weight * max(animal * (board.gukjin != Gukjin.PI), 2 * pi * as_pi)
    worth.kinds[_RIBBON] += weight * priorities.ribbon * _NEAR_CARDS[count(own & RIBBONS)]
    worth.kinds[SINGLE] += weight * pi
    worth.kinds[_DOUBLE] += weight * 2 * pi
    worth.kinds[_TRIPLE] += weight * 3 * pi

    for place in range(len(MISSION_SETS)):
        points = rules.dan_points if place else rules.godori_points
        worth.sets[place] += weight * points * _towards(priorities, MISSION_SETS[place], own, other)
    # A mission's points count in the score and again in the settlement. Its multiplier is priced on a typical win.
    mission = view.mission
    if mission.cards:
        points = 2 * mission.points + _as_points(view, mission.multiplier)
        worth.mission += (
            weight * points * _towards_any(priorities, mission.cards & MONTH_CARDS, mission.need, own, other)
        )
        worth.mission += weight * priorities.combination * _as_points(view, rules.mission_card_multiplier)
    if rules.combinations.length | rules.baks.length | rules.bonuses.length:
        _add_own_rules(worth, view, priorities, seat, weight)


@compiled
def assess(worth: Worth, view: View, priorities: Priorities) -> None:
    clear(worth)
    worth.mission_cards = view.mission.cards
    _add_side(worth, view, priorities, view.seat, 1.0)
    _add_side(worth, view, priorities, opponent(view.seat, 0), priorities.block)
    if SEATS > 2:
        _add_side(worth, view, priorities, opponent(view.seat, 1), priorities.block_last)


@compiled(inline=True)
def worth_of(worth: Worth, card: int) -> float:
    """One card's worth. The empty set is worth 0, so a caller can rate a fixed number of cards without a branch."""
    place = first(card)
    sets = worth.sets[_SET_OF[place]]
    for each in range(worth.listed):
        sets += worth.listed_worth[each] * count(worth.listed_cards[each] & card)
    return float(worth.kinds[_KIND_OF[place]] + sets + worth.mission * count(worth.mission_cards & card))


@compiled(inline=True)
def worth_of_all(worth: Worth, cards: int) -> float:
    total = 0.0
    while cards:
        total += worth_of(worth, lowest(cards))
        cards &= cards - 1
    return total
