"""Making a folder, holding its lock, and checking that the disk has room for it."""

import contextlib
import shutil
import time
from collections.abc import Iterator
from itertools import count
from pathlib import Path

from manpan.base.disk import PARTIAL, files_in, refuse_links
from manpan.base.errors import InputError
from manpan.base.foreign import reason_of
from manpan.base.text import Text, disk_size
from manpan.store.manifest import LOCK, MANIFEST


def check_unused(folder: Path, resumable: bool = True) -> None:
    leftovers = {LOCK, MANIFEST + PARTIAL}
    try:
        used = folder.exists() and (not folder.is_dir() or any(item.name not in leftovers for item in files_in(folder)))
    except OSError as error:
        raise InputError(
            Text(
                "Cannot use {folder}: {reason}. Choose another --out.",
                "{folder} 폴더를 쓸 수 없습니다: {reason}. --out 옵션에 다른 폴더를 주세요.",
            ),
            folder=folder,
            reason=reason_of(error),
        ) from None
    if used:
        resume = (
            Text(", or add --resume to carry on in it", " 이 폴더에서 이어서 하려면 --resume 옵션을 더하세요.")
            if resumable and (folder / MANIFEST).exists()
            else ""
        )
        raise InputError(
            Text(
                "{folder} already exists, and manpan never overwrites. Choose another --out{resume}.",
                "{folder} 경로가 이미 있고, manpan은 덮어쓰지 않습니다. --out 옵션에 다른 폴더를 주세요.{resume}",
            ),
            folder=folder,
            resume=resume,
        )


def new_folder(name: str) -> Path:
    stem = f"{time.strftime('%Y%m%d-%H%M%S')}-{name}"
    Path("runs").mkdir(exist_ok=True)
    for number in count(1):
        folder = Path("runs", stem if number == 1 else f"{stem}-{number}")
        with contextlib.suppress(FileExistsError):
            folder.mkdir()
            return folder
    raise AssertionError


@contextlib.contextmanager
def claimed(out: Path | None, name: str, resuming: bool) -> Iterator[Path]:
    """Make a folder, under runs/ if `out` is None, and hold its lock.

    If the process dies, the operating system releases the lock.
    """
    from filelock import FileLock, Timeout

    try:
        folder = out or new_folder(name)
        folder.mkdir(parents=True, exist_ok=True)
        refuse_links(folder)
        lock = FileLock(folder / LOCK, timeout=0)
        lock.acquire()
    except Timeout:
        raise InputError(
            Text(
                "Another manpan process is writing {out} and holds its lock. Wait for it, or stop it.",
                "다른 manpan 프로세스가 {out} 폴더를 잠그고 쓰는 중입니다. 끝나기를 기다리거나 그 프로세스를 멈추세요.",
            ),
            out=out,
        ) from None
    except OSError as error:
        raise InputError(
            Text(
                "Cannot write to {folder}: {reason}. Choose another --out.",
                "{folder} 폴더에 쓸 수 없습니다: {reason}. --out 옵션에 다른 폴더를 주세요.",
            ),
            folder=out or "runs",
            reason=reason_of(error),
        ) from None
    try:
        if not resuming:
            check_unused(folder)
        yield folder
    finally:
        lock.release()


def check_disk(folder: Path | None, size: float, logging: bool) -> None:
    place = (folder or Path()).absolute()
    free = shutil.disk_usage(next(path for path in (place, *place.parents) if path.exists())).free
    if size > free:
        fix = (
            Text(
                "Log fewer events, with --events 1000 or --events none, keep only the summaries with --tables none,",
                "--events 1000 또는 --events none 옵션으로 이벤트를 줄이거나, --tables none 옵션으로 요약만 남기거나,",
            )
            if logging
            else Text(
                "Keep only the summaries with --tables none, play less,",
                "--tables none 옵션으로 요약만 남기거나, 판 수를 줄이거나,",
            )
        )
        raise InputError(
            Text(
                "This needs about {size} of disk, and {free} is free. {fix} or choose another --out.",
                "디스크가 약 {size} 필요한데 남은 공간은 {free}입니다. {fix} --out 옵션에 다른 곳을 주세요.",
            ),
            size=disk_size(size),
            free=disk_size(free),
            fix=fix,
        )
