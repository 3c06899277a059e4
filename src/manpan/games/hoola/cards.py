"""The 52-card pack.

A set of cards is the bits of an integer, in card order with thirteen to a suit. One card is a set with one member.
"""

from manpan.engine.notation.pack import Pack

RANKS = 13
NAMES = tuple(rank + suit for suit in "shdc" for rank in "A23456789TJQK")
_KOREAN_SUITS = {"s": "스페이드", "h": "하트", "d": "다이아", "c": "클로버"}
PACK = Pack(NAMES, (_KOREAN_SUITS[name[1]] + name[0].replace("T", "10") for name in NAMES))

EVERY_CARD = (1 << len(NAMES)) - 1
SPADES = (1 << RANKS) - 1
ACES = PACK.parse("As Ah Ad Ac")
SEVENS = ACES << 6
KINGS = ACES << 12
RANK_BITS = tuple(sum(ACES << rank for rank in range(RANKS) if rank + 1 >> bit & 1) for bit in range(4))
"""For each binary digit, the cards whose rank has that digit set. A hand's total then takes four counts and no loop."""
