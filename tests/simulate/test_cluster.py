"""A real scheduler and real worker processes, on loopback."""

import contextlib
import os
import re
import shlex
import shutil
import signal
import socket
import subprocess
import sys
import threading
from pathlib import Path

import psutil
import pytest
from helpers import ROOT, cli, only_in_a_soak, quick_run, same_rows, sized, start, wait_until, write

import manpan
from manpan.base import version
from manpan.simulate import cluster

pytestmark = pytest.mark.slow


@pytest.fixture
def free_address():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return f"tcp://127.0.0.1:{probe.getsockname()[1]}"


@pytest.fixture
def dask(tmp_path):
    """Start a dask command, in a folder of its own unless `cwd` is given. It ends with the test."""
    (elsewhere := tmp_path / "elsewhere").mkdir()
    settings, processes = {**os.environ, "DASK_DISTRIBUTED__SCHEDULER__ALLOWED_FAILURES": "1"}, []

    def started(*words, cwd=elsewhere):
        options = {"cwd": cwd, "stderr": subprocess.DEVNULL, "start_new_session": True, "env": settings}
        processes.append(psutil.Popen([sys.executable, "-m", "dask", *words], **options))
        return processes[-1]

    yield started
    for process in processes:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def wait_for_workers(address, size):
    from distributed import Client

    with Client(address, timeout=120) as client:
        client.wait_for_workers(size, timeout=120)


@pytest.fixture
def launch(free_address, dask):
    """Start a scheduler and so many workers of one thread, and return the workers' processes."""
    local = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")

    def launched(size, nanny="--no-nanny"):
        dask("scheduler", "--port", free_address.rpartition(":")[2], *local)
        workers = [dask("worker", free_address, "--nthreads", "1", nanny, *local) for _ in range(size)]
        wait_for_workers(free_address, size)
        return workers

    return launched


def recipe(heading, port):
    """The commands in a section of the manual, made small, and moved to loopback and free ports."""
    text = (ROOT / "docs/guides/clusters.md").read_text(encoding="utf-8").split(f"## {heading}\n")[1].split("\n## ")[0]
    changes = {r"10\.0\.0\.\d": "127.0.0.1", ":8787": ":0", "--nworkers 4": "--nworkers 1", "1e6": "2", "8786": port}
    for old, new in changes.items():
        text = re.sub(old, new, text)
    return [shlex.split(line) for code in re.findall("```sh\n(.*?)```", text, re.DOTALL) for line in code.splitlines()]


def listening(*processes):
    family = [each for process in processes for each in (process, *process.children(recursive=True))]
    sockets = [found for each in family for found in psutil.Process(each.pid).net_connections()]
    return [each.laddr for each in sockets if each.status == psutil.CONN_LISTEN]


@pytest.mark.parametrize("heading", ["On one machine", "On several machines, with TLS"])
def test_the_manuals_recipes_play_and_listen_only_on_loopback(heading, free_address, dask, monkeypatch):
    from dask import config

    *setup, run = recipe(heading, free_address.rpartition(":")[2])
    servers, exported, address = [], {}, run[-1]
    for program, *words in setup:
        if program == "dask":
            for flag in ("--host", "--dashboard-address"):  # Checked first, so that a bad recipe opens no port.
                assert words[words.index(flag) + 1].startswith("127.0.0.1")
            servers.append(dask(*words, cwd="."))
        elif program == "export":
            exported.update([words[0].split("=")])
        else:
            subprocess.run([program, *words], check=True, capture_output=True)
    with config.set({key[5:].lower().replace("__", "."): value for key, value in exported.items()}):
        wait_for_workers(address, 1)

    small, heard = ("--player", "greedy", "--seed", 1, "--no-report", "--json"), []
    client = start(*run[1:], *small, env=os.environ | exported)
    while client.poll() is None:
        with contextlib.suppress(psutil.Error, subprocess.TimeoutExpired):
            heard += listening(psutil.Process(client.pid))
            client.communicate(timeout=0.1)
    printed, errors = client.communicate()
    assert '"matches_played": 2' in printed and not heard, errors
    assert [each.ip for each in listening(*servers)] == ["127.0.0.1"] * 5  # The nanny has one, and the others two.
    if exported:
        monkeypatch.setattr(cluster, "_CONNECT_SECONDS", 0.5)
        for given in ({}, {"distributed.comm.tls.ca-file": "cert.pem"}):
            with config.set(given):
                for tried in (address, free_address):
                    assert "certificate" in cli(*run[1:-1], tried, code=2).stderr


@only_in_a_soak
def test_one_thread_plays_on_the_cluster_and_a_strategy_that_kills_workers_is_named(free_address, launch):
    launch(1, "--nanny")
    source = "import distributed\ndef bot(view, rng):\n    distributed.get_worker()\n    return view.moves[0]\n"
    write(Path("where.py"), source)  # It raises anywhere but on a worker.
    assert quick_run("out", players="where.py:bot", rounds=5, scheduler=free_address).data["matches_played"] == 5
    write(Path("dies.py"), "import os\ndef bot(view, rng):\n    os._exit(1)\n")
    errors = cli("run", "--player", "dies.py:bot", "--rounds", 1, "--scheduler", free_address, code=2).stderr
    assert "died with its worker process" in errors and "dies.py, line 3" in errors


def test_losing_the_last_worker_says_so(free_address, launch, monkeypatch):
    (worker,) = launch(1)
    monkeypatch.setattr(cluster, "_LAST_WORKER_SECONDS", 2)
    killer = threading.Thread(target=lambda: wait_until(lambda: list(Path("out").glob("receipts/*"))) or worker.kill())
    killer.start()
    size = ("--rounds", "1e8", "--events", "none", "--player", "greedy")
    errors = cli("run", *size, "--scheduler", free_address, "--out", "out", code=1).stderr
    killer.join()
    assert "no workers left" in errors and "run --resume --out out" in errors and "disk space" not in errors


def test_the_build_check_covers_the_code_that_writes_the_tables(monkeypatch, tmp_path):
    monkeypatch.setattr(version, "_PACKAGE", shutil.copytree(version._PACKAGE, tmp_path / "copy"))
    monkeypatch.setattr(cluster, "source_hash", version.source_hash.__wrapped__)
    before = cluster.build()
    (encoder,) = version._PACKAGE.rglob("parquet.py")
    encoder.write_text(encoder.read_text(encoding="utf-8") + "#", encoding="utf-8")
    assert cluster.build() != before


@pytest.mark.usefixtures("without_charts")
def test_a_cluster_gives_the_local_rows_even_if_a_worker_is_killed(free_address, launch, tmp_path, monkeypatch):
    workers = launch(2)
    quick_run("local", rounds=sized(800_000, soak=1_500_000), events=1000)
    size = (
        "--rounds",
        sized(800_000, soak=1_500_000),
        "--events",
        1000,
        "--seed",
        1,
        "--player",
        "greedy",
        "--no-report",
    )
    process = start("run", *size, "--scheduler", free_address, "--out", "remote")
    wait_until(lambda: list(Path("remote/receipts").glob("*.json")), process)
    workers[0].kill()
    assert len(list(Path("remote/receipts").glob("*.json"))) < len(list(Path("local/receipts").glob("*.json")))
    _, errors = process.communicate()
    assert process.returncode == 0, errors
    assert same_rows("local", "remote") and not list((tmp_path / "elsewhere").rglob("*.parquet"))

    summed = {"players": "greedy", "seed": 1, "matches": sized(300, soak=5000), "tables": "none"}
    assert manpan.run(scheduler=free_address, **summed).data == manpan.run(**summed).data

    service = {"config": ROOT / "configs/economy/service.toml", "days": 2, "worlds": 2, "no_report": True}
    here, there = (manpan.economy(scheduler=each, **service).folder for each in (None, free_address))
    assert same_rows(here, there, ("days", "sittings"))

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
