"""A position as it lies on the table, ready to be drawn."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from manpan.base.text import Text
from manpan.engine.core.state import CommonView
from manpan.engine.notation.entries import SEAT
from manpan.engine.notation.pack import Pack


class Pile(NamedTuple):
    title: str
    cards: int
    """The cards that lie face up, as a bit set."""
    face_down: int = 0


class Area(NamedTuple):
    """A seat, or the middle of the table."""

    title: str
    piles: Sequence[Pile]
    facts: Sequence[str] = ()
    seat: int | None = None
    figure: str = ""
    """How the seat stands, in a word or two, such as its score."""


def seat_area(
    view: CommonView,
    seat: int,
    hands: Mapping[int, int],
    held: int,
    piles: Sequence[Pile],
    facts: Sequence[str],
    figure: str,
) -> Area:
    """A seat's area, with its hand as the first pile. The hand is `held` cards face down, unless `hands` shows it."""
    hand = Pile(Text("Hand", "손패")(), int(hands.get(seat, 0)), 0 if seat in hands else int(held))
    dealer = [Text("dealer", "선")()] if seat == view.dealer else []
    return Area(SEAT(seat=seat), [hand, *piles], [*dealer, *facts], seat, figure)


class Scene(NamedTuple):
    pack: Pack
    areas: Sequence[Area]
    asked: int | None
    """The seat that is to answer."""
    marked: int = 0
    """The cards to highlight."""

    def lines(self) -> list[str]:
        """The scene as lines for a terminal, with the seat that is asked last."""
        lines = []
        for area in sorted(self.areas, key=lambda area: (area.seat == self.asked, area.seat is None)):
            lines.append(" · ".join(filter(None, (area.title, area.figure, *area.facts))))
            lines += [
                f"    {pile.title}: {self.pack.show(pile.cards) if pile.cards else '▯' * pile.face_down}"
                for pile in area.piles
                if pile.cards or pile.face_down
            ]
        return lines
