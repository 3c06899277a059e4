"""Judging answers for `review`: how much value each one loses against a learned player's best move."""

from manpan.engine.core.control import Answer, Judgement, Parameters
from manpan.engine.core.state import CommonView, Moves
from manpan.engine.learning.net import weigh, worth
from manpan.engine.learning.records import Mind, Options
from manpan.kernel.intrinsics import local, recast
from manpan.kernel.jit import compiled
from manpan.kernel.record import Stream
from manpan.kernel.streams import derive

from . import learned
from .parts import State, engine, hidden

_WORLDS = 4


@compiled(inline=True)
def _judged(view: CommonView, move: int, parameters: Parameters, dice: Stream) -> tuple[int, int]:
    """The best move, and how much less `move` is worth."""
    options, world = local(Options), local(State)
    best = learned.offer_all(view, recast(parameters, Mind), options)
    if not best:
        weigh(recast(parameters, Mind), options)
        best, own = options.moves[options.best], -1
        for place in range(options.length):
            if options.moves[place] == move and (own < 0 or worth(options, place) > worth(options, own)):
                own = place
        if own >= 0:
            return best, worth(options, options.best) - worth(options, own)
    # The net has no option for this move, so both moves are played on for a few turns, on the same imagined cards.
    loss = 0
    for _ in range(_WORLDS if move != best else 0):
        hidden.deal_hidden_cards(view, dice, world)
        loss += learned.look_ahead(world, best, parameters, dice) - learned.look_ahead(world, move, parameters, dice)
    return best, loss // _WORLDS


@compiled(entry=True)
def judge(answers: list[Answer], views: list[CommonView], parameters: Parameters, judgements: list[Judgement]) -> None:
    moves, dice = local(Moves), local(Stream)
    for place in range(len(answers)):
        answer, view, judgement = answers[place], views[place], judgements[place]
        engine.legal(view, moves)
        if moves.length > 1:
            dice.counter = derive(derive(answer.match, answer.round), answer.seq)
            judgement.best, judgement.loss = _judged(view, answer.move, parameters, dice)
            # The policy sometimes passes over the value net's best move, and the judge's own answer is no mistake.
            if judgement.best != answer.move and answer.move == learned.choose(view, parameters, dice):
                judgement.best, judgement.loss = answer.move, 0
            judgement.kind = engine.reviewed_kind(view, answer.move)
            judgement.best_kind = engine.reviewed_kind(view, judgement.best)
