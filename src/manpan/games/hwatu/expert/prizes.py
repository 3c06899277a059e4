"""Prizes: the sets of cards that pay more or less than the net's usual inputs assume.

A listed combination is a prize. So is a built-in combination whose points are changed, and any mission but a modest one
for three cards. They all have the same shape, so the net learns them as one thing.
"""

from manpan.kernel.bits import count
from manpan.kernel.intrinsics import local
from manpan.kernel.jit import compiled
from manpan.kernel.record import Index, Ints, Record, array

from ..cards import CHEONGDAN, CHODAN, GODORI, GWANG, HONGDAN, MONTH_CARDS
from ..core.scoring import cards_of_kind, count_of_kind
from ..core.state import OPPONENTS, View
from ..settings.own_rules import MOST_COMBINATIONS
from ..settings.rules import Rules
from .outlook import Outlook
from .prospects import is_familiar

_MOST_PRIZES = MOST_COMBINATIONS + 9
_MODEST_MISSION = 8
_RAIN, _THREE, _FOUR, _FIVE, _GODORI, _DAN = (
    Rules.defaults()[f"{name}_points"]
    for name in ("rain_gwang", "three_gwang", "four_gwang", "five_gwang", "godori", "dan")
)


class Prizes(Record):
    """The prizes that somebody can still win."""

    length: Index
    cards: Ints = array(_MOST_PRIZES)
    need: Ints = array(_MOST_PRIZES)
    gain: Ints = array(_MOST_PRIZES)
    """The prize's points, less those that the usual inputs assume."""
    multiplier: Ints = array(_MOST_PRIZES)
    in_stake: Ints = array(_MOST_PRIZES)
    """Whether `prospects.py` has already raised the stake for it."""


@compiled(inline=True)
def has_prizes(view: View) -> bool:
    rules, mission = view.rules, view.mission
    changed = rules.rain_gwang_points ^ _RAIN | rules.three_gwang_points ^ _THREE | rules.four_gwang_points ^ _FOUR
    changed |= rules.five_gwang_points ^ _FIVE | rules.godori_points ^ _GODORI | rules.dan_points ^ _DAN
    odd = (mission.points > _MODEST_MISSION) | (mission.number != 0) | (rules.mission_card_multiplier > 1)
    return bool((changed | rules.combinations.length != 0) | odd)


@compiled(inline=True)
def rival_for(outlook: Outlook, cards: int) -> int:
    """The place of the opponent that holds the most of these cards."""
    return int(OPPONENTS > 1 and count(outlook.theirs[OPPONENTS - 1] & cards) > count(outlook.theirs[0] & cards))


@compiled
def _add(prizes: Prizes, outlook: Outlook, cards: int, need: int, gain: int, multiplier: int, in_stake: bool) -> None:
    left = count(cards & (outlook.hand | outlook.floor | outlook.unseen))
    mine, theirs = need - count(outlook.mine & cards), need - count(outlook.theirs[rival_for(outlook, cards)] & cards)
    if (gain or multiplier > 1) and (0 < mine <= left or 0 < theirs <= left):
        place = prizes.length
        prizes.cards[place], prizes.need[place], prizes.gain[place] = cards, need, gain
        prizes.multiplier[place], prizes.in_stake[place] = multiplier, in_stake
        prizes.length += 1


@compiled
def list_prizes(view: View, outlook: Outlook, prizes: Prizes) -> None:
    rules, mission, listed = view.rules, view.mission, view.rules.combinations
    prizes.length, cards = 0, mission.cards & MONTH_CARDS
    if not is_familiar(view):
        _add(prizes, outlook, cards, mission.need, 2 * mission.points, mission.multiplier, True)
    elif mission.points > _MODEST_MISSION:
        _add(prizes, outlook, cards, mission.need, 2 * mission.points, mission.multiplier, False)
    _add(
        prizes,
        outlook,
        cards & (outlook.hand | outlook.floor | outlook.unseen),
        1,
        0,
        rules.mission_card_multiplier,
        True,
    )
    for place in range(listed.length):
        need, points, multiplier = int(listed.need[place]), int(listed.points[place]), int(listed.multiplier[place])
        _add(prizes, outlook, listed.cards[place], need, points, multiplier, True)
    three = (rules.three_gwang_points - _THREE + rules.rain_gwang_points - _RAIN) // 2
    for place, gain in enumerate((three, rules.four_gwang_points - _FOUR, rules.five_gwang_points - _FIVE)):
        _add(prizes, outlook, GWANG, 3 + place, gain, 1, False)
    for cards in (GODORI, HONGDAN, CHODAN, CHEONGDAN):
        gain = rules.godori_points - _GODORI if cards == GODORI else rules.dan_points - _DAN
        _add(prizes, outlook, cards, 3, gain, 1, False)


@compiled
def contested_cards(view: View, outlook: Outlook) -> int:
    """The cards of the large prizes, and of the kinds for which a listed bak is close."""
    prizes, baks, cards = local(Prizes), view.rules.baks, 0
    list_prizes(view, outlook, prizes)
    for place in range(prizes.length):
        large = prizes.multiplier[place] > 1 or 2 * abs(prizes.gain[place]) >= view.rules.target_score
        near = max(
            count(outlook.mine & prizes.cards[place]),
            count(outlook.theirs[rival_for(outlook, prizes.cards[place])] & prizes.cards[place]),
        )
        cards |= prizes.cards[place] * (large and prizes.need[place] - near <= 3)
    for place in range(baks.length):
        least = count_of_kind(baks.kind[place], outlook.mine, True)
        for other in range(OPPONENTS):
            least = min(least, count_of_kind(baks.kind[place], outlook.theirs[other], True))
        cards |= cards_of_kind(baks.kind[place], True) * (baks.multiplier[place] > 1 and least <= baks.loser[place])
    return cards & (outlook.hand | outlook.floor | outlook.unseen)
