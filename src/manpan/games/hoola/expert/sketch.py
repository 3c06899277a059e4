"""The policy's inputs: a sketch of the question, and of the hand that each move leaves.

The shipped weights depend on every number here.
"""

from manpan.engine.core.state import Moves
from manpan.engine.core.steps import cards_of, kind_of, seat_after
from manpan.engine.learning.positions import cell, digits, fetch_question, note, note_move
from manpan.engine.learning.records import INPUT_ROWS, Sketch
from manpan.games.hoola.cards import RANKS, SEVENS
from manpan.games.hoola.core.melds import beyond, claiming_pairs, completers, paired, rank_sum, same_rank, total
from manpan.games.hoola.core.moves import fewest_cards
from manpan.games.hoola.core.state import Move, Question, View
from manpan.games.hoola.core.turn import may_stop
from manpan.games.hoola.core.view_fields import hidden_cards
from manpan.games.hoola.expert.inputs import layout_of
from manpan.games.hoola.strategies.layout import best_claim
from manpan.kernel.bits import count, first
from manpan.kernel.intrinsics import local
from manpan.kernel.jit import compiled
from manpan.kernel.record import Record

_KINDS = len(Move)
_DISCARD_ROWS, _OTHER_ROWS = 4096, 12_288
"""The first rows for discards, and for all other moves."""
_WHETHER_TO_LAY = 6
"""Most of what the policy loses, it loses in choosing between laying cards down and holding them back."""


class _Standing(Record):
    """How the seat stands, in the terms that the moves are described in."""

    loose: int
    """The cards that cannot be laid."""
    unseen: int
    fewest: int
    registered: bool
    ends: int
    """The cards that the seat could lay off. `near` are those that it could after one more card is laid."""
    near: int
    disliked: int
    claimants: int


@compiled(inline=True)
def _note_question(view: View, standing: _Standing, sketch: Sketch) -> None:
    rules, board, loose, unseen = view.rules, view.board, standing.loose, standing.unseen
    after, unregistered = seat_after(view, view.seat), 0
    for seat in range(view.seats):
        unregistered += (seat != view.seat) & (board.registered_turn[seat] == 0)
    size, fewest, registered = (count(loose), 9), (standing.fewest, 8), (standing.registered, 2)
    held = view.hand & ~loose
    sketch.slot, sketch.first_row = 0, INPUT_ROWS
    note(sketch, cell(size, fewest, registered, (view.question == Question.LAY, 2)))
    note(sketch, cell((board.turns[view.seat], 8), (unregistered, 5), registered, (view.seats - 2, 4)))
    note(sketch, cell((board.hand_size[after], 8), (board.registered_turn[after] != 0, 2), fewest))
    note(sketch, cell((board.stock_size // view.seats, 8), size))
    note(sketch, cell(size, (count(completers(rules, loose) & unseen), 10)))
    note(sketch, cell(size, (count(standing.ends & unseen), 12)))
    note(sketch, cell(size, (count(paired(loose)), 5), (count(loose & beyond(rules, loose)), 5)))
    note(sketch, cell(size, (rank_sum(loose) >> 2, 16)))
    note(sketch, cell((count(held), 7), (count(held & SEVENS), 3), fewest, (count(SEVENS & unseen), 4)))
    note(
        sketch,
        cell(
            (max(total(rules, loose) - rules.stop_limit + 2, 0) >> 1, 14),
            (max(count(loose) - rules.stop_cards + 1, 0), 5),
            fewest,
        ),
    )


@compiled(inline=True)
def _note_discard(view: View, standing: _Standing, card: int, place: int, sketch: Sketch) -> None:
    rules, unseen, rest = view.rules, standing.unseen, standing.loose & ~card
    size, gaps = (count(rest), 8), beyond(rules, card) & unseen
    run = 2 if card & beyond(rules, rest) else beyond(rules, gaps) & rest != 0
    partners = cell(
        (2 * run + (same_rank(card) & rest != 0), 6), (count(unseen & same_rank(card)), 4), (count(gaps), 3)
    )
    layoff = (
        3 if card & standing.ends else 2 if card & standing.near else card & beyond(rules, standing.near & unseen) != 0
    )
    holding, hand = (view.hand != standing.loose, 2), view.hand & ~card
    bridges = standing.ends & unseen & beyond(rules, rest)
    danger = cell((claiming_pairs(rules, card, unseen), 7), (standing.claimants, 7), (card & standing.disliked != 0, 2))
    facts = (
        cell((first(card) % RANKS, RANKS), size, holding),
        cell(partners, (layoff, 4), (count(rest) - 1, 4)),
        cell(size, (count(completers(rules, rest) & unseen), 12), (standing.registered, 2)),
        cell(size, (count(bridges), 4), (count(rest & standing.near), 4), (standing.registered, 2)),
        cell(danger, (rules.thank_you_bak, 2)),
        cell(
            (min(total(rules, hand), 12 + total(rules, hand) // 4), 28),
            (may_stop(rules, hand), 2),
            (standing.fewest - 1, 5),
        ),
    )
    note_move(sketch, place, _DISCARD_ROWS, facts)


@compiled
def _note_other(view: View, standing: _Standing, move: int, place: int, sketch: Sketch) -> None:
    """Describe a move that lays cards, by the cards that would be left; or a pass, a draw or a stop."""
    rules, kind, registered = view.rules, (kind_of(move), _KINDS), (standing.registered, 2)
    left = best_claim(view)[1] if kind_of(move) == Move.CLAIM else standing.loose
    size, laid = (count(left), 8), view.hand & ~left
    facts = (
        cell(kind, size, registered),
        cell(kind, (standing.fewest, 8), (view.board.turns[view.seat], 6)),
        cell(kind, (count(completers(rules, left) & standing.unseen), 8), (count(left) - 2, 4)),
        cell(kind, (count(laid & SEVENS), 3), (count(laid & ~SEVENS), 7)),
        cell(kind, (min(total(rules, left), 12 + total(rules, left) // 4), 28)),
        cell(
            kind,
            (count(left & beyond(rules, beyond(rules, laid) & standing.unseen)), 3),
            (count(left & standing.near), 3),
        ),
    )
    note_move(sketch, place, _OTHER_ROWS, facts)


@compiled(inline=True)
def sketch_moves(view: View, moves: Moves, sketch: Sketch) -> None:
    discards = 0  # Where the learned player has discards, they are all the loose cards.
    for place in range(moves.length):
        discards |= cards_of(moves.moves[place]) * (kind_of(moves.moves[place]) == Move.DISCARD)
    sketch_hand(view, moves, discards or layout_of(view)[0], sketch)


@compiled
def sketch_hand(view: View, moves: Moves, loose: int, sketch: Sketch) -> None:
    rules, board, standing, after = view.rules, view.board, local(_Standing), seat_after(view, view.seat)
    standing.loose = loose
    standing.unseen, standing.fewest = hidden_cards(view), fewest_cards(view)
    standing.registered = board.registered_turn[view.seat] != 0
    runs = board.run_ends | beyond(rules, view.hand & ~standing.loose)
    standing.ends, standing.near = runs | board.set_ends | SEVENS, beyond(rules, (runs | SEVENS) & standing.unseen)
    standing.disliked = same_rank(board.last_discard[after]) | beyond(rules, board.last_discard[after])
    pairs = 0
    for seat in range(view.seats):
        pairs += (
            board.hand_size[seat]
            * (board.hand_size[seat] - 1)
            // 2
            * (seat == after or (rules.battle and seat != view.seat))
        )
    standing.claimants = digits(pairs)
    _note_question(view, standing, sketch)
    fetch_question(sketch)
    for place in range(moves.length):
        if kind_of(moves.moves[place]) == Move.DISCARD:
            _note_discard(view, standing, cards_of(moves.moves[place]), place, sketch)
        else:
            _note_other(view, standing, moves.moves[place], place, sketch)
    sketch.doubts, sketch.caution = 0, _WHETHER_TO_LAY * (kind_of(moves.moves[0]) != Move.DISCARD)
