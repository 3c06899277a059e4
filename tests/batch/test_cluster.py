"""A real scheduler and real worker processes, on loopback."""

import socket
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import cli, quick_run, same_rows, start, wait_until, write

from manpan.batch import cluster


@pytest.fixture
def free_address():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return f"tcp://127.0.0.1:{probe.getsockname()[1]}"


@pytest.fixture
def workers(free_address, tmp_path):
    from distributed import Client

    (elsewhere := tmp_path / "elsewhere").mkdir()
    local = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
    commands = [
        ("scheduler", "--port", free_address.rpartition(":")[2], *local),
        *[("worker", free_address, "--nthreads", "1", "--no-nanny", *local)] * 2,
    ]
    processes = [
        subprocess.Popen([sys.executable, "-m", "dask", *words], cwd=elsewhere, stderr=subprocess.DEVNULL)
        for words in commands
    ]
    try:
        with Client(free_address, timeout=120) as client:
            client.wait_for_workers(2, timeout=120)
        yield processes[1:]
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_a_cluster_gives_the_local_rows_even_if_a_worker_is_killed(free_address, workers, tmp_path, monkeypatch):
    quick_run("local", rounds=1_500_000, events=1000)
    size = ("--rounds", 1_500_000, "--events", 1000, "--seed", 1, "--player", "greedy", "--no-report")
    process = start("run", *size, "--scheduler", free_address, "--out", "remote")
    wait_until(lambda: list(Path("remote/receipts").glob("*.json")), process)
    workers[0].kill()
    assert len(list(Path("remote/receipts").glob("*.json"))) < len(list(Path("local/receipts").glob("*.json")))
    _, errors = process.communicate()
    assert process.returncode == 0, errors
    assert same_rows("local", "remote") and not list((tmp_path / "elsewhere").rglob("*.parquet"))

    # The strategy's file deletes itself once read, so the workers can only have got it with the plan.
    source = (
        "import pathlib\npathlib.Path(__file__).unlink(missing_ok=True)\n"
        "def bot(view, rng):\n    return rng.choice(view.moves)\n"
    )
    for out, scheduler in (("here", None), ("there", free_address)):
        write(tmp_path / "bot.py", source)
        quick_run(out, players="bot.py:bot", rounds=50, scheduler=scheduler)
    assert same_rows("here", "there")

    monkeypatch.setattr(cluster, "__version__", "0.0.1")
    assert "and this is 0.0.1" in cli("run", "--scheduler", free_address, "--out", "never", code=2).stderr
    assert not Path("never").exists()


def test_an_unreachable_scheduler(free_address, monkeypatch):
    monkeypatch.setattr(cluster, "_CONNECT_SECONDS", 0.5)
    assert (
        f"No Dask scheduler answers at {free_address}"
        in cli("run", "--scheduler", free_address, "--out", "out", code=2).stderr
    )
    assert not Path("out").exists()
