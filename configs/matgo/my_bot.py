"""A Matgo strategy in plain Python: manpan compare configs/matgo/my_bot.py:my_bot greedy"""


def month(card):
    return card.rstrip("12").rstrip("gardp")


def my_bot(view, rng, nerve=4):
    if view.question == "go":
        safe = view.scores[1 - view.seat] < 3 and view.turns_left >= nerve
        return "go" if safe else "stop"
    if view.question == "push":
        return "settle"
    lying = {month(card) for card in view.floor}
    captures = [move for move in view.moves if any(month(card) in lying for card in move.cards)]
    return rng.choice(captures or view.moves)
