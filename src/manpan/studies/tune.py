"""`tune`: better parameters for a strategy, measured again on fresh seeds and written as a strategy file."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Unpack

from pydantic import field_validator

from manpan.base import values
from manpan.base.disk import write_whole
from manpan.base.progress import progress_bar
from manpan.base.text import Text, command_line
from manpan.batch.job import starting
from manpan.batch.manifest import read_manifest, write_manifest
from manpan.batch.plan import Plan, repeated
from manpan.batch.request import Options, Request, listed
from manpan.batch.runner import PLAYING
from manpan.games.common.measures import Unit
from manpan.games.players import Player, strategy_file
from manpan.report import charts
from manpan.report.about import STRATEGY, about, size_in_words, subtitle
from manpan.report.document import Document, Section, Table
from manpan.report.numbers import Amount
from manpan.report.result import Result, publish
from manpan.stats.estimate import Estimate
from manpan.studies.arms import conducting
from manpan.studies.compare_report import EDGE, EDGE_AXIS
from manpan.studies.duel import edges
from manpan.studies.optimiser import Search, tunable

KIND, FILE = "tune", "strategy.toml"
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
    """Search `player`'s parameters against `opponent`. The size is what each candidate is played for."""
    own = {"player": player, "opponent": opponent, "parameters": listed(parameters), "generations": generations}
    request = _Request.of(config, {**own, **options})
    request.forbid(KIND, "players", "events", "fixed_seats", "no_report", "resume")
    if not request.model_fields_set & {"rounds", "matches", "match_rounds"}:
        request = request.model_copy(update={"rounds": _DEFAULT_DEALS})
    with starting(request, KIND):
        game = request.find_game()
        (start,), (rival,) = request.find_players(game, "player"), request.find_players(game, "opponent")
        plan = request.plan(max(_DEFAULT_DEALS // (request.match_rounds or 1), 1), None, [start], default_events=0)
        search = Search(plan, start, rival, tunable(game, start, request.parameters), request.generations)
        fresh = replace(plan.reseeded("fresh"), matches=plan.matches * _FRESH_SIZE)
        with conducting(request, KIND, plan, {}, False) as (folder, runner):
            runner.workers.prepare(plan.seating(start, 0, rival))
            with progress_bar(PLAYING, search.rounds + 2 * plan.seats * fresh.rounds):
                best, history = search.run(runner.workers)
                before, after = edges(runner.workers, fresh, [start, best], rival)
            data = {
                **plan.to_json(),
                "opponent": rival.to_json(),
                "searched": list(search.searched),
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
    data, document, tables = read_manifest(folder, lambda stored: (stored, *_document(stored, folder)))
    return publish(document, {**data, "strategy_file": str(folder / FILE)}, folder, tables)


def _document(data: Mapping[str, Any], folder: Path) -> tuple[Document, list[Table]]:
    plan, rival = Plan.from_json(data), Player.from_json(data["opponent"])
    game, start = plan.game, plan.players[0]
    before, after, *history = (
        Amount(Estimate(**each), Unit.POINTS, True)
        for each in (data["edge_before"], data["edge"], *data["generations"])
    )
    fresh = size_in_words(plan, after.estimate.n)
    findings = [
        Text(
            "On {fresh} that the search never saw, the tuned player's edge over {rival} is {after} a round. "
            "Before tuning it was {before}.",
            "탐색에 쓰지 않은 {fresh}에서 {rival} 상대 판당 우위는 조정 후 {after}, 조정 전 {before}입니다.",
        )(fresh=fresh, rival=rival.label, after=after, before=before),
        Text("The strategy file is {file}", "전략 파일: {file}")(file=folder / FILE),
    ]
    if data["parameters"] == start.parameters:
        findings.insert(
            0,
            str(
                Text(
                    "Nothing that the search found beat the starting point, which is kept.",
                    "처음 값보다 나은 것을 찾지 못해 그대로 두었습니다.",
                )
            ),
        )
    declared = game.strategies[str(start.strategy)].parameters.declared()
    rows = [
        (name, str(start.parameters[name]), str(data["parameters"][name]), declared[name].help)
        for name in data["searched"]
    ]
    was, now = Text("Before", "조정 전"), Text("After", "조정 후")
    parameters = Table(
        "parameters", Text("Parameters", "매개변수"), (Text("Name", "이름"), was, now, Text("Meaning", "뜻")), rows
    )
    results = Table(
        "edges", Text("On fresh deals", "새 패에서의 성적"), (STRATEGY, EDGE), [(was, before), (now, after)], EDGE_AXIS
    )
    progress = charts.Panel("", str(EDGE_AXIS), {"": dict(enumerate(history))})
    curve = charts.curves(
        "generations",
        Text("The edge at the centre of each generation", "세대별 중심의 우위"),
        Text("Generation", "세대"),
        [progress],
    )
    flags = ["--opponent", rival.stated(game), "--generations", len(history), *plan.flags()]
    chosen = repeated("--parameter", data["searched"]) * (
        data["searched"] != [name for name, s in declared.items() if s.numeric and s.tuned]
    )
    sections = [
        Section(Text("The search", "탐색"), [results, *curve, parameters]),
        about(plan, [start, rival], command_line(KIND, start.stated(game), *flags, *chosen)),
    ]
    title = Text("{game}: tuning {name}", "{game}: {name} 조정")(game=game.title, name=start.label)
    return Document(title, subtitle(plan), findings, sections, game.catalogue(plan.rules).glossary), [parameters]
