"""Running tasks on a dask.distributed cluster, whose workers must have the same build of manpan as the client.

Tasks go straight to distributed's client, because joblib's back end for Dask has two faults. It never reports a task
that failed outside the task's own code, and it plays on the client when the cluster has only one thread.
"""

import contextlib
import logging
import queue
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from itertools import islice
from typing import Any, TypeVar

from manpan.base.errors import InputError, ManpanError, WorkerDied
from manpan.base.progress import notice
from manpan.base.text import Text
from manpan.base.version import __version__, source_hash

T = TypeVar("T")

_CONNECT_SECONDS, _FIRST_WORKER_SECONDS, _LAST_WORKER_SECONDS, _POLL_SECONDS = 5, 10, 30, 1
_TASKS_PER_THREAD = 2
# The question is sent as source text, so that a worker without manpan can answer too.
_ASK_VERSION = f"__import__('{__name__}', fromlist=['']).build()"
_NO_TLS = Text(
    "No TLS connection could be made to {address}. Check that a scheduler runs at that tls:// address, and that "
    "DASK_DISTRIBUTED__COMM__TLS__CA_FILE, …__CLIENT__CERT and …__CLIENT__KEY name its certificate and key, as in "
    "docs/guides/clusters.md.",
    "{address} 주소에 TLS로 연결하지 못했습니다. 그 tls:// 주소에 스케줄러가 있는지, docs/guides/clusters.md 문서대로 "
    "DASK_DISTRIBUTED__COMM__TLS__CA_FILE, …__CLIENT__CERT, …__CLIENT__KEY 환경 변수가 인증서와 키를 가리키는지 "
    "확인하세요.",
)


def build() -> str:
    return f"{__version__} (source {source_hash()})"


def _on_same_build(wanted: str, function: Callable[..., T], task: Callable[[], tuple[object, ...]]) -> T:
    """Run a task, unless this worker has another build of manpan.

    Every task makes this check, because a worker may join the cluster after the job has started.
    """
    if build() != wanted:
        raise InputError(
            Text(
                "A worker runs manpan version {found}, not {wanted}. Install the same version on all.",
                "워커의 manpan 버전이 다릅니다. 워커: {found}, 여기: {wanted}. 모두 같은 버전을 설치하세요.",
            ),
            found=build(),
            wanted=wanted,
        )
    return function(*task())


class Cluster:
    def __init__(self, address: str) -> None:
        try:
            from distributed import Client
        except ImportError:
            raise InputError(
                Text(
                    '--scheduler needs the cluster extra. In the checkout, run: pip install ".[cluster]"',
                    "--scheduler 옵션에는 cluster 추가 패키지가 필요합니다. 소스 폴더에서 실행하세요: pip install "
                    '".[cluster]"',
                )
            ) from None
        logging.getLogger("distributed").setLevel(logging.CRITICAL)
        self._address = address
        try:
            self._client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, TypeError, RuntimeError) as error:
            if address.startswith("tls://") or isinstance(error, RuntimeError):  # Dask may be set to require TLS.
                raise InputError(_NO_TLS, address=address) from None
            raise InputError(
                Text(
                    "No Dask scheduler answers at {address}. Start one as in docs/guides/clusters.md, and give "
                    "the address that it prints, such as tcp://127.0.0.1:8786, or tls://… if it needs a certificate.",
                    "{address} 주소에서 응답하는 Dask 스케줄러가 없습니다. docs/guides/clusters.md 문서대로 시작한 뒤, "
                    "거기에 나오는 tcp://127.0.0.1:8786 같은 주소를 주세요. 인증서가 필요한 주소는 tls://… 꼴입니다.",
                ),
                address=address,
            ) from None
        try:
            self._check_workers()
            self.threads = self._count_threads()
        except BaseException:
            self.close()
            raise

    def close(self, on_each_worker: Callable[[], None] | None = None) -> None:
        with contextlib.suppress(Exception):
            if on_each_worker:
                self._client.run(on_each_worker, on_error="ignore", callback_timeout=_CONNECT_SECONDS)
        with contextlib.suppress(Exception):
            self._client.close(timeout=1)

    def _check_workers(self) -> None:
        try:
            self._client.wait_for_workers(1, timeout=_FIRST_WORKER_SECONDS)
        except TimeoutError:
            raise InputError(
                Text(
                    "The scheduler has no workers. Start some for {address}, as in docs/guides/clusters.md.",
                    "스케줄러에 워커가 없습니다. docs/guides/clusters.md 문서대로 {address} 주소에 연결하세요.",
                ),
                address=self._address,
            ) from None
        for worker, answer in self._client.run(eval, _ASK_VERSION, {}, on_error="return").items():
            if answer != build():
                worker_version = (
                    Text("manpan version {version}", "manpan 버전 {version}").filled(version=answer)
                    if isinstance(answer, str)
                    else Text("no usable version of manpan", "쓸 수 있는 manpan 없음")
                )
                raise InputError(
                    Text(
                        "The worker {worker} has {found}, and this is {own}. Install the same on all.",
                        "{worker} 워커의 버전이 다릅니다. 워커: {found}, 여기: {own}. 모두 같은 버전을 설치하세요.",
                    ),
                    worker=worker,
                    found=worker_version,
                    own=build(),
                )

    def _count_threads(self) -> int:
        return sum(self._client.nthreads().values())

    def map(self, function: Callable[..., T], tasks: Iterable[tuple[object, ...]]) -> Iterator[T]:
        """Call `function` with the arguments of each task, and yield the results in any order."""
        from distributed import KilledWorker

        try:
            yield from self._map(function, iter(tasks))
        except KilledWorker:
            raise WorkerDied from None
        except (OSError, CancelledError, RuntimeError) as error:
            raise ManpanError(
                Text(
                    "The cluster at {address} failed ({error}). Check its scheduler and workers.",
                    "{address} 클러스터에 문제가 생겼습니다({error}). 스케줄러와 워커를 확인하세요.",
                ),
                address=self._address,
                error=type(error).__name__,
            ) from None

    def _map(self, function: Callable[..., T], tasks: Iterator[tuple[object, ...]]) -> Iterator[T]:
        finished: queue.Queue[Any] = queue.Queue()
        in_flight: set[object] = set()  # The scheduler forgets a task once nothing holds its future.
        while True:
            for task in islice(tasks, max(_TASKS_PER_THREAD * self.threads - len(in_flight), 0)):
                # The arguments are hidden in a closure, because Dask would search a tuple for tasks of its own.
                future = self._client.submit(_on_same_build, build(), function, lambda task=task: task, pure=False)
                future.add_done_callback(finished.put)
                in_flight.add(future)
            if not in_flight:
                return
            try:
                future = finished.get(timeout=_POLL_SECONDS)
                result = future.result(timeout=_LAST_WORKER_SECONDS)
            except queue.Empty:
                self._await_workers()
            except TimeoutError:  # The result was lost with its worker, and the task is being run again.
                self._await_workers()
                finished.put(future)
            else:
                in_flight.remove(future)
                yield result

    def _await_workers(self) -> None:
        """Update the count of the cluster's threads. If no worker is left, allow time for one to restart."""
        deadline, told = time.monotonic() + _LAST_WORKER_SECONDS, False
        while not (threads := self._count_threads()):
            if time.monotonic() > deadline:
                raise WorkerDied(
                    Text(
                        "The cluster has no workers left. Start some for {address}, as in docs/guides/clusters.md.",
                        "클러스터에 남은 워커가 없습니다. docs/guides/clusters.md 문서대로 "
                        "{address} 주소에 연결하세요.",
                    ),
                    address=self._address,
                )
            if not told:
                waiting = Text("No worker is left. Waiting {n} s for one.", "남은 워커가 없어 {n}초 기다립니다.")
                notice(waiting(n=_LAST_WORKER_SECONDS))
                told = True
            time.sleep(_POLL_SECONDS)
        self.threads = threads
