"""How many cards each seat of a typed position holds, and which melds it laid.

A hand shrinks only by the cards that it lays down, so each fact constrains the other.
"""

from collections.abc import Sequence
from itertools import product

from manpan.base.errors import InputError
from manpan.base.text import Text
from manpan.engine.notation.typed import Facts, misfit, seats_from
from manpan.games.hoola.cards import PACK, SEVENS
from manpan.games.hoola.core.state import HAND_SIZE, View

_A_MELD = Text("meld", "조합")


def _first_size(view: View, meld: int) -> int:
    """The fewest cards with which a meld can first have been laid."""
    sevens = (meld & SEVENS).bit_count()
    return 1 if sevens == 1 or (sevens and view.rules.seven_pairs) else 3


def _likely_owners(firsts: Sequence[int], laid: dict[int, int]) -> list[int]:
    """Guess which seat laid each meld, from each meld's `_first_size` and the number of cards that each seat has laid.

    Each seat first gets the largest meld that it could have laid. Every other meld goes to the seat with the most laid
    cards still unexplained.
    """
    spare, owners, left = sorted(range(len(firsts)), key=lambda meld: -firsts[meld]), {}, dict(laid)
    for seat in sorted(laid, key=laid.__getitem__):
        for meld in [meld for meld in spare if firsts[meld] <= laid[seat]][:1]:
            owners[meld], left[seat] = seat, left[seat] - firsts[meld]
            spare.remove(meld)
    for meld in spare:
        owners[meld] = max(left, key=left.__getitem__)
        left[owners[meld]] -= firsts[meld]
    return [owners[meld] for meld in range(len(firsts))]


def _misfits(firsts: Sequence[int], owners: Sequence[int], laid: dict[int, int], complete: bool) -> int:
    """Count the seats that these owners do not fit.

    A seat does not fit if its melds took more cards than it has laid. If the melds are `complete`, nor does a seat that
    has laid cards but owns no meld.
    """
    needed = [sum(first for first, owner in zip(firsts, owners, strict=True) if owner == seat) for seat in laid]
    return sum(
        took > cards or (complete and cards > 0 and not took) for took, cards in zip(needed, laid.values(), strict=True)
    )


def size_hands(view: View, facts: Facts, melds: Sequence[int], asked: str) -> int:
    """Set the hand sizes, the stock's size and the melds' owners. Return how many laid cards the user did not type."""
    board, seats, held = view.board, seats_from(view), int(view.hand)
    full, firsts = HAND_SIZE + (asked == "lay"), [_first_size(view, meld) for meld in melds]
    if not 1 <= held.bit_count() <= full:
        raise InputError(
            Text(
                "--hand has {n} cards, but at {asked} a hand has from 1 to {full}.",
                "--hand 옵션에 {n}장을 적었지만, {asked} 때의 손패는 1~{full}장입니다.",
            ),
            n=held.bit_count(),
            asked=asked,
            full=full,
        )
    you_laid = full - held.bit_count()
    if facts.switch("registered", you_laid > 0) != (you_laid > 0):
        raise InputError(
            Text(
                "A hand has {full} cards at {asked} until it registers, and fewer after. Check --hand.",
                "{asked} 때의 손패는 등록 전에는 {full}장이고 등록 뒤에는 그보다 적습니다. --hand 옵션을 확인하세요.",
            ),
            full=full,
            asked=asked,
        )

    def owners_for(laid: dict[int, int], reader: Facts) -> list[int]:
        return reader.numbers("meld_owners", _likely_owners(firsts, laid), 0, len(seats) - 1, _A_MELD)

    def is_possible(split: Sequence[int]) -> bool:
        laid = dict(zip(seats, [you_laid, *split], strict=True))
        return not _misfits(firsts, owners_for(laid, facts.aside()), laid, True)

    others_laid = min(max(sum(melds).bit_count() - you_laid, 0), (HAND_SIZE - 1) * len(seats[1:]))
    splits = [split for split in product(range(HAND_SIZE), repeat=len(seats) - 1) if sum(split) == others_laid]
    splits.sort(key=lambda split: sum(cards * cards for cards in split))
    evenest = next(filter(is_possible, splits), splits[0])
    sizes = facts.numbers("hand_sizes", [HAND_SIZE - cards for cards in evenest], 1, HAND_SIZE)
    laid = dict(zip(seats, [you_laid, *(HAND_SIZE - size for size in sizes)], strict=True))
    for seat, size in zip(seats, [held.bit_count(), *sizes], strict=True):
        board.hand_size[seat], board.registered_turn[seat] = size, laid[seat] > 0
    if (unnamed := sum(laid.values()) - sum(melds).bit_count()) < 0:
        raise InputError(
            Text(
                "The melds hold {n} more cards than these hands can have laid. Check --hand-sizes.",
                "등록된 카드가 이 손패들에서 나올 수 있는 것보다 {n}장 많습니다. --hand-sizes 옵션을 확인하세요.",
            ),
            n=-unnamed,
        )
    board.stock_size = len(PACK.names) - int(board.exposed).bit_count() - sum(board.hand_size)
    if board.stock_size < (asked == "draw"):
        raise InputError(
            Text(
                "These hands, melds and discards leave too few cards for the stock. Check --hand-sizes.",
                "이 손패와 조합, 버린 카드로는 더미에 남는 카드가 모자랍니다. --hand-sizes 옵션을 확인하세요.",
            )
        )
    board.meld_owners[: len(melds)] = owners = owners_for(laid, facts)
    if facts["meld_owners"] is not None and _misfits(firsts, owners, laid, not unnamed):
        why = Text(
            "A seat with fewer cards than it was dealt owns a meld, and its melds hold only cards that it has laid.",
            "손패가 줄어든 자리는 자기 조합이 있어야 하고, 줄어든 장수보다 많이 등록할 수는 없습니다.",
        )
        raise misfit("meld_owners", why)
    return unnamed
