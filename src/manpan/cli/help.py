"""Laying out `--help`: commands grouped by purpose, nothing cut short, and examples at the end."""

import os
from collections.abc import Iterable
from textwrap import indent
from typing import Any
from unicodedata import east_asian_width

from typer.core import TyperGroup

from manpan.base.commands import Command, Purpose
from manpan.base.text import Text
from manpan.cli.wording import worded

_FILLER = "\u200b"
_LINE_BREAK = " " if os.name == "nt" else " \\\n    "  # Windows' shells do not continue a line after a backslash.
_PARAMETERS = {"argument": Text("Arguments", "인자"), "option": Text("Options", "옵션")}
_COMMANDS, _EXAMPLES = Text("Commands", "명령"), Text("Examples", "예시")


def help_settings(command: Command) -> dict[str, Any]:
    """Give the keyword arguments that carry a command's help, in the current language, through typer to `Help`."""
    examples = (
        f"# {explanation}\nmanpan {command.name} " + arguments.replace("\n", _LINE_BREAK)
        for arguments, explanation in command.examples
    )
    return {
        "short_help": str(command.summary),
        "help": f"{command.summary}\n\n{command.details or ''}",
        "epilog": "\n\n".join(examples),
        "rich_help_panel": str(command.purpose.value),
    }


def _padded(text: str) -> str:
    """Add a filler after each letter that is two columns wide, because Click wraps lines by counting letters."""
    return "".join(letter + _FILLER * (east_asian_width(letter) == "W") for letter in text)


def _write_rows(formatter: Any, rows: Iterable[tuple[str, str]]) -> None:
    formatter.write_dl([(term, _padded(worded(meaning))) for term, meaning in rows])


class Help:
    """A mixin that replaces typer's layout of the help, for both commands and groups."""

    def get_help(self: Any, ctx: Any) -> str:
        formatter = ctx.make_formatter()
        self.format_usage(ctx, formatter)
        formatter.write_paragraph()
        with formatter.indentation():
            formatter.write_text(_padded(self.help))
        for kind, heading in _PARAMETERS.items():
            if parameters := [each for each in self.get_params(ctx) if each.param_type_name == kind]:
                with formatter.section(str(heading)):
                    _write_rows(formatter, (_row(each, ctx) for each in parameters))
        if isinstance(self, Group):
            self.format_commands(ctx, formatter)
        if self.epilog:
            with formatter.section(str(_EXAMPLES)):
                # Wrapping would break an example that is pasted into a shell.
                formatter.write(indent(self.epilog, "  "))
        return worded(formatter.getvalue().replace(_FILLER, "").rstrip())


def _row(parameter: Any, ctx: Any) -> tuple[str, str]:
    """An argument is shown by its metavar alone, without the Python type that typer would add."""
    term, meaning = parameter.get_help_record(ctx)
    return parameter.metavar if parameter.param_type_name == "argument" else term, meaning


class Group(Help, TyperGroup):
    """A command that has subcommands."""

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        names = self.list_commands(ctx)
        width = max(map(len, names))
        rows: dict[str | None, list[tuple[str, str]]] = {str(purpose.value): [] for purpose in Purpose}
        for name in names:
            command: Any = self.get_command(ctx, name)
            rows.setdefault(command.rich_help_panel, []).append((name.ljust(width), command.short_help))
        with formatter.section(str(_COMMANDS)):
            for heading in filter(rows.get, rows):
                if heading:
                    formatter.write(f"\n {heading}\n")
                _write_rows(formatter, rows[heading])
