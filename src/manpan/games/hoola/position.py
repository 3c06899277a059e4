"""`manpan advise hoola`: a position from the cards that its player can see."""

from collections.abc import Sequence
from typing import Annotated

from manpan.base.errors import InputError
from manpan.base.options import texts
from manpan.base.values import switch
from manpan.engine.settings import RuleSet
from manpan.engine.spelling import Names
from manpan.engine.state import NOBODY, Moves
from manpan.engine.steps import cards_of
from manpan.engine.typed import Assumed, Defaults, check_apart
from manpan.games.hoola.cards import PACK, SEVENS
from manpan.games.hoola.melds import completers, ends_of, offer_triples
from manpan.games.hoola.spelling import SPELLING
from manpan.games.hoola.state import HAND_SIZE, Question, State, View
from manpan.games.hoola.turn import extend_meld, may_stop
from manpan.kernel.bits import lowest
from manpan.kernel.intrinsics import local
from manpan.kernel.jit import compiled


@compiled(entry=True)
def _lay_meld(view: View, cards: int) -> bool:
    """False if they are no meld: one that grows from three of them, or from a seven."""
    triples = local(Moves)
    triples.length = 0
    offer_triples(view.rules, triples, 0, cards, 0)
    grown = cards_of(triples.moves[0]) if triples.length else lowest(cards & SEVENS)
    while ends_of(view.rules, grown) & cards:
        grown |= lowest(ends_of(view.rules, grown) & cards)
    if not cards or grown != cards:
        return False
    extend_meld(view, view.board.meld_count, cards)
    view.board.meld_count += 1
    return True


@compiled(entry=True)
def _may_stop_or_claim(view: View) -> tuple[bool, bool]:
    return may_stop(view.rules, view.hand), completers(view.rules, view.hand) & view.board.offered != 0


def position(
    state: State,
    rules: RuleSet,
    *,
    hand: Annotated[Names, "Your hand, split by spaces or commas."],
    meld: Annotated[list[str], "A meld on the table. Repeatable."] = [],  # noqa: B006 (never changed)
    discards: Annotated[Names, "The discards that nobody claimed."] = (),
    offered: Annotated[Names, "The discard that you may claim."] = (),
    question: Annotated[str | None, "lay (the default: you have drawn), draw (or stop), or claim."] = None,
    hand_sizes: Annotated[str | Sequence[int] | None, "The others' cards, in turn from you, as in 7,4,5."] = None,
    registered: Annotated[str | bool | None, "yes or no: whether you have laid a meld (by your hand's size)."] = None,
    turn: Annotated[int | None, "Your turn's number, from 1 (by the discards)."] = None,
) -> Assumed:
    """Give each legal move's expected money in a position of Hoola."""
    view, board, defaults, melds = state.visible, state.visible.board, Defaults(), texts(meld, "meld")
    held, thrown, on_offer, *laid = SPELLING.piles(hand, discards, offered, *melds)
    places = {"--hand": held, "--discards": thrown, "--offered": on_offer}
    check_apart(PACK, places | {f"meld {number}": cards for number, cards in enumerate(laid, 1)})
    for cards in laid:
        if not _lay_meld(view, cards):
            raise InputError(
                f"{PACK.listed(cards) or 'An empty --meld'} is no set, run or lone seven under these rules."
            )
    view.hand, board.offered, board.exposed = held, on_offer, thrown | on_offer | sum(laid)
    asked = defaults.word("question", question, "claim" if on_offer else "lay", ("lay", "draw", "claim"))
    may_stop, may_claim = _may_stop_or_claim(view)
    if on_offer.bit_count() != (asked == "claim"):
        raise InputError("--question claim goes with one --offered card, and the others with none.")
    if on_offer and not may_claim:
        raise InputError(
            f"{PACK.listed(on_offer)} makes no set or run with two cards of your hand, so it cannot be claimed."
        )
    view.question = Question.STOP if asked == "draw" and may_stop else Question[asked.upper()]

    full = HAND_SIZE + (asked == "lay")
    if not 1 <= held.bit_count() <= full:
        raise InputError(f"--hand has {held.bit_count()} cards, but at {asked} a hand has from 1 to {full}.")
    own = full - held.bit_count()
    if registered is None:
        defaults.take("registered", "yes" if own else "no")
    elif switch(registered, "--registered") != bool(own):
        raise InputError(f"A hand has {full} cards at {asked} until it registers, and fewer after. Check --hand.")
    others, theirs = int(view.seats) - 1, max(sum(laid).bit_count() - own, 0)
    evenly = [max(HAND_SIZE - (theirs + place) // others, 1) for place in range(others)]
    sizes = [held.bit_count(), *defaults.numbers("hand_sizes", hand_sizes, evenly, 1, HAND_SIZE)]
    board.hand_size[: view.seats] = sizes
    # A hand shrinks only by what it lays down.
    if (unnamed := own + sum(HAND_SIZE - size for size in sizes[1:]) - sum(laid).bit_count()) < 0:
        raise InputError(f"The melds hold {-unnamed} more cards than these hands can have laid. Check --hand-sizes.")
    board.stock_size = len(PACK.names) - int(board.exposed).bit_count() - sum(sizes)
    if board.stock_size < (asked == "draw"):
        raise InputError("These hands, melds and discards leave too few cards for the stock. Check --hand-sizes.")

    number = defaults.number(
        "turn", turn, max(thrown.bit_count() // int(view.seats) + 1, 1 + bool(own)), 1, len(PACK.names)
    )
    board.turns[: view.seats] = [number - (seat > 0 or asked == "claim") for seat in range(view.seats)]
    board.registered_turn[: view.seats] = [int(size < (HAND_SIZE if seat else full)) for seat, size in enumerate(sizes)]
    board.fresh, board.claimed_from, board.discarder = not own, NOBODY, int(view.seats) - 1
    return defaults.assumed(unnamed)
