"""The cards and the table as pictures; see `engine.contract.Drawing`.

A card has its month's number and flower, and a band that gives its kind in a colour and in a word.
"""

from collections.abc import Mapping

from manpan.base.text import Text
from manpan.engine.notation.scene import Area, Pile, seat_area

from .. import cards
from ..cards import PACK
from ..core.scoring import score_of
from ..core.state import UNCONDITIONAL, View
from ..settings.rules import Gukjin
from ..terms import SCORE_PARTS
from ..variant import SEATS
from .text import COUNTS

_RED, _GREEN, _BLUE, _GOLD, _INK = "#c62828", "#2e7d32", "#1f4fa8", "#f2b705", "#1c2127"


def _shape(path: str, colour: str) -> str:
    return f'<path d="{path}" fill="{colour}"/>'


def _lines(path: str, colour: str, width: float = 2, dotted: bool = False) -> str:
    dots = f' stroke-dasharray="0 {width + 0.5}"' if dotted else ""
    return f'<path d="{path}" fill="none" stroke="{colour}" stroke-width="{width}" stroke-linecap="round"{dots}/>'


def _disc(x: float, y: float, radius: float, colour: str) -> str:
    return f'<circle cx="{x}" cy="{y}" r="{radius}" fill="{colour}"/>'


def _blossom(x: int, y: int, size: float, colour: str, petals: int = 5, heart: str = _GOLD) -> str:
    petal = f'<ellipse cx="{x}" cy="{y - size / 2}" rx="{size * 1.9 / petals:.1f}" ry="{size / 2}" fill="{colour}"'
    turned = (f'{petal} transform="rotate({360 * place // petals} {x} {y})"/>' for place in range(petals))
    return "".join(turned) + _disc(x, y, size / 4, heart)


def _words(text: object, x: int, y: float, size: float, colour: str, anchor: str = "middle") -> str:
    style = f'font-size="{size}" font-weight="700" fill="{colour}" text-anchor="{anchor}"'
    return f'<text x="{x}" y="{y}" {style}>{text}</text>'


_FLOWERS = (
    _shape("M4 45l7-18 5 10 4-15 5 15 4-9 7 17z", "#1b4d2b"),
    _lines("M6 44l12-9 15-4M18 35l-5-8", "#4e342e") + _blossom(12, 28, 5, _RED) + _blossom(29, 35, 6, _RED),
    _blossom(12, 31, 7, "#f48fb1") + _blossom(27, 36, 8, "#ec6f9b"),
    _lines("M9 25q-1 9 1 17M16 25q2 8 1 14M23 25q-1 9 1 17M31 25q1 8 0 14", _INK, 3.4, dotted=True),
    _lines("M12 44q0-10-6-17M20 44V32M27 44q1-9 7-15", _GREEN) + _blossom(20, 30, 7.5, "#6a3fb5", 3),
    _shape("M4 44q3-12 16-4 13-8 16 4z", _GREEN) + _blossom(20, 33, 10, "#d81b60", 6),
    _lines("M12 43q0-9-5-16M17 43q0-9-2-17M23 43q0-9 2-17M28 43q0-9 5-16", _RED, 3.4, dotted=True),
    _shape("M3 46V37q17-22 34 0v9z", _INK),
    _blossom(20, 33, 11, "#f0a500", 12, _RED),
    _shape("M20 21l3 8 8-4-3 8 7 3-10 3-4-1v6h-2v-6l-4 1-10-3 7-3-3-8 8 4z", "#e2571e"),
    _shape("M4 45q-1-15 10-10 6-9 12 0 11-5 10 10z", "#4a3423")
    + _lines("M11 30v-6M20 28v-6M29 30v-6", "#7e57c2", 3, True),
    _lines("M10 24l-4 11M18 24l-7 19M26 24l-7 19M34 24l-7 19", "#546e7a"),
)
_BIRD = _shape("M23 8q5 0 7 4 2-6 7-7-3 4-3 8l3 1-5 3-8 1 3-4z", "#00796b")
_PAW = _disc(30, 14, 3.6, "#00796b") + "".join(
    _disc(x, y, 1.7, "#00796b") for x, y in ((25.5, 9.5), (30, 7), (34.5, 9.5))
)


def _ribbon(colour: str, words: Text) -> tuple[str, Text, str]:
    return colour, words, _shape("M29 4l7 2-5 17-7-2z", colour)


_RIBBON = Text("ribbon", "띠")
_KINDS = {
    cards.GWANG: (_GOLD, Text("gwang", "광"), _disc(29, 12, 7, _GOLD)),
    cards.GODORI: ("#00796b", Text("animal", "열끗"), _BIRD),
    cards.ANIMALS: ("#00796b", Text("animal", "열끗"), _PAW),
    cards.HONGDAN: _ribbon(_RED, Text("hong", "홍단")),
    cards.CHODAN: _ribbon("#558b2f", Text("cho", "초단")),
    cards.CHEONGDAN: _ribbon(_BLUE, Text("cheong", "청단")),
    cards.RIBBONS: _ribbon("#7b4b94", _RIBBON),
    cards.TRIPLE_PI: (_INK, Text("3 pi", "쓰리피"), ""),
    cards.DOUBLE_PI: (_INK, Text("2 pi", "쌍피"), ""),
    cards.SINGLE_PI: ("#e3ded2", Text("pi", "피"), ""),
}
"""How each kind of card looks: its band's colour, its band's word and its emblem. A card takes the first that fits."""
_JOKER = _shape("M20 9l4 11h12l-9 8 3 11-10-6-10 6 3-11-9-8h12z", _BLUE)


def face(card: str) -> str:
    bit = PACK.card(card)
    colour, words, emblem = next(look for kind, look in _KINDS.items() if kind & bit)
    month = (bit.bit_length() + 3) // 4
    number = _words(month, 4, 18, 17 if month < 10 else 14, _INK, "start")
    size = 11 if len(str(words)) < 5 else 8.5
    return (
        '<rect x="1" y="1" width="38" height="58" rx="3" fill="#fffaf0"/>'
        + (_JOKER if bit & cards.JOKERS else _FLOWERS[month - 1] + emblem + number)
        + _shape("M1 45h38v14H1z", colour)
        + _words(words, 20, 55, size, _INK if bit & (cards.GWANG | cards.SINGLE_PI) else "#fff")
        + '<rect x="1" y="1" width="38" height="58" rx="3" fill="none" stroke="#b3261e" stroke-width="2"/>'
    )


def _middle(view: View) -> Area:
    board, mission = view.board, int(view.mission.cards)
    piles = [
        Pile(Text("Floor", "바닥")(), int(board.floor | sum(board.buried))),
        Pile(Text("Played", "낸 패")(), int(board.played)),
        Pile(Text("Flipped", "뒤집은 패")(), int(board.flipped)),
        Pile(SCORE_PARTS["mission"](), mission & cards.EVERY_CARD),
    ]
    facts = {
        Text("an unconditional mission", "무조건 미션"): mission == UNCONDITIONAL,
        Text("carry ×{carry}", "배판 ×{carry}"): board.carry > 1,
        Text("{pot} in the pot", "묻어 둔 점수 {pot}"): view.pot,
    }
    told = [text(carry=board.carry, pot=view.pot) for text, holds in facts.items() if holds]
    return Area(Text("Table", "판")(), piles, told)


def _seat(view: View, seat: int, hands: Mapping[int, int]) -> Area:
    board, captured = view.board, int(view.board.captured[seat])
    moved = cards.GUKJIN if board.gukjin == Gukjin.PI or board.bill.gukjin_as_pi else 0
    kinds = {"gwang": cards.GWANG, "animal": cards.ANIMALS & ~moved, "ribbon": cards.RIBBONS}
    kinds["pi"] = ~sum(kinds.values())
    piles = [Pile(SCORE_PARTS[name](), captured & kind) for name, kind in kinds.items()]
    facts = [words(n=board[name][seat]) for name, words in COUNTS.items() if board[name][seat]]
    score = Text("score {n}", "{n}점")(n=score_of(view, captured))
    return seat_area(view, seat, hands, board.hand_size[seat], piles, facts, score)


def areas(view: View, hands: Mapping[int, int]) -> list[Area]:
    return [_middle(view), *(_seat(view, seat, hands) for seat in range(SEATS))]
