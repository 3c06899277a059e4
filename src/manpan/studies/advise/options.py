"""What `advise` takes besides its source."""

from manpan.base import limits
from manpan.base.options import count, word

MATCH = word("match", "N", "In a run folder: the match.")
ROUND = word("round", "N", "In a run folder: the round (0).")
SEQ = word("seq", "N", "In a run folder: the answer's seq in the decisions or events table.")
ROLLOUTS = count("rollouts", "N", "Playouts for each move (20,000).", 2, 10**6)
POLICY = word("player", "SPEC", "Who plays them out: heuristic (the default) or expert.")
DICE = count("seed", "S", "For dealing the hidden cards (0).", 0, limits.SEED)
