"""Writing our files whole or not at all, in folders that other programs touch too."""

import contextlib
import errno
import json
import os
import shutil
import time
from collections.abc import Mapping
from pathlib import Path

from manpan.base.foreign import reason_of
from manpan.base.text import Text

PARTIAL = ".partial"
_LITTER = (".ds_store", "thumbs.db", "ehthumbs.db", "desktop.ini", "icon\r", ".directory")
_WAITS = (0.01, 0.05, 0.1, 0.25, 0.5, 1, 2)


def files_in(folder: Path, pattern: str = "*") -> list[Path]:
    """In order, without what the file managers of macOS, Windows and Linux leave."""
    return sorted(
        path for path in folder.glob(pattern) if not path.name.startswith("._") and path.name.lower() not in _LITTER
    )


def rename(source: Path, target: Path, held: Path | None = None) -> None:
    """On Windows a rename fails while a scanner or Excel has either file open. The error names `held`, or `target`."""
    for wait in _WAITS:
        with contextlib.suppress(PermissionError):
            source.replace(target)
            return
        time.sleep(wait)
    try:
        source.replace(target)
    except PermissionError as error:
        raise PermissionError(error.errno, error.strerror, str(held or target)) from None


def trouble_with(error: OSError, folder: Path) -> Text:
    """What went wrong with writing, and the fix."""
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        return Text(
            "Cannot write to {folder}: {reason}. Free some disk space.",
            "{folder} 경로에 쓸 수 없습니다: {reason}. 디스크 공간을 확보하세요.",
        ).filled(folder=folder, reason=reason_of(error))
    fix = (
        Text(
            "Close any program that has it open, or allow writing.",
            "그 파일을 열어 둔 프로그램을 닫거나 쓰기 권한을 주세요.",
        )
        if isinstance(error, PermissionError)
        else Text("Fix that.", "이 문제를 먼저 해결하세요.")
    )
    return Text("Cannot write to {path}: {reason}. {fix}", "{path} 경로에 쓸 수 없습니다: {reason}. {fix}").filled(
        path=error.filename or folder, reason=reason_of(error), fix=fix
    )


def write_durably(path: Path, data: bytes) -> None:
    with path.open("wb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())


def write_whole(path: Path, data: bytes) -> None:
    """Replace `path` in one step, so that a crash leaves the old file or the new."""
    partial = path.with_name(path.name + PARTIAL)
    try:
        write_durably(partial, data)
        rename(partial, path)
    except OSError:
        with contextlib.suppress(OSError):
            partial.unlink()
        raise


def write_together(folder: Path, files: Mapping[str, bytes]) -> None:
    """Replace these files in `folder`, in order; or, if any cannot be written, none. Other files stay."""
    staging = folder.with_name(f".{folder.name}-{os.getpid()}{PARTIAL}")
    staged = {folder / name: staging / str(number) for number, name in enumerate(files)}
    try:
        staging.mkdir(exist_ok=True)
        for path, data in zip(staged.values(), files.values(), strict=True):
            path.write_bytes(data)
        with contextlib.ExitStack() as undo:
            for place, new in staged.items():
                place.parent.mkdir(parents=True, exist_ok=True)
                if place.is_file():
                    rename(place, old := new.with_suffix(".old"), held=place)
                    undo.callback(rename, old, place)
                rename(new, place)
                undo.callback(place.unlink)
            undo.pop_all()
    finally:
        shutil.rmtree(staging, ignore_errors=True)


def json_bytes(value: object) -> bytes:
    # A path that is not valid Unicode survives as a JSON escape.
    return json.dumps(value, indent=1, ensure_ascii=False, allow_nan=False).encode(errors="backslashreplace") + b"\n"
