"""The heuristic's answers about money: go or stop, push or settle, and how to count gukjin."""

import math

from manpan.engine.money import in_won, kept_share, most_payable
from manpan.games.matgo.cards import ANIMALS, GWANG, MISSION_SETS, MONTH_CARDS, RIBBONS
from manpan.games.matgo.rules import MOST_POINTS, Push
from manpan.games.matgo.scoring import SCORING_CARDS, SCORING_PI, pi_value, score_as, score_of
from manpan.games.matgo.settlement import go_bonus
from manpan.games.matgo.state import TURNS, View
from manpan.games.matgo.strategies.parameters import Weights
from manpan.kernel.bits import count
from manpan.kernel.jit import compiled

_DEALER_LEAD = 0.15
"""How much more often the dealer wins the next settled round than loses it."""


@compiled(inline=True)
def _one_short(view: View, wanted: int, need: int) -> bool:
    """Whether the opponent lacks just one card for `need` of `wanted`, and could still get it."""
    theirs, mine = view.board.captured[1 - view.seat], view.board.captured[view.seat] | view.hand
    return (count(wanted & theirs) == need - 1) & (wanted & ~theirs & ~mine != 0)


@compiled(inline=True)
def _opponents_distance(view: View) -> float:
    """Points that the opponent lacks for a stop. Half of each combination within reach counts as made."""
    rules, board = view.rules, view.board
    theirs = board.captured[1 - view.seat]
    near = view.mission.points * _one_short(view, view.mission.cards & MONTH_CARDS, view.mission.need)
    for place in range(len(MISSION_SETS)):
        near += (rules.dan_points if place else rules.godori_points) * _one_short(view, MISSION_SETS[place], 3)
    own = rules.combinations
    for place in range(own.length):
        near += own.points[place] * _one_short(view, own.cards[place], own.need[place])
    near += rules.three_gwang_points * (count(theirs & GWANG) == 2) * (count(board.captured[view.seat] & GWANG) < 3)
    near += (count(theirs & RIBBONS) >= SCORING_CARDS - 1) + (count(theirs & ANIMALS) >= SCORING_CARDS - 1)
    short_of_pi = max(SCORING_PI - 1 - pi_value(theirs, True), 0)
    needed = max(rules.target_score, board.go_score[1 - view.seat] + 1)
    return max(needed - score_of(view, theirs) - near / 2 + short_of_pi / 2, 0.0)


@compiled
def should_go(view: View, weights: Weights) -> bool:
    rules, board, seat = view.rules, view.board, view.seat
    limit = rules.points_limit or MOST_POINTS
    most = min(limit, most_payable(view, 1 - seat, seat) / rules.point_value)
    stake = board.bill.points
    turns = TURNS - board.turns[seat]
    score, goes = score_of(view, board.captured[seat]), board.goes[seat]

    # One more go adds its point, may double, and is followed by at least one more point of score.
    grown = stake * (score + 1 + go_bonus(rules, goes + 1)) / (score + go_bonus(rules, goes))
    grown *= rules.counter_go_multiplier if board.goes[1 - seat] and not board.counter_goes[seat] else 1
    grown *= (2 if board.goes[seat] + 1 >= rules.go_double_from else 1) * (1 + weights.go_growth * turns)
    their_turns = TURNS - board.turns[1 - seat]
    danger = weights.go_risk * math.sqrt(their_turns) * math.exp(-_opponents_distance(view) / weights.go_distance)
    lose = 1 - math.exp(-danger)
    win = (1 - lose) * (1 - (1 - weights.go_chance) ** turns)
    loss = weights.go_loss * rules.gobak_multiplier * board.carry * (1 + board.shakes[1 - seat] + board.bombs[1 - seat])
    loss = min(loss, limit, most_payable(view, seat, 1 - seat) / rules.point_value)
    if_won, if_stopped = min(grown + view.pot, most + view.pot), min(stake + view.pot, most + view.pot)
    kept = kept_share(view)
    return weights.calls_go and kept * win * if_won - lose * (loss + view.pot) > kept * if_stopped


@compiled(inline=True)
def should_push(view: View, weights: Weights) -> bool:
    """Push if the higher carry is worth more than the win. Of a pot, only the dealer's lead comes back."""
    rules = view.rules
    at_hand = view.board.win_points + view.pot
    if in_won(view, at_hand) >= most_payable(view, 1 - view.seat, view.seat):
        return False
    pot = at_hand if rules.push == Push.POT else 0
    return weights.push_edge * (min(2 * view.carry, rules.carry_limit) - 1) + _DEALER_LEAD * pot > at_hand


@compiled(inline=True)
def wants_gukjin_as_animal(view: View) -> bool:
    cards = view.board.captured[view.seat]
    as_animal, as_pi = score_as(view, cards, False), score_as(view, cards, True)
    animals = count(cards & ANIMALS)
    stops_at_once = as_animal >= view.rules.target_score > as_pi
    return stops_at_once or (
        animals >= max(view.rules.meongbak_animals - 1, SCORING_CARDS) and view.rules.meongbak_multiplier > 1
    )
