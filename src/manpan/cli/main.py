"""The `manpan` command: its subcommands, and how every failure becomes a message and an exit code."""

import contextlib
import gc
import io
import os
import signal
import sys
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

import manpan
from manpan.base.commands import command_of, is_command
from manpan.base.errors import InputError, ManpanError
from manpan.base.text import Text, in_language, language
from manpan.base.version import __version__
from manpan.cli import commands, lookups
from manpan.cli.completion import completion, prepare_completion
from manpan.cli.flags import add_command, required_of
from manpan.cli.help import Group
from manpan.cli.typed import add_calculators, advice_command
from manpan.cli.wording import INTERRUPTED, command_language, print_error, reporting
from manpan.games.registry import DEFAULT_GAME, GAMES, is_game
from manpan.simulate.options import LANG

_ABOUT = Text(
    "Simulate and analyse the Korean card games Matgo, Go-Stop and Hoola. `manpan COMMAND --help` explains a command, "
    "with examples.",
    "맞고, 고스톱, 훌라를 시뮬레이션하고 분석합니다. 명령마다의 설명과 예시는 `manpan COMMAND --help`로 봅니다.",
)
_VERSION = Text("Print the version.", "버전을 보여 줍니다.")
_HANDLERS: dict[object, Callable[..., None]] = {
    completion: completion,
    manpan.bot: commands.bot,
    manpan.play: commands.play,
    manpan.rules: lookups.rules,
    manpan.strategies: lookups.strategies,
    manpan.verify: commands.verify,
}
"""The commands that do more than call their function and print its `Result`."""


class _Root(Group):
    """The top-level command. It chooses the language before anything is parsed, and reports every failure."""

    def main(self, args: Sequence[str] | None = None, *rest: Any, **more: Any) -> Any:
        prepare_completion()
        # The arguments are passed on explicitly, or on Windows Click would expand --parameter go_* to file names.
        with command_language(sys.argv[1:] if args is None else args) as words:
            root = self if language() == "en" else typer.main.get_group(_app())
            return Group.main(root, words, *rest, **more)

    def make_context(self, *given: Any, **more: Any) -> Any:
        with reporting():
            return super().make_context(*given, **more)

    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        """Treat `advise GAME` as a command of its own, since a typed position has other flags than a stored one."""
        if args[0] == "advise" and (words := args[1:]):
            has_hand = any(word.partition("=")[0] == "--hand" for word in words)
            if is_game(words[0]) and (has_hand or not Path(words[0]).exists()):
                return f"advise {words[0]}", advice_command(words[0]), words[1:]
            if has_hand and not ctx.resilient_parsing:
                raise InputError(
                    Text(
                        "A typed position starts with its game, as in: manpan advise {game} --hand ...",
                        "상황을 직접 입력할 때는 게임 이름을 먼저 적으세요. 예: manpan advise {game} --hand ...",
                    ),
                    game=DEFAULT_GAME,
                )
        return super().resolve_command(ctx, args)

    def invoke(self, ctx: Any) -> object:
        with reporting():
            return super().invoke(ctx)


def _print_version(ctx: typer.Context, asked: bool) -> None:
    if asked and not ctx.resilient_parsing:
        print(f"manpan {__version__}")
        raise typer.Exit


def _app() -> typer.Typer:
    """Build the command line, with its help in the current language."""
    app = typer.Typer(
        cls=_Root, add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None
    )

    @app.callback(help=str(_ABOUT), context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
    def _(
        version: Annotated[bool, typer.Option("--version", callback=_print_version, help=str(_VERSION))] = False,
        lang: Annotated[str | None, typer.Option(metavar=LANG.metavar, help=str(LANG.help))] = None,
    ) -> None:
        """Only the help needs --lang here, because `command_language` has already taken it."""

    for function in sorted(filter(is_command, [*vars(manpan).values(), completion]), key=_place_in_help):
        _add_commands(app, function)
    return app


def _place_in_help(function: Callable[..., object]) -> tuple[bool, str]:
    """Under each heading, the commands that need no input come first, since users start with those."""
    return bool(required_of(function)), command_of(function).name


def _add_commands(app: typer.Typer, function: Callable[..., Any]) -> None:
    """Add the command that a function declares. Only `score` and `chart` make several, which depend on the games."""
    declared = command_of(function)
    if function is manpan.score:
        add_calculators(app)
    elif function is manpan.chart:
        for game, listing in GAMES.items():
            if summary := listing.chart_help:
                chart = declared._replace(name=listing.chart_command, summary=summary, details=declared.summary)
                add_command(app, chart, function, partial(commands.chart, game))
    elif function is manpan.replay:
        add_command(app, declared, function, commands.replay, commands.EXPORT)
    else:
        add_command(app, declared, function, _HANDLERS.get(function) or commands.printing(function))


with in_language("en"):
    app = _app()


def _interrupt(number: int, frame: object) -> None:
    raise KeyboardInterrupt


def main() -> None:
    """Run the `manpan` program."""
    # Nothing here multiplies matrices, and OpenBLAS's idle threads would spin on the workers' cores.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")  # Arrow's own pool keeps asking for fresh pages.
    # After Ctrl-C, joblib's resource tracker frees what the killed workers held, and would warn that it had to.
    os.environ.setdefault("PYTHONWARNINGS", "ignore:resource_tracker")
    gc.set_threshold(100_000)  # Imports make many objects and little garbage; scanning them took a third of the start.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # A console that is not UTF-8 lacks some letters.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, _interrupt)
    try:
        app(prog_name="manpan")
    except OSError as error:  # For example, --help was sent to a full disk.
        with command_language(sys.argv[1:]):
            print_error(error)
        _leave(ManpanError.exit_code)
    except KeyboardInterrupt:
        _leave(INTERRUPTED)
    except SystemExit as finished:
        if finished.code == INTERRUPTED:
            _leave(INTERRUPTED)
        gc.freeze()  # This spares a last scan for garbage at the exit.
        raise


def _leave(code: int) -> None:
    """Exit without waiting for threads: one may be compiling, or stuck in a user's compiled loop."""
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_IGN)
    for stream in (sys.stdout, sys.stderr):
        with contextlib.suppress(OSError):
            stream.flush()
    if connection := sys.modules.get("manpan.players.connection"):
        connection.kill_programs()
    os._exit(code)
