"""What `tune` takes besides the shared options."""

from manpan.base.options import Option, Shape, count, player, table, words

TUNED = player("player", "The strategy to start from (heuristic).", positional=True)
OPPONENT = player("opponent", "Whom to beat (heuristic).")
FIT = Option(
    "fit", table, "NAME=VALUE", "Fit the player to this figure, in place of making it strong. Repeatable.", Shape.PAIRS
)
PARAMETERS = words(
    "parameters",
    "NAME[=LOW..HIGH]",
    "Search only these; go_* is a pattern. Your own strategy's need a range. Repeatable.",
    "--parameter",
)
GENERATIONS = count("generations", "N", "Generations of the optimiser (30; with --fit, at most 8).", 1, 10_000)
