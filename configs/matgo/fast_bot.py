"""A compiled Matgo strategy: manpan compare configs/matgo/fast_bot.py:fast_bot random"""

from manpan import fast

GWANG = fast.cards("matgo", "1g 3g 8g 11g 12g")
STOP, SETTLE = fast.kind("matgo", "stop"), fast.kind("matgo", "settle")


@fast.compiled
def fast_bot(view, rng):
    for move in view.moves:
        if fast.kind_of(move) in (STOP, SETTLE) or fast.cards_of(move) & GWANG:
            return move
    return view.moves[fast.below(rng, len(view.moves))]
