"""A player's score (판단 점수): what captured cards are worth before goes and multipliers."""

from manpan.kernel.bits import count, holds
from manpan.kernel.jit import compiled

from .cards import (
    ANIMALS,
    CHEONGDAN,
    CHODAN,
    DOUBLE_PI,
    GODORI,
    GUKJIN,
    GWANG,
    HONGDAN,
    RAIN_GWANG,
    RIBBONS,
    SINGLE_PI,
    TRIPLE_PI,
)
from .missions import holds_mission
from .own_rules import Kind
from .rules import Gukjin, Rules
from .seats import opponent
from .state import OPPONENTS, Board, View

SCORING_PI = 10
SCORING_CARDS = 5


@compiled(inline=True)
def pi_value(cards: int, gukjin_as_pi: bool) -> int:
    doubles = DOUBLE_PI | (GUKJIN if gukjin_as_pi else 0)
    return count(cards & SINGLE_PI) + 2 * count(cards & doubles) + 3 * count(cards & TRIPLE_PI)


@compiled(inline=True)
def animal_count(cards: int, gukjin_as_pi: bool) -> int:
    return count(cards & ANIMALS & ~(GUKJIN if gukjin_as_pi else 0))


@compiled(inline=True)
def cards_of_kind(kind: int, gukjin_as_pi: bool) -> int:
    gukjin = GUKJIN if gukjin_as_pi else 0
    return (GWANG, ANIMALS & ~gukjin, RIBBONS, SINGLE_PI | DOUBLE_PI | TRIPLE_PI | gukjin)[kind]


@compiled(inline=True)
def count_of_kind(kind: int, cards: int, gukjin_as_pi: bool) -> int:
    return pi_value(cards, gukjin_as_pi) if kind == Kind.PI else count(cards & cards_of_kind(kind, gukjin_as_pi))


@compiled(inline=True)
def holds_combination(rules: Rules, place: int, cards: int) -> bool:
    return count(cards & rules.combinations.cards[place]) >= rules.combinations.need[place]


@compiled(inline=True)
def combination_points(rules: Rules, cards: int) -> int:
    """From the listed ones, which are the same under either reading of gukjin."""
    points = 0
    for place in range(rules.combinations.length):
        points += holds_combination(rules, place, cards) * rules.combinations.points[place]
    return points


@compiled(inline=True)
def named_cards(view: View) -> int:
    """Those that the mission or a listed combination tells from their twins."""
    cards = view.mission.cards
    for place in range(view.rules.combinations.length):
        cards |= view.rules.combinations.cards[place]
    return cards


@compiled(inline=True)
def gwang_points(rules: Rules, cards: int) -> int:
    gwang = count(cards & GWANG)
    three = rules.rain_gwang_points if cards & RAIN_GWANG else rules.three_gwang_points
    return (gwang == 3) * three + (gwang == 4) * rules.four_gwang_points + (gwang == 5) * rules.five_gwang_points


@compiled(entry=True, inline=True)
def score_parts(view: View, cards: int, gukjin_as_pi: bool) -> tuple[int, int, int, int, int, int, int, int, int]:
    """Points for gwang, animals, godori, ribbons, hongdan, chodan, cheongdan, pi and the mission."""
    rules = view.rules
    return (
        gwang_points(rules, cards),
        max(animal_count(cards, gukjin_as_pi) - SCORING_CARDS + 1, 0),
        holds(cards, GODORI) * rules.godori_points,
        max(count(cards & RIBBONS) - SCORING_CARDS + 1, 0),
        holds(cards, HONGDAN) * rules.dan_points,
        holds(cards, CHODAN) * rules.dan_points,
        holds(cards, CHEONGDAN) * rules.dan_points,
        max(pi_value(cards, gukjin_as_pi) - SCORING_PI + 1, 0),
        holds_mission(view, cards) * view.mission.points,
    )


@compiled(inline=True)
def _usual_score(view: View, cards: int, gukjin_as_pi: bool) -> int:
    gwang, animals, godori, ribbons, hongdan, chodan, cheongdan, pi, mission = score_parts(view, cards, gukjin_as_pi)
    return gwang + animals + godori + ribbons + hongdan + chodan + cheongdan + pi + mission


@compiled(inline=True)
def score_as(view: View, cards: int, gukjin_as_pi: bool) -> int:
    return _usual_score(view, cards, gukjin_as_pi) + combination_points(view.rules, cards)


@compiled(inline=True)
def readings(board: Board) -> tuple[bool, bool]:
    """Whether gukjin is pi under each reading that is open: the same answer twice once it is fixed."""
    return board.gukjin == Gukjin.PI, board.gukjin != Gukjin.ANIMAL


@compiled(entry=True, inline=True)
def score_of(view: View, cards: int) -> int:
    one, other = readings(view.board)
    return max(_usual_score(view, cards, one), _usual_score(view, cards, other)) + combination_points(view.rules, cards)


@compiled(inline=True)
def best_opponents_score(view: View, seat: int) -> int:
    best = 0
    for place in range(OPPONENTS):
        best = max(best, score_of(view, view.board.captured[opponent(seat, place)]))
    return best
