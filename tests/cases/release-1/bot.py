def bot(view, rng, wits=1):
    """Its rows depend on its dice, its parameter and every field that the view had in release 1."""
    names = "question seat dealer rounds_left balances hand unseen history"
    if hasattr(view, "floor"):
        names += " floor shown played flipped captured scores goes shakes bombs ppeoks hand_sizes turns_left"
        names += " mission unconditional_mission carry pot stake"
    else:
        names += " total melds offered discards stock_size hand_sizes turns registered"
    seen = sum(repr([getattr(view, name) for name in names.split()]).encode())
    return view.moves[(seen * wits + rng.randrange(3)) % len(view.moves)]
