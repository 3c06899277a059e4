"""`exec:COMMAND`: a program in any language, which speaks JSON Lines."""

import codecs
import contextlib
import os
import shutil
from collections.abc import Iterator, Mapping
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from itertools import pairwise
from pathlib import Path
from typing import Self

import pydantic_core

from manpan.base import limits
from manpan.base.errors import InputError, quoted, words_of
from manpan.base.files import Json
from manpan.base.foreign import translated
from manpan.base.progress import notice
from manpan.base.text import Text, joined
from manpan.base.values import real
from manpan.engine.core.control import Slot
from manpan.engine.core.state import CommonState
from manpan.engine.game import Game
from manpan.engine.settings.setting import RuleSet, Value
from manpan.engine.view import View
from manpan.engine.view_json import json_writer
from manpan.players.callbacks import Callbacks
from manpan.players.command import join, script_in, split, withholding
from manpan.players.connection import Broken, Connection
from manpan.players.strategy import Loaded, Seated, Strategy, file_changed
from manpan.players.withheld import WITHHELD, without_folder
from manpan.players.workspace import digest

_PREFIX, _MOVE_SECONDS = "exec:", 10.0
_OWN_BOT_SECONDS = 600.0
"""The default for `manpan bot`, which may first have to compile, or to adapt `expert` to the rules."""
_MOST_UNSENT = 2**15
WHOLE = "command"
"""The key in `Player.secrets` that holds the whole command, with no word withheld."""


@dataclass
class _Patience:
    seconds: float | None = None
    used: bool = False


_patience: ContextVar[_Patience | None] = ContextVar("patience", default=None)


@contextlib.contextmanager
def waiting(seconds: float | None) -> Iterator[None]:
    """Apply this time limit for a move to every program that is loaded inside the block."""
    token = _patience.set(patience := _Patience(seconds))
    try:
        yield
    finally:
        _patience.reset(token)
    if seconds and not patience.used:
        notice(
            Text(
                "Note: --move-seconds limits only exec: programs, and none played.",
                "참고: --move-seconds는 exec: 프로그램에만 적용되는데, 그런 참가자가 없었습니다.",
            )
        )


@dataclass(frozen=True)
class Executable(Strategy):
    command: str
    """The command, with the WITHHELD mark in place of each word that may be a secret."""
    folder: str
    files: dict[str, str | None]
    """The SHA-256 of the first file that the command names, by name. That is usually the program or its script."""
    move_seconds: float = field(compare=False)
    runs_python = starts_programs = True

    @classmethod
    def _read(cls, words: list[str], folder: Path, seconds: float) -> Self:
        if not shutil.which(str(folder / words[0]) if os.sep in words[0] or "/" in words[0] else words[0]):
            raise InputError(
                Text(
                    "The program {program} was not found, or is not executable. Give one that is on the PATH, or its "
                    'path, as in "exec:./bot" or "exec:python bot.py". Quote a path that has spaces.',
                    '{program} 프로그램이 없거나 실행할 수 없습니다. PATH에 있는 프로그램을 주거나, "exec:./bot" 또는 '
                    '"exec:python bot.py"처럼 경로를 적으세요. 공백이 있는 경로는 따옴표로 감싸세요.',
                ),
                program=quoted(words[0]),
            )
        if patience := _patience.get():
            patience.used, seconds = True, patience.seconds or seconds
        files = {name: digest(folder / name) for name in script_in(words, folder)}
        return cls(join(withholding(words, files)), str(folder), files, seconds)

    @classmethod
    def code_in(cls, spec: str, folder: Path) -> str | None:
        if not spec.lower().startswith(_PREFIX):
            return None
        words = _words(spec[len(_PREFIX) :])
        return _PREFIX + join(withholding(words, script_in(words, Path.cwd())))

    @classmethod
    def load(cls, game: Game, spec: str, folder: Path) -> Loaded | None:
        if not spec.lower().startswith(_PREFIX):
            return None
        words = _words(spec[len(_PREFIX) :])
        is_ours = any((Path(word).stem, after) == ("manpan", "bot") for word, after in pairwise(words))
        return cls._read(words, Path.cwd(), _OWN_BOT_SECONDS if is_ours else _MOVE_SECONDS).loaded(words)

    def loaded(self, words: list[str]) -> Loaded:
        """Describe this strategy as loaded. `words` is the whole command, which becomes the player's secret."""
        shown = self.without_folders()
        label = _PREFIX + join(word for word in split(shown.command) if word != WITHHELD)
        return Loaded(self, label, self.base, "", shown.base, {WHOLE: join(words)})

    @classmethod
    def restore(cls, stored: Json, kept: Path) -> Self | None:
        if not (program := stored.get("program")):
            return None
        seconds = real(program["move_seconds"], "move_seconds", 0, limits.MOVE_SECONDS)
        return cls(join(_words(program["command"])), str(program["folder"]), dict(program["files"]), seconds)

    def to_json(self) -> Json:
        return {"program": dict(vars(self))}

    def reloaded(self) -> Self:
        return self._read(split(self.command), self.start_in, self.move_seconds).continuing(self)

    @property
    def start_in(self) -> Path:
        """The folder in which the program starts.

        The current folder stands in if the original is missing, as it may be on a cluster's worker or after a stored
        run has been moved.
        """
        return Path(self.folder) if Path(self.folder).is_dir() else Path.cwd()

    @property
    def base(self) -> str:
        return _PREFIX + self.command

    def description(self, game: Game) -> str:
        return "; ".join([self.command, *(f"{name}, sha256 {str(sha256)[:12]}" for name, sha256 in self.files.items())])

    def without_folders(self) -> Self:
        files = {without_folder(name): sha256 for name, sha256 in self.files.items()}
        return replace(self, command=join(map(without_folder, split(self.command))), folder=".", files=files)

    def parse(self, game: Game, given: Mapping[str, object]) -> dict[str, Value]:
        for key in given:
            raise InputError(
                Text(
                    "A program takes no parameters such as {key}. Put them in its command.",
                    "프로그램은 {key} 같은 매개변수를 받지 않습니다. 명령 안에 적으세요.",
                ),
                key=quoted(key),
            )
        return {}

    def fingerprint(self) -> dict[str, object]:
        return {"strategy": None, "its command": self.command}

    def edits_since(self, earlier: Strategy) -> Iterator[Text]:
        for name, old_hash in earlier.files.items() if isinstance(earlier, Executable) else ():
            if old_hash != (new_hash := digest(self.start_in / name)):
                yield file_changed(name, bool(new_hash))

    def continuing(self, earlier: Strategy) -> Self:
        """Keep the stored command and file hashes.

        A withheld word may since have become the name of a file, such as the program's log, and that file must not be
        taken for its script.
        """
        return replace(self, command=earlier.command, files=earlier.files) if isinstance(earlier, Executable) else self

    @property
    def own_file(self) -> str:
        return self.base

    def seat(
        self, game: Game, rules: RuleSet, parameters: Mapping[str, Value], slot: Slot, state: CommonState
    ) -> Seated:
        pairs = zip(split(self.command), split(str(parameters.get(WHOLE, self.command))), strict=False)
        words = [whole if word == WITHHELD else word for word, whole in pairs]
        return Callbacks(_Bot(self, words, game, rules), game, rules, slot, state).seated(listening=True)


def _words(command: str) -> list[str]:
    try:
        words = split(command)
    except ValueError as error:
        raise InputError(
            Text(
                "The command after exec: cannot be split into words: {reason}.",
                "exec: 뒤의 명령을 낱말로 나눌 수 없습니다: {reason}.",
            ),
            reason=translated(error),
        ) from None
    if not words or "\0" in command:
        raise InputError(
            Text(
                'exec: needs a command, as in "exec:node bot.js".',
                'exec: 뒤에 명령이 필요합니다. "exec:node bot.js"처럼 적으세요.',
            )
        )
    return words


class _Bot:
    """The messages between one seat and its program.

    The program is started when the first message is sent. Messages that need no answer are buffered, and are sent with
    the next question.
    """

    def __init__(self, program: Executable, words: list[str], game: Game, rules: RuleSet) -> None:
        self._program, self._words, self._unsent, self._json_of = program, words, b"", json_writer(game)
        self._opening = pydantic_core.to_json({"game": game.name, "rules": dict(rules)})[1:]
        self._connection: Connection | None = None

    def _send(self, question: bytes = b"") -> bytes:
        program, data, self._unsent = self._program, self._unsent + question, b""
        if not self._connection:
            key = *self._words, program.folder, *program.files.values()
            self._connection = Connection.to(key, self._words, str(program.start_in))
        return self._connection.send(data, program.move_seconds, bool(question))

    def start_match(self, seat: int) -> None:
        self._unsent += b'{"type":"match","seat":%d,%b\n' % (seat, self._opening)

    def answer(self, view: View, dice: int) -> object:
        line = self._send(
            b'{"type":"question","view":%b,"seed":%d}\n' % (self._json_of(view._data, view.moves), dice & limits.SEED)
        )
        try:
            return pydantic_core.from_json(line.removeprefix(codecs.BOM_UTF8))["move"]
        except (ValueError, TypeError, KeyError):
            raise Broken(
                Text(
                    'answered {answer}. It must write one line such as {{"move": "{move}"}} for each question and for '
                    "nothing else. Other output goes to standard error",
                    '이렇게 답했습니다: {answer}. 질문마다 {{"move": "{move}"}} 같은 한 줄만 써야 합니다. 그 밖의 '
                    "출력은 표준 오류로 보내세요",
                ).filled(answer=quoted(line.decode(errors="replace").strip()), move=view.moves[0])
            ) from None

    def round_over(self, seat: int, result: Json) -> None:
        self._unsent += pydantic_core.to_json({"type": "round", "seat": seat, "result": result}) + b"\n"
        if len(self._unsent) > _MOST_UNSENT:
            self._send()

    def illegal(self, answer: object) -> Text:
        return self.raised(
            Broken(
                Text(
                    "answered an illegal move, {answer}; it must give one of the view's moves",
                    "할 수 없는 수를 답했습니다: {answer}. 뷰의 moves 가운데 하나를 답해야 합니다",
                ).filled(answer=quoted(answer))
            )
        )

    def raised(self, error: BaseException) -> Text:
        connection, self._connection, self._unsent = self._connection, None, b""
        lines = connection.last_errors() if connection else []
        told = (
            [Text("The last lines of its standard error:", "표준 오류의 마지막 줄:"), *lines]
            if lines
            else [Text("It wrote nothing to standard error.", "표준 오류에는 아무것도 쓰지 않았습니다.")]
        )
        failed = Text("failed: {error!r}", "실패했습니다: {error!r}").filled(error=error)
        return joined([joined([words_of(error), "."]) if isinstance(error, Broken) else failed, *told], "\n  ")

    def leave(self) -> float:
        try:
            if self._unsent:
                self._send()
        except Broken as error:  # The program has already given every answer, so the run does not fail.
            self.raised(error)
        connection, self._connection = self._connection, None
        return connection.rest() if connection else 0.0
