"""A learned player, such as `expert`: it values each option with the net, and takes the best."""

from manpan.engine.core.control import CHART_SIDE, Parameters
from manpan.engine.core.state import OVER, CommonState, CommonView
from manpan.engine.learning.net import weigh, worth
from manpan.engine.learning.positions import value_of
from manpan.engine.learning.records import Mind, Options
from manpan.kernel.intrinsics import copy, local, recast
from manpan.kernel.jit import compiled
from manpan.kernel.record import Stream
from manpan.kernel.streams import draw

from .parts import State, engine, inputs

_NEAR, _TURNS_AHEAD = 16, 2
"""A search tries the moves whose values are within 1/_NEAR of the stake of the best, and plays _TURNS_AHEAD turns."""
_DIAL_BITS = 12
_BYTE = 255


@compiled(inline=True)
def _misjudgement(dice: Stream) -> int:
    """Random noise that is bell-shaped about 0, with a standard deviation near 128."""
    bits = draw(dice)
    return (bits & _BYTE) + (bits >> 8 & _BYTE) + (bits >> 16 & _BYTE) - 3 * _BYTE // 2


@compiled
def _as_dialled(view: CommonView, mind: Mind, options: Options, dice: Stream) -> int:
    """The best move after the `mistakes` and `bias` parameters have distorted the values.

    `mistakes` adds noise to every value, so the less a mistake costs, the more often it is made. `bias` adds to the
    value of the first chart's bold answer.
    """
    # Both parameters are shares of what is at stake. Floats are safe here: a product of two doubles is the same on
    # every processor.
    stake = options.wins[options.best] + options.losses[options.best] >> _DIAL_BITS
    spread, lean = int(mind.mistakes * (inputs.BEGINNER * (1 << _DIAL_BITS))), int(mind.bias * (1 << _DIAL_BITS))
    cell, bold, _ = engine.charted(view)
    choice, best = 0, 0
    for place in range(options.length):
        share = spread * _misjudgement(dice) >> 7
        share += lean if 0 <= cell < CHART_SIDE**3 and options.moves[place] == bold else 0
        if not place or worth(options, place) + stake * share > best:
            choice, best = options.moves[place], worth(options, place) + stake * share
    return choice


@compiled(entry=True)
def choose(view: CommonView, parameters: Parameters, dice: Stream) -> int:
    mind, options = recast(parameters, Mind), local(Options)
    obvious = inputs.offer_options(view, options)
    if obvious or options.length == 1:
        return obvious or options.moves[0]
    weigh(mind, options)
    return _as_dialled(view, mind, options, dice) if mind.mistakes or mind.bias else options.moves[options.best]


@compiled
def apply(state: CommonState, move: int) -> None:
    """Call the engine's `apply`. That function is inlined, so without this wrapper each use would compile it again."""
    engine.apply(state, move)


@compiled(entry=True)
def play_to_options(state: CommonState, mind: Mind, options: Options) -> bool:
    """Make the obvious moves, then weigh the options at the next question. Return False once the round is over."""
    view = state.visible
    while view.question != OVER:
        move = engine.closing_move(view) or inputs.offer_options(view, options)
        if not move:
            weigh(mind, options)
            return True
        apply(state, move)
    return False


# For search


@compiled
def is_near_best(view: CommonView, move: int, parameters: Parameters) -> bool:
    options, near = local(Options), False
    if not inputs.offer_options(view, options):
        weigh(recast(parameters, Mind), options)
        least = worth(options, options.best) - (options.wins[options.best] + options.losses[options.best]) // _NEAR
        for place in range(options.length):
            near |= options.moves[place] == move and worth(options, place) >= least
    return near


@compiled
def look_ahead(world: CommonState, move: int, parameters: Parameters, dice: Stream) -> int:
    """The value of `move` to the asked seat: its gain over the next few turns, plus its position's value by then."""
    state, options, mind, seat = local(State), local(Options), recast(parameters, Mind), world.visible.seat
    copy(state, world)
    inputs.offer_options(state.visible, options)
    last_turn, value = options.turn + _TURNS_AHEAD, 0
    apply(state, move)
    while play_to_options(state, mind, options):
        if state.visible.seat == seat and options.turn >= last_turn:
            value = worth(options, options.best)
            break
        apply(state, options.moves[options.best])
    return value + value_of(state.visible, state.visible.balance[seat] - world.visible.balance[seat])
