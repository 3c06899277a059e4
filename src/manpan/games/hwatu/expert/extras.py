"""The net's inputs for unusual rules: a far target, low caps, large side payments, listed baks and prizes.

Each input is given only while its rule can still matter. The shipped weights depend on every number here, so add new
inputs after the last.
"""

from manpan.engine.learning.positions import cell, digits, level, note_extra
from manpan.engine.learning.records import Position
from manpan.kernel.bits import count
from manpan.kernel.intrinsics import local
from manpan.kernel.jit import compiled

from ..core.months import month_of
from ..core.scoring import count_of_kind
from ..core.seats import opponent
from ..core.state import OPPONENTS, View
from ..settings.rules import Gukjin, Rules
from .inputs import exposed_cards, likely_captures, score
from .outlook import Outlook
from .prizes import Prizes, has_prizes, list_prizes, rival_for
from .prospects import SURE, Side, chance_of_more, fill_side

_USUAL_TARGET = Rules.defaults()["target_score"]
_LARGE_PAYMENT = 2 * _USUAL_TARGET
_RACE_ROWS, _BAK_ROWS = 1536, 512
"""The rows that are set aside for the first two groups of inputs."""


@compiled(inline=True)
def _is_capped(view: View, outlook: Outlook) -> bool:
    return min(outlook.most_won // OPPONENTS, outlook.most_lost) <= 4 * view.rules.target_score


@compiled(inline=True)
def _windfall(view: View, outlook: Outlook) -> int:
    """The points that the flip would bring, apart from any cards, if it met the month that was led."""
    rules, turn, ppeoks = view.rules, view.board.turns[outlook.seat], view.board.ppeoks[outlook.seat]
    if outlook.met == 2:
        opening = ppeoks + 1 == turn <= rules.opening_ppeok_turns
        return opening * rules.opening_ppeok_points + (ppeoks == 2) * rules.three_ppeok_points
    points = rules.opening_ttadak_points if outlook.met == 3 else rules.opening_jjok_points
    return points * (turn == 1 and outlook.met != 4 and outlook.led != 0)


@compiled(inline=True)
def _distance(points: int) -> int:
    """A number of points still needed, in 12 bands that widen as they go."""
    return max(points, 0) if points < 4 else digits(points * points) - 1


@compiled(inline=True)
def _note_race(view: View, outlook: Outlook, likely: int, position: Position) -> None:
    """Describe the race to the target score, if the target is far or if winning matters more than the size of a win."""
    rules, board, turn = view.rules, view.board, (view.board.turns[outlook.seat], 11)
    far, capped = rules.target_score > _USUAL_TARGET + 1, _is_capped(view, outlook)
    remaining = outlook.hand | outlook.floor | outlook.unseen
    needed, mine = max(rules.target_score, outlook.go_score + 1), score(view, outlook, outlook.mine)
    theirs = hopeless = 1 << 10
    for place in range(OPPONENTS):
        they_need = max(rules.target_score, board.go_score[opponent(outlook.seat, place)] + 1)
        theirs = min(theirs, they_need - score(view, outlook, outlook.theirs[place]))
        hopeless = min(hopeless, they_need - score(view, outlook, outlook.theirs[place] | remaining))
    hoped = _distance(needed - score(view, outlook, outlook.mine | likely)), 12
    spare = score(view, outlook, outlook.mine | remaining) - needed
    note_extra(position, far, cell(turn, hoped))
    note_extra(position, far, cell(turn, (_distance(theirs), 12)))
    note_extra(position, far, cell(turn, (_distance(spare + 1), 12)))
    note_extra(position, far, cell(turn, (_distance(1 - hopeless), 12)))
    note_extra(position, far, cell((_distance(needed - mine), 12), hoped))
    won = digits(outlook.most_won * 2 // (OPPONENTS * rules.target_score)), 5
    lost = digits(outlook.most_lost * 2 // rules.target_score), 5
    note_extra(position, capped, cell(won, lost, turn))
    note_extra(position, capped, cell(won, hoped, (outlook.goes, 2)))
    note_extra(position, capped, cell(lost, (_distance(theirs), 12)))


@compiled(inline=True)
def _note_baks(view: View, outlook: Outlook, position: Position) -> None:
    """Describe each listed bak that can still apply, for this seat over each opponent and the other way round."""
    baks, first_row, as_pi = view.rules.baks, position.first_row, outlook.gukjin != Gukjin.ANIMAL
    for bak in range(baks.length):
        kind = baks.kind[bak]
        left = count_of_kind(kind, outlook.hand | outlook.floor | outlook.unseen, as_pi)
        for pair in range(2 * OPPONENTS):
            mine = count_of_kind(kind, outlook.mine, as_pi)
            theirs = count_of_kind(kind, outlook.theirs[pair >> 1], as_pi)
            short = max(baks.winner[bak] - (theirs if pair & 1 else mine), 0)
            unsafe = baks.loser[bak] + 1 - (mine if pair & 1 else theirs)
            size = cell((pair & 1, 2), (level(baks.multiplier[bak])[0] - 1, 3))
            position.first_row = first_row
            live = baks.multiplier[bak] > 1 and unsafe > 0 and short <= left
            note_extra(position, live, cell(size, (kind, 4), (short, 5), (unsafe - 1, 4)))


@compiled(inline=True)
def _chance(view: View, outlook: Outlook, likely: int, cards: int, need: int, mine: bool) -> tuple[int, int]:
    """Two facts about one side: the cards that it lacks (0 if it holds the prize, 4 if it cannot), and its chance."""
    side = local(Side)
    fill_side(side, view, outlook, likely, mine, rival_for(outlook, cards), 100)
    missing = max(need - count(side.held & cards), 0)
    chance = chance_of_more(side, cards, missing, False)
    band = digits(chance * 16 // SURE) + (4 * chance > 3 * SURE) + (missing == 0)
    return 4 if missing > count(cards & side.open) else min(missing, 3), band


@compiled(inline=True)
def _note_prizes(view: View, outlook: Outlook, likely: int, position: Position) -> None:
    prizes, first_row, exposed = local(Prizes), position.first_row, exposed_cards(outlook)
    list_prizes(view, outlook, prizes)
    for place in range(prizes.length):
        cards, gain, multiplier = prizes.cards[place], prizes.gain[place], level(prizes.multiplier[place])[0]
        missing, chance = _chance(view, outlook, likely, cards, prizes.need[place], True)
        they_miss, their_chance = _chance(view, outlook, likely, cards, prizes.need[place], False)
        # The gain against the target score: 0 is a loss, 1 is under half of the target, and each step doubles.
        reach = 0 if gain < 0 else 1 + digits(2 * gain // view.rules.target_score)
        size, in_stake = (min(max(reach, 1) + multiplier, 5) * (gain >= 0), 6), (prizes.in_stake[place], 2)
        position.first_row = first_row
        note_extra(position, gain != 0, cell(in_stake, (reach, 7), (chance, 8), (their_chance, 8)))
        note_extra(position, multiplier > 0, cell(in_stake, (multiplier - 1, 3), (chance, 8), (their_chance, 8)))
        note_extra(position, True, cell(size, (missing, 5), (they_miss, 5), (count(likely & cards), 2)))
        waiting = cell((count(exposed & cards & outlook.floor), 2), (count(exposed & cards & outlook.unseen), 2))
        note_extra(position, True, cell(size, (they_miss, 5), waiting, (count(outlook.hand & ~likely & cards), 2)))


@compiled
def _note_unusual(view: View, outlook: Outlook, windfall: int, position: Position) -> None:
    likely, first_row = likely_captures(outlook.hand, outlook.floor, outlook.unseen), position.first_row
    _note_race(view, outlook, likely, position)
    unseen = count(outlook.unseen & month_of(outlook.led))
    size = digits(windfall * 2 // max(int(position.win_scale), 1)), 7
    note_extra(position, windfall > _LARGE_PAYMENT and unseen > 0, cell(size, (outlook.met, 4), (unseen, 4)))
    position.first_row = first_row + _RACE_ROWS
    _note_baks(view, outlook, position)
    position.first_row = first_row + _RACE_ROWS + _BAK_ROWS
    if has_prizes(view):
        _note_prizes(view, outlook, likely, position)


@compiled(inline=True)
def note_extras(view: View, outlook: Outlook, position: Position) -> None:
    """Add the inputs for unusual rules to a position whose overview is filled in."""
    position.extra_count, windfall = 0, _windfall(view, outlook)
    unusual = (view.rules.target_score > _USUAL_TARGET + 1) | _is_capped(view, outlook) | (windfall > _LARGE_PAYMENT)
    if unusual | (view.rules.baks.length != 0) | has_prizes(view):
        _note_unusual(view, outlook, windfall, position)
