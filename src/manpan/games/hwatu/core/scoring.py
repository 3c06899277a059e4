"""A player's score (판단 점수): what captured cards are worth before goes and multipliers."""

from manpan.kernel.bits import count, holds
from manpan.kernel.intrinsics import either
from manpan.kernel.jit import compiled

from ..cards import (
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
from ..settings.own_rules import Kind
from ..settings.rules import Gukjin, Rules
from .missions import holds_mission
from .seats import opponent
from .state import OPPONENTS, Board, View

SCORING_PI = 10
SCORING_CARDS = 5


@compiled(inline=True)
def pi_value(cards: int, gukjin_as_pi: bool) -> int:
    usual = count(cards & SINGLE_PI) + 2 * count(cards & DOUBLE_PI) + 3 * count(cards & TRIPLE_PI)
    return usual + 2 * (count(cards & GUKJIN) & gukjin_as_pi)


@compiled(inline=True)
def animal_count(cards: int, gukjin_as_pi: bool) -> int:
    return count(cards & ANIMALS) - (count(cards & GUKJIN) & gukjin_as_pi)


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
    """The points from the `combinations` setting. They are the same under either reading of gukjin."""
    points = 0
    for place in range(rules.combinations.length):
        points += holds_combination(rules, place, cards) * rules.combinations.points[place]
    return points


@compiled(inline=True)
def named_cards(view: View) -> int:
    """The cards that the mission or a listed combination names. Such a card is not interchangeable with its twin."""
    cards = view.mission.cards
    for place in range(view.rules.combinations.length):
        cards |= view.rules.combinations.cards[place]
    return cards


@compiled(inline=True)
def gwang_points(rules: Rules, cards: int) -> int:
    gwang = count(cards & GWANG)
    three = either(cards & RAIN_GWANG != 0, rules.rain_gwang_points, rules.three_gwang_points)
    more = either(gwang == 4, rules.four_gwang_points, rules.five_gwang_points)
    return either(gwang < 3, 0, either(gwang == 3, three, more))


@compiled(inline=True)
def _points_by_count(cards: int, gukjin_as_pi: bool) -> tuple[int, int]:
    """The points for animals and for pi. No other part of the score depends on how gukjin is read."""
    animals, pi = animal_count(cards, gukjin_as_pi), pi_value(cards, gukjin_as_pi)
    return max(animals - SCORING_CARDS + 1, 0), max(pi - SCORING_PI + 1, 0)


@compiled(entry=True, inline=True)
def score_parts(view: View, cards: int, gukjin_as_pi: bool) -> tuple[int, int, int, int, int, int, int, int, int]:
    """Points for gwang, animals, godori, ribbons, hongdan, chodan, cheongdan, pi and the mission."""
    rules, (animals, pi) = view.rules, _points_by_count(cards, gukjin_as_pi)
    return (
        gwang_points(rules, cards),
        animals,
        either(holds(cards, GODORI), rules.godori_points, 0),
        max(count(cards & RIBBONS) - SCORING_CARDS + 1, 0),
        either(holds(cards, HONGDAN), rules.dan_points, 0),
        either(holds(cards, CHODAN), rules.dan_points, 0),
        either(holds(cards, CHEONGDAN), rules.dan_points, 0),
        pi,
        either(holds_mission(view, cards), view.mission.points, 0),
    )


@compiled(inline=True)
def score_as(view: View, cards: int, gukjin_as_pi: bool) -> int:
    gwang, animals, godori, ribbons, hongdan, chodan, cheongdan, pi, mission = score_parts(view, cards, gukjin_as_pi)
    usual = gwang + animals + godori + ribbons + hongdan + chodan + cheongdan + pi + mission
    return usual + combination_points(view.rules, cards)


@compiled(inline=True)
def readings(board: Board) -> tuple[bool, bool]:
    """Whether gukjin counts as pi, under each of the two readings that are open.

    Once it is fixed, both are the same.
    """
    return board.gukjin == Gukjin.PI, board.gukjin != Gukjin.ANIMAL


@compiled(inline=True)
def gain_by_rereading(board: Board, cards: int) -> int:
    """How much more the second of `readings` scores than the first, or 0 if it scores no more."""
    one, other = readings(board)
    (animals, pi), (other_animals, other_pi) = _points_by_count(cards, one), _points_by_count(cards, other)
    return max(other_animals + other_pi - animals - pi, 0)


@compiled(inline=True)
def scores_best_as_pi(board: Board, cards: int) -> bool:
    """Whether gukjin counts as pi in the score of these cards. If both readings score the same, it is an animal."""
    return readings(board)[0] | (gain_by_rereading(board, cards) > 0)


@compiled(entry=True, inline=True)
def score_of(view: View, cards: int) -> int:
    return score_as(view, cards, readings(view.board)[0]) + gain_by_rereading(view.board, cards)


@compiled(inline=True)
def best_opponents_score(view: View, seat: int) -> int:
    best = 0
    for place in range(OPPONENTS):
        best = max(best, score_of(view, view.board.captured[opponent(seat, place)]))
    return best
