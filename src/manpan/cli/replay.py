"""`replay`."""

import sys
from typing import Annotated

import typer

import manpan
from manpan.base.errors import InputError
from manpan.cli.options import (
    Json,
    Lang,
    RunCode,
    Word,
    argument,
    flag,
)
from manpan.cli.output import harmless, print_json, print_lines

Source = Annotated[str, argument("FILE|DIR", "A scenario file (JSON or JSON Lines), or a run folder.")]


def replay(
    source: Source,
    match: Annotated[Word, flag("--match", "N[-M]", "Which matches of a run folder, counted from 0.")] = None,
    round: Annotated[Word, flag("--round", "N", "Only this round, counted from 0.")] = None,
    export: Annotated[bool, flag("--export", None, "Print the matches as scenarios.")] = False,
    run_code: RunCode = False,
    lang: Lang = None,
    json: Json = False,
) -> None:
    """Tell scenarios, or matches of a run, turn by turn."""
    if export:
        if match is None or round is not None:
            raise InputError("--export prints whole matches of a run folder. Give it --match N, and no --round.")
        for scenario in manpan.scenarios(source, match, run_code=run_code):
            print_json(scenario)
        return
    replays = manpan.replay(
        source, match, round=round, story=not json, run_code=run_code, lang=lang or "en", progress=True
    )
    for played in replays:
        if json:
            print_json(played.to_json())
        elif played.error is None:
            print_lines([*[f"== {played.name} =="] * bool(played.name), *played.story, ""])
        if played.error is not None:
            print(harmless(f"Error in {played.name or 'a scenario'}: {played.error}"), file=sys.stderr)
    raise typer.Exit(InputError.exit_code if any(played.error for played in replays) else 0)
