"""Measure `expert` against `heuristic` under rule sets drawn at random, extreme ones included.

    python scripts/soundness.py --sets 200 --deals 20000 --seed 1

Each rule set is played as `manpan compare` plays it, so `expert` is first adapted if it needs to be. The deals are not
the ones on which that was decided. The script fails if `expert` is clearly behind under any of the rule sets.
"""

import argparse
import json
import sys
import tempfile
import time
from collections import Counter

import numpy as np

import manpan
from manpan.games.random_rules import any_rules
from manpan.games.registry import GAMES, find_game

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--sets", type=int, default=200, help="The games take turns.")
    parser.add_argument("--deals", type=int, default=20_000)
    parser.add_argument("--seed", type=int, default=1)
    options, counts = parser.parse_args(), Counter[str]()
    for number in range(options.sets):
        game, started = find_game(list(GAMES)[number % len(GAMES)]), time.process_time()
        rules = game.differences(any_rules(game, np.random.default_rng([options.seed, number])))
        size = {"rounds": options.deals, "seed": options.seed, "tables": "none", "no_report": True}
        with tempfile.TemporaryDirectory() as out:
            found = manpan.compare(["expert", "heuristic"], game=game.name, rules=rules, out=out, **size).data
        edge = manpan.Estimate(**found["pairs"][0]["edge"])
        verdict = "behind" if edge.ends[1] < 0 else "ahead" if edge.ends[0] > 0 else "level"
        made = found["strategies"][0]["weights"]["adapted"]
        adapted = "as shipped" if not made else "heuristic stands in" if made[0]["stand_in"] else "adapted"
        counts.update([verdict, adapted])
        shown = json.dumps(rules) if verdict == "behind" else f"{len(rules)} settings changed"
        seconds = time.process_time() - started
        print(
            f"{number} {game.name}: {edge.value:+.2f}, {verdict}, {adapted}, {seconds:.0f} CPU s; {shown}", flush=True
        )
    print(dict(counts))
    sys.exit(bool(counts["behind"]))
