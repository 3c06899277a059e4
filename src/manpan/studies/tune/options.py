"""What `tune` takes besides the shared options."""

from manpan.base.options import count, word, words

TUNED = word("player", "SPEC", "The strategy to start from (heuristic).", positional=True)
OPPONENT = word("opponent", "SPEC", "Whom to beat (heuristic).")
PARAMETERS = words("parameters", "NAME", "Search only these; go_* is a pattern. Repeatable.", "--parameter")
GENERATIONS = count("generations", "N", "Generations of the optimiser (30).", 1, 10_000)
