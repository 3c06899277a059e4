"""How like a hidden player are its imitation, `expert` and a fitted `heuristic`? Prints the manual's table.

Each hidden player plays a run, which stands for a log. Every stand-in then plays itself on other deals, under the log's
rules and under changed ones. A cell is its largest error among the game's four figures, as a share of the true figure.
"""

import sys
import tempfile
import time
from pathlib import Path

import manpan

HWATU = ("go_rate", "mean_points", "pibak_rate", "dealer_win_rate")
FIGURES = {"matgo": HWATU, "gostop": HWATU, "hoola": ("stop_call_rate", "mean_points", "hoola_rate", "dealer_win_rate")}
HIDDEN = {
    "matgo": ("greedy:goes=2", "heuristic:go_risk=2,go_distance=2,go_loss=100,go_growth=0.15", "expert:mistakes=0.5"),
    "gostop": ("greedy:goes=2", "heuristic:go_loss=60", "expert:mistakes=0.5"),
    "hoola": ("greedy", "heuristic:stop_confidence=0.85,hold_cards=-4", "expert:mistakes=0.5"),
}
CHANGES = {
    "matgo": ({"target_score": 6}, {"pibak_limit": 5, "shake_multiplier": 3}),
    "gostop": ({"target_score": 4}, {"pibak_limit": 6, "shake_multiplier": 3}),
    "hoola": ({"stop_limit": 8}, {"hoola_multiplier": 3, "thank_you_bak": True}),
}
RICH, LENGTH, MATCHES = {"bankroll": 10**9}, 20, 15_000


def figures(game, player, rules, **options):
    options = {"matches": MATCHES, "seed": 12, "tables": "none"} | options
    result = manpan.run(game=game, players=player, rules=RICH | rules, match_rounds=LENGTH, no_report=True, **options)
    return {name: result.metrics[name].value for name in FIGURES[game]}


def stand_ins(game, hidden, scratch):
    found = {}
    for rounds in (5000, 50_000):
        log = scratch / f"log-{rounds}"
        seen = figures(game, hidden, {}, matches=rounds // LENGTH, seed=11, tables="all", events="all", out=log)
        start = time.monotonic()
        found[f"{rounds:,} rounds"] = manpan.train(imitate=log, seed=1, out=f"{log}-imitation").data["strategy_file"]
        print(f"{game} {hidden}: {rounds:,} rounds took {time.monotonic() - start:.0f} s", file=sys.stderr)
    targets = {name: value for name, value in seen.items() if name != "dealer_win_rate"}
    size = {"matches": 500, "match_rounds": LENGTH}
    fitted = manpan.tune("heuristic", game=game, rules=RICH, fit=targets, seed=1, out=scratch / "fit", **size)
    return found | {"expert": "expert", "--fit": fitted.data["strategy_file"]}


def row(game, hidden, scratch):
    def each_rule_set(player):
        return [figures(game, player, rules, out=tempfile.mkdtemp(dir=scratch)) for rules in ({}, *CHANGES[game])]

    truth, cells = each_rule_set(hidden), []
    for name, player in stand_ins(game, hidden, scratch).items():
        errors = [
            {key: got[key] / true[key] - 1 for key in true}
            for got, true in zip(each_rule_set(player), truth, strict=True)
        ]
        print(f"  {name}:", [{key: f"{error:+.1%}" for key, error in each.items()} for each in errors], file=sys.stderr)
        same, *changed = (max(map(abs, each.values())) for each in errors)
        cells.append(f"{same:.1%}, {max(changed):.1%}")
    return cells


if __name__ == "__main__":
    for game in sys.argv[1:] or FIGURES:
        for hidden in HIDDEN[game]:
            with tempfile.TemporaryDirectory() as scratch:
                print(f"| {game}, `{hidden}` |", " | ".join(row(game, hidden, Path(scratch))), "|", flush=True)
