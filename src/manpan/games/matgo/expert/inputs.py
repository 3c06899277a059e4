"""An outlook as the net's inputs. Shipped weights depend on every number here: add inputs at the end, and change none.

The rules reach the net mostly through what they come to: scores, the distance to a stop, and the baks in force.
"""

import numpy as np

from manpan.engine.learning.positions import Fact, cell, digits, level, note
from manpan.engine.learning.records import INPUT_ROWS, Position
from manpan.games.matgo.cards import (
    ANIMALS,
    CHEONGDAN,
    CHODAN,
    DOUBLE_PI,
    GODORI,
    GUKJIN,
    GWANG,
    HONGDAN,
    JOKERS,
    MISSION_SETS,
    RAIN_GWANG,
    RIBBONS,
    SINGLE_PI,
)
from manpan.games.matgo.expert.outlook import Outlook, Phase, multiplied
from manpan.games.matgo.expert.prospects import has_prospects, is_familiar, with_prospects
from manpan.games.matgo.missions import meets_mission
from manpan.games.matgo.months import month_number, month_of, months_with
from manpan.games.matgo.rules import Gukjin
from manpan.games.matgo.scoring import SCORING_CARDS, SCORING_PI, pi_value, score_as
from manpan.games.matgo.state import View
from manpan.kernel.bits import count, first, unsigned
from manpan.kernel.jit import compiled

MONTHS = 12
_HINTS = 28


def _month_tables() -> tuple[np.ndarray, np.ndarray, int]:
    """By where a month's four cards are: its own row, and the first of the rows that months of that shape share."""
    rows, shapes = np.zeros((MONTHS, 256), np.uint16), np.zeros(256, np.uint16)
    patterns: dict[object, int] = {}
    counts: dict[object, int] = {}
    for code in range(256):
        places = [code >> card & 1 | code >> card + 3 & 2 for card in range(4)]  # Captured, hand, floor or unseen.
        if places.count(0) % 2 == 0:
            shapes[code] = counts.setdefault(tuple(sorted(places)), len(counts)) * _HINTS
            for month in range(MONTHS):
                twins = SINGLE_PI >> 4 * month & 0b1100 == 0b1100
                pattern = (month, *places[:2], *(sorted(places[2:]) if twins else places[2:]))
                rows[month, code] = INPUT_ROWS + patterns.setdefault(pattern, len(patterns))
    return rows, shapes + INPUT_ROWS + len(patterns), INPUT_ROWS + len(patterns) + len(counts) * _HINTS


_MONTH_ROWS, _SHAPE_ROWS, _SUMMARY_ROWS = _month_tables()


@compiled(inline=True)
def _prized(view: View) -> int:
    """The cards worth most, with those of each combination that only one side has begun."""
    one, other, mission = view.board.captured[0], view.board.captured[1], view.mission.cards
    prized = GWANG | DOUBLE_PI | GUKJIN | (0 if one & mission and other & mission else mission)
    for cards in MISSION_SETS:
        prized |= cards * ((one & cards != 0) != (other & cards != 0))
    return prized


@compiled
def note_months(view: View, outlook: Outlook, months: int, position: Position) -> None:
    """Two slots for each of these months: where its cards are, and what suggests that the opponent holds one."""
    board, prized = view.board, _prized(view)
    while months:
        month, cards = unsigned(month_number(months)), month_of(months)
        shift, lying, unseen = first(cards), outlook.floor & cards, outlook.unseen & cards
        code = unsigned((outlook.hand & cards | unseen) >> shift | (lying | unseen) >> shift << 4)
        hint = (outlook.ignored & lying != 0) + (outlook.ignored_twice & lying != 0)
        hint = 4 if outlook.shown & cards else 3 if outlook.passed & cards else hint
        hint = (4 * hint + 2 * (outlook.played & cards != 0) + (prized & (lying | unseen) != 0)) * (unseen != 0)
        if count(lying) == 3:
            owners = 2 * (board.piles[outlook.seat] & cards != 0) + (board.piles[1 - outlook.seat] & cards != 0)
            hint = 20 + 2 * owners + (board.buried[month] != 0)
        position.rows[month] = _MONTH_ROWS[month, code]
        position.rows[month + unsigned(MONTHS)] = _SHAPE_ROWS[code] + hint
        months &= ~cards


@compiled(inline=True)
def score(view: View, outlook: Outlook, cards: int) -> int:
    points = score_as(view, cards, outlook.gukjin != Gukjin.ANIMAL)
    if cards & GUKJIN and outlook.gukjin != Gukjin.PI and count(cards & ANIMALS) >= SCORING_CARDS:
        return max(points, score_as(view, cards, False))
    return points


@compiled(inline=True)
def progress(wanted: int, mine: int, theirs: int, likely: int, hand: int, floor: int) -> Fact:
    """Who has begun a combination of three cards, and where the rest are."""
    own, other = count(mine & wanted), count(theirs & wanted)
    near = count(likely & wanted), count(hand & wanted), count(floor & wanted)
    value, size = cell((3 + other if other else own, 7), (near[0], 4), (near[1], 3), (near[2], 3))
    return size if own * other or not wanted else value, size + 1


@compiled(inline=True)
def _pibak(view: View, winner: int, loser: int) -> Fact:
    """How much pi the loser lacks to be safe, and the winner to make it count."""
    lacking = 9 if loser == 0 and view.rules.pibak_spares_zero else min(max(view.rules.pibak_limit + 1 - loser, 0), 8)
    return cell((lacking, 10), (max(SCORING_PI + 1 - winner, 0) >> 1, 4), level(view.rules.pibak_multiplier))


@compiled(inline=True)
def _goes(view: View, goes: int, surplus: int) -> Fact:
    return cell((goes, 3), (max(view.rules.go_double_from - goes, 0), 4), (max(surplus + 5, 0), 9))


@compiled(inline=True)
def _stake(view: View, multiplier: int, cards: int, points: int, goes: int, their_goes: int) -> int:
    """About what a win would pay, with the multipliers that can no longer be lost."""
    rules = view.rules
    met = meets_mission(view, cards)
    points = 2 * (max(points, rules.target_score) + goes + met * view.mission.points) + 4
    multiplier = multiplied(
        multiplier, (rules.gobak_multiplier if their_goes else 1) * (view.mission.multiplier if met else 1)
    )
    return (points * multiplier << max(goes - rules.go_double_from + 1, 0)) + view.pot


@compiled(inline=True)
def likely_captures(hand: int, floor: int, unseen: int) -> int:
    """Cards in hand that have a partner waiting, with those partners."""
    return (hand | floor) & months_with(hand, 1) & (months_with(floor, 1) | ~months_with(unseen, 1)) | hand & JOKERS


@compiled
def note_summary(view: View, outlook: Outlook, position: Position) -> None:
    rules, board, seat, other = view.rules, view.board, outlook.seat, 1 - outlook.seat
    mine, theirs, hand, floor, unseen = outlook.mine, outlook.theirs, outlook.hand, outlook.floor, outlook.unseen
    likely = likely_captures(hand, floor, unseen)
    exposed = (floor | unseen) & months_with(floor, 1) & months_with(unseen, 1) & ~outlook.passed
    idle, lying, hoped = hand & ~likely, floor & ~likely, mine | likely
    as_pi, turn = outlook.gukjin != Gukjin.ANIMAL, (board.turns[seat], 11)
    pi, their_pi = pi_value(mine, as_pi), pi_value(theirs, as_pi)
    points, their_points = score(view, outlook, mine), score(view, outlook, theirs)
    goes, their_goes = outlook.goes, board.goes[other]
    needed, they_need = (
        max(rules.target_score, outlook.go_score + 1),
        max(rules.target_score, board.go_score[other] + 1),
    )
    stake = _stake(view, outlook.multiplier, mine, points, goes, their_goes)
    their_stake = _stake(view, outlook.their_multiplier, theirs, their_points, their_goes, goes)
    led = month_of(outlook.led) if outlook.led else 0
    mission = view.mission.cards if is_familiar(view) else 0
    if has_prospects(view):
        stake = with_prospects(view, outlook, likely, stake, points, True)
        their_stake = with_prospects(view, outlook, likely, their_stake, their_points, False)

    position.win_scale, position.loss_scale = min(stake, outlook.most_won), min(their_stake, outlook.most_lost)
    position.slot, position.first_row = 2 * MONTHS, _SUMMARY_ROWS
    # The turn, and the flip that is to come.
    note(position, cell(turn, (seat == view.dealer, 2), (outlook.phase, 6)))
    note(position, cell((outlook.met, 8), (count(unseen & led), 4), (count(hand & led), 3)))
    note(position, cell((month_number(led) + 1 if unseen & led else 0, 13), (outlook.met * (unseen & led != 0), 4)))
    note(position, cell(turn, (count(hand & likely), 8)))
    note(position, cell((count(floor), 11), (count(unseen & months_with(floor, 1)), 16)))
    note(position, cell((outlook.flips, 3), (board.flips[other], 3), (board.ppeoks[seat], 3), (board.ppeoks[other], 3)))
    jokers = cell((count(hand & JOKERS), 3), (rules.joker_steals, 2), (count(theirs & SINGLE_PI), 3))
    note(position, cell(jokers, (count(unseen & JOKERS), 3), (outlook.buried != 0, 2)))
    # Pi.
    note(position, (pi, 28))
    note(position, (their_pi, 28))
    note(position, cell(turn, (pi, 16)))
    note(position, cell(turn, (their_pi, 16)))
    note(position, (pi_value(hoped, as_pi), 32))
    note(position, cell((pi_value(exposed, as_pi), 16), (count(mine & SINGLE_PI), 3)))
    note(position, _pibak(view, pi, their_pi))
    note(position, _pibak(view, their_pi, pi))
    # Gwang, animals and ribbons.
    gwang, their_gwang = (count(mine & GWANG), 6), (count(theirs & GWANG), 6)
    rain = (mine & RAIN_GWANG != 0) + 2 * (theirs & RAIN_GWANG != 0)
    note(position, cell(gwang, their_gwang, (rain, 3), level(rules.gwangbak_multiplier)))
    note(position, cell((count(hoped & GWANG), 6), their_gwang, (count(idle & GWANG), 3), (count(lying & GWANG), 3)))
    note(position, cell((count(mine & ANIMALS), 10), (mine & GUKJIN != 0, 2), (outlook.gukjin, 4)))
    note(position, cell((count(theirs & ANIMALS), 10), (theirs & GUKJIN != 0, 2), (outlook.gukjin, 4)))
    short = (
        max(rules.meongbak_animals - count(mine & ANIMALS), 0),
        max(rules.meongbak_animals - count(theirs & ANIMALS), 0),
    )
    note(position, cell((short[0], 5), (short[1], 5), level(rules.meongbak_multiplier)))
    note(position, cell((count(mine & RIBBONS), 9), (count(likely & RIBBONS), 4)))
    note(position, cell((count(theirs & RIBBONS), 9), (count(exposed & RIBBONS), 4)))
    note(position, cell((count(hoped & ANIMALS), 10), (count(exposed & ANIMALS), 3)))
    # Combinations.
    note(position, progress(GODORI, mine, theirs, likely, idle, lying))
    note(position, progress(HONGDAN, mine, theirs, likely, idle, lying))
    note(position, progress(CHODAN, mine, theirs, likely, idle, lying))
    note(position, progress(CHEONGDAN, mine, theirs, likely, idle, lying))
    note(position, progress(mission, mine, theirs, likely, idle, lying))
    race = cell((count(hoped & mission), 4), (count(theirs & mission), 4))
    prize = cell((digits(view.mission.points >> 1), 4), level(view.mission.multiplier))
    note(position, (1 + cell(race, prize)[0] if mission else 0, 1 + race[1] * prize[1]))
    # Scores and goes.
    note(position, cell((points, 24), (outlook.phase == Phase.THEIR_TURN, 2)))
    note(position, (their_points, 24))
    note(position, cell(turn, (max(points - needed + 8, 0), 13)))
    note(position, cell(turn, (max(their_points - they_need + 8, 0), 9)))
    note(position, _goes(view, goes, points - needed))
    note(position, _goes(view, their_goes, their_points - they_need))
    note(position, cell((max(score(view, outlook, hoped) - needed + 8, 0), 22), (goes, 3)))
    threat = score(view, outlook, theirs | exposed) - their_points
    note(position, cell((threat, 12), (max(they_need - their_points, 0), 8)))
    # The stakes, and how far they can grow before a balance or the limit caps them.
    note(position, cell((digits(stake >> 4), 8), (digits(their_stake >> 4), 8)))
    note(position, (max(digits(outlook.most_won**2) - digits(min(stake, 1 << 30) ** 2) + 4, 0), 18))
    note(position, (max(digits(outlook.most_lost**2) - digits(min(their_stake, 1 << 30) ** 2) + 4, 0), 18))
