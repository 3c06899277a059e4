"""What `train` takes besides the shared options."""

from manpan.base.options import player, switch, word

START = word("from", "SPEC", "A learned player to go on from, such as expert (nothing).")
RIVAL = player("opponent", "Learn to beat this player, in place of self-play.")
ANY_RULES = switch("any_rules", "Also practise under the presets and under settings drawn at random.")
