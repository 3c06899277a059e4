"""What `tune` takes besides the shared options."""

from manpan.base.options import Option, Shape, count, table, word, words

TUNED = word("player", "SPEC", "The strategy to start from (heuristic).", positional=True)
OPPONENT = word("opponent", "SPEC", "Whom to beat (heuristic).")
FIT = Option(
    "fit", table, "NAME=VALUE", "Fit the player to this figure, in place of making it strong. Repeatable.", Shape.PAIRS
)
PARAMETERS = words("parameters", "NAME", "Search only these; go_* is a pattern. Repeatable.", "--parameter")
GENERATIONS = count("generations", "N", "Generations of the optimiser (30; with --fit, at most 8).", 1, 10_000)
