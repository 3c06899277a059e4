"""A Hoola strategy in plain Python: manpan compare configs/hoola/my_bot.py:my_bot greedy --game hoola"""

RANKS = "A23456789TJQK"


def my_bot(view, rng, stop_at=5):
    if view.question == "stop" and view.total <= stop_at:
        return "stop"
    for kind in ("claim", "meld", "add", "draw"):
        for move in view.moves:
            if move.kind == kind:
                return move
    # Only discards are left. Shed the highest card that has no twin.
    ranks = [card[0] for card in view.hand]
    return max(view.moves, key=lambda move: (ranks.count(move.cards[0][0]) == 1, RANKS.index(move.cards[0][0])))
