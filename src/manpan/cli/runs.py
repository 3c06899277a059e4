"""The commands that play a batch, and that read its folder."""

from typing import Annotated, Any

import typer

import manpan
from manpan.base.text import Text, command_line, speaking
from manpan.cli.options import (
    Events,
    FixedSeats,
    Folder,
    Json,
    Lang,
    Player,
    Resume,
    RunCode,
    Word,
    argument,
    flag,
    playing,
)
from manpan.cli.output import print_json, print_lines, print_result


@playing
def run(
    config: Annotated[Word, argument("CONFIG.toml", "A file of the same settings; flags override it.")] = None,
    players: Player = None,
    events: Events = None,
    fixed_seats: FixedSeats = False,
    no_report: Annotated[bool, flag("--no-report", None, "Print the headline figures, but write no report.")] = False,
    resume: Resume = False,
    **options: Any,
) -> Any:
    """Play seeded matches into Parquet, and report on them (10,000 matches)."""
    return manpan.run(
        config, players=players, events=events, fixed_seats=fixed_seats, no_report=no_report, resume=resume, **options
    )


def report(folder: Folder, lang: Lang = None, json: Json = False) -> None:
    """Write a run's or a study's report again, from its folder alone."""
    print_result(manpan.write_report(folder, lang=lang or "en", progress=True), json)


def verify(folder: Folder, run_code: RunCode = False, lang: Lang = None, json: Json = False) -> None:
    """Check a folder's files and money, and replay a sample. Exits 1 on damage."""
    with speaking(lang or "en"):
        found = manpan.verify(folder, run_code=run_code, progress=True)
        sound = Text(
            "No damage. Shards: {shards:,}. Matches: {matches:,}, of which {replayed:,} were replayed.",
            "손상이 없습니다. 조각 {shards:,}개, 매치 {matches:,}번, 그 가운데 다시 두어 본 매치 {replayed:,}번.",
        )
        repair = command_line(found.kind, "--resume", "--out", folder)
        if json:
            print_json(found.to_json())
        elif not found.ok:
            print_lines(
                [
                    *found.problems,
                    Text("Damage found. To rebuild it: {command}", "손상을 찾았습니다. 복구 명령: {command}")(
                        command=repair
                    ),
                ]
            )
        else:
            unfinished = Text(
                "It is unfinished. To finish it: {command}", "아직 끝나지 않았습니다. 이어서 실행하는 명령: {command}"
            )
            unreplayed = Text(
                "Matches of your own strategies are played again only with --run-code.",
                "직접 만든 전략의 매치는 --run-code 옵션을 주어야 다시 둡니다.",
            )
            print_lines(
                [
                    sound(**vars(found)),
                    *[unreplayed] * (found.matches > 0 and not found.replayed and not run_code),
                    *[unfinished(command=repair)] * (not found.complete),
                ]
            )
    raise typer.Exit(0 if found.ok else 1)
