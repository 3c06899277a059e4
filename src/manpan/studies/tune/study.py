"""`tune`: better parameters for a strategy, measured again on fresh seeds and written as a strategy file."""

from dataclasses import replace
from pathlib import Path

from manpan.analysis.edge import edges
from manpan.base.disk import write_whole
from manpan.base.errors import InputError
from manpan.base.progress import progress_bar
from manpan.base.text import Text
from manpan.jobs.arms import conducting
from manpan.jobs.request import Request
from manpan.jobs.resolve import game_for, plan_for, player_for
from manpan.jobs.start import starting
from manpan.optimise.space import Space
from manpan.optimise.tuning import Tuning
from manpan.players.strategy_file import strategy_file
from manpan.report.result import Result
from manpan.simulate.options import MATCH_ROUNDS, MATCHES, ROUNDS
from manpan.simulate.runner import PLAYING
from manpan.store.manifest import read_manifest, write_manifest
from manpan.studies.tune.command import FIT, GENERATIONS, OPPONENT, PARAMETERS, TUNED
from manpan.studies.tune.findings import FILE, KIND, Findings
from manpan.studies.tune.fit import study as fitting
from manpan.studies.tune.page import publish_tuning

_COMPILED, _IN_PYTHON = (20_000, 30), (1000, 12)
"""The default deals for each candidate, and generations."""
_FRESH_SIZE = 10


def conduct(request: Request) -> Result:
    """The size is what each candidate is played for."""
    with starting(request, KIND):
        game = game_for(request)
        wanted = {name: value for _, given in request.layers(FIT) for name, value in given.items()}
        space = Space.of(game, player_for(request, game, TUNED), request[PARAMETERS], fitting=bool(wanted))
        start, rival = space.start, player_for(request, game, OPPONENT)
        deals, generations = _IN_PYTHON if start.strategy.runs_python else _COMPILED
        if not (request[ROUNDS] or request[MATCHES] or request[MATCH_ROUNDS]):
            request = replace(request, flags={**request.flags, ROUNDS.name: deals})
        plan = plan_for(request, max(deals // (request[MATCH_ROUNDS] or 1), 1), None, [start], default_events=0)
        if wanted and request.layers(OPPONENT):
            raise InputError(
                Text(
                    "--fit measures a player against itself. Leave --opponent out.",
                    "--fit 옵션은 플레이어를 자기 자신과 붙여서 잽니다. --opponent 옵션을 빼세요.",
                )
            )
        if wanted:
            return fitting.conduct(request, plan, space, wanted, request[GENERATIONS])
        tuning = Tuning(plan, space, rival, request[GENERATIONS] or generations)
        fresh = replace(plan.reseeded("fresh"), matches=plan.matches * _FRESH_SIZE)
        with conducting(request, KIND, plan, {}, False) as (folder, runner):
            runner.prepare(plan.seatings(start, rival))
            with progress_bar(PLAYING, tuning.rounds + 2 * plan.seats * fresh.rounds):
                best, history = tuning.run(runner)
                before, after = edges(runner, fresh, [start, best], rival)
            data = {
                **plan.to_json(),
                "opponent": rival.to_json(),
                "searched": list(space.searched),
                "chosen": list(space.typed),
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
    if read_manifest(folder, lambda stored: "fit" in stored):
        return fitting.report_again(folder)
    return publish_tuning(read_manifest(folder, Findings), folder)
