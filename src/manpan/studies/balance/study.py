"""`balance`: what changing the rules does, measured on the same deals."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from manpan.base.disk import write_whole
from manpan.base.errors import InputError
from manpan.base.progress import notice
from manpan.base.text import Text
from manpan.engine.game import HEURISTIC
from manpan.jobs.asked import Asked
from manpan.jobs.forecast import seconds_to_play
from manpan.jobs.study import Job, Study
from manpan.jobs.variants import asked_sweeps
from manpan.optimise.varied import BASELINE, asked_span, asked_targets, ends_of
from manpan.report.result import Page
from manpan.simulate.options import GRID
from manpan.store.arms import Arms
from manpan.studies.balance.command import RETUNE, ROBUST, STRONGER, WEAKER
from manpan.studies.balance.design import STUDY_FILE, Balance, tuned_name
from manpan.studies.balance.findings import Findings
from manpan.studies.balance.measure import named_measures, summarise, summarise_skill, target_figures
from manpan.studies.balance.page import balance_page
from manpan.studies.balance.retune import adapting, check_retunable, retuned, work_left
from manpan.studies.balance.variants import asked_variants, second_opinion, styled_players, survey

_WEAKER = "greedy"
_VARIANT_SECONDS, _ROUND_SECONDS, _MORE_PAGE_SECONDS = 0.15, 2e-6, 2.5
"""For the time forecast: the seconds to read a variant, to read a round, and to draw this larger page."""


class BalanceStudy(Study[Balance, Findings]):
    kind, design = "balance", Balance

    def resolve(self, asked: Asked[Balance]) -> Balance:
        request, plan = asked.request, asked.plan()
        variants = asked_variants(request, plan, sweeps := asked_sweeps(request, plan))
        span = asked_span(asked, plan, variants, "bust_rate<=0.05")
        design = Balance(
            plan=plan,
            variants=ends_of(span) or variants or list(survey(plan.game, plan.rules)),
            sweeps=sweeps,
            grid=bool(request[GRID]),
            survey=not (variants or span),
            stronger=asked.player(STRONGER),
            weaker=asked.player(WEAKER, _WEAKER),
            robust=asked.value(ROBUST, False),
            styles=styled_players(plan) if request[ROBUST] else {},
            second_opinion=None if request[ROBUST] else second_opinion(plan),
            retune=asked.value(RETUNE, False),
            unsolved=span,
        )
        design = asked.completed(design)
        _check(design)
        metrics = named_measures(map(design.plan_of, [*design.all_variants.values(), *design.solved_ends()]))
        design.targets = asked_targets(asked, design, metrics)
        if not design.span:
            notice(Text("Variants: {n:,}.", "변형 {n:,}개.")(n=len(design.variants)))
        return design

    def play(self, design: Balance, job: Job) -> Findings:
        if span := design.unsolved:
            measure = partial(target_figures, job.runner, design, span.key)
            design.solve(job, span, measure, partial(seconds_to_play, job.runner, [], [design.plan]))
        job.save(design)
        if any(variant.name for variant in design.variants):
            write_whole(job.folder / STUDY_FILE, design.study_file().encode())
        job.runner.prepare(design.arms_of(BASELINE).values())
        every = list(design.all_variants)
        left = [plan for arms in _arms(design, job.folder, every) for plan in arms.missing()]
        reading = len(every) * (_VARIANT_SECONDS + _ROUND_SECONDS * design.plan.rounds)
        with job.playing(left, work_left(design), reading + _MORE_PAGE_SECONDS):
            for names in _batches(design):
                untuned = [(name, panel) for name in names for panel in design.untuned(name)]
                for name, panel in untuned:
                    design.tuned[tuned_name(name, panel)] = retuned(design, name, panel, job.folder, job.runner)
                    job.save(design)
                for name in (name for name in names if design.lacks_adapting(name)):
                    design.adapting[name] = adapting(design, name, job.runner)
                    job.save(design)
                for arms in _arms(design, job.folder, names):
                    arms.play(job.runner, arms.matches)
        return _findings(design, job.folder, every)

    def needs(self, findings: Findings) -> Iterable[float | None]:
        return findings.needs()

    def recall(self, folder: Path) -> Findings:
        design = Balance.read(folder)
        finished = [
            name
            for names in _batches(design)
            if not any(map(design.untuned, names))
            and all(arms.played() >= arms.matches for arms in _arms(design, folder, names))
            for name in names
        ]
        if BASELINE not in finished or len(finished) < 2:
            raise self.nothing_to_report(folder)
        return _findings(design, folder, finished)

    def page(self, findings: Findings, folder: Path, drawn: bool) -> Page:
        return balance_page(findings, folder, drawn)


def _check(design: Balance) -> None:
    if design.plan.players[0].bankroll and any("bankroll" in each.rules for each in design.variants):
        raise InputError(
            Text(
                "--bankrolls replaces the setting bankroll, so varying that would change nothing. Keep one of them.",
                "--bankrolls 옵션이 밑천(bankroll) 설정을 대신하므로 그 설정을 바꾸어도 달라지는 것이 없습니다. 둘 "
                "가운데 하나만 쓰세요.",
            )
        )
    if design.retune:
        check_retunable(design)


def _arms(design: Balance, folder: Path, names: Sequence[str]) -> list[Arms]:
    """Group the variants' arms: those of the full panels, then those of skill and of any second opinion."""

    def of_panels(file: str, panels: Sequence[str]) -> Arms:
        plans = dict(design.panel_arms(name)[panel] for name in names for panel in panels)
        return Arms.of(folder, file, plans, partial(summarise, design, names, panels))

    ready = [panel for panel in design.panel_arms(names[0]) if all(panel in design.panel_arms(each) for each in names)]
    checking = [HEURISTIC] if design.second_opinion else []
    skill = {arm: plan for name in names for arm, plan in design.skill_arms(name).items()}
    return [
        of_panels("report", [panel for panel in ready if panel not in checking]),
        Arms.of(folder, "skill", skill, partial(summarise_skill, design, names)),
        *(of_panels(panel, [panel]) for panel in checking),
    ]


def _batches(design: Balance) -> list[list[str]]:
    """Split the variants into the batches that are played together.

    With tables, each variant is played alone. Without tables, the variants must be paired with the baseline while they
    are played, so they all form one batch.
    """
    return [[name] for name in design.all_variants] if design.plan.tables else [list(design.all_variants)]


def _findings(design: Balance, folder: Path, names: Sequence[str]) -> Findings:
    panels, *others = (arms.summary(arms.matches) for arms in _arms(design, folder, names))
    return Findings(design, sum((replace(each, matches=()) for each in others), panels), names)


STUDY = BalanceStudy()
