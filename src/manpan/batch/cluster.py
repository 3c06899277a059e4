"""Reaching a dask.distributed scheduler, and checking that its workers would play the same rounds."""

import logging
from collections.abc import Callable
from typing import Any

from manpan.base.errors import InputError
from manpan.base.version import __version__
from manpan.kernel.cache import engine_hash

_CONNECT_SECONDS, _WORKER_SECONDS = 5, 10
# Sent as text, so that a worker without manpan can answer too.
_ASK_VERSION = "__import__('manpan.batch.cluster', fromlist=['']).build()"


def build() -> str:
    return f"{__version__} (engine {engine_hash()})"


def on_same_build(wanted: str, task: Callable[..., Any], *arguments: Any) -> Any:
    """Run a task. Each one checks, since a worker may join after the start."""
    if build() != wanted:
        raise InputError(f"A worker runs manpan version {build()}, not {wanted}. Install the same version on all.")
    return task(*arguments)


def connect(address: str) -> tuple[Any, int]:
    """A client, and how many tasks the cluster runs at once."""
    try:
        from distributed import Client
    except ImportError:
        raise InputError(
            '--scheduler needs the cluster extra. In the checkout, run: pip install ".[cluster]"'
        ) from None
    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    try:
        client = Client(address, timeout=_CONNECT_SECONDS)
    except (OSError, ValueError, TypeError):
        raise InputError(
            f"No Dask scheduler answers at {address}. Start one with `dask scheduler`, and give the address that it "
            "prints, such as tcp://127.0.0.1:8786."
        ) from None
    try:
        return client, _check_workers(client, address)
    except BaseException:
        client.close()
        raise


def _check_workers(client: Any, address: str) -> int:
    try:
        client.wait_for_workers(1, timeout=_WORKER_SECONDS)
    except TimeoutError:
        raise InputError(f"The scheduler has no workers. Start some with `dask worker {address}`.") from None
    for worker, answer in client.run(eval, _ASK_VERSION, {}, on_error="return").items():
        if answer != build():
            found = f"manpan version {answer}" if isinstance(answer, str) else "no usable version of manpan"
            raise InputError(f"The worker {worker} has {found}, and this is {build()}. Install the same on all.")
    return sum(client.nthreads().values())
