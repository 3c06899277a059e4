"""The cards and the table as pictures; see `engine.contract.Drawing`."""

from collections.abc import Mapping

from manpan.base.text import Text
from manpan.engine.notation.scene import Area, Pile, seat_area
from manpan.games.hoola.core.melds import total
from manpan.games.hoola.core.state import View

_BLACK, _RED = "#1c2127", "#c62828"
_SUITS = {
    "s": (_BLACK, "M20 28C14 36 8 39 8 45a5.5 5.5 0 0 0 11 1l-3 9h8l-3-9a5.5 5.5 0 0 0 11-1c0-6-6-9-12-17z"),
    "h": (_RED, "M20 55C14 47 8 44 8 37a6 6 0 0 1 12-1 6 6 0 0 1 12 1c0 7-6 10-12 18z"),
    "d": (_RED, "M20 28l11 14-11 14L9 42z"),
    "c": (_BLACK, "M19 46a6 6 0 1 1-3-7 6 6 0 1 1 8 0 6 6 0 1 1-3 7l3 9h-8z"),
}


def face(card: str) -> str:
    """A card's face as SVG elements. A seven is tinted, because it can be laid alone."""
    rank, (colour, suit) = card[0].replace("T", "10"), _SUITS[card[1]]
    paper = "#fff3c4" if rank == "7" else "#fff"
    return (
        f'<rect x=".5" y=".5" width="39" height="59" rx="4" fill="{paper}" stroke="#7b848e"/>'
        f'<text x="20" y="23" font-size="22" font-weight="700" fill="{colour}" text-anchor="middle">{rank}</text>'
        f'<path d="{suit}" fill="{colour}"/>'
    )


def areas(view: View, hands: Mapping[int, int]) -> list[Area]:
    board = view.board
    melds = list(zip(board.melds[: board.meld_count].tolist(), board.meld_owners, strict=False))
    discards = board.exposed & ~board.offered & ~sum(cards for cards, _ in melds)
    middle = [
        Pile(Text("On offer", "방금 버림")(), int(board.offered)),
        Pile(Text("Discards", "버린 카드")(), int(discards)),
    ]
    drawn = [Area(Text("Table", "판")(), middle, [Text("{n} in the stock", "더미 {n}장")(n=board.stock_size)])]
    for seat in range(view.seats):
        laid = [Pile(Text("Meld", "조합")(), cards) for cards, owner in melds if owner == seat]
        facts = [] if board.registered_turn[seat] else [Text("unregistered", "미등록")()]
        figure = Text("total {n}", "합 {n}")(n=total(view.rules, hands[seat])) if seat in hands else ""
        drawn.append(seat_area(view, seat, hands, board.hand_size[seat], laid, facts, figure))
    return drawn
