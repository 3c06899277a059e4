"""`tune`: better parameters for a strategy, measured again on fresh seeds and written as a strategy file."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Unpack

from pydantic import field_validator

from manpan.base import values
from manpan.base.disk import write_whole
from manpan.base.progress import progress_bar
from manpan.players.strategy_file import strategy_file
from manpan.report.result import Result
from manpan.simulate.request import Options, Request, listed
from manpan.simulate.runner import PLAYING
from manpan.store.manifest import read_manifest, write_manifest
from manpan.store.start import starting
from manpan.studies.arms import conducting
from manpan.studies.edge import edges
from manpan.studies.tune.findings import FILE, KIND, Findings
from manpan.studies.tune.measure import Tuning, tunable
from manpan.studies.tune.page import publish_tuning

_DEFAULT_DEALS, _DEFAULT_GENERATIONS, _MOST_GENERATIONS = 20_000, 30, 10_000
_FRESH_SIZE = 10


class _Request(Request):
    player: str | None = None
    opponent: str | None = None
    parameters: list[str] | None = None
    generations: int = _DEFAULT_GENERATIONS

    @field_validator("generations", mode="before")
    @classmethod
    def _generations(cls, value: object) -> int:
        return values.whole(value, "generations", 1, _MOST_GENERATIONS)


def tune(
    player: str | None = None,
    *,
    opponent: str | None = None,
    parameters: Sequence[str] | None = None,
    generations: int | str | None = None,
    config: str | Path | None = None,
    **options: Unpack[Options],
) -> Result:
    """Tuning `player`'s parameters against `opponent`. The size is what each candidate is played for."""
    own = {"player": player, "opponent": opponent, "parameters": listed(parameters), "generations": generations}
    request = _Request.of(config, {**own, **options})
    request.forbid(KIND, "players", "events", "fixed_seats", "no_report", "resume")
    if not request.model_fields_set & {"rounds", "matches", "match_rounds"}:
        request = request.model_copy(update={"rounds": _DEFAULT_DEALS})
    with starting(request, KIND):
        game = request.find_game()
        (start,), (rival,) = request.find_players(game, "player"), request.find_players(game, "opponent")
        plan = request.plan(max(_DEFAULT_DEALS // (request.match_rounds or 1), 1), None, [start], default_events=0)
        tuning = Tuning(plan, start, rival, tunable(game, start, request.parameters), request.generations)
        fresh = replace(plan.reseeded("fresh"), matches=plan.matches * _FRESH_SIZE)
        with conducting(request, KIND, plan, {}, False) as (folder, runner):
            runner.prepare(plan.seatings(start, rival))
            with progress_bar(PLAYING, tuning.rounds + 2 * plan.seats * fresh.rounds):
                best, history = tuning.run(runner)
                before, after = edges(runner, fresh, [start, best], rival)
            data = {
                **plan.to_json(),
                "opponent": rival.to_json(),
                "searched": list(tuning.searched),
                "parameters": best.parameters,
                "edge_before": before.estimate().to_json(),
                "edge": after.estimate().to_json(),
                "fresh_seed": fresh.seed,
                "generations": [fit.estimate().to_json() for fit in history],
                "arms": [],
            }
            comment = f"Tuned against {rival.label} with seed {plan.seed}."
            write_whole(folder / FILE, strategy_file(game, best, comment).encode())
            write_manifest(folder, KIND, True, data)
            return report_again(folder)


def report_again(folder: Path) -> Result:
    return publish_tuning(read_manifest(folder, Findings), folder)
