"""`Request`: what a user asks for, as a job's arguments laid over its config file."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Self, TypeVar, cast

from manpan.base.errors import InputError, unknown
from manpan.base.files import read_toml, user_path
from manpan.base.language import speaking
from manpan.base.models import located
from manpan.base.names import squeezed
from manpan.base.options import Option, options_of
from manpan.base.text import Text
from manpan.base.values import fold_keys
from manpan.games.registry import GAMES, find_game
from manpan.simulate.options import (
    BANKROLLS,
    CONFIG,
    EVENTS,
    FIXED_SEATS,
    LANG,
    MATCH_ROUNDS,
    MATCHES,
    NO_REPORT,
    OUT,
    PLAYERS,
    PRECISION,
    RESUME,
    ROUNDS,
    RUN_CODE,
    SCHEDULER,
    TABLES_KEPT,
)

if TYPE_CHECKING:
    from manpan.players.player import Player

T = TypeVar("T")

_OF_OTHER_JOBS = [
    option.name
    for option in (
        PLAYERS,
        BANKROLLS,
        EVENTS,
        FIXED_SEATS,
        NO_REPORT,
        RESUME,
        RUN_CODE,
        PRECISION,
        TABLES_KEPT,
        SCHEDULER,
    )
]
_OF_A_STUDY = ("vary", "variants", "against", "target", "robust", "grid", "solve")


@dataclass(frozen=True)
class Request:
    """The values from the arguments (`flags`) and from the config file (`written`), parsed and keyed by option name."""

    flags: Mapping[str, object]
    written: Mapping[str, object] = field(default_factory=dict)
    config: Path | None = None
    named: list["Player"] = field(default_factory=list, compare=False, repr=False)
    """The players named so far under any option. They are kept so that different players never get the same label."""

    @classmethod
    def of(cls, job: Callable[..., object], arguments: Mapping[str, object]) -> Self:
        """Make the request for a call of the API function `job`. An argument of None counts as not given."""
        declared = options_of(job)
        given = {
            declared[key].name if key in declared else key: value
            for key, value in arguments.items()
            if value is not None
        }
        options = {option.name: option for option in declared.values() if option.name != CONFIG.name}
        config = given.pop(CONFIG.name, None)
        if config is None:
            return cls(_checked(job, options, given))
        path = Path(CONFIG.parse(config, CONFIG.name))
        table = read_toml(path)
        if all(value == {} for value in table.values()):
            raise InputError(
                Text(
                    "{path} sets nothing. Check that it was saved, or leave it out to play the defaults.",
                    "{path} 파일에 설정이 하나도 없습니다. 저장되었는지 확인하세요. 기본값으로 치려면 파일을 빼세요.",
                ),
                path=path,
            )
        with located(config):
            lang = cast(str | None, given.get(LANG.name) or fold_keys(table).get(LANG.name))
            with speaking(lang):
                written = _checked(job, options, table)
        with speaking(lang):
            flags = _checked(job, options, given)
        # A size among the flags replaces the file's size, whether the file gave it as rounds or as matches.
        replaced = (MATCHES, MATCH_ROUNDS) if ROUNDS.name in flags else (ROUNDS,) if MATCHES.name in flags else ()
        return cls(flags, {key: value for key, value in written.items() if options[key] not in replaced}, path)

    def __getitem__(self, option: Option[T]) -> T | None:
        return cast(T | None, self.flags.get(option.name, self.written.get(option.name)))

    def layers(self, option: Option[T]) -> list[tuple[Path | None, T]]:
        """Return the config file's value and then the flags' value, each with its source.

        This is for an option that is a table, whose keys are merged from both sources.
        """
        sources = ((self.config, self.written), (None, self.flags))
        return [(source, cast(T, given[option.name])) for source, given in sources if option.name in given]

    def folder_of(self, option: Option[T]) -> Path:
        """Return the folder that an option's relative paths start from."""
        return self.config.parent if self.config and option.name not in self.flags else Path()

    @property
    def out_folder(self) -> Path | None:
        return None if (out := self[OUT]) is None else user_path(out, self.folder_of(OUT))

    @property
    def describes_a_job(self) -> bool:
        """Whether the request says anything about what to play."""
        return bool(
            self.config
            or self.flags.keys()
            - {"resume", "run_code", "out", "jobs", "scheduler", "move_seconds", "title", "lang", "progress"}
        )


def _checked(
    job: Callable[..., object], options: Mapping[str, Option[object]], given: Mapping[str, object]
) -> dict[str, object]:
    korean = {squeezed(each): name for name, option in options.items() for each in option.korean}
    folded = fold_keys((korean.get(squeezed(str(key)), key), value) for key, value in given.items())
    for key in (key for key in folded if key not in options):
        if key in _OF_OTHER_JOBS:
            raise InputError(
                Text(
                    "{job} does not take '{key}'. Leave it out.", "{job} 작업은 '{key}' 항목을 받지 않습니다. 빼세요."
                ),
                job=job.__name__,
                key=key,
            )
        if key in _OF_A_STUDY:
            raise InputError(
                Text(
                    "'{key}' belongs in a study file. Give this file to `manpan balance`.",
                    "'{key}' 항목은 실험 파일에 쓰는 것입니다. 이 파일은 `manpan balance` 명령에 주세요.",
                ),
                key=key,
            )
        if any(squeezed(key) in find_game(name).rules.spellings() for name in GAMES):
            raise InputError(
                Text(
                    "'{key}' is a rule setting. Put it under a [rules] heading.",
                    "'{key}' 항목은 규칙 설정입니다. [rules] 제목 아래에 적으세요.",
                ),
                key=key,
            )
        raise unknown(Text("key", "키"), key, options, {name: option.korean for name, option in options.items()})
    return {key: options[key].parse(value, key) for key, value in folded.items()}
