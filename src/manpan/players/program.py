"""A user's Python file: reading it, running it in a workspace of its own, and pointing at its lines."""

import ast
import contextlib
import inspect
import os
import sys
import traceback
import uuid
from collections.abc import Callable, Container, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from manpan.base.errors import InputError, StrategyError, unknown
from manpan.base.files import read_text
from manpan.base.foreign import translated
from manpan.base.text import Text, Words, joined
from manpan.players.strategy import line_of
from manpan.players.workspace import Workspace

Files = dict[str, str | None]
"""The SHA-256 of each file, by its path relative to the strategy's folder.

Older runs also list data files. Some of those have no hash, and a path that starts with "./" is relative to the working
folder.
"""


@dataclass(frozen=True)
class Source:
    """A strategy's file as one job read it. It is sent with the plan, because a cluster's workers share no disk."""

    text: str
    working_folder: str
    edition: str
    """A token that is new each time the file is read. It tells a worker that its copy from an earlier job is stale."""

    def named(self, file: str) -> str:
        """The name by which a SPEC should refer to the file."""
        return file

    def key(self, file: str) -> str:
        return file

    def run(self, file: str) -> "Program":
        return Program(file, self)


class Program:
    """A user's Python file, loaded as a module. Constructing a Program runs the file."""

    def __init__(self, file: str, source: Source) -> None:
        self.file, self.source = file, source
        self.workspace = Workspace(self._main_file(), source.working_folder)
        self.compiled: dict[object, Callable[..., int]] = {}
        """The functions compiled from this file. They are kept here so that they are discarded with the program."""
        self._module = self.workspace.main_module(source.text)
        self._module.__file__ = file
        try:
            with self.workspace.entered(), contextlib.redirect_stdout(sys.stderr):
                self._load()
        except (Exception, SystemExit) as error:
            raise StrategyError(
                Text(
                    "{file} could not be loaded. Fix this {error}",
                    "{file} 파일을 불러오지 못했습니다. 이 오류를 고치세요: {error}",
                ),
                file=file,
                error=self.blame(error),
            ) from None
        imported = sorted(self.workspace.files.items())
        self.files: Files = {
            _relative(path, self.workspace.folder): sha256 for path, sha256 in imported if sha256 and path != Path(file)
        }

    def _main_file(self) -> Path:
        return Path(self.file)

    def _load(self) -> None:
        exec(compile(self.source.text, self.file, "exec", dont_inherit=True), vars(self._module))

    def enter(self) -> None:
        self.workspace.enter()

    @contextlib.contextmanager
    def entered(self) -> Iterator[None]:
        with Workspace.taking_turns():
            self.enter()
            yield

    def _helper_files(self) -> Container[Path]:
        return self.workspace.files

    def function(self, name: str) -> Callable[..., object]:
        functions: dict[str, Callable[..., object]] = {
            key: value for key, value in vars(self._module).items() if callable(value)
        }
        if name not in functions:
            raise unknown(Text("function in {file}:", "{file} 파일의 함수").filled(file=self.file), name, functions)
        return functions[name]

    def default_of(self, name: str, parameter: str) -> object:
        """The default of a parameter of the function or class `name`.

        The result is None if the parameter has no default, or is not one that a SPEC may give.
        """
        _, _, accepted = self._signature(name)
        return next(
            (each.default for each in accepted if each.name == parameter and each.default is not each.empty), None
        )

    def _signature(self, name: str) -> tuple[inspect.Signature, int, list[inspect.Parameter]]:
        """Return the signature, the number of leading arguments, and the parameters that follow those arguments.

        A function has two leading arguments, (view, rng). A class has none.
        """
        function = self.function(name)
        signature, leading = inspect.signature(getattr(function, "py_func", function)), 0 if class_of(function) else 2
        return signature, leading, list(signature.parameters.values())[leading:]

    def arguments(self, name: str, parameters: Mapping[str, object]) -> tuple[object, ...]:
        """The arguments that a function takes after (view, rng), or that a class is built with, including defaults."""
        function = self.function(name)
        rule = Text("It must take (view, rng), then its parameters", "(view, rng) 다음에 매개변수를 받아야 합니다")
        try:
            if built := class_of(function):
                rule = Text(
                    "A class is built with its parameters, and needs __call__(self, view, rng)",
                    "클래스는 매개변수를 받아 만들어지며, __call__(self, view, rng) 메서드가 있어야 합니다",
                )
                if not any("__call__" in vars(each) for each in built.__mro__):
                    raise TypeError(Text("it has no __call__", "__call__ 메서드가 없습니다"))
            signature, leading, accepted = self._signature(name)
            if not any(parameter.kind is parameter.VAR_KEYWORD for parameter in accepted):
                for key in parameters.keys() - {parameter.name for parameter in accepted}:
                    raise unknown(
                        Text("parameter of {name}", "{name} 매개변수").filled(name=name),
                        key,
                        [parameter.name for parameter in accepted],
                    )
            bound = signature.bind(*[None] * leading, **parameters)
        except InputError:
            raise
        except (TypeError, ValueError) as error:
            raise InputError(joined([self.place_of(name), "\n  ", rule, ": ", translated(error), "."])) from None
        bound.apply_defaults()
        return (*bound.args[leading:], *bound.kwargs.values())

    def place(self, line: int) -> Words:
        lines = self.source.text.split("\n")
        return joined([line_of(self.file, line), f": {lines[line - 1].strip()}" if 0 < line <= len(lines) else ""])

    def place_of(self, name: str) -> Words:
        """Describe the last line at which the file defines, assigns or imports `name`."""
        lines = [line for node in ast.parse(self.source.text).body for line in _lines_binding(name, node)]
        return self.place(lines[-1]) if lines else self.file

    def blame(self, error: BaseException, function: str = "") -> Text:
        """Describe an exception, with the last line of its traceback in this file and in the user's other modules."""
        frames = [(each.filename, each.lineno or 0) for each in traceback.extract_tb(error.__traceback__)]
        if isinstance(error, SyntaxError) and error.filename:
            frames.append((error.filename, error.lineno or 0))
        own = [line for file, line in frames if file == self.file]
        places = [self.place(own[-1]) if own else self.place_of(function) if function else self.file]
        helpers = [(file, line) for file, line in frames if file != self.file and Path(file) in self._helper_files()]
        places += [line_of(file, line) for file, line in helpers[-1:]]
        return joined([f"{type(error).__name__}: {error}", *places], Text("\n  at ", "\n  위치: "))


def class_of(code: object) -> type | None:
    """The class that `code` is, or that it wraps in `functools.partial`. None if `code` is not a class."""
    return class_of(code.func) if isinstance(code, partial) else code if inspect.isclass(code) else None


_loaded: dict[str, Program] = {}


def read_program(path: Path) -> Program:
    """Load the file as it is now. A job runs each file once, however many of the file's functions play."""
    file, text = str(path.absolute()), read_text(path)
    if file not in _loaded or _loaded[file].source.text != text:
        _loaded[file] = Program(file, Source(text, str(Path.cwd()), uuid.uuid4().hex))
    return _loaded[file]


def program_from(file: str, source: Source, expected: Files) -> Program:
    """The program for a source that was read earlier, in this process or another.

    If this process has to run the file, the modules that it imports must have the `expected` hashes.
    """
    key = source.key(file)
    if key not in _loaded or _loaded[key].source.edition != source.edition:
        program = source.run(file)
        for name, sha256 in program.files.items():
            if expected.get(name, sha256) != sha256:
                raise InputError(
                    Text(
                        "A worker read another {file} than this job started with. Keep a strategy's files unchanged "
                        "while it plays, and the same on every machine.",
                        "워커가 읽은 {file} 파일이 작업을 시작할 때와 다릅니다. 치는 동안에는 전략의 파일을 바꾸지 "
                        "말고, 모든 컴퓨터에서 같게 두세요.",
                    ),
                    file=path_of(name, file, source),
                )
        _loaded[key] = program
    return _loaded[key]


def source_in_use(file: str, source: Source) -> Source:
    """The source that this job has already loaded under the same key, or else `source`.

    Sharing one source means that a worker loads it only once.
    """
    return _loaded[key].source if (key := source.key(file)) in _loaded else source


def forget_programs() -> None:
    """Forget every loaded file. Each job starts with this, so that it sees the edits made since the last job."""
    _loaded.clear()


def path_of(name: str, file: str, source: Source | None) -> Path:
    """The path that a key of `Files` stands for."""
    return Path(source.working_folder if source else "", name) if name.startswith("./") else Path(file).parent / name


def _relative(path: Path, folder: Path) -> str:
    return Path(os.path.relpath(path.resolve(), folder.resolve()) if path.drive == folder.drive else path).as_posix()


def _lines_binding(name: str, node: ast.AST) -> Iterator[int]:
    if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
        if node.name == name:
            yield node.decorator_list[0].lineno if node.decorator_list else node.lineno
    elif isinstance(node, ast.alias):
        if (node.asname or node.name) == name:
            yield node.lineno
    elif isinstance(node, ast.Name):
        if node.id == name and isinstance(node.ctx, ast.Store):
            yield node.lineno
    else:
        for child in ast.iter_child_nodes(node):
            yield from _lines_binding(name, child)
