"""The heuristic's answers about money: go or stop, push or settle, and how to count gukjin."""

import math

from manpan.engine.core.bonuses import LOSER, WINNER
from manpan.engine.core.money import in_won, kept_share, most_payable
from manpan.engine.core.steps import move_of
from manpan.engine.settings.stakes import MOST_POINTS
from manpan.kernel.bits import count
from manpan.kernel.jit import compiled

from ..cards import ANIMALS, GWANG, MISSION_SETS, MONTH_CARDS, RIBBONS
from ..core.scoring import SCORING_CARDS, SCORING_PI, pi_value, score_as, score_of
from ..core.seats import of_opponents, opponent, summed
from ..core.settlement import go_bonus, pushes_to_pot, shares_at_risk
from ..core.state import OPPONENTS, TURNS, Move, View
from ..variant import PUSHES
from .bonuses import bonus_factor
from .parameters import Priorities

_EARLY_LEAD = 0.1 / OPPONENTS**2
_DEALER_LEAD = 0.15
"""How much more often the dealer wins the next settled round than loses it."""


@compiled(inline=True)
def _one_short(view: View, rival: int, wanted: int, need: int) -> bool:
    """Whether the opponent lacks just one card for `need` of `wanted`, and could still get it."""
    theirs, mine = view.board.captured[rival], of_opponents(view.board.captured, rival) | view.hand
    return (count(wanted & theirs) == need - 1) & (wanted & ~theirs & ~mine != 0)


@compiled(inline=True)
def _opponents_distance(view: View, rival: int) -> float:
    """How many points the opponent lacks for a stop.

    A combination that is one card short counts for half its points.
    """
    rules, board = view.rules, view.board
    theirs, taken = board.captured[rival], of_opponents(board.captured, rival)
    near = view.mission.points * _one_short(view, rival, view.mission.cards & MONTH_CARDS, view.mission.need)
    for place in range(len(MISSION_SETS)):
        near += (rules.dan_points if place else rules.godori_points) * _one_short(view, rival, MISSION_SETS[place], 3)
    own = rules.combinations
    for place in range(own.length):
        near += own.points[place] * _one_short(view, rival, own.cards[place], own.need[place])
    near += rules.three_gwang_points * (count(theirs & GWANG) == 2) * (count(taken & GWANG) < 3)
    near += (count(theirs & RIBBONS) >= SCORING_CARDS - 1) + (count(theirs & ANIMALS) >= SCORING_CARDS - 1)
    short_of_pi = max(SCORING_PI - 1 - pi_value(theirs, True), 0)
    needed = max(rules.target_score, board.go_score[rival] + 1)
    return max(needed - score_of(view, theirs) - near / 2 + short_of_pi / 2, 0.0)


@compiled
def should_go(view: View, priorities: Priorities) -> bool:
    """Call go if a rough estimate of its expected gain exceeds what stopping pays."""
    rules, board, seat = view.rules, view.board, view.seat
    limit = rules.points_limit or MOST_POINTS
    stake = board.bill.points
    turns = TURNS - board.turns[seat]
    score, goes = score_of(view, board.captured[seat]), board.goes[seat]

    # One more go adds its point, may double, and is followed by at least one more point of score.
    grown = board.bill.points_before_bonuses * (score + 1 + go_bonus(rules, goes + 1)) / (score + go_bonus(rules, goes))
    grown *= rules.counter_go_multiplier if summed(board.goes) > goes and not board.counter_goes[seat] else 1
    grown *= (2 if board.goes[seat] + 1 >= rules.go_double_from else 1) * (1 + priorities.go_growth * turns)
    most, danger, raised, affordable = 0.0, 0.0, 0, 0.0
    for place in range(OPPONENTS):
        rival = opponent(seat, place)
        most += min(limit, most_payable(view, rival, seat) / rules.point_value)
        nearness = math.exp(-_opponents_distance(view, rival) / priorities.go_distance)
        danger += priorities.go_risk * math.sqrt(TURNS - board.turns[rival]) * nearness
        raised = max(raised, board.shakes[rival] + board.bombs[rival])
        affordable = max(affordable, most_payable(view, seat, rival) / rules.point_value)
    lose = 1 - math.exp(-danger)
    win = (1 - lose) * (1 - (1 - priorities.go_chance) ** turns)
    loss = priorities.go_loss * rules.gobak_multiplier * board.carry * (1 + raised)
    if rules.bonuses.length:
        # This estimate looks only one go ahead, so it undervalues an early lead. That matters only against a bonus
        # that pays for stopping now.
        later, now = bonus_factor(view, seat, WINNER, move_of(Move.GO, 0), 0), stake / board.bill.points_before_bonuses
        grown *= max(later, min(now, later * (1 + _EARLY_LEAD * turns * turns)))
        loss *= bonus_factor(view, seat, LOSER, move_of(Move.GO, 0), 0)
    loss = min(min(loss, limit) * shares_at_risk(rules), affordable)
    if_winning, if_stopped = min(grown + view.pot, most + view.pot), min(stake + view.pot, most + view.pot)
    kept = kept_share(view)
    return priorities.calls_go and kept * win * if_winning - lose * (loss + view.pot) > kept * if_stopped


@compiled(inline=True)
def should_push(view: View, priorities: Priorities) -> bool:
    """Push if the higher carry is worth more than the win.

    Either seat may win the points that go into a pot, so they count only for the dealer's advantage.
    """
    if not PUSHES:
        return False
    rules = view.rules
    at_hand = view.board.win_points + view.pot
    if in_won(view, at_hand) >= most_payable(view, opponent(view.seat, 0), view.seat):
        return False
    pot = at_hand if pushes_to_pot(rules) else 0
    return priorities.push_edge * (min(2 * view.carry, rules.carry_limit) - 1) + _DEALER_LEAD * pot > at_hand


@compiled(inline=True)
def wants_gukjin_as_animal(view: View) -> bool:
    cards = view.board.captured[view.seat]
    as_animal, as_pi = score_as(view, cards, False), score_as(view, cards, True)
    animals = count(cards & ANIMALS)
    stops_at_once = as_animal >= view.rules.target_score > as_pi
    return stops_at_once or (
        animals >= max(view.rules.meongbak_animals - 1, SCORING_CARDS) and view.rules.meongbak_multiplier > 1
    )
