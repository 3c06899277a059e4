"""The handlers that run a command and print its result. Most commands need only `printing`."""

import io
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import typer

import manpan
from manpan.base.errors import InputError
from manpan.base.files import read_toml
from manpan.base.options import switch
from manpan.base.text import Text
from manpan.base.values import fold_keys
from manpan.cli.output import harmless, print_json, print_lines, print_result
from manpan.games.registry import GAMES, game_name

if TYPE_CHECKING:
    from manpan.report.result import Result

EXPORT = switch("export", Text("Print the matches as scenarios.", "매치를 시나리오로 출력합니다."))


def printing(job: Callable[..., "Result"]) -> Callable[..., None]:
    """Make the handler for a function that returns a `Result`."""
    return lambda json=False, **arguments: print_result(job(**arguments), json)


def chart(default_game: str, game: str | None = None, **arguments: object) -> None:
    """Run `go-chart` or `stop-chart`, and refuse a game that belongs to the other command.

    The game comes from --game, or else from the config file, or else it is `default_game`.
    """
    written = read_toml(Path(str(arguments["config"]))) if game is None and "config" in arguments else {}
    asked = game_name(game or str(fold_keys(written).get("game", default_game)))
    command = GAMES[default_game].chart_command
    if GAMES[asked].chart_command != command:
        raise InputError(
            Text(
                "{command} is not for {game}. Use {other}.",
                "{command} 명령은 {game} 게임용이 아닙니다. {other} 명령을 쓰세요.",
            ),
            command=command,
            game=asked,
            other=GAMES[asked].chart_command,
        )
    printing(manpan.chart)(game=asked, **arguments)


def replay(
    source: str,
    match: str | None = None,
    round: str | None = None,
    export: bool = False,
    html: str | None = None,
    run_code: bool = False,
    players: list[str] | None = None,
    lang: str | None = None,
    progress: bool = False,
    json: bool = False,
) -> None:
    if export:
        if match is None or round is not None or html is not None:
            raise InputError(
                Text(
                    "--export prints whole matches of a run folder. Give it --match N, and no --round or --html.",
                    "--export 옵션은 실행 폴더의 매치를 통째로 출력합니다. --match N 옵션을 주고 --round, --html "
                    "옵션은 빼세요.",
                )
            )
        for scenario in manpan.scenarios(source, match, run_code=run_code, players=players):
            print_json(scenario)
        return
    replays = manpan.replay(
        source,
        match,
        round=round,
        story=not json,
        html=html,
        run_code=run_code,
        players=players,
        lang=lang,
        progress=progress,
    )
    failed = any(played.error for played in replays)
    for played in replays:
        if json:
            print_json(played.to_json())
        elif played.error is None and html is None:
            print_lines([f"== {played.name} ==", *played.story, ""] if played.name else [*played.story, ""])
        if played.error is not None:
            print(
                harmless(
                    Text("Error in {name}: {error}", "{name} 오류: {error}")(
                        name=played.name or Text("a scenario", "시나리오"), error=played.error
                    )
                ),
                file=sys.stderr,
            )
    if html is not None and not (failed or json):
        print_lines([Text("Page: {path}", "페이지: {path}")(path=html)])
    raise typer.Exit(InputError.exit_code if failed else 0)


def verify(folder: str, run_code: bool = False, progress: bool = False, json: bool = False) -> None:
    sound = Text(
        "No damage. Shards: {shards:,}. Matches: {matches:,}, of which {replayed:,} were replayed.",
        "손상이 없습니다. 조각 {shards:,}개, 매치 {matches:,}번, 그 가운데 다시 쳐 본 매치 {replayed:,}번.",
    )
    damaged = Text("Damage found. To rebuild it: {command}", "손상을 찾았습니다. 복구 명령: {command}")
    unfinished = Text(
        "It is unfinished. To finish it: {command}", "아직 끝나지 않았습니다. 이어서 실행하는 명령: {command}"
    )
    verification = manpan.verify(folder, run_code=run_code, progress=progress)
    repair = verification._repair
    if json:
        print_json(verification.to_json())
    elif not verification.ok:
        print_lines([*verification.problems, damaged(command=repair)])
    else:
        print_lines([sound(**vars(verification)), *verification.notes])
        if not verification.complete:
            print_lines([unfinished(command=repair)])
    raise typer.Exit(0 if verification.ok else 1)


def play(json: bool = False, **arguments: Any) -> None:
    def aside(lines: Iterable[object]) -> None:
        print(*map(harmless, lines), sep="\n", file=sys.stderr)

    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="replace")
    print_result(manpan.play(**arguments, tell=aside if json else print_lines), json)


def bot(json: bool = False, **arguments: Any) -> None:
    for reply in manpan.bot(**arguments):
        print_json(reply)
