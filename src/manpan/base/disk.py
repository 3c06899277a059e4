"""Writing files atomically, in folders that other programs may also be using."""

import contextlib
import errno
import json
import os
import shutil
import time
from collections.abc import Mapping
from pathlib import Path, PureWindowsPath
from typing import BinaryIO

from manpan.base.errors import InputError, quoted
from manpan.base.foreign import reason_of
from manpan.base.text import Text

PARTIAL = ".partial"
_LITTER = (".ds_store", "thumbs.db", "ehthumbs.db", "desktop.ini", "icon\r", ".directory")
_WAITS = (0.01, 0.05, 0.1, 0.25, 0.5, 1, 2)


def files_in(folder: Path, pattern: str = "*") -> list[Path]:
    """The matching paths, sorted, without the files that the file managers of macOS, Windows and Linux leave."""
    return sorted(
        path for path in folder.glob(pattern) if not path.name.startswith("._") and path.name.lower() not in _LITTER
    )


def rename(source: Path, target: Path, held: Path | None = None) -> None:
    """Rename `source` over `target`, and retry for a few seconds if permission is denied.

    On Windows a rename fails while a virus scanner or Excel has either file open. If it still fails, the error names
    `held`, or else `target`.
    """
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
    """Explain why writing failed, and how the user can fix it."""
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


def refuse_links(folder: Path) -> None:
    """Raise an InputError if there is a link or a special file anywhere in `folder`.

    A folder may come from anyone, and a link in it could make manpan read or write files outside it.
    """
    try:
        entries = list(os.scandir(folder))
    except (FileNotFoundError, NotADirectoryError):
        return
    except OSError as error:
        unreadable = Text(
            "Cannot read {folder}: {reason}. Fix that.",
            "{folder} 폴더를 읽을 수 없습니다: {reason}. 이 문제를 먼저 해결하세요.",
        )
        raise InputError(unreadable, folder=folder, reason=reason_of(error)) from None
    for entry in entries:
        if entry.is_dir(follow_symlinks=False):
            refuse_links(Path(entry))
        elif not entry.is_file(follow_symlinks=False):
            raise is_a_link(Path(entry))


def is_a_link(path: Path) -> InputError:
    return InputError(
        Text(
            "{path} is a link or a special file, which manpan does not follow in its folders. Remove it, or put a "
            "copy of what it stands for in its place.",
            "{path} 경로는 링크이거나 특수 파일인데, manpan은 자기 폴더 안의 링크를 따라가지 않습니다. 지우거나, "
            "가리키는 것의 사본으로 바꾸세요.",
        ),
        path=path,
    )


def inside(folder: Path, name: str) -> Path:
    """Join `name` to `folder`, and refuse a name that would lead outside it. The name may come from a manifest."""
    if (parts := PureWindowsPath(name)).anchor or ".." in parts.parts or not parts.parts or "\0" in name:
        raise InputError(
            Text(
                "The name {name} would lead out of {folder}, so run.json was altered. Restore it from a copy, or run "
                "the job again.",
                "{name} 이름은 {folder} 폴더 밖을 가리키니 run.json 파일이 변조되었습니다. 사본으로 되돌리거나 작업을 "
                "다시 실행하세요.",
            ),
            name=quoted(name),
            folder=folder,
        )
    return folder / name


def new_file(path: Path) -> BinaryIO:
    """Open a new file for writing, after deleting any file of that name.

    Writing into the existing file could change another file, through a link.
    """
    path.unlink(missing_ok=True)
    return path.open("xb")


def write_durably(path: Path, data: bytes) -> None:
    with new_file(path) as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())


def write_whole(path: Path, data: bytes) -> None:
    """Replace `path` atomically, so that a crash leaves either the old file or the new one."""
    partial = path.with_name(path.name + PARTIAL)
    try:
        write_durably(partial, data)
        rename(partial, path)
    except OSError:
        with contextlib.suppress(OSError):
            partial.unlink()
        raise


def write_together(folder: Path, files: Mapping[str, bytes]) -> None:
    """Replace these files in `folder`, in order. If any cannot be written, none is replaced. Other files are kept."""
    staging = folder.with_name(f".{folder.name}-{os.getpid()}{PARTIAL}")
    staged = {inside(folder, name): staging / str(number) for number, name in enumerate(files)}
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
