"""A function or class that is passed to the API as an object.

It is sent to the workers with cloudpickle, together with everything that it refers to.
"""

import contextlib
import functools
import hashlib
import inspect
import io
import linecache
import marshal
import os
import pickle
import sys
import uuid
from collections.abc import Callable, Container
from dataclasses import dataclass, field
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import cloudpickle

from manpan.base import limits
from manpan.base.errors import InputError, words_of
from manpan.base.text import Text, Words
from manpan.players.program import Program, Source
from manpan.players.workspace import is_library

_CACHED = type(functools.cache(print))


@dataclass(frozen=True)
class Passed(Source):
    name: str
    line: int
    sha256: str
    pickled: bytes = field(repr=False)
    import_path: tuple[str, ...]
    code: Callable[..., object] | None
    """The object itself. It is None in every process but the one in which it was passed."""

    def __getstate__(self) -> dict[str, object]:
        return vars(self) | {"code": None}

    def named(self, file: str) -> str:
        """A placeholder stands in for the main script, because loading that script would run its jobs again."""
        return "YOUR_FILE.py" if getattr(_definition(self.code), "__module__", "") == "__main__" else file

    def key(self, file: str) -> str:
        return f"{file} {self.name} {self.sha256}"

    def run(self, file: str) -> Program:
        return _Here(file, self) if self.code else _InAWorker(file, self)


def passed(code: Callable[..., object], for_workers: bool) -> tuple[str, Passed]:
    """Return the name of the file that defines `code`, and a source that can carry `code` to the workers."""
    defined = _definition(code)
    name, body = getattr(defined, "__name__", "strategy"), _body(defined)
    file, line = (body.co_filename, body.co_firstlineno) if body else (name, 0)
    pickled = _pickled(code, name, sys.modules.get(getattr(defined, "__module__", ""))) if for_workers else b""
    text, sha256 = "".join(linecache.getlines(file)), _digest(code) if for_workers else ""
    path = tuple(map(os.path.abspath, sys.path))
    return file, Passed(text, str(Path.cwd()), uuid.uuid4().hex, name, line, sha256, pickled, path, code)


def _definition(code: object) -> object:
    while isinstance(code, functools.partial):
        code = code.func
    return code if hasattr(code, "__name__") else type(code)


def _body(defined: Any) -> CodeType | None:
    return getattr(inspect.unwrap(defined.__call__ if inspect.isclass(defined) else defined), "__code__", None)


class _InAWorker(Program):
    source: Passed

    def _main_file(self) -> Path:
        """A made-up name beside the defining file, so that the strategy can import that file like any other module."""
        return Path(self.file).absolute().with_name("manpan_strategy.py")

    def _load(self) -> None:
        sys.path += [entry for entry in self.source.import_path if entry not in sys.path]
        setattr(self._module, self.source.name, pickle.loads(self.source.pickled))

    def place_of(self, name: str) -> Words:
        return self.place(self.source.line)


class _Here(_InAWorker):
    """A passed object in the process that passed it. It runs among its caller's modules, so it needs no workspace."""

    def __init__(self, file: str, source: Passed) -> None:
        self.file, self.source, self.compiled, self.files = file, source, {}, {}
        self._module = ModuleType(source.name)
        setattr(self._module, source.name, source.code)

    def enter(self) -> None:
        pass

    def _helper_files(self) -> Container[Path]:
        return ()


def _is_users(module: ModuleType | None) -> bool:
    file = getattr(module, "__file__", None)
    return module is None or module.__name__ == "__main__" or bool(file and not is_library(Path(file)))


class _Packer(cloudpickle.Pickler):  # type: ignore[misc]
    def reducer_override(self, value: Any) -> object:
        if isinstance(value, CodeType):  # cloudpickle would drop the file name, which error messages need.
            return marshal.loads, (marshal.dumps(value),)
        # A `functools.cache` function would be pickled by name, and a worker cannot look up a name in a notebook.
        if isinstance(value, _CACHED) and _is_users(sys.modules.get(value.__module__)):
            return _cached, (value.__wrapped__, value.cache_parameters())
        return super().reducer_override(value)


def _cached(function: Callable[..., object], parameters: dict[str, Any]) -> object:
    return functools.lru_cache(**parameters)(function)


def _pickled(code: object, name: str, module: ModuleType | None) -> bytes:
    """Pickle the object by value, as it now is in memory. If that fails, pickle it by name, for a worker to import."""
    with contextlib.ExitStack() as stack:
        if module and _is_users(module) and module.__name__ not in cloudpickle.list_registry_pickle_by_value():
            cloudpickle.register_pickle_by_value(module)
            stack.callback(cloudpickle.unregister_pickle_by_value, module)
        with contextlib.suppress(Exception):
            return _packed(code)
    try:
        return _packed(code)
    except Exception as error:  # Pickling runs the objects' own code, which can raise anything.
        raise InputError(
            Text(
                "The strategy {name} cannot be sent to the workers: {reason}. Make or load what it needs inside a "
                "function marked @functools.cache, which each worker then calls once.",
                "{name} 전략을 워커에 보낼 수 없습니다: {reason}. 필요한 것은 @functools.cache를 붙인 함수 안에서 "
                "만들거나 불러오세요. 그러면 워커마다 한 번씩 호출합니다.",
            ),
            name=name,
            reason=words_of(error),
        ) from None


def _packed(code: object) -> bytes:
    _Packer(file := io.BytesIO()).dump(code)
    if file.tell() > limits.PASSED_BYTES:
        raise ValueError(
            Text(
                "with all that it names, it is past the limit of {most:,} bytes",
                "전략이 쓰는 것을 모두 합하면 한도인 {most:,}바이트를 넘습니다",
            ).filled(most=limits.PASSED_BYTES)
        )
    return file.getvalue()


class _Describer(_Packer):
    """A pickler for hashing.

    It omits what differs between processes: file names, line numbers and the order of sets.
    """

    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self._seen: set[int] = set()

    def persistent_id(self, value: Any) -> object:
        from numba.extending import is_jitted

        if isinstance(value, set | frozenset):
            return sorted(map(repr, value))
        if isinstance(value, CodeType):
            return value.co_code, value.co_consts, value.co_names
        if isinstance(value, _CACHED) or is_jitted(value):
            return [value.__wrapped__]
        if not isinstance(value, FunctionType | type) or not _is_users(sys.modules.get(value.__module__)):
            return None
        if id(value) in self._seen:
            return value.__qualname__
        self._seen.add(id(value))
        if isinstance(value, type):
            own = {key: each for key, each in vars(value).items() if key[:2] != "__" or inspect.isfunction(each)}
            return value.__bases__, own
        named = [value.__globals__.get(name) for name in _names(value.__code__)]
        return value.__code__, value.__defaults__, value.__kwdefaults__, value.__closure__, named


def _names(code: CodeType) -> list[str]:
    return [
        *code.co_names,
        *(name for inner in code.co_consts if isinstance(inner, CodeType) for name in _names(inner)),
    ]


def _digest(code: object) -> str:
    """The SHA-256 of the object's code and of the values that it refers to, up to the first that cannot be pickled."""
    with contextlib.suppress(Exception):
        _Describer(file := io.BytesIO()).dump(code)
    return hashlib.sha256(file.getvalue()).hexdigest()
