"""The base class of every kind of strategy. A new kind needs one module, and an entry in `kinds.py`."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import ClassVar, NamedTuple, Self

from manpan.base.errors import unknown
from manpan.base.files import Json
from manpan.base.text import Text, Words
from manpan.engine.contract import Chooser
from manpan.engine.core.control import Slot
from manpan.engine.core.state import CommonState, CommonView
from manpan.engine.game import Game
from manpan.engine.settings.setting import RuleSet, Setting, Value
from manpan.engine.weights import Weights
from manpan.players.adaptations import Adaptation, Adaptations, rules_key
from manpan.players.withheld import without_folder


def line_of(file: object, line: int) -> Text:
    return Text("{file}, line {line}", "{file} {line}번째 줄").filled(file=file, line=line)


def file_changed(file: object, exists: bool) -> Text:
    what = Text("edited", "바뀌었습니다") if exists else Text("removed", "없어졌습니다")
    return Text("the file {file} was {what}", "{file} 파일이 {what}").filled(file=file, what=what)


class Seated(NamedTuple):
    choose: Chooser[CommonView]
    """The function that the round loop calls for a move. It returns 0, or raises, if the strategy failed."""
    complaint: Callable[[Exception | None], Text] | None = None
    """Says why the strategy failed, as in "raised ValueError ...". None if only a bug in manpan could make it fail."""
    kept: object = None
    """An object that must not be garbage-collected while the strategy plays."""
    leave: Callable[[], float] = float
    """Called after play. It returns the CPU time that the strategy spent outside this process."""


class Loaded(NamedTuple):
    strategy: "Strategy"
    label: str
    anywhere: str
    """The SPEC, in a form that finds the strategy from any folder."""
    parameters: str
    """The part of the SPEC that gives parameters, not yet parsed."""
    shown: str
    """The SPEC for reports. It is written from the current folder, and never holds an absolute path."""
    secrets: Mapping[str, str] = {}
    """Values that the strategy needs besides its parameters, and that must never be written to a file."""

    @classmethod
    def of_name(cls, strategy: "Strategy", parameters: str = "") -> "Loaded":
        """Describe a strategy whose SPEC names no file, and so reads the same from every folder."""
        spec = f"{strategy.base}:{parameters.strip()}" if parameters.strip() else strategy.base
        return cls(strategy, spec, spec, parameters, spec)

    @classmethod
    def of_file(cls, strategy: "Strategy", spec: str, typed: str, path: Path, parameters: str) -> "Loaded":
        """Describe a strategy whose SPEC starts with a file name.

        `typed` is that name, and `path` is where it leads.
        """
        rest = spec.removeprefix(typed)
        label, shown = without_folder(typed) + rest, without_folder(path) + rest
        return cls(strategy, label, f"{path.absolute()}{rest}", parameters, shown)


class Strategy(ABC):
    """A way of choosing moves, without its parameters. Each kind of strategy is a subclass.

    A kind must define `load`, `restore`, `to_json`, `base` and `seat`. The defaults of the other members describe a
    compiled strategy that has no parameters, reads no files and runs none of the user's code. Make the subclass a
    frozen dataclass, because strategies are compared with each other and are pickled to reach the workers.
    """

    runs_python: ClassVar[bool] = False
    """Whether playing holds the GIL, so that the workers must be processes instead of threads."""
    starts_programs: ClassVar[bool] = False
    """Whether playing starts other programs, which the workers must close when the job is over."""
    passed: bool = False
    """Whether the strategy was given to the API as an object, so that no SPEC can find it again."""
    weights: Weights | None = None
    """The weights of its neural net, if it has one. Training can start from them, and a run folder keeps a copy."""
    imitates: bool = False
    """Whether those weights are an imitation, which draws its moves from its policy and cannot value them."""
    adapted: Adaptations | None = None
    """What replaces those weights under certain rules. It is None for a strategy that is never adapted."""

    # Required

    @classmethod
    @abstractmethod
    def load(cls, game: Game, spec: str, folder: Path) -> Loaded | None:
        """Load a SPEC, whose relative paths start in `folder`. Return None if the SPEC is of another kind."""

    @classmethod
    @abstractmethod
    def restore(cls, stored: Json, kept: Path) -> Self | None:
        """Rebuild a strategy from a stored player's JSON. Return None if the player is of another kind.

        This must never run the user's code. `kept` is the folder in which the run keeps its copies of weights.
        """

    @abstractmethod
    def to_json(self) -> Json:
        """The entries that `restore` needs, under a key that no other kind uses. They join the player's JSON."""

    @property
    @abstractmethod
    def base(self) -> str:
        """The strategy's SPEC, without parameters."""

    @abstractmethod
    def seat(
        self, game: Game, rules: RuleSet, parameters: Mapping[str, Value], slot: Slot, state: CommonState
    ) -> Seated:
        """Get ready to play, by filling in `slot`. Whenever the strategy is asked, `state` holds the position."""

    # For a kind with parameters

    def settings(self, game: Game) -> Mapping[str, Setting]:
        """The parameters that have a declared default and range."""
        return {}

    def parse(self, game: Game, given: Mapping[str, object]) -> dict[str, Value]:
        """Convert the parameters that a user typed into values, and refuse unknown names."""
        settings = self.settings(game)
        for name in given:
            if name not in settings:
                raise unknown(Text("parameter of {name}", "{name} 매개변수").filled(name=self.base), name, settings)
        return {name: settings[name].parse(name, value) for name, value in given.items()}

    def check(self, parameters: Mapping[str, Value]) -> None:
        """Raise an InputError if the strategy cannot play with this complete set of parameters."""
        return None

    def default_of(self, name: str) -> object:
        """The default of a parameter that is not among the `settings`, or None if there is no default."""
        return None

    # For a kind that runs the user's code. Override `code_in` and `own_file` together: `--run-code` relies on both.

    @classmethod
    def code_in(cls, spec: str, folder: Path) -> str | None:
        """The user's code that a SPEC of this kind names, found without running it."""
        return None

    @property
    def own_file(self) -> str | None:
        """The user's file or command that playing runs. Merely opening a run folder must never run it."""
        return None

    def place(self, line: int) -> Words:
        """Describe a line of `own_file`, for an error message."""
        return self.base

    # For a kind that depends on files

    def fingerprint(self) -> dict[str, object]:
        """What decides the strategy's play, as part of a run's identity. It must have the key "strategy"."""
        return {"strategy": self.base}

    def reloaded(self) -> Self:
        """Make a restored strategy ready to play, by reading its files as they are now."""
        return self

    def edits_since(self, earlier: "Strategy") -> Iterator[Text]:
        """Describe each of the strategy's files that has changed since `earlier` was loaded."""
        return iter(())

    def continuing(self, earlier: "Strategy") -> Self:
        """This strategy, with whatever it must take over from the stored `earlier` to continue that one's run."""
        return self

    def without_folders(self) -> Self:
        """A copy for reports, which holds no absolute path and so cannot be played."""
        return self

    # For a kind with weights

    def under(self, game: Game, rules: RuleSet) -> Adaptation:
        """How it plays under these rules: as it was adapted to them, or else with its own weights."""
        assert self.weights
        return (self.adapted and self.adapted.get(rules_key(game, rules))) or Adaptation(self.weights)

    # For reports and forecasts

    def description(self, game: Game) -> str:
        return self.base

    def guessed_seconds(self, game: Game, parameters: Mapping[str, Value]) -> float:
        """A guess at the CPU time of one round in one seat, used until the time has been measured."""
        return 1e-2 if self.runs_python else 1e-4
