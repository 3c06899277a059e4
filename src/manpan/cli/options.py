"""Flags that several commands share. Numbers stay text here, so that 1e6 and 1,000,000 reach the one parser."""

import copy
import functools
import inspect
from collections.abc import Callable
from typing import Annotated, Any

import typer
from typer.core import TyperCommand, TyperOption

from manpan.base.errors import InputError, quoted
from manpan.base.values import assignment, folded
from manpan.cli import output


class Command(TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        """Click keeps only the last of a repeated flag, so they are first read as if all were lists."""
        single = [each for each in self.params if isinstance(each, TyperOption) and not (each.is_flag or each.multiple)]
        lenient = copy.copy(self)
        lenient.params = [copy.copy(each) for each in self.params]
        for each in lenient.params:
            each.multiple = isinstance(each, TyperOption)
        given, _, _ = lenient.make_parser(ctx).parse_args(list(args))
        for each in single:
            if isinstance(values := given.get(each.name or ""), list) and len(set(values)) > 1:
                listed = " and ".join(map(quoted, values[:3]))
                raise InputError(f"{each.opts[0]} is given more than once, as {listed}, but takes one value. Keep one.")
        return super().parse_args(ctx, args)

    def invoke(self, ctx: Any) -> Any:
        with output.reserved():
            return super().invoke(ctx)


def flag(name: str, metavar: str | None, help: str) -> Any:
    return typer.Option(name, metavar=metavar, help=help, show_default=False)


def argument(metavar: str, help: str) -> Any:
    return typer.Argument(metavar=metavar, help=help, show_default=False)


Word = str | None
Words = list[str] | None

Game = Annotated[Word, flag("--game", "GAME", "matgo (the default) or hoola.")]
Preset = Annotated[Word, flag("--preset", "NAME|FILE", "A preset from `manpan rules`, or a TOML file of rules.")]
Rule = Annotated[Words, flag("--rule", "KEY=VALUE", "Change one setting. Repeatable.")]
Rounds = Annotated[Word, flag("--rounds", "N", "Play N matches of one round each.")]
Matches = Annotated[Word, flag("--matches", "N", "Play N matches.")]
MatchRounds = Annotated[Word, flag("--match-rounds", "K", "Rounds in a match (100).")]
Seed = Annotated[Word, flag("--seed", "S", "Picked and printed if left out.")]
Jobs = Annotated[Word, flag("--jobs", "J", "Workers (every core that this process may use).")]
Scheduler = Annotated[Word, flag("--scheduler", "ADDRESS", "Play on a dask.distributed cluster.")]
Out = Annotated[Word, flag("--out", "DIR", "The folder to write (a new one under runs/).")]
Lang = Annotated[Word, flag("--lang", "en|ko", "The language of results and reports.")]
Json = Annotated[bool, flag("--json", None, "Print JSON, and nothing else, on standard output.")]
Player = Annotated[
    Words,
    flag(
        "--player",
        "SPEC",
        "NAME, NAME:KEY=VALUE,..., FILE.toml or FILE.py:FUNCTION; once for all seats, or once for each (heuristic).",
    ),
]
Events = Annotated[Word, flag("--events", "all|none|N", "Log events for all matches, none, or the first N.")]
FixedSeats = Annotated[bool, flag("--fixed-seats", None, "Do not move mixed players round with each match.")]
Resume = Annotated[bool, flag("--resume", None, "Finish, repair or extend the folder given by --out.")]
RunCode = Annotated[bool, flag("--run-code", None, "Allow running the .py strategies that the folder names.")]
Folder = Annotated[str, argument("DIR", "A folder that manpan wrote.")]

_COMMON = {
    "game": Game,
    "preset": Preset,
    "rule": Rule,
    "rounds": Rounds,
    "matches": Matches,
    "match_rounds": MatchRounds,
    "seed": Seed,
    "jobs": Jobs,
    "scheduler": Scheduler,
    "out": Out,
    "lang": Lang,
}


def assignments(texts: Words, example: str) -> dict[str, str] | None:
    table: dict[str, str] = {}
    for key, value in (assignment(text, example) for text in texts or ()):
        if folded(key) in table:
            raise InputError(f"{quoted(key)} is given twice. Keep one.")
        table[folded(key)] = value
    return table or None


def rule_changes(texts: Words) -> dict[str, str] | None:
    return assignments(texts, "--rule point_value=500")


def playing(job: Callable[..., Any]) -> Callable[..., None]:
    """Make a command of `job`: give it the common flags as `**options`, and print the result that it returns."""

    @functools.wraps(job)
    def command(json: bool, rule: Words, **flags: Any) -> None:
        # A switch that is not given must not override the config file.
        stated = {name: None if value is False or value == [] else value for name, value in flags.items()}
        output.print_result(job(**stated, rules=rule_changes(rule), progress=True), json)

    own = [parameter for parameter in inspect.signature(job).parameters.values() if parameter.name != "options"]
    common = [keyword(name, kind, None) for name, kind in _COMMON.items()]
    return with_parameters(command, [*own, *common, keyword("json", Json, False)])


def keyword(name: str, kind: object, default: object) -> inspect.Parameter:
    return inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=kind)


def with_parameters(command: Any, parameters: list[inspect.Parameter]) -> Callable[..., None]:
    """typer reads a command's flags from its signature and annotations."""
    command.__signature__ = inspect.Signature(parameters)
    command.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return command  # type: ignore[no-any-return]
