"""Allowing in the stake for the rules in the four lists, and for the mission's card multiplier.

The net values a win as a multiple of the stake. So the stake is raised by what each such rule is expected to add, given
a rough chance that each card ends up with the winner.
"""

from manpan.engine.core.bonuses import LOSER, WINNER, Facts, expect
from manpan.engine.learning.records import Position
from manpan.kernel.bits import count, lowest
from manpan.kernel.intrinsics import clear, local
from manpan.kernel.jit import compiled
from manpan.kernel.record import Ints, Record, array

from ..cards import MONTH_CARDS
from ..core.facts import Fact
from ..core.missions import holds_mission
from ..core.scoring import cards_of_kind, count_of_kind, pi_value
from ..core.seats import opponent
from ..core.state import OPPONENTS, TURNS, View
from ..settings.own_rules import Kind
from ..settings.rules import Gukjin
from ..strategies.forecast import factor_of, forecast, foresee
from .outlook import Outlook

_BITS = 12
SURE = 1 << _BITS
_MOST_STAKE = 1 << 30
_MOST_MISSING = 48
# The chances, in percent, that the winner captures a card: one that this seat is likely to capture, one that is idle in
# this seat's hand, and any other.
_IF_I_WIN, _IF_THEY_WIN = (85, 55, 40), (10, 35, 50)
_LIKELY = 0.7
"""The chance that this seat captures a likely card before the round ends, whoever wins."""
_AS_LOSER = 60
"""A loser's chances of capturing a card, as a percentage of a winner's."""


class Side(Record):
    """One seat's captures, and its chances of capturing more."""

    held: int
    likely: int
    idle: int
    open: int
    chances: Ints = array(3)


class _Counts(Record):
    chances: Ints = array(_MOST_MISSING)


@compiled(inline=True)
def is_familiar(view: View) -> bool:
    """Whether the mission needs all of three cards, which is the only kind that the overview describes."""
    return count(view.mission.cards) == view.mission.need == 3


@compiled(inline=True)
def has_prospects(view: View) -> bool:
    rules = view.rules
    return (
        rules.combinations.length | rules.baks.length | rules.missions.length != 0 or rules.mission_card_multiplier > 1
    )


@compiled(inline=True)
def fill_side(side: Side, view: View, outlook: Outlook, likely: int, mine: bool, rival: int, percent: int) -> None:
    side.held, side.likely, side.idle = outlook.mine if mine else outlook.theirs[rival], likely, outlook.hand & ~likely
    side.open = outlook.hand | outlook.floor | outlook.unseen
    # The chances shrink with the turns that are left. Few rounds last to the end, so at most seven turns count.
    time = min(TURNS + 1 - view.board.turns[outlook.seat], 7)
    for place in range(3):
        side.chances[place] = SURE * (_IF_I_WIN if mine else _IF_THEY_WIN)[place] * percent * time // 70_000


@compiled(inline=True)
def _chance(side: Side, card: int) -> int:
    return side.chances[0 if card & side.likely else 1 if card & side.idle else 2]


@compiled
def chance_of_more(side: Side, cards: int, missing: int, by_pi: bool) -> int:
    """The chance, out of SURE, that the side captures at least `missing` more of `cards`.

    With `by_pi`, each card counts for its value in pi.
    """
    if not 0 < missing <= _MOST_MISSING:
        return SURE * (missing <= 0)
    short, cards, chance = local(_Counts).chances, cards & side.open, SURE
    for gained in range(missing):
        short[gained] = SURE * (gained == 0)
    while cards:
        taken, worth = _chance(side, lowest(cards)), pi_value(lowest(cards), True) if by_pi else 1
        for gained in range(missing - 1, -1, -1):
            before = short[gained - worth] if gained >= worth else 0
            short[gained] += (before - short[gained]) * taken + SURE // 2 >> _BITS
        cards &= cards - 1
    for gained in range(missing):
        chance -= short[gained]
    return max(chance, 0)


@compiled(inline=True)
def _raised(factor: int, chance: int, gain: int, base: int = 1) -> int:
    """Raise `factor` by its expected growth, if `gain` is added to `base` with this chance."""
    return min(factor + (factor * chance * gain // base >> _BITS), _MOST_STAKE)


@compiled
def with_prospects(view: View, outlook: Outlook, likely: int, stake: int, score: int, mine: bool, rival: int) -> int:
    """Raise a stake by what these rules are expected to add.

    If `mine`, it is the stake of this seat's win over the opponent at place `rival`. Otherwise it is the stake of that
    opponent's win.
    """
    rules, mission, sets, baks = view.rules, view.mission, view.rules.combinations, view.rules.baks
    winner, loser, factor = local(Side), local(Side), SURE
    fill_side(winner, view, outlook, likely, mine, rival, 100)
    fill_side(loser, view, outlook, likely, not mine, rival, _AS_LOSER)
    usual, as_pi = max(score, rules.target_score), outlook.gukjin != Gukjin.ANIMAL
    for place in range(sets.length):
        missing = sets.need[place] - count(winner.held & sets.cards[place])
        chance = chance_of_more(winner, sets.cards[place], missing, False)
        factor = _raised(factor, chance, sets.multiplier[place] - 1)
        factor = _raised(factor, chance, sets.points[place] * (missing > 0), usual)
    for place in range(baks.length):
        kind, cards = baks.kind[place], cards_of_kind(baks.kind[place], as_pi)
        rich = baks.winner[place] - count_of_kind(kind, winner.held, as_pi)
        safe = baks.loser[place] + 1 - count_of_kind(kind, loser.held, as_pi)
        chance = chance_of_more(winner, cards, rich, kind == Kind.PI)
        chance = chance * (SURE - chance_of_more(loser, cards, safe, kind == Kind.PI)) >> _BITS
        factor = _raised(factor, chance, baks.multiplier[place] - 1)
    cards = mission.cards & MONTH_CARDS
    if cards and not is_familiar(view) and not holds_mission(view, winner.held):
        chance = chance_of_more(winner, cards, mission.need - count(winner.held & cards), False)
        factor = _raised(_raised(factor, chance, mission.multiplier - 1), chance, 2 * mission.points, usual)
    while cards:
        card = lowest(cards)
        chance = SURE if card & winner.held else _chance(winner, card) * (card & winner.open != 0)
        factor, cards = _raised(factor, chance, rules.mission_card_multiplier - 1), cards ^ card
    return min(stake, _MOST_STAKE) * factor >> _BITS


@compiled
def _bonus_factor(view: View, outlook: Outlook, likely: int, side: int) -> float:
    """The mean factor that the bonuses are expected to put on this seat's win, or on its loss if `side` is LOSER."""
    facts, left, total = local(Facts), (outlook.hand | outlook.floor | outlook.unseen) & ~likely, 0.0
    for place in range(OPPONENTS):
        clear(facts)
        forecast(facts, view, outlook.seat, side, outlook.mine, left)
        forecast(facts, view, opponent(outlook.seat, place), 1 - side, outlook.theirs[place], left)
        foresee(facts, view, side, outlook.move, outlook.hand, outlook.unseen)
        facts.known[Fact.STEALS, side] += outlook.steals
        for kind in range(Kind.PI + 1):
            waiting = count_of_kind(kind, likely, False)
            expect(facts, Fact.GWANG + kind, side, waiting * _LIKELY, waiting)
        total += factor_of(view, facts)
    return total / OPPONENTS


@compiled(inline=True)
def set_scales(view: View, outlook: Outlook, likely: int, win: int, loss: int, position: Position) -> None:
    """Scale a position by these stakes, with the bonuses and under the caps.

    The bonuses stay out of the stakes that the net is told of, which it would take for a sign of other multipliers.
    """
    position.win_scale, position.loss_scale = min(win, outlook.most_won), min(loss, outlook.most_lost)
    if view.rules.bonuses.length:
        position.win_scale = min(win * _bonus_factor(view, outlook, likely, WINNER), outlook.most_won)
        position.loss_scale = min(loss * _bonus_factor(view, outlook, likely, LOSER), outlook.most_lost)
