"""Check that the intervals cover the truth as often as they claim, and print Markdown tables.

    python scripts/calibrate.py [edges] [luck] [looks] [precision] [changes] [quantiles] [--repeats 1000]

Each repeat has a seed of its own. The truth is the figure from all repeats together, whose error is a thirtieth
of one repeat's at 1,000 repeats. Play and estimators are the product's own, without its files.
"""

import argparse
import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial, reduce
from itertools import product
from operator import add, methodcaller
from statistics import fmean, median, variance

import joblib

import manpan
from manpan.analysis.batch import Batch
from manpan.analysis.measuring import Measuring
from manpan.analysis.named import Figure
from manpan.analysis.points import SPREAD, TOP_SHARE, Points
from manpan.analysis.precision import Precision
from manpan.analysis.runs import measuring_everything, measuring_headline
from manpan.analysis.summary import Key, Summary
from manpan.players.player import Player
from manpan.players.spec import parse_players
from manpan.simulate.halt import Halt
from manpan.simulate.plan import Plan
from manpan.simulate.request import Request
from manpan.simulate.resolve import plan_for
from manpan.simulate.runner import Runner
from manpan.simulate.shard import Work, play_shard
from manpan.simulate.workers import Workers
from manpan.stats.controls import controlled_ratio
from manpan.stats.estimate import ALPHA, Estimate
from manpan.stats.moments import Moments
from manpan.stats.ratios import FEW_UNITS, Fit, change, combination, paired_share, ratio
from manpan.studies import edge
from manpan.studies.balance.measure import panel_parts
from manpan.studies.compare.design import Comparison, sequence_for
from manpan.studies.compare.luck import event_columns, luck_moments
from manpan.studies.compare.measure import PARTS, pair_moments, parts_of, yardstick_work
from manpan.studies.edge import RESULT_COLUMNS, Results, edge_work
from manpan.studies.figures import measured

FIRST_SEED = 1_000_000


def deals(rounds: int, **options: object) -> Plan:
    return plan_for(Request.of(manpan.run, {"rounds": rounds, "events": "none", **options}), 1)


def repeat(plan: Plan, trial: Callable[[Plan], object], repeats: int) -> list:
    tasks = (joblib.delayed(trial)(replace(plan, seed=FIRST_SEED + number)) for number in range(repeats))
    return joblib.Parallel(-1, backend="threading")(tasks)


def coverage(samples: Sequence[Moments], fit: Callable[[Moments], Fit]) -> float:
    truth = fit(reduce(add, samples)).value
    return fmean(found.low <= truth <= found.high for found in (fit(sample).estimate() for sample in samples))


def covered(found: Sequence[Estimate], truth: float) -> str:
    return f"{fmean(each.low <= truth <= (math.inf if each.high is None else each.high) for each in found):.1%}"


def played(work: Work, matches: range | None = None) -> object:
    return play_shard(work, matches or range(work.arms[0].matches), Halt()).result


def compared(plan: Plan, players: list[Player]) -> dict[str, Moments]:
    measuring = Measuring(RESULT_COLUMNS, lambda batches: pair_moments(Results.in_turn(batches)))
    yardstick = yardstick_work(Comparison(plan, players, False, False, False, False), 1, plan.matches)
    return played(Work(plan.seatings(*players), measuring)) | {"yardstick": played(yardstick)}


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


def adjusted(plan: Plan, players: list[Player]) -> tuple[Fit, Fit]:
    def measure(batches: Sequence[Batch]) -> tuple[Fit, Fit]:
        results = Results.in_turn(batches)
        return controlled_ratio(luck_moments(batches, results)), ratio(results.edge())

    return played(Work(plan.seatings(*players), Measuring(RESULT_COLUMNS | event_columns(plan), measure)))


def luck(repeats: int) -> None:
    """The truth is the plain edge on other deals, so a bias in the adjustment would show."""
    print("| `--adjust-luck` | Deals | Coverage | Without it | Variance divided by |\n|---|--:|--:|--:|--:|")
    for game, preset, specs, rounds in (
        ("matgo", "plain", ("expert", "heuristic"), 300),
        ("hoola", "standard", ("heuristic", "greedy"), 100),
    ):
        plan = deals(rounds, game=game, preset=preset, events="all")
        players = parse_players(plan.game, specs)
        both = list(zip(*repeat(plan, partial(adjusted, players=players), repeats), strict=True))
        many = replace(plan, matches=rounds * repeats, seed=0)
        with Workers() as workers:
            (truth,) = edge.edges(Runner(workers), many, players[:1], players[1])
        shares = " | ".join(covered([fit.estimate() for fit in fits], truth.value) for fits in both)
        after, before = (variance(fit.value for fit in fits) for fits in both)
        print(
            f"| {game.title()}, `{specs[0]}` over `{specs[1]}` | {rounds} | {shares} | {before / after:.1f} |",
            flush=True,
        )


def looks(repeats: int) -> None:
    plan = deals(20_000)
    players = parse_players(plan.game, ["random", "random:dice=1"])
    stops = list(
        Comparison(plan, players, until_decided=True, adjust_luck=False, gauntlet=False, reported=False).looks()
    )

    def false_winners(plan: Plan) -> tuple[bool, bool]:
        parts = [played(edge_work(plan, *players), range(*ends)) for ends in zip([0, *stops], stops, strict=False)]
        fits = [ratio(reduce(add, parts[:count])) for count in range(1, len(parts) + 1)]
        return any(sequence_for(plan).p_value(fit) < ALPHA for fit in fits), any(fit.p_value < ALPHA for fit in fits)

    ours, usual = map(fmean, zip(*repeat(plan, false_winners, repeats), strict=True))
    print(f"| `random` against `random:dice=1`, {len(stops)} looks up to 20,000 deals | False winners |\n|---|--:|")
    print(f"| `--until-decided` | {ours:.1%} |\n| The usual interval at the same looks | {usual:.1%} |", flush=True)


def stopped(plan: Plan, wanted: Precision) -> Summary:
    """A run's summary, at the look where it stops."""
    summary, work = Summary(), Work([plan], measuring_headline(plan))
    for matches in wanted.looks(plan):
        summary += played(work, range(summary.size, matches))
        if wanted.is_met(plan, summary):
            break
    return summary


def precision(repeats: int) -> None:
    """Stopping could bias the repeats' sum, so the truth is from a run of fixed size on other deals."""
    print("| `--precision` | Rounds in a match | Matches taken, median | Coverage |\n|---|--:|--:|--:|")
    for game, length, name, half_width in (
        ("matgo", 1, "dealer_win_rate", 0.01),
        ("matgo", 1, "chongtong_rate", 0.003),
        ("matgo", 1, "mean_points", 1.5),
        ("matgo", 20, "money_per_round", 200),
        ("matgo", 20, "bust_rate", 0.02),
        ("hoola", 1, "hoola_rate", 0.005),
        ("hoola", 20, "mean_points", 1),
    ):
        plan = replace(deals(10**6, game=game), match_rounds=length)
        wanted = Precision.parse([(name, half_width)], plan, plan.matches)
        summaries = repeat(plan, partial(stopped, wanted=wanted), repeats)
        many = replace(plan, matches=sum(each.size for each in summaries), seed=0)
        with Workers() as workers:
            (truth,) = measured(Runner(workers), [many], [Figure(name)])
        share = covered([wanted.widths(plan, each)[0].got for each in summaries], truth[Figure(name)].value)
        taken = median(each.size for each in summaries)
        print(f"| {game.title()}, `{name}={half_width}` | {length} | {taken:,.0f} | {share} |", flush=True)


def variant_summaries(plan: Plan, variants: dict[str, object]) -> Summary:
    """A balance study's summary of its main arms."""
    arms = {"baseline": plan} | {
        f"{key}={value}": replace(plan, rules={**plan.rules, key: value}) for key, value in variants.items()
    }

    def read(arm: str, matches: range, columns: dict) -> Batch:
        return played(Work([arms[arm]], Measuring(columns, lambda batches: batches[0])), matches)

    return Summary(parts=panel_parts(arms, True, read, range(plan.matches)))


def paired_moments(summary: Summary, arm: str, figure: str) -> Moments:
    shapes = {each.name: each for each in (SPREAD, TOP_SHARE)}
    if figure in shapes:
        return Points(summary, arm).paired(shapes[figure], Points(summary, "baseline"))
    return summary.moments(Key(figure, arm))


def changes(repeats: int) -> None:
    print("| Change | Deals | Figure | Coverage | Flagged as unreliable | Gain from pairing |")
    print("|---|--:|---|--:|--:|--:|")
    for rounds, variants in ((20_000, {"pibak_limit": 5, "gobak_multiplier": 1}), (1000, {"three_ppeok_points": 0})):
        summaries = repeat(deals(rounds), partial(variant_summaries, variants=variants), repeats)
        whole = reduce(add, summaries)
        figures = ("money_per_round", "mean_points", "dealer_win_rate", SPREAD.name, TOP_SHARE.name)
        for arm, figure in product((f"{key}={value}" for key, value in variants.items()), figures):
            samples, truth = (
                [paired_moments(each, arm, figure) for each in summaries],
                paired_moments(whole, arm, figure),
            )
            skews = (
                samples if figure in figures[:3] else [paired_moments(each, arm, "mean_points") for each in summaries]
            )
            flagged = fmean(0 < sample.differing < FEW_UNITS or change(sample).too_skewed for sample in skews)
            apart = math.hypot(*(combination(truth, {pair: 1}).error for pair in ((0, 1), (2, 3))))
            share = covered([change(sample).estimate() for sample in samples], change(truth).value)
            gain = (apart / change(truth).error) ** 2
            print(f"| `{arm}` | {rounds:,} | `{figure}` | {share} | {flagged:.0%} | {gain:,.0f}× |", flush=True)


def quantiles(repeats: int) -> None:
    """A whole number's interval holds its ends, so it covers more often than 95%."""
    print("| 10,000 rounds | Median | 90th percentile | 99th percentile | Spread | Top 1%'s share |")
    print("|---|--:|--:|--:|--:|--:|")
    for game, length in product(("matgo", "hoola"), (1, 50)):
        plan = replace(deals(10_000 // length, game=game, rules={"bankroll": 10**6}), match_rounds=length)
        summaries = repeat(
            plan, lambda plan: Summary(parts=played(Work([plan], measuring_everything(plan))).parts), repeats
        )
        truth, *samples = (Points(each, None) for each in (reduce(add, summaries), *summaries))
        figures = [
            *(methodcaller("quantile", level) for level in (0.5, 0.9, 0.99)),
            *(methodcaller("estimate", measure) for measure in (SPREAD, TOP_SHARE)),
        ]
        cells = (covered(list(map(figure, samples)), figure(truth).value) for figure in figures)
        print(f"| {game.title()}, in matches of {length} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    checks = {check.__name__: check for check in (edges, luck, looks, precision, changes, quantiles)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checks", nargs="*", help=", ".join(checks))
    parser.add_argument("--repeats", type=int, default=1000)
    options = parser.parse_args()
    for name in options.checks or checks:
        checks[name](options.repeats)
        print()
