"""What a kind of strategy provides. A new kind is one file, and its line in `kinds.py`."""

from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple, Protocol, Self

from manpan.base.files import Json
from manpan.base.text import Text, Words
from manpan.engine.contract import Chooser
from manpan.engine.core.control import Slot
from manpan.engine.core.state import CommonState, CommonView
from manpan.engine.game import Game
from manpan.engine.settings.setting import RuleSet, Setting, Value
from manpan.engine.weights import Weights
from manpan.players.withheld import without_folder


def line_of(file: object, line: int) -> Text:
    return Text("{file}, line {line}", "{file} {line}번째 줄").filled(file=file, line=line)


def file_changed(file: object, exists: bool) -> Text:
    what = Text("edited", "바뀌었습니다") if exists else Text("removed", "없어졌습니다")
    return Text("the file {file} was {what}", "{file} 파일이 {what}").filled(file=file, what=what)


class Seated(NamedTuple):
    choose: Chooser[CommonView]
    """What the round loop calls. It returns 0, or raises, if the strategy failed."""
    complaint: Callable[[Exception | None], Text] | None = None
    """Why it failed, as in "raised ValueError ...". None if only a fault of ours could make it."""
    kept: object = None
    """What must stay alive while it plays."""
    leave: Callable[[], float] = float
    """To be called after play. It gives the CPU time that was spent outside this process."""


class Loaded(NamedTuple):
    strategy: "Strategy"
    label: str
    anywhere: str
    """The SPEC, in a form that finds it from any folder."""
    parameters: str
    """The rest of the SPEC."""
    shown: str
    """The SPEC, in a form that finds it from here, but never by an absolute path."""
    secrets: Mapping[str, str] = {}
    """What it needs beside its parameters, and what no file may hold."""

    @classmethod
    def of_file(cls, strategy: "Strategy", spec: str, typed: str, path: Path, parameters: str) -> "Loaded":
        """For a SPEC that starts with the `typed` name of a file, which lies at `path`."""
        rest = spec.removeprefix(typed)
        label, shown = without_folder(typed) + rest, without_folder(path) + rest
        return cls(strategy, label, f"{path.absolute()}{rest}", parameters, shown)


class Strategy(Protocol):
    """A way of choosing moves, without its parameters. It is pickled to reach the workers."""

    # Loading

    @classmethod
    def code_in(cls, spec: str, folder: Path) -> str | None:
        """The user's code that loading this SPEC would run, if it is of this kind."""

    @classmethod
    def load(cls, game: Game, spec: str, folder: Path) -> Loaded | None:
        """None if the SPEC is another kind's."""

    @classmethod
    def restore(cls, stored: Json, kept: Path) -> Self | None:
        """From what `to_json` gave, without running anything; None if that is another kind's. Weights lie in `kept`."""

    def to_json(self) -> Json: ...

    def reloaded(self) -> Self:
        """A restored one, as its files now read and ready to play."""

    @property
    def base(self) -> str:
        """Its SPEC, without parameters."""

    @property
    def passed(self) -> bool:
        """It was given to the API as an object, so no SPEC finds it again."""

    def description(self, game: Game) -> str: ...

    def without_folders(self) -> Self:
        """As reports show it, with no absolute path. It cannot be played."""

    # Parameters

    def settings(self, game: Game) -> Mapping[str, Setting]:
        """Those that have a declared default and range."""

    def default_of(self, name: str) -> object:
        """What it takes for a parameter that has no declared setting and is not given, or None."""

    def parse(self, game: Game, given: Mapping[str, object]) -> dict[str, Value]: ...

    def check(self, parameters: Mapping[str, Value]) -> None:
        """Refuse a full set that it cannot be called with."""

    # What decides its play

    def fingerprint(self) -> dict[str, object]: ...

    @property
    def weights(self) -> Weights | None:
        """What it has learnt, which training can go on from. A run folder keeps a copy."""

    def edits_since(self, earlier: "Strategy") -> Iterator[Text]:
        """The files that it depends on, and that have changed."""

    def continuing(self, earlier: "Strategy") -> Self:
        """This one in the place of a stored one that plays alike."""

    # Playing

    @property
    def own_file(self) -> str | None:
        """The user's code that playing it runs, which opening a folder never may."""

    @property
    def runs_python(self) -> bool:
        """Then it holds the GIL, and needs processes instead of threads."""

    @property
    def starts_programs(self) -> bool:
        """Then the workers must be told when a job is over."""

    def guessed_seconds(self, game: Game, parameters: Mapping[str, Value]) -> float:
        """Its CPU time for a round in one seat, until that has been measured."""

    def seat(
        self, game: Game, rules: RuleSet, parameters: Mapping[str, Value], slot: Slot, state: CommonState
    ) -> Seated:
        """Fill in its `slot`. Whenever it is called, `state` holds the position."""

    def place(self, line: int) -> Words:
        """A line of its own file, for a message."""
