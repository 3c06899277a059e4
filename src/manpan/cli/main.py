"""The `manpan` command: its subcommands, and how every failure becomes a message and an exit code."""

import contextlib
import gc
import io
import os
import signal
import sys
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

import manpan
from manpan.base.errors import InputError, Interrupted, ManpanError
from manpan.base.text import Text
from manpan.base.version import __version__
from manpan.cli import commands, lookups
from manpan.cli.flags import add_command
from manpan.cli.output import harmless
from manpan.cli.typed import Calculators, advice_command
from manpan.games.registry import DEFAULT_GAME, GAMES, is_game
from manpan.simulate.options import LANG

INTERRUPTED = 130


class _Commands(TyperGroup):
    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        """`advise` takes a typed position, with other flags, if it is given a game in place of a file."""
        if args[0] == "advise" and (words := args[1:]):
            typed = any(word.partition("=")[0] == "--hand" for word in words)
            if is_game(words[0]) and (typed or not Path(words[0]).exists()):
                return f"advise {words[0]}", advice_command(words[0]), words[1:]
            if typed:
                raise InputError(
                    Text("A typed position starts with its game, as in: manpan advise {game} --hand ...", "상황을 직접 입력할 때는 게임 이름을 먼저 적으세요. 예: manpan advise {game} --hand ..."), game=DEFAULT_GAME
                )
        return super().resolve_command(ctx, args)

    def invoke(self, ctx: Any) -> object:
        try:
            return super().invoke(ctx)
        except ManpanError as error:
            print(harmless(f"Error: {error}"), file=sys.stderr)
            raise typer.Exit(error.exit_code) from None
        except KeyboardInterrupt as stop:
            print(harmless(f"\nInterrupted. {stop if isinstance(stop, Interrupted) else ''}"), file=sys.stderr)
            raise typer.Exit(INTERRUPTED) from None


app = typer.Typer(
    cls=_Commands, add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None
)


def _print_version(asked: bool) -> None:
    if asked:
        print(f"manpan {__version__}")
        raise typer.Exit


@app.callback(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
def _about(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    """Simulate and analyse the Korean card games Matgo, Go-Stop and Hoola."""


add_command(app, "run", manpan.run, commands.printing(manpan.run))
add_command(app, "report", manpan.write_report, commands.printing(manpan.write_report))
for job in (manpan.compare, manpan.balance, manpan.tune, manpan.train):
    add_command(app, job.__name__, job, commands.printing(job))
for game, listing in GAMES.items():
    if listing.chart_help:
        add_command(app, listing.chart_command, manpan.chart, partial(commands.chart, game), help=listing.chart_help)
for reader in (manpan.review, manpan.advise, manpan.export):
    add_command(app, reader.__name__, reader, commands.printing(reader))
add_command(app, "replay", manpan.replay, commands.replay, commands.EXPORT)
add_command(app, "rules", manpan.rules, lookups.rules)
add_command(app, "strategies", manpan.strategies, lookups.strategies)
add_command(app, "verify", manpan.verify, commands.verify, LANG)
app.add_typer(
    typer.Typer(cls=Calculators, no_args_is_help=True), name="score", help="Work out a settlement line by line."
)


def _interrupt(number: int, frame: object) -> None:
    raise KeyboardInterrupt


def main() -> None:
    # Nothing here multiplies matrices, and OpenBLAS's idle threads would spin on the workers' cores.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")  # Arrow's own keeps asking for fresh pages.
    # After Ctrl-C, joblib's resource tracker frees what the killed workers held, and would warn that it had to.
    os.environ.setdefault("PYTHONWARNINGS", "ignore:resource_tracker")
    gc.set_threshold(100_000)  # Imports make many objects and little garbage; scanning them took a third of the start.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # A console that is not UTF-8 lacks some letters.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, _interrupt)
    try:
        app(prog_name="manpan", windows_expand_args=False)  # Click would expand --parameter go_* to file names.
    except OSError as error:  # As when --help goes to a full disk.
        print(harmless(f"Error: {error}"), file=sys.stderr)
        _leave(ManpanError.exit_code)
    except KeyboardInterrupt:
        _leave(INTERRUPTED)
    except SystemExit as finished:
        if finished.code == INTERRUPTED:
            _leave(INTERRUPTED)
        gc.freeze()  # The same at the exit.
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
