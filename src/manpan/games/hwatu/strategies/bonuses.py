"""What the bonuses make a card, a lead or a go worth to the heuristic."""

from manpan.engine.core.bonuses import LOSER, WINNER, Facts, names
from manpan.kernel.intrinsics import clear, local
from manpan.kernel.jit import compiled

from ..core.seats import opponent
from ..core.state import OPPONENTS, View
from ..core.view_fields import hidden_cards
from .forecast import factor_of, forecast, foresee

_KEENNESS = 1.0
"""What doubling a win is worth in the heuristic's ratings, as a multiple of the target score."""


@compiled
def bonus_factor(view: View, seat: int, side: int, move: int, fact: int) -> float:
    """The mean factor that the bonuses would put on the seat's win, or on its loss if `side` is LOSER.

    It allows for the seat making `move`, and having one more of `fact`. Either may be 0 for none.
    """
    facts, captured, total = local(Facts), view.board.captured, 0.0
    unseen = hidden_cards(view)
    left = unseen | view.hand | view.board.floor
    for place in range(OPPONENTS):
        clear(facts)
        forecast(facts, view, seat, side, captured[seat], left)
        forecast(facts, view, opponent(seat, place), 1 - side, captured[opponent(seat, place)], left)
        foresee(facts, view, side, move, view.hand * (seat == view.seat), unseen)
        facts.known[fact, side] += fact != 0
        total += factor_of(view, facts)
    return total / OPPONENTS


@compiled
def bonus_gain(view: View, seat: int, move: int, fact: int) -> float:
    """The rating that a move, or one more of a fact, earns by raising the seat's win and by lowering its loss."""
    if fact and not names(view.rules.bonuses, fact):
        return 0.0
    win, loss = bonus_factor(view, seat, WINNER, 0, 0), bonus_factor(view, seat, LOSER, 0, 0)
    gain = bonus_factor(view, seat, WINNER, move, fact) - win - bonus_factor(view, seat, LOSER, move, fact) + loss
    return _KEENNESS * view.rules.target_score * gain / max(win + loss, 0.1)
