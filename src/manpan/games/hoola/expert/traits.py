"""The plain facts of a move that people go by, such as whether a discard breaks up a pair.

They have few categories, so an imitation learns them from a small log. Stored imitations depend on every number here.
"""

from manpan.engine.core.state import Moves
from manpan.engine.core.steps import cards_of, kind_of
from manpan.engine.learning.positions import cell, note_traits
from manpan.engine.learning.records import TRAIT_ROWS, Sketch
from manpan.games.hoola.cards import RANKS, SEVENS
from manpan.games.hoola.core.melds import above, beneath, inner, paired, ranks_of, same_rank, total
from manpan.games.hoola.core.moves import fewest_cards
from manpan.games.hoola.core.state import Move, Question, View
from manpan.games.hoola.expert.inputs import layout_of
from manpan.games.hoola.expert.sketch import sketch_hand
from manpan.games.hoola.strategies.layout import best_claim, next_step
from manpan.kernel.bits import count, first
from manpan.kernel.jit import compiled

_OTHER_ROWS = TRAIT_ROWS + 1024
_HOPEFUL = 5
"""With more loose cards than this a hoola is far off, and asking the value net would only cost time."""


@compiled(inline=True)
def _lone(view: View, cards: int) -> int:
    """Those of the cards that have no partner among them, in rank or within a run of three."""
    rules = view.rules
    higher, lower = above(rules, cards), beneath(rules, cards)
    near_run = higher | lower | above(rules, higher & inner(rules)) | beneath(rules, lower & inner(rules))
    return cards & ~near_run & ~paired(cards)


@compiled(inline=True)
def _higher(cards: int, card: int) -> int:
    """How many ranks among the cards lie above this card's."""
    return count(ranks_of(cards) >> first(ranks_of(card)) + 1)


@compiled(inline=True)
def _note_discard(view: View, loose: int, lone: int, card: int, place: int, sketch: Sketch) -> None:
    role = (2 if card & lone else card & loose != 0, 3)
    holding, registered = (loose != view.hand, 2), (view.board.registered_turn[view.seat] != 0, 2)
    facts = (
        cell(role, holding, registered, (count(loose), 8)),
        cell(role, (_higher(lone if card & lone else loose, card), 5), (count(lone), 3), (count(loose), 5)),
        cell(role, (first(card) % RANKS, RANKS), (count(loose) - 1, 5)),
        cell(role, (count(same_rank(card) & (lone or loose) & card - 1), 2), holding, (fewest_cards(view), 8)),
    )
    note_traits(sketch, place, TRAIT_ROWS, facts)


@compiled(inline=True)
def _note_other(view: View, loose: int, usual: int, left: int, move: int, place: int, sketch: Sketch) -> None:
    """`usual` is the first move of the best layout, or the best claim, and `left` is what that leaves in hand."""
    cards, kind, fewest = cards_of(move), (kind_of(move) - 1, 7), (fewest_cards(view), 8)
    role = (2 if move == usual else cards & left == 0, 3)
    registered = (view.board.registered_turn[view.seat] != 0, 2)
    facts = (
        cell(kind, role, registered, (count(left), 8)),
        cell(kind, role, (count(cards), 4), (count(left) - count(loose) + 4, 7)),
        cell(cell(kind, registered), (count(left) - 1, 5), fewest, (view.hand & SEVENS != 0, 2)),
        cell(kind, (total(view.rules, view.hand), 16), (fewest_cards(view) - 1, 4), (count(view.hand) - 1, 3)),
    )
    note_traits(sketch, place, _OTHER_ROWS, facts)


@compiled
def sketch_traits(view: View, moves: Moves, sketch: Sketch) -> None:
    loose, triple = layout_of(view)
    usual, left, lone = 0, loose, _lone(view, loose)
    if view.question == Question.CLAIM:
        usual, left = best_claim(view)
    elif view.question == Question.LAY and loose != view.hand:
        usual = next_step(view, triple)
    sketch_hand(view, moves, loose, sketch)
    for place in range(moves.length):
        if kind_of(moves.moves[place]) == Move.DISCARD:
            _note_discard(view, loose, lone, cards_of(moves.moves[place]), place, sketch)
        else:
            _note_other(view, loose, usual, left, moves.moves[place], place, sketch)


@compiled(inline=True)
def is_gamble(view: View, moves: Moves) -> bool:
    """Whether to register, or to hold the cards back in the hope of a hoola."""
    may_register = view.board.registered_turn[view.seat] == 0 and kind_of(moves.moves[0]) != Move.DISCARD
    return may_register and count(layout_of(view)[0]) <= _HOPEFUL


@compiled
def looks_natural(view: View, move: int) -> bool:
    """A beginner claims and lays whatever it can, and keeps a pair of one rank while it has another card to throw."""
    if kind_of(move) != Move.DISCARD:
        return kind_of(move) != Move.PASS
    return layout_of(view)[0] == view.hand and cards_of(move) & (view.hand & ~paired(view.hand) or view.hand) != 0
