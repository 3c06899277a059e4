def bot(view, rng, wits=1):
    """Its rows depend on its dice, its parameter and what it sees."""
    seen = sum(repr([view.question, view.seat, view.balances, view.hand, view.unseen, view.history]).encode())
    return view.moves[(seen * wits + rng.randrange(3)) % len(view.moves)]
