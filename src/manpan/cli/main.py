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
from typing import TYPE_CHECKING, Annotated, Any

import typer

import manpan
from manpan.base.errors import InputError, ManpanError
from manpan.base.text import Text, in_language, language
from manpan.base.version import __version__
from manpan.cli import commands, lookups
from manpan.cli.flags import Group, add_command
from manpan.cli.typed import Calculators, advice_command
from manpan.cli.wording import INTERRUPTED, command_language, help_of, print_error, reporting
from manpan.games.registry import DEFAULT_GAME, GAMES, is_game
from manpan.simulate.options import LANG

if TYPE_CHECKING:
    from manpan.report.result import Result


class _Commands(Group):
    def main(self, args: Sequence[str] | None = None, *rest: Any, **more: Any) -> Any:
        # If Click read the words itself, on Windows it would expand --parameter go_* to file names.
        with command_language(sys.argv[1:] if args is None else args) as words:
            commands = self if language() == "en" else typer.main.get_group(_app())
            return Group.main(commands, words, *rest, **more)

    def make_context(self, *given: Any, **more: Any) -> Any:
        with reporting():
            return super().make_context(*given, **more)

    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        """`advise` takes a typed position, with other flags, if it is given a game in place of a file."""
        if args[0] == "advise" and (words := args[1:]):
            typed = any(word.partition("=")[0] == "--hand" for word in words)
            if is_game(words[0]) and (typed or not Path(words[0]).exists()):
                return f"advise {words[0]}", advice_command(words[0]), words[1:]
            if typed:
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


def _print_version(asked: bool) -> None:
    if asked:
        print(f"manpan {__version__}")
        raise typer.Exit


def _app() -> typer.Typer:
    """With its help in the current language."""
    app = typer.Typer(
        cls=_Commands, add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None
    )
    about = Text(
        "Simulate and analyse the Korean card games Matgo, Go-Stop and Hoola.",
        "맞고, 고스톱, 훌라를 시뮬레이션하고 분석합니다.",
    )
    version_help = help_of(Text("Print the version.", "버전을 보여 줍니다."))

    @app.callback(
        help=help_of(about), context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110}
    )
    def _(
        version: Annotated[bool, typer.Option("--version", callback=_print_version, help=version_help)] = False,
        lang: Annotated[str | None, typer.Option(metavar=LANG.metavar, help=help_of(LANG.help))] = None,
    ) -> None:
        """`command_language` has taken --lang."""

    _add_commands(app)
    return app


def _add_commands(app: typer.Typer) -> None:
    def add_job(name: str, job: Callable[..., "Result"], korean: str) -> None:
        add_command(app, name, job, commands.printing(job), korean=korean)

    add_job("run", manpan.run, "매치를 쳐서 Parquet로 저장하고 보고서를 씁니다 (10,000매치).")
    add_job("report", manpan.write_report, "폴더만 가지고 실행이나 실험의 보고서를 다시 씁니다.")
    add_job(
        "ask", manpan.ask, "실행의 어떤 평균이나 비율이든 원하는 대로 나누어 구합니다. 식이 없으면 열을 보여 줍니다."
    )
    add_job("compare", manpan.compare, "전략끼리 같은 패로 맞붙입니다 (2,000매치).")
    add_job("balance", manpan.balance, "규칙을 바꾼 효과를 같은 패로 잽니다 (각 2,000매치).")
    add_job("tune", manpan.tune, "매개변수를 조정해 전략 파일을 만듭니다 (후보마다 20,000판).")
    add_job("train", manpan.train, "신경망을 학습시켜 전략 파일을 만듭니다 (1,000,000판).")
    for game, listing in GAMES.items():
        if summary := listing.chart_help:
            handle = partial(commands.chart, game)
            add_command(app, listing.chart_command, manpan.chart, handle, korean=summary.ko, english=summary.en)
    add_job("review", manpan.review, "전략이 어디서 돈을 잃는지 expert의 눈으로 복기합니다.")
    add_job(
        "advise",
        manpan.advise,
        "수마다 기대 금액을 구합니다. 상황을 직접 입력하려면 `advise GAME --help` 명령을 보세요.",
    )
    add_job("export", manpan.export, "실행의 모든 선택을 그때의 상황, 결과와 함께 Parquet로 씁니다.")
    add_command(
        app,
        "replay",
        manpan.replay,
        commands.replay,
        commands.EXPORT,
        korean="시나리오나 매치를 한 차례씩 다시 봅니다.",
    )
    add_command(app, "play", manpan.play, commands.play, korean="어떤 규칙, 어떤 전략과도 직접 앉아서 쳐 봅니다.")
    add_command(
        app, "rules", manpan.rules, lookups.rules, korean="설정과 프리셋을 보여 주거나 규칙을 말로 풀어 줍니다."
    )
    add_command(app, "strategies", manpan.strategies, lookups.strategies, korean="전략과 그 매개변수를 보여 줍니다.")
    add_command(
        app,
        "verify",
        manpan.verify,
        commands.verify,
        korean="폴더의 파일과 돈을 검사합니다. 손상이 있으면 종료 코드는 1입니다.",
    )
    score = Text("Work out a settlement line by line.", "한 판의 정산을 한 줄씩 계산합니다.")
    app.add_typer(typer.Typer(cls=Calculators, no_args_is_help=True), name="score", help=help_of(score))


with in_language("en"):
    app = _app()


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
        app(prog_name="manpan")
    except OSError as error:  # As when --help goes to a full disk.
        with command_language(sys.argv[1:]):
            print_error(error)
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
