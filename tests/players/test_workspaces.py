"""A user's strategy with modules and data of its own."""

import copy
import os
import pickle
import sys
from pathlib import Path

import pytest
from helpers import EVERY_GAME, cli, cli_json, dealt, quick_run, same_rows, start, strict_json, table, write

import manpan
from manpan.games.registry import find_game
from manpan.players.view import Viewer

pytestmark = [pytest.mark.usefixtures("without_charts"), pytest.mark.slow]

BODY = "def f(view, rng):\n    return view.moves[PICK]\n"
HEADS = {
    "an import": ("from helper import PICK\n" + BODY, "helper.py"),
    "a compiled one": ("from manpan import fast\nfrom helper import PICK\n@fast.compiled\n" + BODY, "helper.py"),
    "an import during play": (
        "def f(view, rng):\n    import helper\n    return view.moves[helper.PICK]\n",
        "helper.py",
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
    return manpan.compare(players, rounds=30, seed=1, jobs=1).data["pairs"][0]["edge"]


@every_kind
def test_two_versions_of_a_bot_each_get_their_own_files(kind):
    found = edge(bot("old", kind, 0), bot("new", kind, -1))
    assert found == edge(plain(0), plain(-1)) and found["value"] != 0


@every_kind
def test_an_edit_is_seen_by_the_next_job_and_refused_by_resume(kind):
    spec = bot("mine", kind, 0)
    quick_run("out", players=spec, rounds=10)
    manpan.run(out="out", resume=True, rounds=12)
    bot("mine", kind, -1)
    for more in ((), ("--player", spec)):
        errors = cli("run", "--resume", "--out", "out", "--rounds", 14, *more, code=2).stderr
        assert f"{HEADS[kind][1]} was edited" in errors
    quick_run("edited", players=spec, rounds=10)
    quick_run("expected", players=plain(-1), rounds=10)
    assert same_rows("edited", "expected", ["events"])


def test_a_study_is_left_as_it_was_when_a_file_read_during_play_is_edited():
    manpan.compare([bot("mine", "an import during play", 0), "greedy"], rounds=4, out="out")
    before = Path("out/run.json").read_text()
    bot("mine", "an import during play", -1)
    assert "helper.py was edited" in cli("compare", "--resume", "--out", "out", "--rounds", 8, code=2).stderr
    assert Path("out/run.json").read_text() == before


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
    assert manpan.run(out="out", resume=True, rounds=6, players="moved/bot.py:f").data["matches_played"] == 6


@pytest.mark.parametrize("game", EVERY_GAME)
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


@pytest.mark.parametrize("method", [None, "spawn"])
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
    write(Path("bot.py"), source)
    process = start("run", "--player", "bot.py:bot", "--rounds", 2, "--seed", 1, "--no-report", "--out", "out")
    _, errors = process.communicate(timeout=200)
    assert process.returncode == 0, errors
    quick_run("expected", players=plain(-1), rounds=2)
    assert table("out", "events").equals(table("expected", "events"))


@pytest.mark.parametrize("game", EVERY_GAME)
def test_a_view_can_be_pickled_and_copied(game):
    found, state = find_game(game), dealt(game, 1)
    view = Viewer(found, found.rules.defaults(), state.visible).view()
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
