import os
import shutil
import subprocess
import sys
import time
from collections import namedtuple
from enum import Enum, IntEnum
from types import FunctionType

import numba
import numpy as np
import pytest
from helpers import ROOT, cli, only_in_a_soak, quick_run, same_rows, start, write
from numba.core import dispatcher
from numba.core.compiler_lock import global_compiler_lock

from manpan.kernel import cache
from manpan.kernel.fingerprint import fingerprint
from manpan.kernel.jit import compiled, is_awaited

_READ = None
_KEYS = """
from manpan.games.registry import find_game
from manpan.kernel.fingerprint import fingerprint
for game in map(find_game, ("matgo", "hoola")):
    loop = game.compiled._loop
    print(fingerprint(loop.play.py_func) + fingerprint(loop.choose_at_random.py_func))
"""


@pytest.fixture
def home(monkeypatch, tmp_path):
    monkeypatch.setenv("MANPAN_CACHE_DIR", str(tmp_path))
    return tmp_path


@pytest.mark.slow
def test_a_key_follows_the_compiled_code_alone(tmp_path):
    source = shutil.copytree(ROOT / "src", tmp_path / "src")

    def keys(file="__init__.py", old="", new=""):
        path = source / "manpan" / file
        text = path.read_text(encoding="utf-8")
        assert old in text
        path.write_text(text.replace(old, new, 1), encoding="utf-8")
        settings = {**os.environ, "PYTHONPATH": str(source), "PYTHONDONTWRITEBYTECODE": "1"}
        found = subprocess.check_output([sys.executable, "-c", _KEYS], env=settings).split()
        path.write_text(text, encoding="utf-8")
        return found

    before = keys()
    edits = {
        "a label": ("games/hwatu/settings/rules.py", 'Text("', 'Text("Reworded: ', [False, False]),
        "a callee": ("games/hwatu/core/turn.py", " += 1", " += 2", [True, False]),
        "a record": ("engine/core/state.py", "array(MOST_MOVES)", "array(MOST_MOVES + 1)", [True, True]),
        "a constant": ("engine/core/state.py", "MOST_SEATS = ", "MOST_SEATS = 1 + ", [True, True]),
    }
    for name, (*edit, changed) in edits.items():
        assert [old != new for old, new in zip(before, keys(*edit), strict=True)] == changed, name


@pytest.mark.slow
def test_processes_that_start_together_compile_once_wherever_the_source_lies(home):
    script = """
from manpan.kernel.jit import compiled

@compiled(entry=True)
def double(number):
    return 2 * number

print(double(21), len(double.stats.cache_misses))
"""
    copies = [write(home / f"copy{number}.py", script) for number in range(3)]
    started = [subprocess.Popen([sys.executable, copy], stdout=subprocess.PIPE, text=True) for copy in copies]
    assert sorted(process.communicate()[0] for process in started) == ["42 0\n", "42 0\n", "42 1\n"]


def test_an_arguments_type_is_not_looked_up_while_another_thread_compiles(home, monkeypatch):
    """Compiling registers types, and numba raises if its registry grows during a look-up."""
    look_up, locked = dispatcher.typeof, []
    monkeypatch.setattr(
        dispatcher, "typeof", lambda *given: locked.append(global_compiler_lock.is_locked()) or look_up(*given)
    )
    # numba's quick look-up does not know a function, which is what a training passes.
    assert compiled(entry=True)(lambda function: 1)(compiled(lambda: 0)) == 1
    assert locked and all(locked)


def test_another_processor_gets_another_folder(home, monkeypatch):
    here = cache.cache_folder("0" * 16)
    monkeypatch.setattr(cache.binding, "get_host_cpu_name", lambda: "other")
    monkeypatch.setattr(cache, "_target", cache._target.__wrapped__)
    assert cache.cache_folder("0" * 16) not in (here, None)


def test_kept_bytes_are_made_again_only_if_damaged_or_homeless(home, monkeypatch):
    makes = iter([b"first", b"other", b"second", b"third"])
    assert [cache.kept(recipe, makes.__next__) for recipe in "aab"] == [b"first", b"first", b"other"]
    for file in home.glob("*/*.kept"):
        file.write_bytes(b"fir")
    assert [cache.kept("a", makes.__next__) for _ in range(2)] == [b"second"] * 2
    monkeypatch.setenv("MANPAN_CACHE_DIR", str(write(home / "a file", "")))
    assert cache.kept("a", makes.__next__) == b"third"


@pytest.mark.slow
def test_the_shorter_pipeline_compiles_what_numba_does(home):
    def sums(whole, part):
        def twice(number):
            return number + number

        return whole**-2.0, part**3, twice(whole) // 3, np.uint8(whole) << 7, part / 0, whole < part

    entry = compiled(entry=True)(sums)
    assert is_awaited(entry)
    assert entry(200, 0.1) == numba.njit(sums, error_model="numpy")(200, 0.1)
    assert not is_awaited(entry) and not is_awaited(compiled(entry=True)(sums))


def test_only_our_own_keys_unused_for_thirty_days_are_pruned(home):
    old, used_again, recent = (cache.cache_folder(digit * 16) for digit in "123")
    (theirs := home / "another-program").mkdir()
    for folder, days in ((old, 31), (used_again, 31), (recent, 29), (theirs, 31)):
        os.utime(folder, (time.time() - days * 86400,) * 2)
    cache.cache_folder("2" * 16)
    cache.prune(home)
    assert set(home.iterdir()) == {used_again, recent, theirs}


@pytest.mark.slow
def test_a_score_is_the_same_without_numbas_internals():
    words = ("score", "hoola", "--loser", "7s 2h")
    process = start(*words, env={**os.environ, "MANPAN_NUMBA_INTERNALS": "0", "NUMBA_OPT": "0"})
    assert process.communicate()[0] == cli(*words).stdout


@pytest.mark.slow
@only_in_a_soak
def test_the_rows_are_the_same_without_numbas_internals():
    script = """
import sys
sys.modules["manpan.kernel.numba_internals"] = None
import manpan
manpan.run(matches=200, seed=1, players="greedy", events="all", no_report=True, jobs=1, out="plain")
"""
    subprocess.run([sys.executable, "-c", script], check=True, env={**os.environ, "NUMBA_OPT": "0"})
    quick_run("usual", matches=200, events="all")
    assert same_rows("plain", "usual")


def _reader():
    return _READ


@pytest.mark.parametrize(
    "make",
    [
        lambda number: IntEnum("Aliased", {"ONE": 1, "TWO": 2, "BEST": number}),
        lambda number: Enum("Plain", {"ONE": number}).ONE,
        lambda number: namedtuple("Pair", ("a", "b") if number == 1 else ("b", "a"))(1, 2),
        lambda number: np.arange(5000) == 2500 + number,
        slice,
        bytes,
    ],
)
def test_a_key_follows_every_kind_of_constant(make):
    keys = [fingerprint(FunctionType(_reader.__code__, {"_READ": make(number)})) for number in (1, 1, 2)]
    assert keys[0] == keys[1] != keys[2]
