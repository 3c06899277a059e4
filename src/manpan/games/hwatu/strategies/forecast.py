"""Guessing the facts that a round will end with, so that `heuristic` and `expert` can play for the bonuses."""

from manpan.engine.core.bonuses import WINNER, CommonFact, Facts, expect, expected_factor, names
from manpan.engine.core.steps import cards_of, kind_of
from manpan.kernel.bits import count
from manpan.kernel.jit import compiled

from ..cards import JOKERS, MONTH_CARDS
from ..core.facts import Fact, note_facts
from ..core.months import month_of, months_with
from ..core.scoring import count_of_kind, scores_best_as_pi
from ..core.seats import summed
from ..core.state import TURNS, Move, View
from ..variant import SEATS

_USUAL_LENGTH, _AFTER_A_GO = 0.85 * TURNS, 1.5
"""The turns that each seat has in a typical round, and how many more a round goes on for once it is that long."""
_CAPTURED = (0.1, 0.07)
"""The share of the cards still in play that the winner, and a loser, captures in a turn."""
_EVENTS = (
    (Fact.SHAKES, 0.02),
    (Fact.BOMBS, 0.015),
    (Fact.PPEOKS, 0.06),
    (Fact.JJOKS, 0.03),
    (Fact.TTADAKS, 0.015),
    (Fact.SWEEPS, 0.01),
)
"""How often a turn brings each event."""
_STEALS, _GOES, _POINTS = 0.12 * (SEATS - 1), 0.6, (1.6, 0.3)
"""The steals of a turn, the winner's further goes, and the points that a late turn adds for a winner and a loser."""


@compiled
def forecast(facts: Facts, view: View, seat: int, side: int, cards: int, left: int) -> None:
    """Fill one side of cleared `facts` with what to expect of a seat by the time that the winner stops.

    `cards` are its captures so far, and `left` are the cards that are still in play.
    """
    note_facts(facts, view, seat, side, cards, scores_best_as_pi(view.board, cards))
    room = TURNS - view.board.turns[seat]
    turns = min(max(_USUAL_LENGTH - view.board.turns[seat], _AFTER_A_GO), room)
    for kind in range(4):
        in_play = count_of_kind(kind, left, False)
        expect(facts, Fact.GWANG + kind, side, in_play * min(_CAPTURED[side] * (turns + 1), 0.6), in_play)
    for fact, rate in _EVENTS:
        expect(facts, fact, side, rate * turns, room)
    expect(facts, Fact.STEALS, side, _STEALS * turns, 3 * room)
    expect(facts, Fact.GOES, side, _GOES * (side == WINNER) * (room > 1), max(room - 1, 0))
    if side == WINNER:
        score = facts.known[Fact.SCORE, side]
        least = max(view.rules.target_score, view.board.go_score[seat] + 1)
        facts.known[Fact.SCORE, side] = max(score, least)
        expect(facts, CommonFact.TURNS, side, SEATS * turns, SEATS * room)
    expect(facts, Fact.SCORE, side, _POINTS[side] * (turns / 2 + 1), 12 * (room + 1))


@compiled
def foresee(facts: Facts, view: View, side: int, move: int, hand: int, unseen: int) -> None:
    """Add what a move, and the rest of the hand, will bring about for one side, apart from capturing cards."""
    kind, month = kind_of(move), month_of(cards_of(move)) if cards_of(move) & MONTH_CARDS else 0
    if kind == Move.GO:
        facts.known[Fact.GOES, side] += 1
        facts.known[Fact.SCORE, side] += side == WINNER
        facts.known[CommonFact.TURNS, WINNER] = summed(view.board.turns) + (SEATS if side == WINNER else 1)
        expect(facts, CommonFact.TURNS, WINNER, -min(facts.growth[CommonFact.TURNS, WINNER], SEATS), 0)
    facts.known[Fact.SHAKES, side] += kind == Move.SHAKE
    facts.known[Fact.BOMBS, side] += kind == Move.BOMB
    # Three of a month in hand will be bombed if the fourth is on the floor, and otherwise may be shaken or bombed.
    triples = months_with(hand & ~(month if kind == Move.BOMB else cards_of(move)), 3)
    ready, waiting = count(triples & view.board.floor) * view.rules.bombs, count(triples & unseen)
    expect(facts, Fact.BOMBS, side, 0.25 * waiting * view.rules.bombs, 0)
    expect(facts, Fact.SHAKES, side, 0.5 * waiting, 0)
    facts.known[Fact.BOMBS, side] += ready * (kind != Move.GO)
    lying = count(view.board.floor & month)
    if month and kind <= Move.SHAKE and lying < 3:
        # The flip may meet the month of the lead, which makes a jjok, a ppeok or a ttadak.
        meets = count(unseen & month) / max(count(unseen & ~JOKERS), 1)
        expect(facts, Fact.JJOKS if lying == 0 else Fact.PPEOKS if lying == 1 else Fact.TTADAKS, side, meets, 0)
        expect(facts, Fact.STEALS, side, meets * (lying != 1), 0)
    if month and kind <= Move.BOMB and lying and count(view.board.floor & ~month) <= 1:
        rest = view.board.floor & ~month
        clears = count(unseen & month_of(rest)) / max(count(unseen), 1) if rest else 0.0
        expect(facts, Fact.SWEEPS, side, clears, 0)


@compiled(inline=True)
def factor_of(view: View, facts: Facts) -> float:
    """The factor by which the bonuses are expected to raise the win that these facts describe."""
    base = facts.known[Fact.SCORE, WINNER] + facts.known[Fact.GOES, WINNER] + 1.5 * facts.growth[Fact.SCORE, WINNER]
    return expected_factor(view.rules.bonuses, facts, base)


@compiled(inline=True)
def pays_to_shake(view: View) -> bool:
    return (view.rules.shake_multiplier > 1) | names(view.rules.bonuses, Fact.SHAKES)


@compiled(inline=True)
def leads_bear_on_bonuses(view: View) -> bool:
    """Whether a bonus names one of the game's own facts. The common ones are the same whichever card is led."""
    return view.rules.bonuses.named >> 2 * Fact.SCORE != 0
