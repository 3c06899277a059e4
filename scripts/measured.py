"""What the benchmark runs, with its costs: the command, another commit of it, and a cluster on this machine."""

import contextlib
import os
import socket
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import psutil

HOST = "127.0.0.1"
ROOT = Path(__file__).resolve().parent.parent


@dataclass(frozen=True)
class Usage:
    wall: float
    cpu: float
    megabytes: float
    said: str


def manpan(*words: object, **settings: str) -> Usage:
    """The CPU time includes worker processes, which the command waits for. So does the memory."""
    with tempfile.TemporaryFile() as log:
        started = time.perf_counter()
        process = subprocess.Popen(
            [sys.executable, "-m", "manpan", *map(str, words)], stdout=log, stderr=log, env=os.environ | settings
        )
        with ThreadPoolExecutor() as watcher:
            together = watcher.submit(_peak_bytes, process.pid)
            _, status, usage = os.wait4(process.pid, 0)
            wall, process.returncode = time.perf_counter() - started, status
        log.seek(0)
        said = log.read().decode()
    if status:
        sys.exit(said)
    largest = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    return Usage(wall, usage.ru_utime + usage.ru_stime, max(largest, together.result() / 1e6), said)


def _peak_bytes(pid: int) -> int:
    """Watch the summed memory of a process and its children. The system itself records only the largest one's."""
    peak = 0
    with contextlib.suppress(psutil.NoSuchProcess):
        parent = psutil.Process(pid)
        while parent.is_running():
            with contextlib.suppress(psutil.Error):
                peak = max(peak, sum(each.memory_info().rss for each in (parent, *parent.children(recursive=True))))
            time.sleep(0.25)
    return peak


def file_at(commit: str, path: str) -> bytes:
    return subprocess.check_output(["git", "show", f"{commit}:{path}"], cwd=ROOT)


def installed(commit: str) -> dict[str, str]:
    """Install a commit of this repository on the same libraries, and give the environment variables that run it."""
    home = Path("other").absolute()
    source, target = f"{home}.tar.gz", str(home / "installed")
    subprocess.run(["git", "archive", "-o", source, commit], cwd=ROOT, check=True)
    subprocess.run([sys.executable, "-m", "pip", "install", "-qq", "--no-deps", "--target", target, source], check=True)
    settings = {"PYTHONPATH": target, "MANPAN_CACHE_DIR": str(home / "cache")}
    asked = [sys.executable, "-c", "import manpan; print(manpan.__file__)"]
    assert subprocess.check_output(asked, env=os.environ | settings, text=True).startswith(target)
    return settings


class LocalCluster:
    """A scheduler and a worker for each core. The client reaches them through a relay, which counts its bytes."""

    def __enter__(self) -> Self:
        with socket.create_server((HOST, 0)) as free:
            self._port = free.getsockname()[1]
        self._scheduler = self._start(
            "scheduler", "--host", HOST, "--port", self._port, "--dashboard-address", f"{HOST}:0"
        )
        self._workers = [
            self._start("worker", f"{HOST}:{self._port}", "--nthreads", 1, "--no-nanny") for _ in range(os.cpu_count())
        ]
        from distributed import Client

        with Client(f"{HOST}:{self._port}", timeout=60) as client:
            client.wait_for_workers(len(self._workers), timeout=60)
        self._door, self._bytes = socket.create_server((HOST, 0)), []
        self.address = f"tcp://{HOST}:{self._door.getsockname()[1]}"
        threading.Thread(target=self._admit, daemon=True).start()
        return self

    def __exit__(self, *error: object) -> None:
        self._door.close()
        for process in (*self._workers, self._scheduler):
            process.kill()
            process.wait()

    def costs(self, job: Callable[..., Usage], *words: object, **options: object) -> tuple[float, ...]:
        """The CPU seconds of the client, the scheduler and the workers, and the bytes to and from the client."""
        before = self._spent()
        client = job(*words, **options).cpu
        return client, *(now - then for now, then in zip(self._spent(), before, strict=True))

    def _spent(self) -> tuple[float, float, int]:
        scheduler, *workers = (
            sum(psutil.Process(each.pid).cpu_times()[:2]) for each in (self._scheduler, *self._workers)
        )
        return scheduler, sum(workers), sum(self._bytes)

    @staticmethod
    def _start(*words: object) -> subprocess.Popen:
        command = [sys.executable, "-m", "dask", *map(str, words), "--no-dashboard"]
        return subprocess.Popen(command, stderr=subprocess.DEVNULL)

    def _admit(self) -> None:
        with contextlib.suppress(OSError):
            while True:
                ends = self._door.accept()[0], socket.create_connection((HOST, self._port))
                for way in (ends, ends[::-1]):
                    threading.Thread(target=self._relay, args=way, daemon=True).start()

    def _relay(self, source: socket.socket, sink: socket.socket) -> None:
        with contextlib.suppress(OSError):
            sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            while data := source.recv(2**20):
                self._bytes.append(len(data))
                sink.sendall(data)
            sink.shutdown(socket.SHUT_WR)
