"""Keeping users' strategies apart, as if each were a program of its own.

Python has one table of modules, one import path and one working folder for a whole process, so two bots that each
import their own `helper.py` would get the same module. A workspace holds its own copy of all three, and swaps them in
while its strategy's code runs. It also records which of the user's modules that code imports.
"""

import contextlib
import hashlib
import importlib
import os
import re
import sys
import sysconfig
import threading
from collections.abc import Iterator, Sequence
from functools import cache
from importlib.machinery import EXTENSION_SUFFIXES, ModuleSpec, SourceFileLoader
from pathlib import Path
from types import CodeType, ModuleType
from typing import ClassVar

from manpan.players.processes import follow

_NEVER_OWN = {"manpan", "__main__", "__mp_main__"}
_STANDARD = (Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix, "DLLs"))


def digest(path: Path) -> str | None:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return None


@cache
def _holds_libraries(entry: str) -> bool:
    return Path(entry).name in ("site-packages", "dist-packages") or any(Path(entry).glob("*.dist-info"))


def _is_standard(entry: str) -> bool:
    return any(map(Path(entry).is_relative_to, _STANDARD)) and not _holds_libraries(entry)


def is_library(file: Path) -> bool:
    """Whether a module's file came with Python, with an installed package or with manpan."""
    places = (entry for entry in sys.path if entry and (_is_standard(entry) or _holds_libraries(entry)))
    return any(file.is_relative_to(place) for place in (str(Path(__file__).parent.parent), *places))


class Workspace:
    _current: ClassVar["Workspace | None"] = None
    _turn: ClassVar = threading.RLock()

    def __init__(self, file: Path, working_folder: str) -> None:
        self._file = file
        self.folder = folder = file.parent
        self.files: dict[Path, str | None] = {}
        """The hash of each of the user's modules that the strategy's code has imported."""
        _watch()
        importlib.invalidate_caches()
        shared = [entry for entry in sys.path if entry and (_is_standard(entry) or _holds_libraries(entry))]
        self._libraries = [*_STANDARD, Path(__file__).parent.parent, *map(Path, shared)]
        self._libraries = [library for library in self._libraries if library != folder]
        # Hide the caller's own modules: one may share its name with a strategy's module, or be out of date.
        self._modules: dict[str, ModuleType | None] = dict.fromkeys(self._callers_modules())
        self._path = [*shared, str(folder), *(entry for entry in sys.path if entry not in shared)]
        self._working_folder = working_folder if Path(working_folder).is_dir() else str(Path.cwd())
        self._thread = threading.current_thread()
        self._older_threads = set(threading.enumerate())

    def _callers_modules(self) -> list[str]:
        places = {name: _place_of(vars(module).get("__spec__")) for name, module in _imported()}
        own = {name for name, place in places.items() if "." not in name and self._is_own(place)}
        # An extension module cannot be loaded twice, so a package that has one stays shared.
        own -= {name.partition(".")[0] for name, place in places.items() if place.endswith(tuple(EXTENSION_SUFFIXES))}
        return [name for name in places if name.partition(".")[0] in own - _NEVER_OWN]

    def _is_own(self, place: str) -> bool:
        return bool(place) and not any(map(Path(place).absolute().is_relative_to, self._libraries))

    def main_module(self, text: str) -> ModuleType:
        """Make an empty module for the strategy's file.

        The module takes the file's name if that name is free, so that pickle and the processes of a pool can find the
        file's functions.
        """
        stem = self._file.stem
        imported = re.search(rf"^(.*;)?[ \t]*(from|import) +{re.escape(stem)}\b", text, re.MULTILINE)
        with self.entered():
            taken = "." in stem or stem in _NEVER_OWN or ((spec := _find(stem, None)) and not self._is_main(spec))
        module = ModuleType("manpan_strategy" if taken or imported else stem)
        self._modules[module.__name__] = module
        return module

    def _is_main(self, spec: ModuleSpec) -> bool:
        return Path(_place_of(spec)).resolve() == self._file.resolve()

    def _namesake(self, name: str) -> ModuleSpec | None:
        """Find the package or module that the strategy's own file hides by having the same name."""
        if (self.folder / name).is_dir():
            spec = ModuleSpec(name, None)
            spec.submodule_search_locations = [str(self.folder / name)]
            return spec
        return _find(name, [entry for entry in sys.path if Path(entry).resolve() != self.folder.resolve()])

    # Taking turns

    def _swap(self) -> None:
        """Swap this workspace's modules, import path and working folder with the process's. A second call undoes it."""
        for name, held in list(self._modules.items()):
            self._modules[name] = sys.modules.pop(name, None)
            if held is not None:
                sys.modules[name] = held
        sys.path, self._path = self._path, sys.path
        wanted, self._working_folder = self._working_folder, os.getcwd()  # noqa: PTH109 (called at every answer)
        if wanted != self._working_folder:
            os.chdir(wanted)

    def enter(self) -> None:
        """Put this workspace in force, until another one is entered or the `taking_turns` block ends."""
        if Workspace._current is not self:
            Workspace._leave()
            self._swap()
            Workspace._current, self._thread = self, threading.current_thread()

    @staticmethod
    def _leave() -> None:
        if current := Workspace._current:
            Workspace._current = None
            current._swap()

    @staticmethod
    @contextlib.contextmanager
    def taking_turns() -> Iterator[None]:
        with Workspace._turn:
            outer = Workspace._current  # A strategy may ask another for its move.
            try:
                yield
            finally:
                outer.enter() if outer else Workspace._leave()

    @contextlib.contextmanager
    def entered(self) -> Iterator[None]:
        with Workspace.taking_turns():
            self.enter()
            yield

    # Watching imports

    @staticmethod
    def _in_force() -> "Workspace | None":
        """The workspace that applies to the calling thread, if any.

        A workspace covers the thread that entered it, and any threads that its code may have started. It does not cover
        other threads that are older than it, such as the one that stores the run.
        """
        current, thread = Workspace._current, threading.current_thread()
        return current if current and (thread is current._thread or thread not in current._older_threads) else None

    @staticmethod
    def find_spec(name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        """Record each of the user's own modules as it is imported.

        This class is the first finder in `sys.meta_path`.
        """
        current, package = Workspace._in_force(), name.rpartition(".")[0]
        if current is None or name in _NEVER_OWN or (package and package not in current._modules):
            return None
        spec = _find(name, path, target)
        if spec and not package and current._is_main(spec):
            spec = current._namesake(name) or spec
        if spec and current._is_own(_place_of(spec)):
            current._modules.setdefault(name, None)
            file = Path(_place_of(spec)).absolute()
            current.files[file] = digest(file)
            if type(spec.loader) is SourceFileLoader:
                spec.loader = _FreshLoader(name, _place_of(spec))
        return spec


class _FreshLoader(SourceFileLoader):
    def get_code(self, fullname: str) -> CodeType:
        """Always compile the source. A .pyc would miss an edit that keeps the file's length within the same second."""
        return self.source_to_code(self.get_data(self.path), self.path)


def _find(name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
    others = (finder for finder in sys.meta_path if finder is not Workspace and hasattr(finder, "find_spec"))
    return next(filter(None, (finder.find_spec(name, path, target) for finder in others)), None)


def _imported() -> list[tuple[str, ModuleType]]:
    return [(name, module) for name, module in list(sys.modules.items()) if type(module) is ModuleType]


def _place_of(spec: ModuleSpec | None) -> str:
    """A module's file, or a namespace package's folder. The result is empty for a built-in module."""
    if spec is None:
        return ""
    return (spec.origin or "") if spec.has_location else next(iter(spec.submodule_search_locations or ()), "")


@cache
def _watch() -> None:
    sys.meta_path.insert(0, Workspace)
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=lambda: follow(os.getppid()) if Workspace._in_force() else None)
