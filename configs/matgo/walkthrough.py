"""A Matgo bot in three versions, each aimed at what `manpan review` found in the one before."""

WORTH = {"g": 5, "d": 4, "j": 4, "r": 3, "a": 2, "p": 2}


def month(card):
    return card.rstrip("12").rstrip("gardp")


def gain(view, move, worths=WORTH):
    """What a move captures, or minus what it throws away."""

    def worth(card):
        return worths[card.lstrip("0123456789")[0]]

    own = sum(map(worth, move.cards))
    lying = [worth(card) for card in view.floor if move.cards and month(card) == month(move.cards[0])]
    return own + max(lying) if lying else -own


def first(view, rng):
    """Makes the richest capture, or else throws its cheapest card. Always stops."""
    if view.question in ("go", "chongtong"):
        return "stop"
    return max(view.moves, key=lambda move: gain(view, move))


def second(view, rng):
    """Plays a joker at once, and calls go while the opponent is far from scoring."""
    if view.question == "go":
        return "go" if view.scores[1 - view.seat] < 3 and view.turns_left >= 2 else "stop"
    jokers = [move for move in view.moves if move.startswith("play j")]
    return jokers[0] if jokers else first(view, rng)


def third(view, rng, pi=2.0, fear=0.0):
    """Bombs, shakes and goes to the last turn. `tune` finds a pi's worth, and how much to fear unseen cards."""
    if view.question == "go":
        return "go" if view.scores[1 - view.seat] < 3 else "stop"
    worths = WORTH | {"p": pi, "d": 2 * pi}
    unseen = [month(card) for card in view.unseen]

    def merit(move):
        if move.startswith("play j"):
            return 100
        value = gain(view, move, worths)
        # Capture first, and throw last, the months that the opponent may hold.
        danger = fear * unseen.count(month(move.cards[0])) if move.cards else 0
        return value + (danger if value > 0 else -danger) + {"bomb": 20, "shake": 1}.get(move.kind, 0)

    return max(view.moves, key=merit)
