"""An imitation: a player whose policy net was fitted to other players' answers, and who draws its move from it."""

from manpan.engine.core.control import Answer, Parameters
from manpan.engine.core.state import CommonView, Moves
from manpan.engine.core.steps import kind_of
from manpan.engine.learning.net import stake_of, two_to_the, weigh, worth
from manpan.engine.learning.policy import SCORE_UNIT, TEMPERATURE, Scores, score_moves
from manpan.engine.learning.practice import Choice
from manpan.engine.learning.records import (
    IMITATION_SLOTS,
    MOST_OPTIONS,
    OPINION_ROWS,
    OPINION_SLOT,
    POLICY_BITS,
    POLICY_OFFSET,
    TRUST_ROW,
    UNIT_BITS,
    Mind,
    Net,
    Options,
    Sketch,
)
from manpan.kernel.intrinsics import at, local, recast
from manpan.kernel.jit import compiled
from manpan.kernel.record import Ints, Stream
from manpan.kernel.streams import below

from . import learned
from .parts import engine, inputs

_GAPS = (0.01, 0.02, 0.04, 0.07, 0.1, 0.14, 0.2, 0.27, 0.35, 0.45, 0.6)
"""The edges of the bands for a move's lead over the best other move, as shares of the stake. They hold either way."""
_BANDS = 32
_SCORE_A_SHARE = int(SCORE_UNIT / TEMPERATURE) >> learned.DIAL_BITS
"""The score that one unit of a dial's distortion is worth."""
_TO_BASE_2, _TOP = 23_637, 8 << 2 * UNIT_BITS
"""The factor from a score to the unit of `two_to_the`, in 1/1024ths, and the power that the likeliest move is given."""


@compiled(inline=True)
def _list_moves(view: CommonView, moves: Moves) -> None:
    """List the legal moves. If a sketch cannot hold them all, the first are dropped, which in Hoola are melds."""
    engine.legal(view, moves)
    excess = max(moves.length - MOST_OPTIONS, 0)
    moves.length -= excess
    for place in range(moves.length if excess else 0):
        moves.moves[place] = moves.moves[place + excess]


@compiled
def _note_opinions(view: CommonView, mind: Mind, moves: Moves, by_kind: bool, sketch: Sketch) -> None:
    """Tell the policy how far the value net puts each move, or its kind, ahead or behind, and how safe it finds it."""
    options = local(Options)
    if learned.offer_all(view, mind, options):
        return
    weigh(mind, options)
    for place in range(moves.length):
        move, own, other = moves.moves[place], -1, -1
        for each in range(options.length):
            option = options.moves[each]
            if option == move or (by_kind and kind_of(option) == kind_of(move)):
                own = each if own < 0 or worth(options, each) > worth(options, own) else own
            elif other < 0 or worth(options, each) > worth(options, other):
                other = each
        if min(own, other) >= 0:
            lead, band = (worth(options, own) - worth(options, other)) / stake_of(options), 0
            sketch.leads[place] = int(min(max(lead, -1.0), 1.0) * (1 << POLICY_BITS))
            for edge in _GAPS:
                band += abs(lead) > edge
            risk = options.losses[own] / max(options.wins[own] + options.losses[own], 1)
            row = OPINION_ROWS + 2 * _BANDS * kind_of(move)
            sketch.moves[place, OPINION_SLOT] = row + 1 + 2 * band + (lead > 0)
            sketch.moves[place, OPINION_SLOT + 1] = row + _BANDS + 1 + min(int(40 * risk), 20)


@compiled
def _sketch(view: CommonView, mind: Mind, moves: Moves, sketch: Sketch) -> None:
    sketch.table, sketch.question = mind.net + POLICY_OFFSET, view.question
    inputs.sketch_traits(view, moves, sketch)
    for place in range(moves.length):
        sketch.moves[place, OPINION_SLOT] = sketch.moves[place, OPINION_SLOT + 1] = OPINION_ROWS
        sketch.leads[place] = 0
    by_kind = inputs.is_gamble(view, moves)
    if by_kind or inputs.is_weighty(view):
        _note_opinions(view, mind, moves, by_kind, sketch)


@compiled
def _score(view: CommonView, mind: Mind, moves: Moves, scores: Ints) -> int:
    """Score the moves, and return the place of the likeliest."""
    sketch, best = local(Sketch), 0
    _sketch(view, mind, moves, sketch)
    score_moves(mind, sketch, moves.length, scores, IMITATION_SLOTS)
    for place in range(moves.length):
        scores[place] += at(mind.net, Net).policy[TRUST_ROW, view.question] * int(sketch.leads[place])
    for place in range(1, moves.length):
        best = place if scores[place] > scores[best] else best
    return best


@compiled(entry=True)
def choose(view: CommonView, parameters: Parameters, dice: Stream) -> int:
    mind, moves, scores = recast(parameters, Mind), local(Moves), local(Scores).scores
    _list_moves(view, moves)
    if moves.length == 1:
        return moves.moves[0]
    top = scores[_score(view, mind, moves, scores)]
    if learned.errs(mind) or mind.bias:
        likeliest, top = top, -(1 << 40)
        for place in range(moves.length):
            loss = (likeliest - scores[place]) // _SCORE_A_SHARE
            scores[place] += learned.distortion(view, mind, moves.moves[place], loss, dice) * _SCORE_A_SHARE
            top = max(top, scores[place])
    chances = 0
    for place in range(moves.length):
        chances += two_to_the(_TOP - ((top - scores[place]) * _TO_BASE_2 >> 10))
        scores[place] = chances
    drawn, chosen = below(dice, chances), 0
    for place in range(moves.length):
        chosen += scores[place] <= drawn
    return moves.moves[chosen]


@compiled(entry=True)
def note_choices(answers: list[Answer], views: list[CommonView], mind: Mind, choices: list[Choice]) -> int:
    """Write a choice for each answer that was not forced, in which every other move loses all. Return their number."""
    moves, written = local(Moves), 0
    for number in range(len(answers)):
        _list_moves(views[number], moves)
        choice, is_listed = choices[written], False
        for place in range(moves.length):
            choice.losses[place] = moves.moves[place] != answers[number].move
            is_listed |= moves.moves[place] == answers[number].move
        if moves.length > 1 and is_listed:
            _sketch(views[number], mind, moves, choice.sketch)
            choice.length, choice.slots, choice.weight, written = moves.length, IMITATION_SLOTS, 1.0, written + 1
    return written


@compiled(entry=True)
def guess(views: list[CommonView], imitation: Mind, judge: Parameters, guesses: list[Ints]) -> None:
    """For each view, give the imitation's likeliest move and the judge's move, or zeros if the move is forced."""
    moves, scores = local(Moves), local(Scores).scores
    for number in range(len(views)):
        _list_moves(views[number], moves)
        if moves.length > 1:
            guesses[number][0] = moves.moves[_score(views[number], imitation, moves, scores)]
            guesses[number][1] = learned.choose(views[number], judge, local(Stream))
