"""The 52-card pack. A card is a set with one member; bits are in card order, thirteen to a suit."""

from manpan.games.common.pack import Pack

RANKS = 13
NAMES = tuple(rank + suit for suit in "shdc" for rank in "A23456789TJQK")
_SUITS = {
    "s": ("스페이드", "♠", "♤"),
    "h": ("하트", "♥", "♡"),
    "d": ("다이아", "다이아몬드", "♦", "◆", "◇"),
    "c": ("클로버", "클럽", "♣", "♧"),
}
_ALIASES = {
    spelling: name
    for name in NAMES
    for rank in (name[0].replace("T", "10"), name[0])
    for suit in _SUITS[name[1]]
    for spelling in (suit + rank, rank + suit, rank + name[1])
}
PACK = Pack(NAMES, _ALIASES)

EVERY_CARD = (1 << len(NAMES)) - 1
SPADES = (1 << RANKS) - 1
ACES = PACK.parse("As Ah Ad Ac")
SEVENS = ACES << 6
KINGS = ACES << 12
RANK_BITS = tuple(sum(ACES << rank for rank in range(RANKS) if rank + 1 >> bit & 1) for bit in range(4))
"""The cards whose rank has each binary digit set: a hand's total is four counts, not a loop."""
