"""The base class for strategies that the user wrote in Python: functions and classes, plain or compiled."""

import hashlib
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self

from manpan.base.errors import InputError, quoted
from manpan.base.files import Json, user_path
from manpan.base.text import Text, Words
from manpan.base.values import decimal
from manpan.engine.game import Game
from manpan.engine.settings.setting import Value
from manpan.players.program import Files, Program, Source, path_of, program_from, read_program, source_in_use
from manpan.players.strategy import Loaded, Strategy, file_changed
from manpan.players.withheld import without_folder
from manpan.players.workspace import digest

_SPEC = re.compile(r"(?P<file>.*?\.py)(:(?P<function>[^:]*)(:(?P<rest>.*))?)?", re.IGNORECASE | re.DOTALL)


@dataclass(frozen=True)
class Function(Strategy):
    file: str
    function: str
    sha256: str
    files: Files
    """The hashes of the user's other modules that the file imports as it loads."""
    source: Source | None = field(default=None, repr=False, compare=False)
    """The file as this job read it. It is None in a strategy that was restored from a run folder."""
    passed: bool = False

    @classmethod
    def _read(cls, path: Path, function: str) -> Self:
        if not function:
            raise InputError(
                Text(
                    "Name the function to use in {path}, as in {name}:my_strategy.",
                    "{path} 파일에서 쓸 함수의 이름을 {name}:my_strategy처럼 적으세요.",
                ),
                path=path,
                name=path.name,
            )
        program = read_program(path)
        sha256 = hashlib.sha256(program.source.text.encode()).hexdigest()
        return cls(program.file, function, sha256, program.files, program.source)

    @classmethod
    def given(cls, code: Callable[..., object], for_workers: bool) -> Loaded:
        from manpan.players.passed import passed

        file, source = passed(code, for_workers)
        shared_source = source_in_use(file, source) if for_workers else source
        name = source.name
        return Loaded(cls(file, name, source.sha256, {}, shared_source, passed=True), name, name, "", name)

    @property
    def program(self) -> Program:
        assert self.source
        return program_from(self.file, self.source, self.files)

    @classmethod
    def code_in(cls, spec: str, folder: Path) -> str | None:
        return str(user_path(parts["file"], folder).absolute()) if (parts := _SPEC.fullmatch(spec)) else None

    @classmethod
    def load(cls, game: Game, spec: str, folder: Path) -> Loaded | None:
        if not (parts := _SPEC.fullmatch(spec)):
            return None
        path = user_path(parts["file"], folder)
        strategy = cls._read(path, (parts["function"] or "").strip())
        if hasattr(strategy.program.function(strategy.function), "py_func") == cls.runs_python:
            return None
        return Loaded.of_file(strategy, spec, parts["file"], path, parts["rest"] or "")

    @classmethod
    def restore(cls, stored: Json, kept: Path) -> Self | None:
        if not (code := stored["code"]) or code["compiled"] == cls.runs_python:
            return None
        files, passed = dict(code.get("files", {})), bool(code.get("passed"))
        return cls(code["file"], code["function"], code["sha256"], files, passed=passed)

    def to_json(self) -> Json:
        code = {"file": self.file, "function": self.function, "sha256": self.sha256, "compiled": not self.runs_python}
        code |= {"passed": True} if self.passed else {}
        return {"code": {**code, "files": self.files}}

    def reloaded(self) -> Self:
        if self.passed:
            raise InputError(
                Text(
                    "The strategy {name} was passed to the API as an object, so the folder cannot load it. To play "
                    "on, pass it again, with resume=True. Only its matches with events can be replayed.",
                    "{name} 전략은 API에 객체로 넘긴 것이라 폴더에서 불러올 수 없습니다. 이어서 치려면 resume=True와 "
                    "함께 다시 넘기세요. 다시 보기는 이벤트가 있는 매치만 됩니다.",
                ),
                name=self.function,
            )
        return self._read(Path(self.file), self.function)

    @property
    def base(self) -> str:
        return f"{self.source.named(self.file) if self.source else self.file}:{self.function}"

    def description(self, game: Game) -> str:
        return f"{self.function}(), sha256 {self.sha256[:12]}"

    def without_folders(self) -> Self:
        files = {Path(name).name: sha256 for name, sha256 in self.files.items()}
        return replace(self, file=without_folder(self.file), files=files)

    def default_of(self, name: str) -> object:
        return self.program.default_of(self.function, name)

    def parse(self, game: Game, given: Mapping[str, object]) -> dict[str, Value]:
        return {key: _argument(key, value) for key, value in given.items()}

    def check(self, parameters: Mapping[str, Value]) -> None:
        self.program.arguments(self.function, parameters)

    def fingerprint(self) -> dict[str, object]:
        return {
            "strategy": None,
            "function": self.function,
            f"the hash of its {'code' if self.passed else 'file'}": self.sha256,
        }

    def _path(self, name: str) -> Path:
        return path_of(name, self.file, self.source)

    def edits_since(self, earlier: Strategy) -> Iterator[Text]:
        if isinstance(earlier, Function):
            if self.sha256 != earlier.sha256:
                yield (
                    Text("its code, or a value that it names, has changed", "코드나 코드가 쓰는 값이 바뀌었습니다")
                    if self.passed
                    else file_changed(self.file, True)
                )
            for name, old_hash in earlier.files.items():
                if old_hash and old_hash != (new_hash := self.files.get(name) or digest(self._path(name))):
                    yield file_changed(self._path(name), bool(new_hash))

    @property
    def own_file(self) -> str:
        return self.file

    def place(self, line: int) -> Words:
        return self.program.place(line)

    def illegal(self, answer: str) -> Text:
        place = self.program.place_of(self.function)
        return Text(
            "returned an illegal move, {answer}; it must return one of view.moves\n  at {place}",
            "할 수 없는 수를 돌려주었습니다: {answer}. view.moves 가운데 하나를 돌려주어야 합니다\n  위치: {place}",
        ).filled(answer=answer, place=place)

    def raised(self, error: BaseException) -> Text:
        return Text("raised {error}", "예외를 일으켰습니다: {error}").filled(
            error=self.program.blame(error, self.function)
        )


def _argument(key: str, value: object) -> Value:
    """Convert a parameter for a user's function: to a number or a boolean if it reads as one, and otherwise to text."""
    if isinstance(value, str) and value.lower() in ("true", "false"):
        return value.lower() == "true"
    if (number := decimal(value)) is not None and abs(number) < 2**63:
        return float(number) if "." in str(value) or number != int(number) else int(number)
    if not isinstance(value, str | bool):
        raise InputError(
            Text(
                "The parameter {key} must be a finite number, true, false or text.",
                "{key} 매개변수는 유한한 숫자, true, false, 문자열 가운데 하나여야 합니다.",
            ),
            key=quoted(key),
        )
    return value
