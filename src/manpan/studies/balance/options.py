"""What `balance` takes besides the shared options."""

from manpan.base.options import Option, Shape, player, switch, table, word, words

STUDY = word("config", "STUDY.toml", "A file of the same settings, and named variants.", positional=True)
VARY = Option("vary", table, "KEY=V1,V2,...", "Try these values of one setting. Repeatable.", Shape.PAIRS)
GRID = switch("grid", "Try every combination of the --vary values.")
AGAINST = words("against", "NAME|FILE", "Try a whole preset. Repeatable.")
VARIANTS = Option("variants", table, shape=Shape.PAIRS)
TARGET = words("target", "METRIC<=X", "A bound on a figure; METRIC[2] is the second player's. Repeatable.")
SOLVE = word("solve", "KEY=LOW..HIGH", "Find the value of one setting at the boundary of the targets.")
ROBUST = switch("robust", "Repeat with the cautious, the bold and the expert player.")
RETUNE = switch("retune", "Repeat with the player tuned, or if learned trained on, for each variant.")
STRONGER = player("stronger", "The player whose edge measures skill (heuristic).")
WEAKER = player("weaker", "Its opponent (greedy).")
