"""Check that the intervals cover the truth as often as they claim, and print Markdown tables.

    python scripts/calibrate.py [figures] [changes] [edges] [luck] [looks] [precision] [diffs] [quantiles]
        [audits] [planted] [economies] [--repeats 1000]

Each repeat has deals of its own, and the truth is the figure from all the deals together. An end or a row that is
missing excludes nothing, so it covers. Play and estimators are the product's own.
"""

import argparse
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import accumulate
from operator import itemgetter
from pathlib import Path
from statistics import fmean, median, variance

import joblib
import mock_service
import numpy as np
import polars as pl

import manpan
from manpan.analysis import edge
from manpan.analysis.batch import Batch
from manpan.analysis.changes import IndependentChanges, mark_clear
from manpan.analysis.edge import RESULT_COLUMNS, Results, edge_work
from manpan.analysis.in_memory import measured
from manpan.analysis.measuring import Measuring, Read
from manpan.analysis.named import Figure
from manpan.analysis.points import SHAPES
from manpan.analysis.precision import Precision
from manpan.analysis.runs import measuring_everything, measuring_headline
from manpan.analysis.summary import Key, Summary
from manpan.analysis.worlds import Books, measures_of
from manpan.engine.game import Game
from manpan.jobs.asked import Asked
from manpan.jobs.request import Request
from manpan.jobs.resolve import plan_for
from manpan.jobs.sizing import Sizing
from manpan.optimise.varied import BASELINE
from manpan.players.player import Player
from manpan.players.spec import parse_player
from manpan.report.run.figures import Figures
from manpan.simulate.halt import Halt
from manpan.simulate.plan import Plan
from manpan.simulate.runner import Runner
from manpan.simulate.service.plan import BOOKS, Service
from manpan.simulate.service.world import play_days
from manpan.simulate.shard import Work, play_shard
from manpan.simulate.workers import Workers
from manpan.stats.controls import controlled_ratio
from manpan.stats.decisions import holm
from manpan.stats.estimate import ALPHA, Estimate
from manpan.stats.ratios import Statistic, ratio
from manpan.studies.balance.design import MAIN, Balance
from manpan.studies.balance.measure import Effects, panel_parts, summarise_skill
from manpan.studies.compare import measure as compare
from manpan.studies.compare.design import Comparison
from manpan.studies.compare.luck import event_columns, luck_moments
from manpan.studies.compare.measure import Standings, yardstick_work
from manpan.studies.economy.service import asked_service

FIRST_SEED = 1_000_000


_NONE = Estimate(None, None, None, 0)
SIZES = (5, 50, 300, 1000, 3000)
"""In matches."""


def deals(rounds: int, **options: object) -> Plan:
    given = {"rounds": rounds, "events": "none", "players": "heuristic", **options}
    return plan_for(Request.of(manpan.run, given), 1)


def parse_players(game: Game, specs: Sequence[str]) -> list[Player]:
    return [parse_player(game, spec) for spec in specs]


def repeat(plan: Plan, trial: Callable[[Plan], object], repeats: int) -> list:
    tasks = (joblib.delayed(trial)(replace(plan, seed=FIRST_SEED + number)) for number in range(repeats))
    return joblib.Parallel(-1, backend="threading")(tasks)


def coverage(found: Sequence[Estimate], truth: float) -> float:
    return fmean(low - 1e-9 <= truth <= high + 1e-9 for low, high in (each.ends for each in found))


def covered(found: Sequence[Estimate], truth: float) -> str:
    return f"{coverage(found, truth):.1%}"


def played(work: Work, matches: range | None = None) -> object:
    return play_shard(work, matches or range(work.arms[0].matches), Halt()).result


Estimates = dict[str, Estimate]
Job = tuple[Callable[[range], Summary], Callable[[Summary], Estimates]]
"""How to summarise some matches, and how to get every estimate from a summary."""


def at_every_size(title: str, job: Job, sizes: Sequence[int], repeats: int) -> None:
    """Print a row with the mean and the lowest coverage of the job's figures at each size."""
    summarise, estimates = job

    def sample(first: int, size: int) -> tuple[Summary, Estimates]:
        summary = summarise(range(first, first + size))
        return summary if size == sizes[-1] else Summary(), estimates(summary)

    found, first = {}, 0
    for size in sizes:
        tasks = (joblib.delayed(sample)(first + number * size, size) for number in range(repeats))
        found[size] = joblib.Parallel(-1)(tasks)
        first += repeats * size
    truths = estimates(sum((summary for summary, _ in found[sizes[-1]]), Summary()))
    cells = []
    for size, samples in found.items():
        shares = {
            name: coverage([own.get(name, _NONE) for _, own in samples], truth.value)
            for name, truth in truths.items()
            if truth.value is not None and truth.low != truth.high
        }
        worst = sorted(shares, key=shares.__getitem__)[:3]
        print(f"{title}, {size}:", *(f"{name} {shares[name]:.1%}" for name in worst), file=sys.stderr)
        cells.append(f"{fmean(shares.values()):.1%}, {shares[worst[0]]:.1%}")
    print(f"| {title} | {len(shares)} | {' | '.join([*cells, *[''] * (len(SIZES) - len(cells))])} |", flush=True)


def heading(title: str) -> None:
    print(f"| {title} | Figures | {' | '.join(f'{size:,}' for size in SIZES)} |\n|---|{'--:|' * (len(SIZES) + 1)}")


def leaves(data: object, name: str = "") -> Iterator[tuple[str, Estimate]]:
    """Every estimate in some JSON, by its path."""
    if isinstance(data, dict) and "low" in data:
        yield name, Estimate(**data)
    elif isinstance(data, dict | list):
        for key, each in data.items() if isinstance(data, dict) else enumerate(data):
            yield from leaves(each, f"{name}/{key}")


def reader(arms: dict[str, Plan]) -> Read:
    return lambda arm, matches, columns: played(Work([arms[arm]], Measuring(columns, itemgetter(0))), matches)


def sized(length: int, **options: object) -> Plan:
    return replace(deals(10**8, seed=FIRST_SEED, **options), match_rounds=length)


def a_run(plan: Plan) -> Job:
    def estimates(summary: Summary) -> Estimates:
        return dict(leaves(Figures(plan, summary).to_json()))

    return partial(played, Work([plan], measuring_everything(plan))), estimates


def figures(repeats: int) -> None:
    heading("All of a run's figures")
    room = {"fee_percent": 5, "refills": 1, "bankroll": 20_000}
    for title, plan, sizes in (
        ("Matgo, single rounds", sized(1), SIZES),
        ("Matgo, `expert`, single rounds", sized(1, players="expert"), SIZES[:-1]),
        ("Matgo, matches of 100", sized(100), SIZES[:2]),
        ("Matgo with a fee and a refill, matches of 10", sized(10, rules=room), SIZES[:3]),
        ("Go-Stop, single rounds", sized(1, game="gostop"), SIZES),
        ("Hoola, matches of 10", sized(10, game="hoola"), SIZES[:3]),
    ):
        at_every_size(title, a_run(plan), sizes, repeats)


def a_change(plan: Plan, rules: dict[str, object]) -> Job:
    arms = {BASELINE: plan, "variant": replace(plan, rules={**plan.rules, **rules})}

    def estimates(summary: Summary) -> Estimates:
        effects = Effects(summary, "variant", arms["variant"], Effects(summary, BASELINE, plan, None, MAIN), MAIN)
        return {name: effects.change(name) for name in effects.changes}

    return lambda matches: Summary([matches], panel_parts(arms, MAIN, reader(arms), matches)), estimates


def changes(repeats: int) -> None:
    heading("All of a variant's changes")
    for title, plan, rules, sizes in (
        ("single rounds", sized(1), {"three_ppeok_points": 0}, SIZES),
        ("single rounds", sized(1), {"pibak_limit": 5}, SIZES),
        ("single rounds", sized(1), {"gobak_multiplier": 1}, SIZES),
        ("`expert`, single rounds", sized(1, players="expert"), {"three_ppeok_points": 0}, SIZES[:-1]),
        ("matches of 20", sized(20), {"target_score": 3}, SIZES[:3]),
    ):
        ((key, value),) = rules.items()
        at_every_size(f"`{key}={value}`, {title}", a_change(plan, rules), sizes, repeats)


def a_comparison(plan: Plan, specs: Sequence[str]) -> Job:
    study = Comparison(plan=plan, players=parse_players(plan.game, specs))

    def summarise(matches: range) -> Summary:
        yardstick = played(yardstick_work(study, 1, len(matches)), matches)
        return compare.summarise(study, reader(study.arms()), matches) + Summary((), {Key("yardstick"): yardstick})

    def estimates(summary: Summary) -> Estimates:
        yardsticks = {"1": summary.moments(Key("yardstick"))}
        found = Standings(replace(study, plan=replace(plan, matches=summary.size), yardstick_sums=yardsticks), summary)
        return {"edge": found.edge((0, 1)), "win_rate": found.win_rate((0, 1)), **found.parts((0, 1))}

    return summarise, estimates


def skill(plan: Plan) -> Job:
    stronger, weaker = parse_players(plan.game, ["heuristic", "greedy"])
    study = Balance(plan=plan, variants=[], stronger=stronger, weaker=weaker)

    def estimates(summary: Summary) -> Estimates:
        effects = Effects(summary, BASELINE, plan, None, MAIN)
        return {"rounds_to_be_ahead": effects.rounds_to_lead(), "skill_share": effects.estimate("skill_share")}

    return partial(summarise_skill, study, [BASELINE], reader(study.skill_arms(BASELINE))), estimates


def edges(repeats: int) -> None:
    heading("An edge, its parts and the win rate")
    for game, specs in (
        ("matgo", ("heuristic", "greedy")),
        ("matgo", ("heuristic", "heuristic:calls_go=false")),
        ("matgo", ("greedy:goes=3", "greedy:goes=4")),
        ("hoola", ("heuristic", "greedy")),
    ):
        title = f"{game.title()}, `{specs[0]}` over `{specs[1]}`"
        at_every_size(title, a_comparison(sized(1, game=game), specs), SIZES, repeats)
    at_every_size("Matgo, skill's share and the rounds to be ahead", skill(sized(1)), SIZES, repeats)


def adjusted(plan: Plan, players: list[Player]) -> tuple[Statistic, Statistic]:
    def measure(batches: Sequence[Batch]) -> tuple[Statistic, Statistic]:
        results = Results.in_turn(batches)
        plain = ratio(results.edge())
        return controlled_ratio(luck_moments(plan, batches, results)).like(plain), plain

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
        shares = " | ".join(
            covered([statistic.estimate() for statistic in statistics], truth.value) for statistics in both
        )
        after, before = (variance(statistic.value for statistic in statistics) for statistics in both)
        print(
            f"| {game.title()}, `{specs[0]}` over `{specs[1]}` | {rounds} | {shares} | {before / after:.1f} |",
            flush=True,
        )


def looks(repeats: int) -> None:
    plan = deals(32_000)
    players = parse_players(plan.game, ["random", "random:dice=1"])
    early = Comparison(plan=plan, players=players, until_decided=True)
    stops = list(early.looks())

    def false_winners(plan: Plan) -> tuple[bool, bool, bool]:
        parts = [played(edge_work(plan, *players), range(*ends)) for ends in zip([0, *stops], stops, strict=False)]
        first, *later = statistics = list(map(ratio, accumulate(parts)))
        extended = Sizing(extended_from=stops[0]).sequence
        return (
            any(early.sequence(statistic.units).p_value(statistic) < ALPHA for statistic in statistics),
            first.p_value < ALPHA or any(extended.p_value(statistic) < ALPHA for statistic in later),
            any(statistic.p_value < ALPHA for statistic in statistics),
        )

    print(f"| Two equal players, {len(stops)} looks from 1,000 to 32,000 deals | False winners |\n|---|--:|")
    ways = ("`--until-decided`", "Extended with `--resume` at every look", "The usual interval at every look")
    for way, found in zip(ways, zip(*repeat(plan, false_winners, repeats), strict=True), strict=True):
        print(f"| {way} | {fmean(found):.1%} |", flush=True)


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
        ("matgo", 1, "mean_points", 3),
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


def finds_a_change(plan: Plan) -> bool:
    """Whether `diff` calls any change clear between this run and one with another seed."""
    measures, before = plan.catalogue.scalars | SHAPES, None
    for each in (plan, replace(plan, seed=plan.seed + FIRST_SEED)):
        before = IndependentChanges(played(Work([each], measuring_everything(each))), measures, before, False)
    mark_clear([before])
    return bool(before.clear)


def diffs(repeats: int) -> None:
    print("| `diff` of two seeds | Matches | Tries that find a change |\n|---|--:|--:|")
    room = {"fee_percent": 5, "refills": 1, "bankroll": 20_000}
    for title, plan, sizes in (
        ("Matgo, single rounds", sized(1), (50, 1000, 10_000)),
        ("Matgo with a fee and a refill, matches of 10", sized(10, rules=room), (50, 1000)),
        ("Go-Stop, single rounds", sized(1, game="gostop"), (3000,)),
        ("Hoola, matches of 10", sized(10, game="hoola"), (300,)),
    ):
        for size in sizes:
            found = repeat(replace(plan, matches=size), finds_a_change, repeats)
            print(f"| {title} | {size:,} | {fmean(found):.1%} |", flush=True)


def asked_quantiles(seed: int, matches: int) -> Estimates:
    with tempfile.TemporaryDirectory() as folder:
        given = {"matches": matches, "match_rounds": 10, "events": "none", "jobs": 1, "no_report": True}
        run = manpan.run(players="heuristic", seed=seed, out=f"{folder}/run", **given)
        asked = manpan.ask(run.folder, measure="net", by="is_dealer", quantile=[0.1, 0.5, 0.99], jobs=1, no_report=True)
    return {name: each for name, each in leaves(asked.data) if "quantiles" in name}


def quantiles(repeats: int) -> None:
    print("| `ask --quantile`: matches of 10 | Mean coverage | Lowest coverage |\n|--:|--:|--:|")
    truths = asked_quantiles(0, 300_000)
    for size in (30, 500):
        found = joblib.Parallel(-1)(joblib.delayed(asked_quantiles)(FIRST_SEED + n, size) for n in range(repeats))
        shares = [coverage([each[name] for each in found], truth.value) for name, truth in truths.items()]
        print(f"| {size} | {fmean(shares):.1%} | {min(shares):.1%} |", flush=True)


def audited(log: mock_service.Log, game: str, rules: dict[str, object]) -> dict:
    with tempfile.TemporaryDirectory() as folder:
        description = mock_service.save(Path(folder), *log, game=game, rules=rules)
        live = manpan.import_log(description, out=f"{folder}/live", no_report=True, jobs=1)
        return manpan.audit(live.folder, no_report=True, jobs=1).data


def alarms_in(data: dict) -> tuple[bool, bool, bool]:
    """Whether the audit finds fault with the settlements, the shuffle and a pair."""
    settlement = [data["settlement"][name] for name in ("wrong", "not_replayed", "balance_gaps")]
    return any(settlement), data["shuffle"]["biased"], bool(data["pairs"])


def honest(game: str, seats: int, sittings: int, seed: int) -> tuple[float, ...]:
    """Sixteen accounts of mixed skill, who meet at random."""
    rules = {"bankroll": 10**7, "fee_percent": 5}
    data = audited(
        mock_service.played(game, rules, mock_service.population(sittings, 16, seats, seed), 10, seed), game, rules
    )
    return alarms_in(data)


def skill_covered(game: str, seats: int, seed: int) -> float:
    """Every account is the same player, and the first deal goes to any of them, so each one's true skill is 0."""
    rules = {"bankroll": 10**7}
    with tempfile.TemporaryDirectory() as folder:
        given = {"matches": 100, "match_rounds": 10, "events": "all", "jobs": 1, "no_report": True}
        run = manpan.run(game=game, rules=rules, players="heuristic", seed=seed, out=f"{folder}/run", **given)
        rounds, events = mock_service.of_run(run.folder)
    accounts = audited((mock_service.with_accounts(rounds, seats, 30), events), game, rules)["accounts"]["busiest"]
    return coverage([Estimate(**each["skill"]) for each in accounts], 0)


def audits(repeats: int) -> None:
    print("| Honest log | Rounds | Settlements | Shuffle | Pairs | Coverage of skill |\n|---|--:|--:|--:|--:|--:|")
    for game, seats, sittings in (("matgo", 2, 200), ("gostop", 3, 60), ("hoola", 4, 30)):
        seeds = range(FIRST_SEED, FIRST_SEED + repeats)
        rung = joblib.Parallel(-1)(joblib.delayed(honest)(game, seats, sittings, seed) for seed in seeds)
        skills = joblib.Parallel(-1)(joblib.delayed(skill_covered)(game, seats, seed) for seed in seeds[::5])
        shares = [*map(fmean, zip(*rung, strict=True)), fmean(skills)]
        print(f"| {game} | {10 * sittings:,} | {' | '.join(f'{each:.1%}' for each in shares)} |", flush=True)


def found_alone(fault: str, seed: int) -> bool:
    rules, place = {"bankroll": 10**7}, ("setting", "joker", "pair").index(fault)
    tables = mock_service.population(400 if fault == "setting" else 1000, 60, 2, seed, dumps=12 * (fault == "pair"))
    rig = mock_service.joker_to_the_poorest(0.06) if fault == "joker" else None
    served = rules | ({"pibak_limit": 6} if fault == "setting" else {})
    data = audited(mock_service.played("matgo", served, tables, 10, seed, rig), "matgo", rules)
    named = data["settlement"]["explained_by"], [(each["from"], each["to"]) for each in data["pairs"]]
    truth = {"setting": ({"pibak_limit": 6}, []), "joker": (None, []), "pair": (None, [("user0", "user1")])}[fault]
    return named == truth and alarms_in(data) == tuple(each == place for each in range(3))


def planted(repeats: int) -> None:
    print("| Planted fault | Found, and nothing else |\n|---|--:|")
    for fault in ("setting", "joker", "pair"):
        found = joblib.Parallel(-1)(joblib.delayed(found_alone)(fault, FIRST_SEED + n) for n in range(repeats))
        print(f"| {fault} | {sum(found)} of {repeats} |", flush=True)


SERVICES = {
    "the example, a tenth as large, with `heuristic` and `greedy`": {
        "groups.beginner": {"count": 60, "joining": 1, "player": "greedy", "cushion": 100},
        "groups.regular": {"count": 30},
        "groups.shark": {"count": 10, "player": "heuristic"},
    },
    "16 accounts, no cap on wins, and rare refills": {
        "groups.beginner": {"count": 8, "joining": 0, "player": "greedy", "bankroll": "200만", "cushion": 100},
        "groups.regular": {"count": 4, "bankroll": "300만"},
        "groups.shark": {"count": 4, "player": "heuristic"},
        "rules": {"win_cap": 0, "mission_rate": 0.5},
    },
}


def economies(repeats: int) -> None:
    """Each repeat has the default ten worlds, of ten days. The variant doubles the fee of the middle channel."""
    print("| Service | Figures: mean, and lowest | Changes: mean, and lowest | False findings |\n|---|--:|--:|--:|")
    for title, changes in SERVICES.items():
        rules = {f"{place}.{key}": value for place, own in changes.items() for key, value in own.items()}
        given = {"config": Path(__file__).parent.parent / "configs/economy/service.toml", "rules": rules, "days": 10}
        service = replace(asked_service(Asked(Request.of(manpan.economy, given))), tables=False, seed=FIRST_SEED)
        arms = service, service.changed({"channels.middle.fee_percent": 14}, {})
        measures = measures_of(service)
        base, other = (
            {
                name: [np.concatenate(each) for each in zip(*(part[name] for part in parts), strict=True)]
                for name in measures
            }
            for parts in (
                joblib.Parallel(-1)(joblib.delayed(world_sums)(arm, n) for n in range(repeats)) for arm in arms
            )
        )
        levels, deltas, false = {}, {}, np.zeros((repeats, len(measures)))
        for place, (name, measure) in enumerate(measures.items()):
            tens = [list(zip(*(each.reshape(-1, 10) for each in arm[name]), strict=True)) for arm in (base, other)]
            was, now = (arm[name][0].sum() / (arm[name][1].sum() or 1) for arm in (base, other))
            levels[name] = coverage(list(map(measure.of, tens[0])), was)
            paired = [measure.change(after, before) for before, after in zip(*tens, strict=True)]
            deltas[name] = coverage([each.estimate() for each in paired], now - was)
            false[:, place] = [
                measure.change(*pair).p_value for pair in zip(tens[0], [*tens[0][1:], tens[0][0]], strict=True)
            ]
        cells = (
            f"{fmean(each.values()):.1%}, {min(each.values()):.1%} (`{min(each, key=each.get)}`)"
            for each in (levels, deltas)
        )
        print(
            f"| {title} |",
            " | ".join(cells),
            f"| {fmean(min(holm(each)) < ALPHA for each in false.tolist()):.1%} |",
            flush=True,
        )


def world_sums(service: Service, repeat: int) -> dict:
    worlds = [play_days(service, 10 * repeat + n, range(service.days), None, Halt()).result.books for n in range(10)]
    books = Books(service, {name: pl.concat(each[name] for each in worlds) for name in BOOKS})
    return {name: books.sums(each) for name, each in measures_of(service).items()}


if __name__ == "__main__":
    checks = {
        check.__name__: check
        for check in (figures, changes, edges, luck, looks, precision, diffs, quantiles, audits, planted, economies)
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checks", nargs="*", help=", ".join(checks))
    parser.add_argument("--repeats", type=int, default=1000)
    options = parser.parse_args()
    for name in options.checks or checks:
        checks[name](options.repeats)
        print()
