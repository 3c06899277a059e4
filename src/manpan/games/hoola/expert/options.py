"""The moves that a learned player weighs, each with the position that it leads to at the end of the turn."""

from manpan.engine.core.bonuses import LOSER, WINNER, at_play
from manpan.engine.core.state import NOBODY, Moves
from manpan.engine.core.steps import cards_of, kind_of, move_of, offer, offer_each
from manpan.engine.learning.positions import offer_position
from manpan.engine.learning.records import Options, Position
from manpan.games.hoola.core.facts import Fact
from manpan.games.hoola.core.moves import apply
from manpan.games.hoola.core.state import Move, Question, State, View
from manpan.games.hoola.core.turn import may_blast
from manpan.games.hoola.expert.inputs import Phase, TableFacts, layout_of, note_hand, note_table
from manpan.games.hoola.expert.sketch import sketch_moves as sketch_moves
from manpan.games.hoola.expert.traits import is_gamble as is_gamble
from manpan.games.hoola.expert.traits import looks_natural as looks_natural
from manpan.games.hoola.expert.traits import sketch_traits as sketch_traits
from manpan.games.hoola.strategies.forecast import bonus_factor
from manpan.games.hoola.strategies.layout import best_claim, next_step
from manpan.kernel.bits import count, lowest
from manpan.kernel.intrinsics import clear, copy, local
from manpan.kernel.jit import compiled

BEGINNER, MOST_REGRET = 0.2, 0.0019
EVER_PRESENT: tuple[str, ...] = (
    *("players", "ace", "battle", "stop_limit", "stop_cards", "seven_value", "scoring"),
    *("unregistered_multiplier", "seven_multiplier", "hoola_multiplier"),
)


@compiled
def _offer_discards(view: View, cards: int, loose: int, discards: int, first_move: int, options: Options) -> None:
    table = local(TableFacts)
    note_table(view, table)
    while discards:
        note_hand(view, table, cards, loose, lowest(discards), Phase.DISCARD, table.position)
        offer_position(options, first_move or move_of(Move.DISCARD, lowest(discards)), table.position)
        options.planned[options.length - 1] = first_move != 0
        discards &= discards - 1


@compiled
def _offer_laying(view: View, first_move: int, options: Options) -> None:
    """Offer the discards that would follow `first_move` and laying down all that can be laid.

    The moves are made on a scratch state that holds nothing but the view. They must leave at least two cards in hand.
    """
    state, move = local(State), first_move
    copy(state.visible, view)
    state.hands[view.seat], state.logged = view.hand, 0
    while move:
        apply(state, move)
        loose, triple = layout_of(state.visible)
        move = next_step(state.visible, triple) if loose != state.visible.hand else 0
    _offer_discards(state.visible, view.hand, state.visible.hand, state.visible.hand, first_move, options)


@compiled
def _offer_waiting(view: View, phase: int, move: int, options: Options) -> None:
    table = local(TableFacts)
    note_table(view, table)
    note_hand(view, table, view.hand, layout_of(view)[0], 0, phase, table.position)
    offer_position(options, move, table.position)


@compiled
def before_deal(view: View, position: Position) -> None:
    table, empty = local(TableFacts), local(View)
    copy(empty, view)
    clear(empty.board)
    empty.seat, empty.hand, empty.board.discarder = view.dealer, 0, NOBODY
    note_table(empty, table)
    note_hand(empty, table, 0, 0, 0, Phase.DEAL, table.position)
    copy(position, table.position)


@compiled(inline=True)
def after_turn(view: View, seat: int, hand: int, position: Position) -> bool:
    """Always False. A draw is secret, so it changes nothing that another seat knows."""
    return False


@compiled(inline=True)
def list_moves(view: View, moves: Moves, inputs_version: int) -> int:
    """A move that lays cards stands for the whole of the best layout, and comes first."""
    moves.length = 0
    if view.question == Question.LAY:
        loose, triple = layout_of(view)
        if loose != view.hand:
            # Holding cards back gains nothing once the seat is registered, as trials showed.
            if count(loose) <= 1 or view.board.registered_turn[view.seat]:
                return next_step(view, triple)
            offer(moves, next_step(view, triple))
        elif count(loose) == 1:
            return move_of(Move.DISCARD, loose)
        offer_each(moves, move_of(Move.DISCARD, 0), loose)
    elif view.question == Question.CLAIM:
        claim, loose = best_claim(view)
        if count(loose) <= 1:
            return claim
        offer(moves, claim)
        offer(moves, move_of(Move.PASS, 0))
    elif may_blast(view):
        return move_of(Move.BLAST, 0)
    elif view.question == Question.STOP:
        offer(moves, move_of(Move.DRAW, 0))
        offer(moves, move_of(Move.STOP, 0))
    else:
        return move_of(Move.DRAW, 0)
    return 0


@compiled(inline=True)
def is_weighty(view: View) -> bool:
    if view.question == Question.STOP or not view.rules.bonuses.named >> 2 * Fact.CARDS:  # No move bears on the rest.
        return view.question == Question.STOP
    return at_play(bonus_factor(view, WINNER, view.hand, False, 0), bonus_factor(view, LOSER, view.hand, False, 0))


@compiled
def offer_options(view: View, moves: Moves, options: Options) -> None:
    options.length, options.turn, discards = 0, view.board.turns[view.seat], 0
    for place in range(moves.length):
        move, kind = moves.moves[place], kind_of(moves.moves[place])
        if kind == Move.DISCARD:
            discards |= cards_of(move)
        elif cards_of(move):
            _offer_laying(view, move, options)
        else:
            phase = Phase.PASS if kind == Move.PASS else Phase.DRAW if kind == Move.DRAW else Phase.STOP
            _offer_waiting(view, phase, move, options)
    if discards:
        _offer_discards(view, view.hand, layout_of(view)[0], discards, 0, options)
