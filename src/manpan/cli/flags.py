"""Building a command from a function of the API, with a flag for each of the function's options."""

import copy
import inspect
from collections.abc import Callable, Iterable
from typing import Annotated, Any

import typer
from typer.core import TyperCommand, TyperOption

from manpan.base.commands import Command
from manpan.base.options import Option, Shape, options_of, switch
from manpan.base.text import Text
from manpan.base.values import assignment, fold_keys
from manpan.cli import output
from manpan.cli.completion import completer
from manpan.cli.help import Help, help_settings
from manpan.cli.wording import asked_language, check_once
from manpan.simulate.options import LANG

JSON = switch("json", Text("Print JSON, and nothing else, on standard output.", "표준 출력에 JSON만 출력합니다."))

_TYPES = {Shape.WORD: str | None, Shape.WORDS: list[str] | None, Shape.PAIRS: list[str] | None, Shape.SWITCH: bool}


class _Command(Help, TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        """Refuse a repeated flag. Click would keep only its last value, so every flag is first read as a list."""
        single = [each for each in self.params if isinstance(each, TyperOption) and not (each.is_flag or each.multiple)]
        lenient = copy.copy(self)
        lenient.params = [copy.copy(each) for each in self.params]
        for each in lenient.params:
            each.multiple = isinstance(each, TyperOption)
        given, _, _ = lenient.make_parser(ctx).parse_args(list(args))
        for each in single:
            if isinstance(values := given.get(each.name or ""), list) and not ctx.resilient_parsing:
                check_once(each.opts[0], values)
        return super().parse_args(ctx, args)


def _parameter(name: str, option: Option[object], required: bool) -> inspect.Parameter:
    """Describe an option in the form that typer reads: as an annotated parameter."""
    shown: dict[str, Any] = {"metavar": option.metavar, "help": str(option.help), "show_default": False}
    values = completer(option.metavar or "")
    if option.positional:
        info = typer.Argument(autocompletion=values, **shown)
    else:
        flag = option.flag or f"--{option.name.replace('_', '-')}"
        info = typer.Option(flag, autocompletion=values, **shown)
    default = inspect.Parameter.empty if required else False if option.shape is Shape.SWITCH else None
    typed = _TYPES[option.shape]
    kind = Annotated[typed, info]  # type: ignore[valid-type]
    return inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=kind)


def _pairs(texts: Iterable[str], option: Option[object]) -> dict[str, str]:
    return fold_keys(assignment(text, f"{option.flag or '--' + option.name} point_value=500") for text in texts)


def required_of(function: Callable[..., object]) -> list[str]:
    """Name the parameters that a caller must give."""
    parameters = inspect.signature(function).parameters.values()
    return [each.name for each in parameters if each.default is each.empty and each.kind is not each.VAR_KEYWORD]


def add_command(
    app: typer.Typer,
    command: Command,
    function: Callable[..., object],
    handle: Callable[..., None],
    *more: Option[object],
    required: Iterable[str] = (),
) -> None:
    """Add a command whose flags are the options of `function`, any `more` options, --lang and --json.

    `handle` runs the command. It receives the flags that the user gave, as keyword arguments.
    """
    declared, needed = options_of(function), {*required, *required_of(function)}
    options = {**{each.name: each for each in more}, **declared, LANG.name: LANG, JSON.name: JSON}
    flags = [_parameter(key, option, key in needed) for key, option in options.items() if option.help]

    def callback(**typed: list[str]) -> None:
        # A switch that is not given must not override the config file.
        given: dict[str, object] = {
            key: _pairs(value, options[key]) if options[key].shape is Shape.PAIRS else value
            for key, value in typed.items()
            if value not in (None, False, [])
        }
        if LANG.name in declared and (lang := asked_language.get()):
            given[LANG.name] = lang
        with output.reserved():
            handle(**given, **({"progress": True} if "progress" in declared else {}))

    # typer reads a command's flags from its signature and annotations.
    callback.__signature__ = inspect.Signature(flags)  # type: ignore[attr-defined]
    callback.__annotations__ = {flag.name: flag.annotation for flag in flags}
    app.command(command.name, cls=_Command, **help_settings(command))(callback)
