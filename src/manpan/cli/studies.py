"""The commands that answer a question with several runs."""

from collections.abc import Callable
from typing import Annotated, Any

import manpan
from manpan.base.errors import InputError
from manpan.cli.options import (
    Events,
    FixedSeats,
    Json,
    Lang,
    Player,
    Resume,
    RunCode,
    Seed,
    Word,
    Words,
    argument,
    assignments,
    flag,
    playing,
)
from manpan.cli.output import print_result
from manpan.cli.replay import Source
from manpan.games.registry import GAMES, game_name

Config = Annotated[Word, flag("--config", "FILE", "A TOML file of the same settings; flags override it.")]


@playing
def compare(
    players: Annotated[Words, argument("SPEC SPEC...", "Two or more strategies.")] = None,
    until_decided: Annotated[
        bool, flag("--until-decided", None, "Stop once every pair is decided; the size is the cap.")
    ] = False,
    config: Config = None,
    events: Events = None,
    resume: Resume = False,
    **options: Any,
) -> Any:
    """Play strategies against each other on the same deals (2,000 matches)."""
    return manpan.compare(players, until_decided=until_decided, config=config, events=events, resume=resume, **options)


@playing
def balance(
    study: Annotated[Word, argument("STUDY.toml", "A file of the same settings, and named variants.")] = None,
    vary: Annotated[Words, flag("--vary", "KEY=V1,V2,...", "Try these values of one setting. Repeatable.")] = None,
    grid: Annotated[bool, flag("--grid", None, "Try every combination of the --vary values.")] = False,
    against: Annotated[Words, flag("--against", "NAME|FILE", "Try a whole preset. Repeatable.")] = None,
    target: Annotated[Words, flag("--target", "METRIC<=X", "Mark which variants meet this. Repeatable.")] = None,
    robust: Annotated[bool, flag("--robust", None, "Repeat with the cautious and the bold player.")] = False,
    retune: Annotated[bool, flag("--retune", None, "Repeat with the player tuned to each variant.")] = False,
    stronger: Annotated[Word, flag("--stronger", "SPEC", "The player whose edge measures skill (heuristic).")] = None,
    weaker: Annotated[Word, flag("--weaker", "SPEC", "Its opponent (greedy).")] = None,
    players: Player = None,
    events: Events = None,
    fixed_seats: FixedSeats = False,
    resume: Resume = False,
    **options: Any,
) -> Any:
    """Measure what changing the rules does, on the same deals (2,000 matches each)."""
    own: dict[str, Any] = {
        "grid": grid,
        "against": against,
        "target": target,
        "robust": robust,
        "retune": retune,
        "stronger": stronger,
        "weaker": weaker,
    }
    varied = assignments(vary, "--vary pibak_limit=5,6")
    return manpan.balance(
        study, vary=varied, players=players, events=events, fixed_seats=fixed_seats, resume=resume, **own, **options
    )


@playing
def tune(
    player: Annotated[Word, argument("SPEC", "The strategy to start from (heuristic).")] = None,
    opponent: Annotated[Word, flag("--opponent", "SPEC", "Whom to beat (heuristic).")] = None,
    parameters: Annotated[
        Words, flag("--parameter", "NAME", "Search only these; go_* is a pattern. Repeatable.")
    ] = None,
    generations: Annotated[Word, flag("--generations", "N", "Generations of the optimiser (30).")] = None,
    config: Config = None,
    **options: Any,
) -> Any:
    """Search a strategy's parameters, and write a strategy file (20,000 deals a candidate)."""
    return manpan.tune(
        player, opponent=opponent, parameters=parameters, generations=generations, config=config, **options
    )


def chart_command(own: str) -> Callable[..., None]:
    @playing
    def chart(players: Player = None, config: Config = None, **options: Any) -> Any:
        if (asked := game_name(options.pop("game") or own)) != own:
            raise InputError(f"{GAMES[own].chart_command} is for {own}. For {asked}, use {GAMES[asked].chart_command}.")
        return manpan.chart(players=players, config=config, game=own, **options)

    return chart


def advise(
    source: Source,
    match: Annotated[Word, flag("--match", "N", "In a run folder: the match.")] = None,
    round: Annotated[Word, flag("--round", "N", "In a run folder: the round (0).")] = None,
    seq: Annotated[
        Word, flag("--seq", "N", "In a run folder: the answer's seq in the decisions or events table.")
    ] = None,
    rollouts: Annotated[Word, flag("--rollouts", "N", "Playouts for each move (20,000).")] = None,
    player: Annotated[Word, flag("--player", "SPEC", "The heuristic that plays them out.")] = None,
    seed: Seed = None,
    run_code: RunCode = False,
    lang: Lang = None,
    json: Json = False,
) -> None:
    """Give each legal move's expected money, from what the seat can see."""
    own = {"round": round, "seq": seq, "rollouts": rollouts, "player": player, "seed": seed}
    print_result(manpan.advise(source, match, **own, run_code=run_code, lang=lang or "en", progress=True), json)
