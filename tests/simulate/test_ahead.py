import subprocess
from types import SimpleNamespace

import pytest
from helpers import quick_run

from manpan import run
from manpan.base import assistant
from manpan.engine.compiled import CompiledGame
from manpan.jobs.request import Request
from manpan.jobs.resolve import plan_for
from manpan.simulate import ahead


def plan_of(*players):
    return plan_for(Request.of(run, {"players": list(players), "rounds": 1, "seed": 1}), 1)


@pytest.fixture
def started(monkeypatch):
    processes = []

    def start(*given, **options):
        processes.append(subprocess.Popen(*given, **options))
        return processes[-1]

    monkeypatch.setattr(assistant, "subprocess", SimpleNamespace(**vars(subprocess) | {"Popen": start}))
    return processes


@pytest.fixture
def cold(monkeypatch):
    monkeypatch.setattr(CompiledGame, "awaits_loop", lambda *_: True)


@pytest.mark.slow
def test_another_process_leaves_the_strategy_in_the_cache(cold, started, monkeypatch, tmp_path):
    plan = plan_of("random")
    (tmp_path / "pickle.py").write_text("raise SystemExit(1)")
    monkeypatch.setenv("MANPAN_CACHE_DIR", str(tmp_path))
    with ahead.compiling_ahead([plan], False, 7):
        assert [process.wait() for process in started] == [0]
    assert list(tmp_path.glob("*/*.nbc"))


@pytest.mark.slow
def test_ctrl_c_ends_the_processes(cold, started):
    with pytest.raises(KeyboardInterrupt), ahead.compiling_ahead([plan_of("random", "greedy")], False, 7):
        raise KeyboardInterrupt
    assert [bool(process.returncode) for process in started] == [True, True]


@pytest.mark.parametrize(("jobs", "is_cold", "starts"), [(1, True, 0), (2, True, 1), (2, False, 0)])
def test_only_a_first_run_with_spare_workers_starts_one(jobs, is_cold, starts, monkeypatch):
    quick_run("warm", rounds=1, jobs=1)
    seats = set()
    monkeypatch.setattr(ahead, "hand_over", lambda _, seat: seats.add(seat))
    if is_cold:
        monkeypatch.setattr(CompiledGame, "awaits_loop", lambda *_: True)
    quick_run("out", rounds=1, jobs=jobs)
    assert len(seats) == starts


def test_a_process_that_cannot_start_does_no_harm(cold, monkeypatch):
    monkeypatch.setattr("sys.executable", "no-such-python")
    assert quick_run("out", rounds=3, jobs=3).data["rounds_played"] == 3
