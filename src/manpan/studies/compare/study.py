"""`compare`: is one strategy better than another, and by how much?"""

from collections.abc import Iterable
from dataclasses import replace
from itertools import dropwhile
from pathlib import Path

from manpan.analysis.measuring import Read
from manpan.analysis.summary import Summary
from manpan.base import limits
from manpan.base.errors import InputError
from manpan.base.progress import without_bar
from manpan.base.text import Text
from manpan.jobs.asked import DEFAULT_MATCHES, Asked
from manpan.jobs.resolve import players_for, with_bankrolls
from manpan.jobs.study import Job, StudyOfArms
from manpan.players.player import Player
from manpan.players.spec import reloaded
from manpan.report.result import Page
from manpan.simulate.options import BANKROLLS, EVENTS
from manpan.stats.moments import accumulate
from manpan.store.manifest import is_complete
from manpan.studies.compare.command import ADJUST_LUCK, COMPARED, GAUNTLET, UNTIL_DECIDED
from manpan.studies.compare.design import Comparison
from manpan.studies.compare.measure import Standings, summarise, yardstick_work
from manpan.studies.compare.page import comparison_page
from manpan.studies.compare.timing import cpu_seconds

_DEFAULT_CAP = 20_000
_ARM_SECONDS, _ROUND_SECONDS, _LUCK_SECONDS = 0.03, 0.5e-6, 8e-4
"""For the time forecast: the seconds to read an arm, to read a round, and to work out a round's luck."""


class CompareStudy(StudyOfArms[Comparison, Standings]):
    kind, design, reports_unfinished = "compare", Comparison, True

    def resolve(self, asked: Asked[Comparison]) -> Comparison:
        players = _players(asked)
        until_decided, adjust_luck, gauntlet = (
            asked.value(each, False) for each in (UNTIL_DECIDED, ADJUST_LUCK, GAUNTLET)
        )
        if adjust_luck and asked.request[EVENTS] not in (None, "all"):
            raise InputError(
                Text(
                    "--adjust-luck reads every round's events. Leave --events out.",
                    "--adjust-luck 옵션은 모든 판의 이벤트를 읽습니다. --events 옵션을 빼세요.",
                )
            )
        plan = asked.plan(_DEFAULT_CAP if until_decided else DEFAULT_MATCHES, players[:1], None if adjust_luck else 0)
        return Comparison(
            plan=plan, players=players, until_decided=until_decided, adjust_luck=adjust_luck, gauntlet=gauntlet
        )

    def summarise(self, design: Comparison, read: Read, matches: range) -> Summary:
        return summarise(design, read, matches)

    def findings(self, design: Comparison, summary: Summary) -> Standings:
        return Standings(design, summary)

    def play(self, design: Comparison, job: Job) -> Standings:
        """Play up to each planned look at the results in turn, and stop early if every pair is decided."""
        job.save(design)
        arms, summary, runner = self.arms(design, job.folder), Summary(), job.runner
        runner.prepare(arms.plans.values())
        yardsticks = {b: design.yardstick_plan(b, design.plan.matches) for _, b in design.pairs()}
        left = [replace(plan, matches=plan.matches - _measured(design, b)) for b, plan in yardsticks.items()]
        a_round = _ROUND_SECONDS + design.adjust_luck * _LUCK_SECONDS
        with job.playing(arms.missing(), left, sum(_ARM_SECONDS + a_round * arm.rounds for arm in arms.plans.values())):
            for matches in dropwhile(arms.has_passed, design.looks()):
                for opponent in sorted(yardsticks):
                    _extend_yardstick(design, opponent, matches, job)
                arms.play(runner, matches)
                summary = arms.summary(matches, summary)
                if Standings(design, summary).decided():
                    break
        with without_bar():
            design.cpu_seconds = design.cpu_seconds or [
                cpu_seconds(runner, design.plan, each) for each in design.players
            ]
        return self.findings(design, summary)

    def needs(self, findings: Standings) -> Iterable[float | None]:
        return () if findings.comparison.until_decided else findings.needs()

    def page(self, findings: Standings, folder: Path, drawn: bool) -> Page:
        design = findings.comparison
        complete = is_complete(folder) and (design.until_decided or findings.matches == design.plan.matches)
        return comparison_page(findings, folder, complete, drawn)


def _players(asked: Asked[Comparison]) -> list[Player]:
    request, stored = asked.request, asked.stored.players if asked.stored else []
    given = players_for(request, asked.game) if request[COMPARED] else None
    if (given and len(given) > 1) or (stored and request[BANKROLLS]):
        given = list(with_bankrolls(request, given or [reloaded(asked.game, each) for each in stored], stored))
    players = asked.same_players(stored, given) if stored else given or []
    if not 2 <= len(players) <= limits.STRATEGIES:
        raise InputError(
            Text(
                "compare takes from 2 to {most} strategies, as in: manpan compare heuristic greedy",
                "compare 명령에는 전략을 2~{most}개 주세요. 예: manpan compare heuristic greedy",
            ),
            most=limits.STRATEGIES,
        )
    return players


def _measured(design: Comparison, opponent: int) -> int:
    return sums.units if (sums := design.yardstick_sums.get(str(opponent))) else 0


def _extend_yardstick(design: Comparison, opponent: int, matches: int, job: Job) -> None:
    work = yardstick_work(design, opponent, matches)
    if span := range(_measured(design, opponent), work.arms[0].matches):
        for shard in job.runner.play(work, [span]):
            accumulate(design.yardstick_sums, str(opponent), shard.result)
        job.save(design)


STUDY = CompareStudy()
