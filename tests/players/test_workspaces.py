"""A user's strategy with modules and data of its own."""

import contextlib
import copy
import json
import os
import pickle
import signal
import sys
from pathlib import Path

import pytest
from helpers import (
    EVERY_GAME,
    cli,
    cli_json,
    dealt,
    each_once,
    quick_run,
    same_rows,
    sized,
    some_games,
    start,
    strict_json,
    table,
    write,
)

import manpan
from manpan.engine.stepper import Stepper
from manpan.games.registry import find_game
from manpan.players.program import read_program

pytestmark = [pytest.mark.usefixtures("without_charts"), pytest.mark.slow]

BODY = "def f(view, rng):\n    return view.moves[PICK]\n"
HEADS = {
    "an import": ("from helper import PICK\n" + BODY, "helper.py"),
    "a compiled one": ("from manpan import fast\nfrom helper import PICK\n@fast.compiled\n" + BODY, "helper.py"),
    "an import during play": (
        "def f(view, rng):\n    import helper\n    return view.moves[helper.PICK]\n",
        "helper.py",
    ),
    "an import in a thread": (
        "from concurrent.futures import ThreadPoolExecutor\nPOOL = ThreadPoolExecutor(1)\n"
        "def f(view, rng):\n    return view.moves[POOL.submit(__import__, 'helper').result().PICK]\n",
        "helper.py",
    ),
    "a memory map": (
        "import os, numpy\nMAP = numpy.memmap(os.path.dirname(__file__) + '/d.txt')\n"
        "PICK = int(bytes(MAP[7:]))\n" + BODY,
        "d.txt",
    ),
    "a package": ("import importlib\nPICK = importlib.import_module('lib.helper').PICK\n" + BODY, "lib/helper.py"),
    "a path of its own": (
        "import os, sys\nsys.path.append(os.path.dirname(__file__) + '/lib')\nfrom helper import PICK\n" + BODY,
        "lib/helper.py",
    ),
    "data": ("import pathlib\nPICK = int(pathlib.Path(__file__).with_name('d.txt').read_text()[7:])\n" + BODY, "d.txt"),
    "data read during play, after a chdir": (
        "import os\nos.chdir(os.path.dirname(__file__))\n"
        "def f(view, rng):\n    with open('d.txt') as file:\n        return view.moves[int(file.read()[7:])]\n",
        "d.txt",
    ),
}
POOLS = ["Executor(1)", "Executor(1, get_context('spawn'))", "get_context('fork').Pool(1)"]
every_kind = pytest.mark.parametrize("kind", HEADS)


def bot(folder, kind, pick):
    source, name = HEADS[kind]
    Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
    write(Path(folder, "bot.py"), source)
    write(Path(folder, name), f"PICK = {pick:+}\n")  # An edit keeps the size, which fools a .pyc.
    return f"{folder}/bot.py:f"


def plain(pick):
    return f"{write(Path(f'plain{pick % 2}.py'), f'PICK = {pick}{os.linesep}{BODY}')}:f"


def edge(*players):
    return manpan.compare(players, rounds=30, seed=1, jobs=1, no_report=True).data["pairs"][0]["edge"]


@pytest.mark.processes
@every_kind
def test_two_versions_of_a_bot_each_get_their_own_files(kind):
    found = edge(bot("old", kind, 0), bot("new", kind, -1))
    assert found == edge(plain(0), plain(-1)) and found["value"] != 0


def resume(rounds, *more, out="out", code=0):
    return cli("run", "--resume", "--run-code", "--out", out, "--rounds", rounds, *more, code=code).stderr


def has_the_rows_of(pick, rounds, out="out"):
    quick_run(expected := f"{out}-expected", players=plain(pick), rounds=rounds)
    return same_rows(out, expected, ["rounds", "events"])


@pytest.mark.parametrize("kind", sized(["an import", "a compiled one", "an import during play", "data"], soak=HEADS))
def test_an_edit_is_seen_by_the_next_job_and_refused_by_resume(kind):
    spec = bot("mine", kind, 0)
    quick_run("out", players=spec, rounds=10)
    resume(12)
    bot("mine", kind, -1)
    imported_at_load = kind in ("an import", "a compiled one", "a package", "a path of its own")
    for more in ((), ("--player", spec)):
        assert ("helper.py was edited" if imported_at_load else "no longer plays") in resume(14, *more, code=2)
    quick_run("edited", players=spec, rounds=10)
    assert has_the_rows_of(0, 12) and has_the_rows_of(-1, 10, "edited")


def test_the_callers_module_of_the_same_name_is_neither_used_nor_replaced(monkeypatch):
    write(Path("helper.py"), "PICK = 0")
    monkeypatch.syspath_prepend(Path.cwd())
    import helper

    try:
        quick_run("out", players=bot("mine", "a compiled one", -1), rounds=10)
    finally:
        assert sys.modules.pop("helper") is helper
    quick_run("expected", players=plain(-1), rounds=10)
    assert same_rows("out", "expected", ["events"]) and str(Path("mine").absolute()) not in sys.path


def test_a_log_that_it_writes_and_a_moved_project_do_not_stop_a_resume():
    write(
        Path(bot("mine", "an import", 0)[:-2]),
        f"open('log', 'a').write('x')\nopen('log').read()\n{HEADS['an import'][0]}",
    )
    quick_run("out", players="mine/bot.py:f", rounds=4)
    Path("mine").rename("moved")
    manpan.run(out="out", resume=True, rounds=6, players="moved/bot.py:f")
    assert has_the_rows_of(0, 6)


@pytest.mark.parametrize(
    "source", ["PICK = int(open('w').read())\n" + BODY, BODY.replace("PICK", "int(open('w').read())")]
)
def test_a_resume_from_another_folder_must_find_the_same_data_there(source, monkeypatch):
    write(Path("bot.py"), source)
    write(Path("w"), "0")
    quick_run("out", players="bot.py:f", rounds=4)
    Path("other").mkdir()
    monkeypatch.chdir("other")
    write(Path("w"), "-1")
    assert "no longer plays" in resume(6, out="../out", code=2)
    write(Path("w"), "0")
    resume(6, out="../out")
    assert has_the_rows_of(0, 6, "../out")


def test_a_strategy_that_goes_to_its_own_folder_resumes_from_any(monkeypatch):
    bot(".", "data read during play, after a chdir", 0)
    quick_run("out", players="bot.py:f", rounds=4)
    monkeypatch.chdir("out")
    resume(6, out=".")
    monkeypatch.chdir("..")
    assert has_the_rows_of(0, 6)


def test_a_run_without_a_record_of_files_resumes():
    quick_run("out", players=bot("mine", "an import", 0), rounds=4)
    stored = json.loads(Path("out/run.json").read_text())
    for strategy in stored["strategies"]:
        del strategy["code"]["files"]
    Path("out/run.json").write_text(json.dumps(stored))
    cli("report", "out")
    resume(6)
    assert has_the_rows_of(0, 6)


UP = "import os, sys\nsys.path.append(os.path.dirname(os.path.dirname(__file__)))\n"


@pytest.mark.parametrize(
    ("file", "head", "others"),
    [
        ("numpy.py", "import numpy as np\nPICK = int(np.sign(-5))", []),
        ("scipy.py", "from scipy.special import cosdg\nPICK = int(cosdg(180))", []),
        ("agent.py", "from helper import PICK", ["agent/__init__.py", "agent/core.py"]),
        ("agent.py", "from agent.core import PICK", ["agent/core.py"]),
        ("mybot/mybot.py", UP + "from mybot.core import PICK", ["mybot/__init__.py", "mybot/core.py"]),
    ],
)
def test_a_file_may_be_named_like_a_package_that_it_imports(file, head, others):
    for name in others:
        Path(name).parent.mkdir(exist_ok=True)
        write(Path(name), "PICK = -1")
    write(Path("helper.py"), "from agent.core import PICK")
    write(Path(file), f"{head}\nassert PICK == -1\n{BODY}")
    assert read_program(Path(file)).function("f")


@some_games("matgo")
def test_a_python_strategy_gets_the_chart_of_the_same_one_compiled(game):
    source = """
        from manpan import fast

        def plain(view, rng):
            return view.moves[len(view.unseen) // 2 % min(len(view.moves), 2)]

        @fast.compiled
        def quick(view, rng):
            return view.moves[fast.count(view.unseen) // 2 % min(len(view.moves), 2)]
    """
    write(Path("bots.py"), source)
    python, compiled = (
        manpan.chart(game=game, players=f"bots.py:{name}", matches=12, match_rounds=8, seed=1).data
        for name in ("plain", "quick")
    )
    assert (python["charts"], python["follower_edge"]) == (compiled["charts"], compiled["follower_edge"])
    assert sum(cell["positions"] for cells in python["charts"].values() for cell in cells) > 20


def test_arrays_keywords_prints_and_chdir_in_a_compiled_strategy():
    source = """
        import atexit, os, numpy as np
        from manpan import fast

        os.chdir(os.path.dirname(__file__))
        os.write(1, b"loading")
        atexit.register(print, "leaving")

        @fast.compiled
        def bot(view, rng, picks=np.array([0, -1]), *, place=0):
            print("thinking")
            return view.moves[picks[place]]
    """
    Path("mine").mkdir()
    write(Path("mine/bot.py"), source)
    words = ("run", "--player", "mine/bot.py:bot:place=1", "--rounds", 5, "--seed", 1, "--no-report", "--out", "out")
    out, errors = start(*words, "--json").communicate()
    assert strict_json(out)["matches_played"] == 5 and all(
        word in errors for word in ("loading", "thinking", "leaving")
    )
    quick_run("expected", players=plain(-1), rounds=5)
    assert same_rows("out", "expected", ["events"])


@pytest.mark.parametrize("method", ["spawn", *sized([], soak=[None])])
def test_a_strategy_may_use_a_pool_of_processes(method):
    source = f"""
        import functools, multiprocessing

        def last(view):
            return view.moves[-1] if view.hand is not None else None

        @functools.cache
        def pool():
            return multiprocessing.get_context({method!r}).Pool(1)

        def bot(view, rng):
            return pool().apply(last, [view])
    """
    write(Path("bot-v2.py"), source)
    process = start("run", "--player", "bot-v2.py:bot", "--rounds", 2, "--seed", 1, "--no-report", "--out", "out")
    _, errors = process.communicate(timeout=200)
    assert process.returncode == 0, errors
    quick_run("expected", players=plain(-1), rounds=2)
    assert table("out", "events").equals(table("expected", "events"))


@pytest.mark.parametrize(
    ("pool", "interrupted"), sized([(POOLS[0], True), (POOLS[2], False)], soak=each_once(POOLS, [True, False]))
)
def test_a_pool_that_is_left_open_ends_with_the_job(pool, interrupted):
    source = f"""
        import time
        from concurrent.futures import ProcessPoolExecutor as Executor
        from multiprocessing import get_context

        POOL = {pool}

        def bot(view, rng):
            (place,) = POOL.map(abs, [0])
            print("asked", flush=True)
            time.sleep({600 * interrupted})
            return view.moves[place]
    """
    write(Path("bot.py"), source)
    words = ("run", "--player", "bot.py:bot", "--rounds", 2, "--seed", 1, "--no-report", "--out", "out")
    process = start(*words, start_new_session=True)
    try:
        assert any("asked" in line for line in process.stderr)
        if interrupted:
            os.killpg(process.pid, signal.SIGINT)  # As a terminal does.
        _, errors = process.communicate(timeout=60)  # The pipes close only once every process is gone.
    finally:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
    assert process.returncode == 130 * interrupted and "Traceback" not in errors, errors


@pytest.mark.parametrize("game", EVERY_GAME)
def test_a_view_can_be_pickled_and_copied(game):
    found, state = find_game(game), dealt(game, 1)
    view = Stepper(found, found.rules.defaults(), state).seen()
    assert view.hand
    for twin in (pickle.loads(pickle.dumps(view)), copy.deepcopy(view), copy.copy(view)):
        assert (repr(twin), twin.history, twin.rules) == (repr(view), view.history, copy.deepcopy(view.rules))
        assert [(move.kind, move.cards) for move in twin.moves] == [(move.kind, move.cards) for move in view.moves]


@pytest.mark.parametrize(
    ("name", "blamed"),
    [("Bare", "line 3: class Bare"), ("Wrong", "line 6: class Wrong"), ("made", "line 12"), ("f", "helper.py, line 2")],
)
def test_a_faulty_class_or_helper_is_blamed_at_its_own_line(name, blamed):
    source = """
        import os
        from helper import f
        class Bare:
            def __call__(self, view, rng): ...

        class Wrong:
            def __init__(self, view, rng): ...

        class Silent:
            def __call__(self, view, rng): ...

        made = Silent()
    """
    write(Path("bot.py"), source)
    write(Path("helper.py"), "def f(view, rng):\n    return 1 / 0")
    errors = cli("run", "--player", f"bot.py:{name}", "--rounds", 1, code=2).stderr
    assert blamed in errors and "line 1:" not in errors


@pytest.mark.parametrize(
    "test",
    ['view.question == "go"', '"go" != view.question', 'view.question in ("go", "push")', 'view.moves[0] == "go"'],
)
def test_a_compiled_strategy_that_compares_a_code_with_text_is_refused(test):
    source = f"from manpan import fast\n@fast.compiled\ndef bot(view, rng):\n    return view.moves[-int({test})]\n"
    write(Path("bot.py"), source)
    errors = cli("run", "--player", "bot.py:bot", "--rounds", 1, code=2).stderr
    assert 'fast.question("matgo", "go")' in errors and "bot.py, line 4" in errors


def test_a_compiled_strategy_may_compare_a_text_parameter():
    source = """
        from manpan import fast

        @fast.compiled
        def bot(view, rng, end="first"):
            return view.moves[0 if end == "first" else -1]
    """
    write(Path("bot.py"), source)
    assert cli_json("compare", "bot.py:bot:end=last", plain(-1), "--rounds", 20)["pairs"][0]["edge"]["value"] == 0
