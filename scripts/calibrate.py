"""Check that the intervals cover the truth as often as they claim, and print Markdown tables.

    python scripts/calibrate.py [edges] [looks] [changes] [--repeats 1000]

Each repeat has a seed of its own. The truth is the figure from all repeats together, whose error is a thirtieth
of one repeat's at 1,000 repeats. Play and estimators are the product's own, without its files.
"""

import argparse
import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial, reduce
from itertools import count
from operator import add
from statistics import fmean

import joblib

from manpan.analysis.tally import units
from manpan.players.player import Player
from manpan.players.spec import parse_players
from manpan.simulate.plan import Plan
from manpan.simulate.request import Request
from manpan.simulate.round_loop import Halt
from manpan.simulate.shard import play_shard
from manpan.stats.estimate import ALPHA, Estimate
from manpan.stats.moments import Moments
from manpan.stats.ratios import FEW_UNITS, Fit, change, paired_share, ratio
from manpan.store.tables import Block
from manpan.studies.compare.design import Comparison, sequence_for
from manpan.studies.compare.measure import PARTS, pair_columns, parts_of
from manpan.studies.edge import play_nets, play_seatings
from manpan.studies.seatings import results_in, summed

FIRST_SEED = 1_000_000


def deals(rounds: int, **options: object) -> Plan:
    return Request.of(None, {"rounds": rounds, "events": "none", **options}).plan(1)


def repeat(plan: Plan, trial: Callable[[Plan], object], repeats: int) -> list:
    tasks = (joblib.delayed(trial)(replace(plan, seed=FIRST_SEED + number)) for number in range(repeats))
    return joblib.Parallel(-1, backend="threading")(tasks)


def coverage(samples: Sequence[Moments], fit: Callable[[Moments], Fit]) -> float:
    truth = fit(reduce(add, samples)).value
    return fmean(found.low <= truth <= found.high for found in (fit(sample).estimate() for sample in samples))


def covered(found: Sequence[Estimate], truth: float) -> str:
    return f"{fmean(each.low <= truth <= each.high for each in found):.1%}"


def compared(plan: Plan, players: list[Player]) -> dict[str, Moments]:
    matches = range(plan.matches)
    tables = [plan.seating(players[0], seat, players[1]) for seat in range(plan.seats)]
    blocks = [Block.of_shard(table, play_shard(table, matches, Halt())) for table in tables]
    columns = pair_columns(summed([results_in(*each) for each in zip(blocks, count())]), plan.rules["point_value"])
    own = Comparison(plan, players, False).yardstick_plan(1, plan.matches)
    nets = play_nets(own, range(own.matches), Halt())
    return {name: Moments.of(each) for name, each in (columns | {"yardstick": (nets.winnings, nets.wins)}).items()}


def edges(repeats: int) -> None:
    print("| At 5,000 deals | Edge | Win rate | More often | Bigger | Smaller | Win rate's gain from pairing |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    for game, preset, specs in (
        ("matgo", "plain", ("greedy", "random")),
        ("matgo", "plain", ("heuristic", "greedy")),
        ("matgo", "plain", ("heuristic", "heuristic:calls_go=false")),
        ("hoola", "standard", ("heuristic", "greedy")),
    ):
        plan = deals(5000, game=game, preset=preset)
        samples = repeat(plan, partial(compared, players=parse_players(plan.game, specs)), repeats)
        whole = {name: reduce(add, (sample[name] for sample in samples)) for name in samples[0]}
        truth, *parts = (parts_of(each["parts"], plan.seats, ratio(each["yardstick"])) for each in (whole, *samples))
        wins = ratio(whole["win_rate"])
        cells = [
            f"{coverage([sample['edge'] for sample in samples], ratio):.1%}",
            covered([paired_share(sample["win_rate"]) for sample in samples], wins.value),
            *(covered([each[name].estimate() for each in parts], truth[name].value) for name in PARTS[:3]),
            f"{wins.value * (1 - wins.value) / whole['win_rate'].sums[(1,)] / wins.error**2:.1f}×",
        ]
        print(f"| {game.title()}, `{specs[0]}` over `{specs[1]}` | {' | '.join(cells)} |", flush=True)


def looks(repeats: int) -> None:
    plan = deals(20_000)
    players = parse_players(plan.game, ["random", "random:dice=1"])
    stops = list(Comparison(plan, players, until_decided=True).looks())

    def false_winners(plan: Plan) -> tuple[bool, bool]:
        parts = [play_seatings(plan, *players, range(*ends), Halt()) for ends in zip([0, *stops], stops, strict=False)]
        fits = [ratio(reduce(add, parts[:count])) for count in range(1, len(parts) + 1)]
        return any(sequence_for(plan).p_value(fit) < ALPHA for fit in fits), any(fit.p_value < ALPHA for fit in fits)

    ours, usual = map(fmean, zip(*repeat(plan, false_winners, repeats), strict=True))
    print(f"| `random` against `random:dice=1`, {len(stops)} looks up to 20,000 deals | False winners |\n|---|--:|")
    print(f"| `--until-decided` | {ours:.1%} |\n| The usual interval at the same looks | {usual:.1%} |", flush=True)


def changes(repeats: int) -> None:
    print(
        "| Change | Deals | Figure | Coverage | Flagged as unreliable | Deals "
        "saved by pairing |\n|---|--:|---|--:|--:|--:|"
    )
    for rounds, variants in ((20_000, {"pibak_limit": 5, "gobak_multiplier": 1}), (1000, {"three_ppeok_points": 0})):
        plan = deals(rounds)
        measures = [
            plan.game.catalogue(plan.rules).scalars[name]
            for name in ("money_per_round", "mean_points", "dealer_win_rate")
        ]

        def arm(plan: Plan, measures=measures) -> dict:
            return units(Block.of_shard(plan, play_shard(plan, range(plan.matches), Halt())), measures)

        def paired(plan: Plan, variants=variants, arm=arm) -> dict:
            baseline = arm(plan)
            arms = {
                f"{name}={value}": arm(replace(plan, rules={**plan.rules, name: value}))
                for name, value in variants.items()
            }
            return {
                (variant, name): (
                    Moments.of((*own[name], *baseline[name]), skew=True),
                    Moments.of(own[name]),
                    Moments.of(baseline[name]),
                )
                for variant, own in arms.items()
                for name in own
            }

        results = repeat(plan, paired, repeats)
        for key in results[0]:
            samples, *apart = zip(*(result[key] for result in results), strict=True)
            flagged = fmean(0 < sample.differing < FEW_UNITS or change(sample).too_skewed for sample in samples)
            gain = (
                math.hypot(*(ratio(reduce(add, each)).error for each in apart)) / change(reduce(add, samples)).error
            ) ** 2
            print(
                f"| `{key[0]}` | {rounds:,} | `{key[1]}` | {coverage(samples, change):.1%} "
                f"| {flagged:.0%} | {gain:,.0f}× |",
                flush=True,
            )


if __name__ == "__main__":
    checks = {check.__name__: check for check in (edges, looks, changes)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checks", nargs="*", help=", ".join(checks))
    parser.add_argument("--repeats", type=int, default=1000)
    options = parser.parse_args()
    for name in options.checks or checks:
        checks[name](options.repeats)
        print()
