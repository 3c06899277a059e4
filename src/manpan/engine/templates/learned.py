"""A learned player, such as `expert`. Its policy net settles the clear choices, and its value net the close ones."""

from manpan.engine.core.control import CHART_SIDE, Parameters
from manpan.engine.core.state import OVER, CommonState, CommonView, Moves
from manpan.engine.core.steps import offer
from manpan.engine.learning.net import weigh, worth
from manpan.engine.learning.policy import close_moves, has_policy
from manpan.engine.learning.positions import value_of
from manpan.engine.learning.records import POLICY_OFFSET, Mind, Options, Sketch
from manpan.kernel.bits import first, unsigned
from manpan.kernel.intrinsics import copy, local, recast
from manpan.kernel.jit import compiled
from manpan.kernel.record import Stream
from manpan.kernel.streams import draw

from .parts import State, engine, inputs

_NEAR, _TURNS_AHEAD = 16, 2
"""A search tries the moves whose values are within 1/_NEAR of the stake of the best, and plays _TURNS_AHEAD turns."""
DIAL_BITS = 12
_DOUBT, _BLINDNESS, _OUT_OF_THE_QUESTION = 2.0, 3.0, 8 << DIAL_BITS
_BYTE = 255


@compiled(inline=True)
def _misjudgement(dice: Stream) -> int:
    """Random noise that is bell-shaped about 0, with a standard deviation near 128."""
    bits = draw(dice)
    return (bits & _BYTE) + (bits >> 8 & _BYTE) + (bits >> 16 & _BYTE) - 3 * _BYTE // 2


@compiled(inline=True)
def errs(mind: Mind) -> bool:
    """Whether the dials can turn any move into the best, so that each needs its value."""
    return mind.mistakes + mind.handicap != 0


@compiled
def distortion(view: CommonView, mind: Mind, move: int, loss: int, dice: Stream) -> int:
    """What the dials add to the value of a move that loses `loss` against the best.

    Both figures are shares of what is at stake, with DIAL_BITS bits. `mistakes` is noise, so cheap mistakes are the
    commonest. `handicap` is noise too, but only among the moves that look natural. It also hides more and more of what
    those moves lose, until at last the worse ones seem the better. `bias` adds to the first chart's bold answer.
    """
    # Floats are safe here: a product of two doubles is the same on every processor.
    beginners, (cell, bold, _) = inputs.BEGINNER * (1 << DIAL_BITS), engine.charted(view)
    share = int(mind.mistakes * beginners) * _misjudgement(dice) >> 7
    if mind.handicap and inputs.looks_natural(view, move):
        share += int(min(_DOUBT * mind.handicap, 1.0) * beginners) * _misjudgement(dice) >> 7
        share += int(_BLINDNESS * mind.handicap * min(loss, 1 << DIAL_BITS))
    elif mind.handicap and loss:
        share -= _OUT_OF_THE_QUESTION
    return share + (int(mind.bias * (1 << DIAL_BITS)) if 0 <= cell < CHART_SIDE**3 and move == bold else 0)


@compiled
def _as_dialled(view: CommonView, mind: Mind, options: Options, dice: Stream) -> int:
    """The best move after the dials have distorted the values."""
    stake, choice, best = options.wins[options.best] + options.losses[options.best] >> DIAL_BITS, 0, 0
    for place in range(options.length):
        loss = (worth(options, options.best) - worth(options, place)) // max(stake, 1)
        seeming = worth(options, place) + stake * distortion(view, mind, options.moves[place], loss, dice)
        if not place or seeming > best:
            choice, best = options.moves[place], seeming
    return choice


@compiled
def offer_all(view: CommonView, mind: Mind, options: Options) -> int:
    """Fill `options` with all that is worth weighing and return 0, or return an obvious move to play at once."""
    moves = local(Moves)
    obvious = inputs.list_moves(view, moves, mind.inputs_version)
    if not obvious:
        inputs.offer_options(view, moves, options)
    return obvious


@compiled
def list_close_moves(view: CommonView, mind: Mind, moves: Moves) -> int:
    """List the moves between which the policy cannot choose and return 0, or return an obvious move."""
    obvious, sketch = inputs.list_moves(view, moves, mind.inputs_version), local(Sketch)
    if not obvious and moves.length > 1 and has_policy(mind) and not errs(mind) and not inputs.is_weighty(view):
        sketch.table = mind.net + POLICY_OFFSET
        inputs.sketch_moves(view, moves, sketch)
        close, moves.length = close_moves(mind, sketch, moves.length), 0
        while close:
            offer(moves, moves.moves[unsigned(first(close))])
            close &= close - 1
    return obvious


@compiled(entry=True)
def choose(view: CommonView, parameters: Parameters, dice: Stream) -> int:
    mind, moves, options = recast(parameters, Mind), local(Moves), local(Options)
    obvious = list_close_moves(view, mind, moves)
    if obvious or (moves.length == 1 and not errs(mind)):
        return obvious or moves.moves[0]
    inputs.offer_options(view, moves, options)
    if options.length == 1:
        return options.moves[0]
    weigh(mind, options)
    return _as_dialled(view, mind, options, dice) if errs(mind) or mind.bias else options.moves[options.best]


@compiled
def apply(state: CommonState, move: int) -> None:
    """Call the engine's `apply`. That function is inlined, so without this wrapper each use would compile it again."""
    engine.apply(state, move)


@compiled(entry=True)
def play_to_options(state: CommonState, mind: Mind, options: Options) -> bool:
    """Make the obvious moves, then weigh the close options at the next question. Return False if the round is over."""
    view, moves = state.visible, local(Moves)
    while view.question != OVER:
        move = engine.closing_move(view) or list_close_moves(view, mind, moves)
        if not move:
            inputs.offer_options(view, moves, options)
            weigh(mind, options)
            return True
        apply(state, move)
    return False


# For search


@compiled
def is_near_best(view: CommonView, move: int, parameters: Parameters) -> bool:
    options, near = local(Options), False
    if not offer_all(view, recast(parameters, Mind), options):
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
    offer_all(state.visible, mind, options)
    last_turn, value = options.turn + _TURNS_AHEAD, 0
    apply(state, move)
    while play_to_options(state, mind, options):
        if state.visible.seat == seat and options.turn >= last_turn:
            value = worth(options, options.best)
            break
        apply(state, options.moves[options.best])
    return value + value_of(state.visible, state.visible.balance[seat] - world.visible.balance[seat])
