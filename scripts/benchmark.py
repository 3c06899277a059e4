"""Measure speed and memory, and print a Markdown table. Linux and macOS only.

    python scripts/benchmark.py [SECTION ...] [--repeats 5] [--against COMMIT]

Every figure is for a whole process with a warm cache, unless it says otherwise. A shared machine's speed drifts,
so each is the median of the repeats, with the range beside it. With --against, that commit is installed too, and
takes turns with this checkout in the sections `runs`, `expert`, `widths`, `report`, `small-run` and `first-run`.
To measure with AVX2 alone, set NUMBA_CPU_NAME=haswell and NUMBA_CPU_FEATURES=+avx2.
"""

import argparse
import json
import multiprocessing
import os
import platform
import re
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from statistics import median

import mock_service
import polars as pl
from measured import ROOT, LocalCluster, Usage, file_at, installed, manpan

ROUNDS = 5_000_000
OTHER: dict[str, str] = {}
"""The environment variables that run the commit of --against, if one is given."""
MAIN_JOB, OTHER_MAIN_JOB = "configs/main.toml", Path("other-main.toml")
SERVICE = ROOT / "configs/economy/service.toml"
BOTS = """
from manpan import fast

def plain(view, rng):
    return view.moves[0]

@fast.compiled
def quick(view, rng):
    return view.moves[fast.below(rng, len(view.moves))]

def stuck(view, rng):
    while True:
        pass
"""
BARE_LOOP = """
import sys
from manpan import run
from manpan.simulate.halt import Halt
from manpan.jobs.resolve import plan_for
from manpan.jobs.request import Request
from manpan.simulate.shard import Work, into, play_shard
from manpan.simulate.sinks import Discard

plan = plan_for(Request.of(run, {"game": sys.argv[1], "players": "greedy", "events": "none", "rounds": 2e6}), 1)
print(plan.matches / play_shard(Work([plan], into(Discard)), range(plan.matches), Halt()).seconds)
"""

STEPPING = """
import random, sys, time
import manpan

def by_match(number):
    match = manpan.Match(seed=1, match=number, match_rounds=1)
    while not match.over:
        match.play(random.choice(match.view.moves))

def by_env(number):
    env.reset()
    for agent in env.agent_iter():
        observation, _, ended, _, _ = env.last()
        env.step(None if ended else random.choice(observation["action_mask"].nonzero()[0]))

env, play = manpan.env(), globals()[sys.argv[1]]
play(0)
started = time.process_time()
for number in range(10_000):
    play(number)
print(10_000 / (time.process_time() - started))
"""
PROGRAM = """
import json, random, sys

for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "question":
        print(json.dumps({"move": random.choice(message["view"]["moves"])}), flush=True)
"""

Row = tuple[str, float, str]
"""A measure, its value and the format of that."""


def run(
    rounds: int, *words: object, player: str = "greedy", events: str = "none", report: bool = False, **settings: str
) -> Usage:
    shutil.rmtree("out", ignore_errors=True)
    flags = ["--rounds", rounds, "--events", events, "--seed", 1, "--player", player, "--out", "out"]
    return manpan("run", *flags, *([] if report else ["--no-report"]), *words, **settings)


def warmed(rounds: int, *words: object, **options: object) -> Usage:
    run(100, *words, **options)
    return run(rounds, *words, **options)


def folder_size(folder: str) -> int:
    return sum(file.stat().st_size for file in Path(folder).rglob("*") if file.is_file())


def compared(title: str, measure: Callable[..., Usage], rounds: int) -> Iterator[Row]:
    other, used = measure(**OTHER) if OTHER else None, measure()
    yield f"{title}: rounds per CPU-second", rounds / used.cpu, ",.0f"
    yield f"{title}: peak MB", used.megabytes, ".0f"
    if other:
        yield f"{title}: times as fast as the other commit", other.cpu / used.cpu, ".2f"


def runs() -> Iterator[Row]:
    for game in ("matgo", "hoola"):
        bare = float(subprocess.check_output([sys.executable, "-c", BARE_LOOP, game]))
        yield f"{game.title()} `greedy`, the bare loop: rounds per CPU-second", bare, ",.0f"
        for title, rounds, words, options in (
            ("`greedy`, no events", ROUNDS, (), {}),
            ("`greedy`, all events", ROUNDS, (), {"events": "all"}),
            ("`greedy`, `--tables none` and a report", ROUNDS, ("--tables", "none"), {"report": True}),
            ("`heuristic`, no events", ROUNDS, (), {"player": "heuristic"}),
            ("`expert`, no events", ROUNDS // 5, (), {"player": "expert"}),
        ):
            measure = partial(warmed, rounds, "--game", game, *words, **options)
            yield from compared(f"{game.title()} {title}", measure, rounds)


def expert() -> Iterator[Row]:
    for game in ("matgo", "gostop", "hoola"):
        measure = partial(warmed, 300_000, "--game", game, player="expert", events="all")
        yield from compared(f"{game.title()} `expert`, 300,000 rounds with all events", measure, 300_000)
    for game, seats in (("matgo", 2), ("gostop", 3)):
        used = warmed(30_000, "--game", game, *["--player", "expert"] * (seats - 1), player="expert:endgame=4")
        yield f"{game.title()}, one `expert:endgame=4` among experts: rounds per CPU-second", 30_000 / used.cpu, ",.0f"


def widths() -> Iterator[Row]:
    """The CPU time for an interval of a given width goes as the time taken, times the square of the width reached."""

    def costs(**settings: str) -> dict[str, float]:
        for rounds in (100, 40_000):  # The first study fills the cache.
            shutil.rmtree("out", ignore_errors=True)
            size = ("--rounds", rounds, "--seed", 1, "--no-report", "--out", "out")
            used = manpan("balance", "--player", "expert", *size, "--json", **settings)
        variants = json.JSONDecoder().raw_decode(used.said[used.said.index("{") :])[0]["variants"]
        money = {json.dumps(each["rules"]): each["changes"]["money_per_round"] for each in variants}
        bounded = {name: each for name, each in money.items() if each["low"] is not None and each["low"] < each["high"]}
        return {name: used.cpu * (each["high"] - each["low"]) ** 2 for name, each in bounded.items()}

    if OTHER:
        other, own = costs(**OTHER), costs()
        gain = median(other[name] / own[name] for name in own.keys() & other.keys())
        yield "A bare study: times less CPU time for the same width of a change in money, median variant", gain, ".1f"


def report() -> Iterator[Row]:
    def written(times: int, **settings: str) -> Usage:
        """The first report reads the tables, and keeps their summary for the next."""
        warmed(2 * ROUNDS, **settings)
        return [manpan("report", "out", **settings) for _ in range(times)][-1]

    for times, source in enumerate(("the tables", "the kept summary"), 1):
        yield from compared(f"The report on 10 million rounds, from {source}", partial(written, times), 2 * ROUNDS)


def memory() -> Iterator[Row]:
    for game in ("matgo", "gostop", "hoola"):
        run(100, "--game", game, events="all", report=True)
        flags = ("--game", game, "--matches", 20_000, "--player", "greedy", "--seed", 1, "--out", "out")
        for more in ((), ("--events", "none"), ("--tables", "none"), ("--no-report",)):
            shutil.rmtree("out")
            yield f"`{' '.join(('run --game', game, *more))}`: peak MB", manpan("run", *flags, *more).megabytes, ".0f"
        yield f"{game.title()}, `report` from the tables: peak MB", manpan("report", "out").megabytes, ".0f"


def ask() -> Iterator[Row]:
    run(2 * ROUNDS)
    for words in (
        ("wins", "--by", "dealt_jokers"),
        ("net/100", "--by", "outcome", "--by", "strategy", "--where", "goes>0"),
    ):
        used = manpan("ask", "out", "--measure", *words)
        yield f"`ask --measure {' '.join(words)}` on 10 million rounds: seconds", used.wall, ".1f"
        yield f"`ask --measure {' '.join(words)}` on 10 million rounds: peak MB", used.megabytes, ".0f"


def engine() -> Iterator[Row]:
    for game in ("matgo", "hoola"):
        name, flags = game.title(), ("--game", game)
        one, two = (warmed(4 * ROUNDS, *flags, "--jobs", jobs) for jobs in (1, 2))
        yield f"{name}, 20 million rounds, two workers against one: wall speed-up", one.wall / two.wall, ".2f"
        run(10**6, *flags, events="all")
        yield f"{name} events: bytes a round", folder_size("out/events") / 10**6, ".1f"


def cluster() -> Iterator[Row]:
    """Each figure is the difference between a long job and a short one, which leaves the start-up out."""
    with LocalCluster() as dask:
        for title, events, flags, rounds in (
            ("`--tables none`", "none", ("--tables", "none"), 30_000_000),
            ("tables", "none", (), 6_000_000),
            ("tables and events", "all", (), 3_000_000),
        ):
            _, short, long = (
                dask.costs(run, size, *flags, "--scheduler", dask.address, events=events)
                for size in (10**5, 10**6, 10**6 + rounds)
            )
            client, scheduler, workers, sent = (more - less for more, less in zip(long, short, strict=True))
            yield f"Dask, {title}: the client's CPU time against the workers'", client / workers, ".2%"
            yield f"Dask, {title}: the scheduler's CPU time against the workers'", scheduler / workers, ".2%"
            yield f"Dask, {title}: the client's nanoseconds a round", 1e9 * client / rounds, ".1f"
            yield f"Dask, {title}: the workers' nanoseconds a round", 1e9 * workers / rounds, ",.0f"
            yield f"Dask, {title}: the client's bytes a round", sent / rounds, ".3f"


def gostop() -> Iterator[Row]:
    for player, rounds in (("greedy", ROUNDS), ("heuristic", 2_000_000), ("expert", 200_000)):
        two, three = (warmed(rounds, "--game", game, player=player) for game in ("matgo", "gostop"))
        yield (f"Go-Stop `{player}`: its rate against Matgo's", two.cpu / three.cpu, ".2f")


def strategies() -> Iterator[Row]:
    for game, seats in (("matgo", 2), ("hoola", 4)):
        used = warmed(600, "--game", game, *["--player", "greedy"] * (seats - 1), player="search")
        yield f"{game.title()}, one `search` player: rounds per CPU-second", 600 / used.cpu, ".0f"
    used = warmed(100_000, player="bots.py:plain")
    yield "Matgo, plain Python in both seats: rounds per CPU-second", 100_000 / used.cpu, ",.0f"
    yield "Matgo, plain Python: cores in use", used.cpu / used.wall, ".2f"
    built_in, own = (warmed(2 * ROUNDS, player=player) for player in ("random", "bots.py:quick"))
    yield "A compiled user's `random` against the built-in: CPU time", own.cpu / built_in.cpu, ".2f"


def bots() -> Iterator[Row]:
    for way, title in (("by_match", "`Match`"), ("by_env", "`env`")):
        rate = float(subprocess.check_output([sys.executable, "-c", STEPPING, way]))
        yield f"Matgo, random moves through {title}, start-up aside: rounds per CPU-second", rate, ",.0f"
    Path("program.py").write_text(PROGRAM)
    used = warmed(50_000, "--player", "random", player=f"exec:{shlex.quote(sys.executable)} program.py")
    yield (
        "Matgo, a Python `exec:` program in one seat, its own time included: rounds per CPU-second",
        50_000 / used.cpu,
        ",.0f",
    )
    for game in ("matgo", "hoola"):
        run(10_000, "--game", game, player="random", events="all")
        manpan("review", "out", "--match", 0)
        yield (f"{game.title()}, `review` of 10,000 rounds of `random`: seconds", manpan("review", "out").wall, ".0f")
    for rounds in (20_000, 200_000):
        run(rounds, events="all")
        yield (
            f"`export` of {rounds:,} rounds: peak MB",
            manpan("export", "out", "--out", "out/a.parquet").megabytes,
            ".0f",
        )


def serving() -> Iterator[Row]:
    """One `manpan bot` for each seat answers a run on one worker.

    Start-up is left out, as a long run less a short one.
    """
    spec = f"exec:{shlex.quote(sys.executable)} -m manpan bot expert"
    for game in ("matgo", "gostop", "hoola"):
        _, short, long = (run(n, "--game", game, "--jobs", 1, player=spec, events="all") for n in (20, 20, 2020))
        manpan("export", "out", "--out", "out/moves.parquet")
        answers = len(pl.read_parquet("out/moves.parquet").filter(pl.col("match") >= 20))
        yield f"{game.title()}, `exec:manpan bot expert`: answers a second", answers / (long.wall - short.wall), ",.0f"
    run(200_000, player="heuristic", events="all")
    shutil.rmtree("imitation", ignore_errors=True)
    used = manpan("train", "--imitate", "out", "--seed", 1, "--out", "imitation")
    yield "Imitating 200,000 rounds: seconds", used.wall, ".0f"
    yield "The same: peak MB", used.megabytes, ".0f"
    for game in ("matgo", "gostop", "hoola"):
        run(20_000, "--game", game, player="expert:mistakes=0.5", events="all")
        file = Path(tempfile.mkdtemp(dir="."), "strategy.toml")
        manpan("train", "--imitate", "out", "--seed", 1, "--out", file.parent)
        own, experts = (warmed(300_000, "--game", game, player=each).cpu for each in (file, "expert"))
        yield f"{game.title()}, an imitation's speed, as a share of `expert`'s", experts / own, ".0%"


def learning() -> Iterator[Row]:
    for game, preset, rounds in (("matgo", "plain", 500_000), ("hoola", "standard", 600_000)):
        used = warmed(500_000, "--game", game, player="expert")
        yield f"{game.title()} `expert`: rounds per CPU-second", 500_000 / used.cpu, ",.0f"
        words = ("train", "--game", game, "--preset", preset, "--seed", 7, "--json", "--rounds")
        manpan(*words, 1)
        used, title = manpan(*words, rounds), f"{game.title()} `{preset}`, `train` on {rounds:,} rounds"
        edge = json.loads(used.said[used.said.index("{") :])["edge"]["value"]
        yield f"{title}: CPU seconds", used.cpu, ".0f"
        yield f"{title}: cores in use", used.cpu / used.wall, ".2f"
        yield f"{title}: edge over `heuristic`", edge, "+.2f"


def waiting() -> Iterator[Row]:
    yield "`manpan --help`: seconds", manpan("--help").wall, ".2f"
    yield "1,000 rounds without a report: seconds", warmed(1000).wall, ".2f"
    for game in ("matgo", "gostop", "hoola"):
        with tempfile.TemporaryDirectory() as cache:
            yield (
                f"{game.title()}, first run with its compiling: seconds",
                run(1, "--game", game, player="heuristic", MANPAN_CACHE_DIR=cache).wall,
                ".0f",
            )
    run(1_000_000, player="heuristic")
    yield "The report on a million rounds: seconds", manpan("report", "out").wall, ".1f"
    slowest = 0.0
    for player in ("greedy", "search:rollouts=1000000", "bots.py:stuck"):
        shutil.rmtree("out", ignore_errors=True)
        words = ("run", "--player", player, "--matches", "1e6", "--events", "none", "--out", "out")
        process = subprocess.Popen([sys.executable, "-m", "manpan", *words], stderr=subprocess.DEVNULL)
        time.sleep(4)
        started = time.perf_counter()
        process.send_signal(signal.SIGINT)
        process.wait()
        slowest = max(slowest, time.perf_counter() - started)
    yield "Ctrl-C to exit, slowest of three strategies: seconds", slowest, ".2f"


def waited(title: str, other: Usage | None, used: Usage) -> Iterator[Row]:
    yield f"{title}: seconds", used.wall, ".2f"
    yield f"{title}: CPU seconds", used.cpu, ".2f"
    yield f"{title}: peak MB", used.megabytes, ".0f"
    if other:
        yield f"{title}: the other commit's seconds", other.wall, ".2f"
        yield f"{title}: the other commit's peak MB", other.megabytes, ".0f"
        yield f"{title}: seconds against the other commit's", used.wall / other.wall, ".2f"


def afresh(*words: object, **settings: str) -> Usage:
    shutil.rmtree("out", ignore_errors=True)
    return manpan("run", *words, "--out", "out", **settings)


def small_run() -> Iterator[Row]:
    """Each commit seats its own default player. Each run has a new seed, as a user's would."""

    def second(**settings: str) -> Usage:
        return [afresh("--rounds", 1000, **settings) for _ in range(2)][-1]

    yield from waited("`run --rounds 1000` with its report", second(**OTHER) if OTHER else None, second())


def first_run() -> Iterator[Row]:
    """Each commit runs its own main job, as `scripts/run.sh` does once manpan is installed."""

    def cold(job: Path, settings: dict[str, str]) -> Usage:
        afresh("--rounds", 1, "--player", "random", **settings)  # This leaves the bytecode, as installing does.
        with tempfile.TemporaryDirectory() as cache:
            return afresh(job, **settings | {"MANPAN_CACHE_DIR": cache})

    other = cold(OTHER_MAIN_JOB, OTHER) if OTHER else None
    yield from waited("The main job with an empty cache", other, cold(ROOT / MAIN_JOB, {}))


def balance() -> Iterator[Row]:
    for game in ("matgo", "hoola"):
        warmed(1, "--game", game, player="heuristic")
        shutil.rmtree("out")
        yield (
            f"A bare `manpan balance`, {game.title()}: seconds",
            manpan("balance", "--game", game, "--out", "out").wall,
            ".0f",
        )


def forecasts() -> Iterator[Row]:
    grid = " ".join(f"--vary {name}_points=1,2,3,4,5,6,7,8,9,10" for name in ("dan", "godori"))
    for title, study in {
        "a bare `balance`": "balance",
        "a grid of 100 small variants": f"balance --grid {grid} --rounds 200",
        "66 small pairs": f"compare {' '.join(f'random:dice={dice}' for dice in range(12))} --rounds 200",
        "pairs with `search` last": "compare random greedy search:rollouts=200 --rounds 1000",
    }.items():
        manpan(
            *study.split()[:1], *(["search", "greedy"] if "compare" in study else ["--vary", "bombs=no"]), "--rounds", 1
        )
        used = manpan(*study.split())
        number, unit = re.search(r"Expected time: about (\d+) (s|min)", used.said).groups()
        yield (
            f"Forecast against the time taken, {title}",
            int(number) * (60 if unit == "min" else 1) / used.wall,
            ".2f",
        )


def long_match() -> Iterator[Row]:
    for events in ("all", "none"):
        shutil.rmtree("out", ignore_errors=True)
        size = ("--matches", 1, "--match-rounds", 10**6, "--rule", "bankroll=1e12", "--events", events)
        manpan("run", *size, "--player", "greedy", "--seed", 1, "--no-report", "--out", "out")
        last = ("--match", 0, "--round", 999_999)
        for words in (("replay", *last), ("advise", *last, "--rollouts", 100), ("verify",)):
            manpan(words[0], "out", *words[1:])  # The first may compile.
            peak = manpan(words[0], "out", *words[1:]).megabytes
            yield f"`{words[0]}` in a million-round match, events {events}: peak MB", peak, ".0f"


def scale() -> Iterator[Row]:
    for title, flags, reported in (("tables", (), False), ("`--tables none` and a report", ("--tables", "none"), True)):
        small, large = (warmed(rounds, *flags, report=reported) for rounds in (10**7, 10**8))
        yield f"10 million rounds with {title}: peak MB", small.megabytes, ".0f"
        yield f"100 million rounds with {title}: peak MB", large.megabytes, ".0f"
        yield f"100 million rounds with {title}: rounds per CPU-second", 10**8 / large.cpu, ",.0f"
        yield f"100 million rounds with {title}: MB on disk", folder_size("out") / 1e6, ",.1f"


def _write_log(rounds: int, kinds: tuple[str, ...]) -> None:
    """Write a log of Matgo, a file for each shard of a run.

    It takes a process of its own, whose memory is not counted.
    """
    rules = {"bankroll": 10**8, "fee_percent": 5}
    flags = [word for each in rules.items() for word in ("--rule", "=".join(map(str, each)))]
    shutil.rmtree("played", ignore_errors=True)
    size = ("--matches", rounds // 10, "--match-rounds", 10, "--events", "all", "--seed", 1)
    manpan("run", "--player", "heuristic", *flags, *size, "--no-report", "--out", "played")
    for kind in kinds:
        shutil.rmtree(kind, ignore_errors=True)
        Path(kind).mkdir()
        for file in Path("played/rounds").iterdir():
            results, events = mock_service.of_run(Path("played"), file.stem)
            for name, rows in (("rounds", mock_service.with_accounts(results, 2, rounds // 200)), ("events", events)):
                getattr(pl.DataFrame, f"write_{kind}")(rows, f"{kind}/{name}-{file.stem}.{kind}")
        mock_service.describe(Path(kind), rules=rules, files={name: f"{name}-*" for name in ("rounds", "events")})


def logs() -> Iterator[tuple[str, float, str]]:
    """Set LOG_ROUNDS for another size than a million, and LOG_KINDS=parquet to leave CSV out."""
    rounds, kinds = int(os.environ.get("LOG_ROUNDS", 10**6)), os.environ.get("LOG_KINDS", "csv parquet").split()
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as writer:
        writer.submit(_write_log, rounds, tuple(kinds)).result()
    jobs = {f"Import from {kind}": ("import", f"{kind}/log.toml", "--out", "live") for kind in kinds}
    for title, words in (*jobs.items(), ("Audit", ("audit", "live"))):
        shutil.rmtree("live/audit" if title == "Audit" else "live", ignore_errors=True)
        used = manpan(*words)
        yield f"{title}, {rounds:,} rounds with events: seconds", used.wall, ".0f"
        yield "The same: CPU seconds", used.cpu, ".0f"
        yield "The same: peak MB", used.megabytes, ".0f"


def _economy(accounts: int, days: int, worlds: int, player: str) -> tuple[Usage, int]:
    """The example service with one kind of player, and the rounds that it played."""
    shutil.rmtree("out", ignore_errors=True)
    shares = {"beginner": 0.6, "regular": 0.3, "shark": 0.1}
    rules = [
        f"groups.{name}.{each}"
        for name, share in shares.items()
        for each in (f"count={accounts * share:.0f}", f"player={player}")
    ]
    flags = ["--days", days, "--worlds", worlds, "--no-report", "--out", "out", *(f"--rule={each}" for each in rules)]
    return manpan("economy", SERVICE, *flags), pl.read_parquet("out/days")["rounds"].sum()


def economy() -> Iterator[Row]:
    for player, worlds in (("greedy", 20), ("heuristic", 10), ("expert", 4)):
        _economy(100, 1, 1, player)
        used, rounds = _economy(1000, 30, worlds, player)
        size = ["--matches", rounds // 12, "--match-rounds", 12, "--events", "none", "--no-report", "--seed", 1]
        rules = ["--preset", "plain", "--rule", "win_cap=1", "--rule", "fee_percent=7", "--rule", "bankroll=1억"]
        shutil.rmtree("out")
        yield f"Economy of 1,000 accounts, `{player}`: rounds per CPU-second", rounds / used.cpu, ",.0f"
        yield (
            "The same, as a share of `run`'s rate",
            manpan("run", *size, *rules, "--player", player, "--out", "out").cpu / used.cpu,
            ".0%",
        )
    for days in (4, 16):
        used, rounds = _economy(100_000, days, 2, "greedy")
        yield (
            f"Economy of 100,000 accounts, `greedy`, {rounds:,} rounds: rounds per CPU-second",
            rounds / used.cpu,
            ",.0f",
        )
        yield "The same: peak MB", used.megabytes, ".0f"
    shutil.rmtree("out")
    yield "The example service, with its report: seconds", manpan("economy", SERVICE, "--out", "out").wall, ".0f"


SECTIONS: dict[str, Callable[[], Iterator[Row]]] = {
    "runs": runs,
    "expert": expert,
    "widths": widths,
    "report": report,
    "ask": ask,
    "engine": engine,
    "cluster": cluster,
    "gostop": gostop,
    "strategies": strategies,
    "bots": bots,
    "serving": serving,
    "learning": learning,
    "waiting": waiting,
    "small-run": small_run,
    "first-run": first_run,
    "balance": balance,
    "forecasts": forecasts,
    "long-match": long_match,
    "memory": memory,
    "logs": logs,
    "economy": economy,
    "scale": scale,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", help=", ".join(SECTIONS))
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--against", metavar="COMMIT")
    options = parser.parse_args()
    if set(options.sections) - set(SECTIONS):
        parser.error(f"choose sections from: {', '.join(SECTIONS)}")
    print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}\n")
    print("| Measure | Median | Range |\n|---|--:|--:|")
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        # Both versions get their bytecode kept, as an installed package has it.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ.setdefault("PYTHONPYCACHEPREFIX", str(Path("bytecode").absolute()))
        Path("bots.py").write_text(BOTS)
        if options.against:
            OTHER.update(installed(options.against))
            OTHER_MAIN_JOB.write_bytes(file_at(options.against, MAIN_JOB))
        for section in options.sections or SECTIONS:
            for rows in zip(*(list(SECTIONS[section]()) for _ in range(options.repeats)), strict=True):
                (measure, _, form), values = rows[0], [row[1] for row in rows]
                spread = f"{min(values):{form}} to {max(values):{form}}" if options.repeats > 1 else ""
                print(f"| {measure} | {median(values):{form}} | {spread} |", flush=True)
