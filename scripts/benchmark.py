"""Measure speed and memory against the targets, and print a Markdown table. Linux and macOS only.

    python scripts/benchmark.py [SECTION ...] [--repeats 3]

Every figure is for a whole process with a warm cache, unless it says otherwise. A shared machine's speed drifts,
so each is the median of the repeats, with the range beside it.
"""

import argparse
import json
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
from dataclasses import dataclass
from pathlib import Path
from statistics import median

ROUNDS = 5_000_000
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
from manpan.simulate.resolve import plan_for
from manpan.simulate.request import Request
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

Row = tuple[str, float, str, str]
"""A measure, its value, the format of that, and the target."""


@dataclass(frozen=True)
class Usage:
    wall: float
    cpu: float
    megabytes: float
    said: str


def manpan(*words: object, **settings: str) -> Usage:
    """The CPU time includes worker processes, which the command waits for."""
    with tempfile.TemporaryFile() as log:
        started = time.perf_counter()
        process = subprocess.Popen(
            [sys.executable, "-m", "manpan", *map(str, words)], stdout=log, stderr=log, env=os.environ | settings
        )
        _, status, usage = os.wait4(process.pid, 0)
        wall, process.returncode = time.perf_counter() - started, status
        log.seek(0)
        said = log.read().decode()
    if status:
        sys.exit(said)
    return Usage(
        wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3), said
    )


def run(rounds: int, *words: object, player: str = "greedy", events: str = "none", **options: str) -> Usage:
    shutil.rmtree("out", ignore_errors=True)
    size = ("--rounds", rounds, "--events", events, "--seed", 1)
    return manpan("run", *size, "--player", player, "--no-report", "--out", "out", *words, **options)


def warmed(rounds: int, *words: object, **options: str) -> Usage:
    run(1, *words, **options)
    return run(rounds, *words, **options)


def engine(game: str, target: int) -> Iterator[Row]:
    name, flags = game.title(), ("--game", game)
    one = warmed(ROUNDS, *flags, "--jobs", 1)
    two = run(ROUNDS, *flags, "--jobs", 2)
    bare = float(subprocess.check_output([sys.executable, "-c", BARE_LOOP, game]))
    yield f"{name} `greedy`, no events: rounds per CPU-second", ROUNDS / two.cpu, ",.0f", f"{target:,}"
    yield f"{name}, bare engine loop: rounds per CPU-second", bare, ",.0f", ""
    yield f"{name}, whole process against the bare loop: CPU time", two.cpu * bare / ROUNDS, ".2f", ""
    yield f"{name}, two workers against one: wall speed-up", one.wall / two.wall, ".2f", "1.7"
    small, logged = run(ROUNDS // 5, *flags, events="all"), run(ROUNDS, *flags, events="all")
    size = sum(file.stat().st_size for file in Path("out/events").iterdir()) / ROUNDS
    yield f"{name} `greedy`, all events: rounds per CPU-second", ROUNDS / logged.cpu, ",.0f", "220,000"
    yield f"{name} events: bytes a round", size, ".1f", "80" if game == "matgo" else ""
    yield f"{name}, all events: peak MB", logged.megabytes, ".0f", "1,000"
    yield (
        f"{name}, peak memory at 5 million rounds against 1 million",
        logged.megabytes / small.megabytes,
        ".2f",
        "1.15",
    )


def gostop() -> Iterator[Row]:
    for player, rounds in (("greedy", ROUNDS), ("heuristic", 2_000_000), ("expert", 200_000)):
        two, three = (warmed(rounds, "--game", game, player=player) for game in ("matgo", "gostop"))
        yield (
            f"Go-Stop `{player}`: its rate against Matgo's",
            two.cpu / three.cpu,
            ".2f",
            "0.8" if player == "greedy" else "",
        )


def strategies() -> Iterator[Row]:
    for game, seats, target in (("matgo", 2, "120,000"), ("hoola", 4, "150,000")):
        used = warmed(2_000_000, "--game", game, player="heuristic")
        yield f"{game.title()} `heuristic`: rounds per CPU-second", 2_000_000 / used.cpu, ",.0f", target
        used = warmed(600, "--game", game, *["--player", "greedy"] * (seats - 1), player="search")
        yield f"{game.title()}, one `search` player: rounds per CPU-second", 600 / used.cpu, ".0f", "30"
    used = warmed(100_000, player="bots.py:plain")
    yield "Matgo, plain Python in both seats: rounds per CPU-second", 100_000 / used.cpu, ",.0f", "3,000"
    yield "Matgo, plain Python: cores in use", used.cpu / used.wall, ".2f", "2"
    built_in, own = (warmed(2 * ROUNDS, player=player) for player in ("random", "bots.py:quick"))
    yield "A compiled user's `random` against the built-in: CPU time", own.cpu / built_in.cpu, ".2f", "1.2"


def bots() -> Iterator[Row]:
    for way, title, target in (("by_match", "`Match`", "5,000"), ("by_env", "`env`", "1,000")):
        rate = float(subprocess.check_output([sys.executable, "-c", STEPPING, way]))
        yield f"Matgo, random moves through {title}, start-up aside: rounds per CPU-second", rate, ",.0f", target
    Path("program.py").write_text(PROGRAM)
    used = warmed(50_000, "--player", "random", player=f"exec:{shlex.quote(sys.executable)} program.py")
    yield (
        "Matgo, a Python `exec:` program in one seat, its own time included: rounds per CPU-second",
        50_000 / used.cpu,
        ",.0f",
        "1,000",
    )
    for game in ("matgo", "hoola"):
        run(10_000, "--game", game, player="random", events="all")
        manpan("review", "out", "--match", 0)
        yield (
            f"{game.title()}, `review` of 10,000 rounds of `random`: seconds",
            manpan("review", "out").wall,
            ".0f",
            "60",
        )
    for rounds in (20_000, 200_000):
        run(rounds, events="all")
        yield (
            f"`export` of {rounds:,} rounds: peak MB",
            manpan("export", "out", "--out", "out/a.parquet").megabytes,
            ".0f",
            "",
        )


def learning() -> Iterator[Row]:
    for game, preset, rounds in (("matgo", "plain", 500_000), ("hoola", "standard", 600_000)):
        used = warmed(500_000, "--game", game, player="expert")
        yield f"{game.title()} `expert`: rounds per CPU-second", 500_000 / used.cpu, ",.0f", "20,000"
        words = ("train", "--game", game, "--preset", preset, "--seed", 7, "--json", "--rounds")
        manpan(*words, 1)
        used, title = manpan(*words, rounds), f"{game.title()} `{preset}`, `train` on {rounds:,} rounds"
        edge = json.loads(used.said[used.said.index("{") :])["edge"]["value"]
        yield f"{title}: CPU seconds", used.cpu, ".0f", "120"
        yield f"{title}: cores in use", used.cpu / used.wall, ".2f", ""
        yield f"{title}: edge over `heuristic`", edge, "+.2f", "+4.5" if game == "matgo" else "+0.6"


def waiting() -> Iterator[Row]:
    yield "`manpan --help`: seconds", manpan("--help").wall, ".2f", "0.3"
    yield "1,000 rounds without a report: seconds", warmed(1000).wall, ".2f", "3"
    for game in ("matgo", "hoola"):
        with tempfile.TemporaryDirectory() as cache:
            yield (
                f"{game.title()}, first run with its compiling: seconds",
                run(1, "--game", game, player="heuristic", MANPAN_CACHE_DIR=cache).wall,
                ".0f",
                "40",
            )
    run(1_000_000, player="heuristic")
    yield "The report on a million rounds: seconds", manpan("report", "out").wall, ".1f", "10"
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
    yield "Ctrl-C to exit, slowest of three strategies: seconds", slowest, ".2f", "2"


def balance() -> Iterator[Row]:
    for game in ("matgo", "hoola"):
        warmed(1, "--game", game, player="heuristic")
        shutil.rmtree("out")
        yield (
            f"A bare `manpan balance`, {game.title()}: seconds",
            manpan("balance", "--game", game, "--out", "out").wall,
            ".0f",
            "180",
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
            "0.5 to 2",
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
            yield f"`{words[0]}` in a million-round match, events {events}: peak MB", peak, ".0f", "500"


def release_1() -> Iterator[Row]:
    """Side by side with that release, taken from this repository's history."""
    archive = subprocess.check_output(["git", "archive", "8449cd2", "src"], cwd=Path(__file__).resolve().parent.parent)
    subprocess.run(["tar", "x"], input=archive, check=True)
    earlier = {"PYTHONPATH": str(Path("src").absolute())}
    for game, player, events in (
        ("matgo", "greedy", "none"),
        ("matgo", "greedy", "all"),
        ("hoola", "heuristic", "none"),
    ):
        then, now = (warmed(3_000_000, "--game", game, player=player, events=events, **each) for each in (earlier, {}))
        yield f"{game.title()} `{player}`, events {events}: CPU time against release 1", now.cpu / then.cpu, ".2f", "1"
    for length in (1, 100):
        shutil.rmtree("out")
        size = ("--matches", 10**7 // length, "--match-rounds", length, "--rule", "bankroll=1e9", "--events", "none")
        manpan("run", *size, "--player", "greedy:goes=1", "--seed", 1, "--no-report", "--out", "out", **earlier)
        then, now = (manpan("report", "out", **each) for each in (earlier, {}))
        title = f"The report on 10 million rounds in matches of {length}, from the tables"
        yield f"{title}: CPU time against release 1", now.cpu / then.cpu, ".2f", "0.33"
        yield f"{title}: peak MB", now.megabytes, ".0f", "2,000"


def scale() -> Iterator[Row]:
    small, large = warmed(10**7), run(10**8)
    yield "100 million rounds against 10 million: CPU time a round", large.cpu / small.cpu / 10, ".2f", "1.15"
    yield "100 million rounds: peak MB", large.megabytes, ".0f", "1,000"
    report = manpan("report", "out")
    yield "The report on 100 million rounds: peak MB", report.megabytes, ".0f", "2,000"
    yield "The report on 100 million rounds: seconds", report.wall, ".0f", ""


SECTIONS: dict[str, Callable[[], Iterator[Row]]] = {
    "matgo": lambda: engine("matgo", 500_000),
    "hoola": lambda: engine("hoola", 550_000),
    "gostop": gostop,
    "strategies": strategies,
    "bots": bots,
    "learning": learning,
    "waiting": waiting,
    "balance": balance,
    "forecasts": forecasts,
    "long-match": long_match,
    "release-1": release_1,
    "scale": scale,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", help=", ".join(SECTIONS))
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    if set(options.sections) - set(SECTIONS):
        parser.error(f"choose sections from: {', '.join(SECTIONS)}")
    print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}\n")
    print("| Measure | Median | Range | Target |\n|---|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        Path("bots.py").write_text(BOTS)
        for section in options.sections or SECTIONS:
            for rows in zip(*(list(SECTIONS[section]()) for _ in range(options.repeats)), strict=True):
                (measure, _, form, target), values = rows[0], [row[1] for row in rows]
                spread = f"{min(values):{form}} to {max(values):{form}}" if options.repeats > 1 else ""
                print(f"| {measure} | {median(values):{form}} | {spread} | {target} |", flush=True)
