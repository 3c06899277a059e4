"""Guessing the facts that a round will end with, so that `heuristic` and `expert` can play for the bonuses."""

from manpan.engine.core.bonuses import LOSER, WINNER, CommonFact, Facts, expect, expected_factor
from manpan.games.hoola.cards import SEVENS
from manpan.games.hoola.core.facts import Fact, note_facts
from manpan.games.hoola.core.melds import total
from manpan.games.hoola.core.moves import fewest_cards
from manpan.games.hoola.core.state import View
from manpan.kernel.bits import count
from manpan.kernel.intrinsics import clear, local
from manpan.kernel.jit import compiled

USUAL_BASES = (4, 24, 2)
"""A loser's typical penalty before multipliers, for each value of `Scoring`."""
_MEAN_RANK = 6.0
_STOPS = 0.4
"""The share of wins that come by a stop, where the rules have stops. The others leave the winner no cards."""
_KEPT = 0.7
"""The share of its hand that a loser still holds at the end."""
_LAID = ((Fact.SETS, 0.08), (Fact.RUNS, 0.08), (Fact.LONE_SEVENS, 0.07), (Fact.LAYOFFS, 0.3), (Fact.CLAIMS, 0.07))
"""What each card that a seat has yet to get rid of brings, on average."""


@compiled(inline=True)
def _hold(facts: Facts, side: int, cards: float, points: float, sevens: float, room: int) -> None:
    """Expect a side to end with a hand of about this size, total and number of sevens, and at least one card."""
    facts.known[Fact.CARDS, side], facts.known[Fact.TOTAL, side], facts.known[Fact.SEVENS, side] = 1, 1, 0
    expect(facts, Fact.CARDS, side, max(cards - 1, 0.0), room - 1)
    expect(facts, Fact.TOTAL, side, max(points - 1, 0.0), 13 * room)
    expect(facts, Fact.SEVENS, side, sevens, 2)


@compiled
def _forecast_side(
    facts: Facts, view: View, seat: int, side: int, hand: int, stopping: bool, keeps_cards: bool
) -> None:
    """`hand` is the seat's cards if they are known, or else 0. If `stopping`, the round ends as things stand."""
    board = view.board
    note_facts(facts, view, seat, side, hand * keeps_cards * stopping)
    size = count(hand) or board.hand_size[seat]
    points = float(total(view.rules, hand)) if hand else size * _MEAN_RANK
    sevens = float(count(hand & SEVENS)) if hand else 0.08 * size * (board.registered_turn[seat] == 0)
    if stopping:
        if not hand:
            _hold(facts, side, 1, points, sevens, size)
            facts.known[Fact.CARDS, side], facts.room[Fact.CARDS, side] = size, 0
        return
    if side == LOSER:
        _hold(facts, side, _KEPT * size, _KEPT * points, _KEPT * sevens, size)
    elif keeps_cards:
        _hold(facts, side, 1.7, 0.6 * view.rules.stop_limit, 0.0, view.rules.stop_cards)
    shed = board.hand_size[seat] * (1.0 if side == WINNER else 1 - _KEPT)
    for fact, rate in _LAID:
        expect(facts, fact, side, rate * shed, board.hand_size[seat])
    turns = 1 + 0.4 * fewest_cards(view)
    if not board.registered_turn[seat]:
        facts.known[Fact.REGISTERED_TURN, side] = (board.turns[seat] + 1) * (side == WINNER)
        expect(facts, Fact.REGISTERED_TURN, side, turns / 3, 8)
    if side == WINNER:
        expect(facts, CommonFact.TURNS, side, view.seats * turns, 60)


@compiled
def bonus_factor(view: View, side: int, hand: int, stopping: bool, fact: int) -> float:
    """The mean factor that the bonuses would put on the asked seat's win, or on its loss if `side` is LOSER.

    The seat holds `hand`, and has one more of `fact` unless that is 0. If `stopping`, the round ends as things stand.
    """
    facts, mean = local(Facts), 0.0
    stops = 1.0 if stopping else _STOPS * (view.rules.stop_limit > 0)
    for other in range(view.seats):
        for keeps_cards in (False, True):
            share = (stops if keeps_cards else 1 - stops) * (other != view.seat) / (view.seats - 1)
            if share:
                clear(facts)
                _forecast_side(facts, view, view.seat, side, hand, stopping, keeps_cards)
                _forecast_side(facts, view, other, 1 - side, 0, stopping, keeps_cards)
                facts.known[fact, side] += fact != 0
                mean += share * expected_factor(view.rules.bonuses, facts, float(USUAL_BASES[view.rules.scoring]))
    return mean


@compiled
def bonus_odds(view: View, hand: int, stopping: bool, fact: int) -> float:
    """How far the bonuses favour the asked seat: their factor on its win, over their factor on its loss."""
    win, loss = bonus_factor(view, WINNER, hand, stopping, fact), bonus_factor(view, LOSER, hand, stopping, fact)
    return (win + 0.1) / (loss + 0.1)
