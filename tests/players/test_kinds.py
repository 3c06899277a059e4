"""Classes, objects that are passed to the API, and programs."""

import functools
import importlib
import json
import os
import shlex
import signal
import subprocess
import sys
from pathlib import Path

import psutil
import pytest
from helpers import TABLES, cli, cli_json, quick_run, sized, start, table, wait_until, write

import manpan
from manpan.players.connection import close_idle_programs
from manpan.simulate import workers

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("without_charts")]

BOT = """
    def pick(view, rng, step=1):
        return view.moves[(view.round + len(view.history)) * step % len(view.moves)]

    class Picker:
        def __init__(self, step=1):
            self.step, self.rounds = step, 0

        def __call__(self, view, rng):
            return view.moves[(self.rounds + len(view.history)) * self.step % len(view.moves)]

        def round_over(self, seat, result):
            self.rounds += 1
"""
PROGRAM = """
    import json, os, subprocess, sys, time
    mode, log = sys.argv[1], open(f"heard-{os.getpid()}.jsonl", "w")
    print("ready", file=sys.stderr)
    if mode == "stall":
        child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"])
        open(f"heard-{child.pid}.jsonl", "w").close()
    for line in sys.stdin:
        log.write(line)
        message = json.loads(line)
        rounds = 0 if message["type"] == "match" else rounds + (message["type"] == "round")
        if message["type"] == "question":
            moves = message["view"]["moves"]
            answer = json.dumps({"move": moves[(rounds + len(message["view"]["history"])) % len(moves)]})
            if mode != "good" and rounds == 1:
                print("my last words", file=sys.stderr)
                sys.exit(3) if mode == "exit" else time.sleep(600 * (mode == "stall"))
                while mode == "flood":
                    print("x" * 1000, end="")
                answer = {"nonsense": "hello", "list": "[1]", "illegal": '{"move": "fly"}'}[mode]
            print(answer, flush=True)
    log.write('{"type": "closed"}')
    log.close()
"""


def program(mode):
    write(Path("program.py"), PROGRAM)
    return f"exec:{shlex.quote(sys.executable)} program.py {mode}"


def still_running():
    pids = [int(file.stem.split("-")[1]) for file in Path().glob("heard-*")]
    assert pids
    return [each for each in psutil.process_iter(["status"]) if each.pid in pids and each.info["status"] != "zombie"]


def rows(folder):
    return [table(folder, name).drop("strategy", strict=False).rows() for name in TABLES]


@pytest.mark.processes
@pytest.mark.parametrize(("game", "others"), sized([("hoola", 3)], soak=[("matgo", 1), ("hoola", 3)]))
def test_one_strategy_gives_the_same_rows_in_every_form(game, others):
    exec(write(Path("bot.py"), BOT).read_text(), given := {"__name__": "__main__"})
    forms = ["bot.py:pick", "bot.py:Picker:step=1", given["pick"], given["Picker"], program("good")]
    for number, form in enumerate(forms):
        quick_run(
            str(number),
            game=game,
            players=[form, *["greedy"] * others],
            matches=12,
            match_rounds=4,
            jobs=1 + number % 2,
        )
        assert rows(str(number)) == rows("0")
    assert not still_running()
    heard = [[json.loads(line) for line in file.read_text().splitlines()] for file in Path().glob("heard-*")]
    assert all(each[0].keys() == {"type", "seat", "game", "rules"} and each[-1]["type"] == "closed" for each in heard)
    messages = [message for each in heard for message in each]
    seats = [message["seat"] for message in messages if message["type"] == "match"]
    assert sorted(seats) == sorted(match % (others + 1) for match in range(12))
    results = [message["result"] for message in messages if message["type"] == "round"]
    assert sorted(each["points"] for each in results) == sorted(table("0", "rounds")["points"])
    assert results[0].keys() == {"outcome", "winner", "points", "balances"}
    seeds = {message["seed"] for message in messages if message["type"] == "question"}
    assert 40 < len(seeds) <= len(results) and all(0 <= seed < 2**53 for seed in seeds)


@pytest.mark.parametrize(
    ("mode", "said"),
    [
        ("exit", "exited with code 3"),
        # A stalled program has a child too, so it is the hardest for a worker process to clear up.
        pytest.param("stall", "no answer within 1.5 s", marks=pytest.mark.processes),
        ("flood", "flooded"),
        ("nonsense", "answered 'hello'"),
        ("list", "answered '[1]'"),
        ("illegal", "illegal move, 'fly'"),
    ],
)
def test_a_failing_program_stops_the_run(mode, said):
    limit = 1.5 if mode == "stall" else 200
    words = "--player", program(mode), "--matches", 2, "--seed", 1, "--move-seconds", limit, "--jobs", 1, "--out", "out"
    message = cli("run", *words, code=2).stderr
    assert said in message and "my last words" in message and "Legal moves" in message
    assert manpan.replay("out/failure.json")[0].next["moves"]
    close_idle_programs()  # On threads, no worker's exit closes the program in the other seat.
    wait_until(lambda: not still_running())


@pytest.mark.parametrize("number", [signal.SIGKILL, *sized([], soak=[signal.SIGINT])])
def test_no_program_outlives_an_interrupted_run(number):
    process = start(
        "run", "--player", program("stall"), "--matches", 4, "--move-seconds", 500, "--jobs", 1, "--seed", 1
    )
    wait_until(lambda: len(list(Path().glob("heard-*"))) >= 4, process)
    process.send_signal(number)
    process.communicate()
    wait_until(lambda: not still_running())


def test_a_match_asks_a_program_and_ends_it():
    match, spec = manpan.Match(seed=1, match_rounds=3), program("good")
    write(Path("bot.py"), BOT)
    while not match.over:
        assert match.suggest(spec) == match.suggest("bot.py:Picker")
        match.play(match.suggest(spec))
    assert not still_running()


def test_a_folder_starts_its_program_only_if_asked_and_notices_an_edit():
    quick_run("out", players=[spec := program("good"), "greedy"], matches=2, match_rounds=2, events="none", jobs=1)
    close_idle_programs()
    for file in Path().glob("heard-*"):
        file.unlink()
    assert manpan.verify("out").ok and manpan.write_report("out").report
    for words in (("replay", "--match", 0), ("review",), ("export", "--out", "a.parquet")):
        assert "--run-code" in cli(words[0], "out", *words[1:], code=2).stderr
    assert not list(Path().glob("heard-*"))
    Path("program.py").write_text("# edited")
    players = "--player", spec, "--player", "greedy"
    assert "program.py was edited" in cli("run", "--resume", "--out", "out", *players, code=2).stderr


@pytest.mark.parametrize(
    ("spec", "said"),
    [
        ("exec:", "needs a command"),
        ("exec:no-such-program x", "was not found"),
        ("exec:sh 'x", "cannot be split"),
        ("bot.py:Picker:stride=2", "Unknown parameter of Picker"),
        ("bot.py:Mute", "no __call__"),
        ("bot.py:Touchy", "hearing the result"),
        ("bot.py:Unbuildable", "bot.py, line"),
    ],
)
def test_refusals(spec, said):
    more = """
    class Mute: pass
    class Touchy(Picker):
        def round_over(self, seat, result): raise ValueError
    class Unbuildable(Picker):
        def __init__(self): raise ValueError
    """
    write(Path("bot.py"), BOT + more)
    assert said in cli("run", "--player", spec, "--matches", 1, "--seed", 1, "--jobs", 1, code=2).stderr


@pytest.mark.processes
def test_a_passed_functions_model_is_loaded_once_for_each_worker():
    log = Path("loads").absolute()

    @functools.cache
    def model():
        with log.open("a") as file:
            print(os.getpid(), file=file)
        return -1

    manpan.compare(
        [lambda view, rng: view.moves[model()], "random", "greedy"], rounds=60, seed=1, jobs=2, no_report=True
    )
    loads = log.read_text().split()
    assert 1 <= len(loads) == len(set(loads)) <= 2 and str(os.getpid()) not in loads


def test_closures_of_one_name_are_told_apart_and_one_that_cannot_travel_is_refused():
    def picking(place):
        return lambda view, rng: view.moves[place]

    quick_run("out", players=[picking(0), picking(-1)], matches=2, match_rounds=2)
    assert set(table("out", "seats")["strategy"]) == {"<lambda>", "<lambda> #2"}
    with pytest.raises(manpan.InputError, match="has changed"):
        quick_run("out", players=[picking(0), picking(0)], matches=3, resume=True)
    with pytest.raises(manpan.InputError, match="pass it again"):
        manpan.run(out="out", matches=3, resume=True)
    with pytest.raises(manpan.InputError, match="cannot be sent"):
        quick_run("no", players=picking(each for each in ()))


def test_a_passed_class_resumes_in_another_process():
    script = write(
        Path("notebook.py"),
        BOT
        + """
    import sys, manpan
    NAMES = {"a", "b", "c"}
    Picker.known = lambda self: NAMES
    manpan.run(players=Picker, matches=sys.argv[1], match_rounds=2, seed=1, out="out", resume=True, no_report=True,
    jobs=1) """,
    )
    for matches in "23":
        subprocess.run([sys.executable, script, matches], check=True, env={**os.environ, "PYTHONHASHSEED": matches})
    assert table("out", "rounds")["match"].max() == 2


def test_a_python_strategy_plays_inside_a_pool_of_processes():
    source = """
        import multiprocessing, manpan

        def job(out):
            manpan.run(players="bot.py:pick", rounds=3, seed=1, out=out, no_report=True, jobs=1)

        if __name__ == "__main__":
            pool = multiprocessing.get_context("spawn").Pool(1)
            pool.map(job, ["inside"])
            pool.close()
            pool.join()
    """
    write(Path("bot.py"), BOT)
    subprocess.run([sys.executable, write(Path("script.py"), source)], check=True, timeout=240)
    quick_run("outside", players="bot.py:pick", rounds=3, jobs=1)
    assert rows("inside") == rows("outside")


def test_a_passed_class_may_inherit_from_another_module_and_be_given_parameters(monkeypatch):
    write(Path("inherited.py"), BOT)
    monkeypatch.syspath_prepend(".")
    heir = type("Heir", (importlib.import_module("inherited").Picker,), {})
    for out, player in (("passed", functools.partial(heir, step=2)), ("named", "inherited.py:Picker:step=2")):
        quick_run(out, players=player, matches=2, match_rounds=3, jobs=1)
    assert rows("passed") == rows("named")


@pytest.mark.processes
def test_a_death_is_noticed_after_the_workers_have_left_for_being_idle(monkeypatch):
    monkeypatch.setattr(workers, "_IDLE_SECONDS", 0.5)
    workers._dismiss_processes()
    quick_run("before", players=lambda view, rng: view.moves[0], rounds=1, jobs=1)
    wait_until(lambda: not workers._processes())
    with pytest.raises(manpan.StrategyError, match=r"died with its worker process\n.*test_kinds.py, line.*os._exit"):
        quick_run("after", players=lambda view, rng: os._exit(1), rounds=1, jobs=1)
    workers._dismiss_processes()


def test_tune_searches_the_keywords_of_a_compiled_function_over_given_ranges():
    write(
        Path("bot.py"),
        """
        from manpan import fast
        STOP, GO = fast.kind("matgo", "stop"), fast.question("matgo", "go")

        @fast.compiled
        def bot(view, rng, care=0.0, unused=3, word="x"):
            for move in view.moves:
                month = 15 << (fast.count(fast.cards_of(move) - 1) & ~3)
                if fast.kind_of(move) == STOP or (view.floor & month and fast.uniform(rng) < care and word == "x"):
                    return move
            return view.moves[0]
        """,
    )
    ranges = "--parameter", "care=0..1", "--parameter", "unused=2..5"
    found = cli_json(
        "tune", "bot.py:bot", *ranges, "--opponent", "random", "--rounds", 500, "--generations", 5, "--seed", 1
    )
    assert 0.7 < found["parameters"]["care"] <= 1 and found["parameters"]["unused"] in (2, 3, 4, 5)
    assert found["edge"]["low"] > found["edge_before"]["high"]
    assert manpan.Match(seed=1).suggest(found["strategy_file"])
    for words, said in {
        "": "a range",
        "care=2..1": "lower number",
        "cure=0..1": "'care'",
        "word=0..1": "only numbers",
    }.items():
        assert said in cli("tune", "bot.py:bot", *(["--parameter", words] if words else []), code=2).stderr
