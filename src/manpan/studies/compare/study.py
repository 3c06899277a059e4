"""`compare`: is one strategy better than another, and by how much?"""

from dataclasses import replace
from functools import partial
from itertools import dropwhile
from pathlib import Path

from manpan.analysis.summary import Summary
from manpan.base import limits
from manpan.base.errors import InputError
from manpan.base.options import Option
from manpan.base.progress import progress_bar, without_bar
from manpan.base.text import Text
from manpan.jobs.arms import DEFAULT_MATCHES, Arms, conducting, nothing_to_report, same_players, wants_report
from manpan.jobs.forecast import forecast
from manpan.jobs.request import Request
from manpan.jobs.resolve import game_for, plan_for, players_for, with_bankrolls
from manpan.jobs.sizing import Sizing
from manpan.jobs.start import starting
from manpan.players.spec import reloaded
from manpan.report.result import Result
from manpan.simulate.options import BANKROLLS, EVENTS
from manpan.simulate.plan import differences_between, refuse_differences
from manpan.simulate.runner import PLAYING, Runner
from manpan.stats.moments import accumulate
from manpan.store.manifest import is_complete, read_manifest, write_manifest
from manpan.store.weights import keep_weights, weights_folder
from manpan.studies.compare.command import ADJUST_LUCK, COMPARED, GAUNTLET, UNTIL_DECIDED
from manpan.studies.compare.design import Comparison
from manpan.studies.compare.measure import Standings, summarise, yardstick_work
from manpan.studies.compare.page import publish_comparison
from manpan.studies.compare.timing import cpu_seconds

KIND = "compare"
_DEFAULT_CAP = 20_000
_READING_SECONDS, _LUCK_SECONDS, _PAGE_SECONDS = (0.03, 0.5e-6), 8e-4, 2.5


def conduct(request: Request) -> Result:
    with starting(request, KIND) as earlier:
        stored = _stored(earlier) if earlier else None
        study = _resolve(request, stored)
        with conducting(request, KIND, study.plan, study.arms(), bool(earlier)) as (folder, runner):
            if not stored or stored.plan.matches != study.plan.matches:
                write_manifest(folder, KIND, False, study.to_json())
            keep_weights(folder, study.plan.game, study.players)
            standings = _play(study, folder, runner)
            while size := study.sizing.next_size(standings.matches, standings.needs()):
                study.plan = replace(study.plan, matches=size)
                write_manifest(folder, KIND, False, study.to_json())
                standings = _play(study, folder, runner)
            with without_bar():
                study.cpu_seconds = study.cpu_seconds or [
                    cpu_seconds(runner, study.plan, each) for each in study.players
                ]
            write_manifest(folder, KIND, True, study.to_json())
            return publish_comparison(standings, folder, complete=True, reported=study.reported)


def _stored(folder: Path) -> Comparison:
    return read_manifest(folder, partial(Comparison.from_json, kept=weights_folder(folder)))


def _switched(request: Request, option: Option[bool], stored: Comparison | None) -> bool:
    was, now = bool(stored and getattr(stored, option.name)), request[option]
    if stored and now is not None:
        refuse_differences(differences_between({option.name: was}, {option.name: now}))
    return was or bool(now)


def _resolve(request: Request, stored: Comparison | None) -> Comparison:
    game = game_for(request, stored.plan if stored else None)
    was = stored.players if stored else []
    given = players_for(request, game) if request[COMPARED] else None
    if (given and len(given) > 1) or (was and request[BANKROLLS]):
        given = list(with_bankrolls(request, given or [reloaded(game, each) for each in was], was))
    players = same_players(game, stored.players, given) if stored else given or []
    if not 2 <= len(players) <= limits.STRATEGIES:
        raise InputError(
            Text(
                "compare takes from 2 to {most} strategies, as in: manpan compare heuristic greedy",
                "compare 명령에는 전략을 2~{most}개 주세요. 예: manpan compare heuristic greedy",
            ),
            most=limits.STRATEGIES,
        )
    until_decided, adjust_luck, gauntlet = (
        _switched(request, each, stored) for each in (UNTIL_DECIDED, ADJUST_LUCK, GAUNTLET)
    )
    if adjust_luck and request[EVENTS] not in (None, "all"):
        raise InputError(
            Text(
                "--adjust-luck reads every round's events. Leave --events out.",
                "--adjust-luck 옵션은 모든 판의 이벤트를 읽습니다. --events 옵션을 빼세요.",
            )
        )
    size = _DEFAULT_CAP if until_decided else DEFAULT_MATCHES
    plan = plan_for(
        request, size, stored.plan if stored else None, players[:1], default_events=None if adjust_luck else 0
    )
    reported = wants_report(request, not stored or stored.reported)
    if stored:
        sizing = stored.sizing.resumed(request, stored.plan, plan)
        return replace(stored, plan=plan, players=players, reported=reported, sizing=sizing)
    sizing = Sizing() if until_decided else Sizing.of(request, plan)
    return Comparison(plan, players, until_decided, adjust_luck, gauntlet, reported, sizing=sizing)


def _play(study: Comparison, folder: Path, runner: Runner) -> Standings:
    plan, arms = study.plan, _arms(study, folder)
    runner.prepare(arms.plans.values())
    opponents = sorted({b for _, b in study.pairs()})
    left = arms.missing()
    left_over = []
    for b in opponents:
        own = study.yardstick_plan(b, plan.matches)
        left_over.append(replace(own, matches=own.matches - _measured(study, b)))
    a_round = _READING_SECONDS[1] + study.adjust_luck * _LUCK_SECONDS
    reading = sum(_READING_SECONDS[0] + a_round * arm.rounds for arm in arms.plans.values())
    forecast(runner, left, left_over, reading + _PAGE_SECONDS)
    summary = Summary()
    with progress_bar(PLAYING, sum(each.rounds for each in (*left, *left_over))):
        for matches in dropwhile(arms.has_passed, study.looks()):
            for b in opponents:
                _extend_yardstick(study, b, matches, folder, runner)
            arms.play(runner, matches)
            summary = arms.summary(matches, summary)
            if Standings(study, summary).decided():
                break
    return Standings(study, summary)


def _arms(study: Comparison, folder: Path) -> Arms:
    return Arms(folder, "report", study.arms(), partial(summarise, study))


def _measured(study: Comparison, opponent: int) -> int:
    return sums.units if (sums := study.yardsticks.get(str(opponent))) else 0


def _extend_yardstick(study: Comparison, opponent: int, matches: int, folder: Path, runner: Runner) -> None:
    work = yardstick_work(study, opponent, matches)
    if span := range(_measured(study, opponent), work.arms[0].matches):
        for shard in runner.play(work, [span]):
            accumulate(study.yardsticks, str(opponent), shard.result)
        write_manifest(folder, KIND, False, study.to_json())


def report_again(folder: Path) -> Result:
    study, complete = _stored(folder), is_complete(folder)
    arms = _arms(study, folder)
    if not (matches := arms.played()):
        raise nothing_to_report(folder, KIND)
    standings = Standings(study, arms.summary(matches))
    return publish_comparison(standings, folder, complete and (study.until_decided or matches == study.plan.matches))
