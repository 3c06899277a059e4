"""The policy's forward pass, which picks the moves that the value net must weigh. It too uses only integers."""

from manpan.engine.learning.records import (
    MARGIN_ROW,
    MOST_OPTIONS,
    MOVE_SLOTS,
    POLICY_BITS,
    SCORE_ROW,
    Mind,
    Net,
    Sketch,
)
from manpan.kernel.intrinsics import at, either, local
from manpan.kernel.jit import compiled
from manpan.kernel.record import Ints, Record, array
from manpan.kernel.vectors import load, pair_products, total, where_positive

SCORE_UNIT = 1 << 2 * POLICY_BITS
TEMPERATURE = 0.06
"""The policy aims to make a move e times less likely for each such share of the stake that the move loses."""
_MOST_CAUTION, _UNUSUAL_RULES = 6, 3
"""The policy has seen less of the rules that give it rows for settings, so it takes more caution under them."""
_LOWEST = -(1 << 40)


class Scores(Record):
    scores: Ints = array(MOST_OPTIONS)


@compiled(inline=True)
def has_policy(mind: Mind) -> bool:
    return at(mind.net, Net).policy[MARGIN_ROW, 0] != 0


@compiled(inline=True)
def score_moves(mind: Mind, sketch: Sketch, length: int, scores: Ints, slots: int = MOVE_SLOTS) -> None:
    """Score each of the `length` moves. A score is the logarithm of a relative chance, times SCORE_UNIT."""
    table = at(mind.net, Net).policy
    question = load(table, mind.context[0])
    for place in range(1, mind.context_length):
        question = question + load(table, mind.context[place])
    for slot in range(sketch.slot):
        question = question + load(table, sketch.rows[slot])
    for place in range(length):
        summed = question
        for slot in range(slots):
            summed = summed + load(table, sketch.moves[place, slot])
        scores[place] = total(pair_products(where_positive(summed, summed), load(table, SCORE_ROW)))


@compiled(inline=True)
def close_moves(mind: Mind, sketch: Sketch, length: int) -> int:
    """A bit for each of the `length` moves that is in doubt, or whose score is within the margin of the best other."""
    scores, top, close = local(Scores).scores, _LOWEST, sketch.doubts
    score_moves(mind, sketch, length, scores)
    for place in range(length):
        top = max(top, either(sketch.doubts >> place & 1 != 0, _LOWEST, scores[place]))
    caution = min(sketch.caution, _MOST_CAUTION) + _UNUSUAL_RULES * (mind.context_length > 1)
    margin = at(mind.net, Net).policy[MARGIN_ROW, 0] * (2 + caution) << POLICY_BITS - 1
    for place in range(length):
        close |= (scores[place] >= top - margin) << place
    return close
