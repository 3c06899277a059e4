"""`balance`: what changing the rules does, measured on the same deals."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from manpan.base import limits
from manpan.base.disk import write_whole
from manpan.base.errors import InputError, check_count
from manpan.base.progress import notice, progress_bar
from manpan.base.text import Text
from manpan.jobs.arms import DEFAULT_MATCHES, Arms, conducting, nothing_to_report, same_players, wants_report
from manpan.jobs.forecast import forecast
from manpan.jobs.request import Request
from manpan.jobs.resolve import plan_for, player_for
from manpan.jobs.sizing import Sizing
from manpan.jobs.start import starting
from manpan.optimise.targets import Target
from manpan.report.result import Result
from manpan.simulate.plan import differences_between, refuse_differences
from manpan.simulate.runner import PLAYING, Runner
from manpan.store.manifest import read_manifest, write_manifest
from manpan.store.weights import keep_weights, weights_folder
from manpan.studies.balance.command import GRID, RETUNE, ROBUST, SOLVE, STRONGER, TARGET, WEAKER
from manpan.studies.balance.design import BASELINE, STUDY_FILE, Balance, Variant, tuned_name
from manpan.studies.balance.findings import Findings
from manpan.studies.balance.measure import named_measures, summarise, summarise_skill
from manpan.studies.balance.page import publish_balance
from manpan.studies.balance.retune import check_retunable, retuned, work_left
from manpan.studies.balance.solve import Span, solve
from manpan.studies.balance.variants import asked_sweeps, asked_variants, styled_players, survey

KIND = "balance"
_WEAKER = "greedy"
_READING_SECONDS, _PAGE_SECONDS = (0.15, 2e-6), 5


def conduct(request: Request) -> Result:
    with starting(request, KIND) as earlier:
        stored = _stored(earlier) if earlier else None
        design, span = _resolve(request, stored)
        if not span:
            notice(Text("Variants: {n:,}.", "변형 {n:,}개.")(n=len(design.variants)))
        with conducting(request, KIND, design.plan, design.arms(), bool(earlier)) as (folder, runner):
            if span and not stored:
                solved = solve(design, span, runner)
                design = replace(design, variants=[Variant({span.key: solved["value"]})], solved=solved)
            if not stored or stored.plan.matches != design.plan.matches:
                write_manifest(folder, KIND, False, design.to_json())
            keep_weights(folder, design.plan.game, (each for arm in design.arms().values() for each in arm.players))
            if any(variant.name for variant in design.variants):
                write_whole(folder / STUDY_FILE, design.study_file().encode())
            found = _play(design, folder, runner)
            while size := design.sizing.next_size(design.plan.matches, found.needs()):
                design.plan = replace(design.plan, matches=size)
                write_manifest(folder, KIND, False, design.to_json())
                found = _play(design, folder, runner)
            write_manifest(folder, KIND, True, design.to_json())
            return publish_balance(found, folder, design.reported)


def _resolve(request: Request, stored: Balance | None) -> tuple[Balance, Span | None]:
    plan = plan_for(request, DEFAULT_MATCHES, stored.plan if stored else None, default_events=0)
    game, sweeps = plan.game, asked_sweeps(request, plan.game)
    asked = asked_variants(request, plan, sweeps)
    stronger, weaker = player_for(request, game, STRONGER), player_for(request, game, WEAKER, _WEAKER)
    styles = styled_players(plan) if request[ROBUST] else {}
    span = None if (typed := request[SOLVE]) is None else Span.parse(game, typed)
    if span and (asked or not (request[TARGET] or stored)):
        raise InputError(
            Text(
                "--solve takes the place of variants, and needs a target. Give it alone, with one like --target "
                '"bust_rate<=0.05".',
                '--solve 옵션은 변형 대신 쓰며 목표가 필요합니다. 변형은 빼고 --target "bust_rate<=0.05" 같은 목표와 '
                "함께 주세요.",
            )
        )
    variants = (
        [Variant({span.key: end}) for end in (span.low, span.high)] if span else asked or list(survey(game, plan.rules))
    )
    study = Balance(
        plan,
        variants,
        sweeps,
        bool(request[GRID]),
        not (asked or span),
        stronger,
        weaker,
        styles,
        bool(request[RETUNE]),
        [],
        sizing=Sizing.of(request, plan),
    )
    if stored:
        said = {"variants": bool(asked), "robust": request[ROBUST] is not None, "retune": request[RETUNE] is not None}
        was, now = ({key: each.design()[key] for key in said if said[key]} for each in (stored, study))
        if asked:
            was["variants"], now["variants"] = ("; ".join(map(str, each.variants)) for each in (stored, study))
        refuse_differences(differences_between(was, now))
        (strong,) = same_players(game, [stored.stronger], [stronger] if request[STRONGER] else None)
        (weak,) = same_players(game, [stored.weaker], [weaker] if request[WEAKER] else None)
        sizing = stored.sizing.resumed(request, stored.plan, plan)
        study = replace(stored, plan=plan, stronger=strong, weaker=weak, sizing=sizing)
    plans = list(map(study.plan_of, [*study.all_variants.values(), *study.solved_ends()]))
    if plan.players[0].bankroll and any("bankroll" in each.rules for each in study.variants):
        raise InputError(
            Text(
                "--bankrolls replaces the setting bankroll, so varying that would change nothing. Keep one of them.",
                "--bankrolls 옵션이 밑천(bankroll) 설정을 대신하므로 그 설정을 바꾸어도 달라지는 것이 없습니다. 둘 "
                "가운데 하나만 쓰세요.",
            )
        )
    if (targets := request[TARGET]) is not None:
        check_count("--target", targets, limits.TARGETS)
        metrics = named_measures(plans)
        study = replace(study, targets=[Target.parse(text, metrics, plan) for text in targets])
    if stored and (stored.solved or span):
        was = {
            "solve": stored.solved and Span(*(stored.solved[key] for key in ("key", "low", "high"))),
            "targets": list(map(str, stored.targets)),
        }
        refuse_differences(
            differences_between(was, {"solve": span or was["solve"], "targets": list(map(str, study.targets))})
        )
    if study.retune:
        check_retunable(study)
    return replace(study, reported=wants_report(request, study.reported)), span


def _stored(folder: Path) -> Balance:
    return read_manifest(folder, partial(Balance.from_json, kept=weights_folder(folder)))


def _arms(study: Balance, folder: Path, names: Sequence[str]) -> list[Arms]:
    """Those of the panels, and those of skill, which has fewer matches."""
    panels = {arm: plan for name in names for arm, plan in study.panel_arms(name).values()}
    skill = {arm: plan for name in names for arm, plan in study.skill_arms(name).items()}
    return [
        Arms(folder, "report", panels, partial(summarise, study, names)),
        Arms(folder, "skill", skill, partial(summarise_skill, study, names)),
    ]


def _batches(study: Balance) -> list[list[str]]:
    """The variants that are played together. Without tables they are paired as they are played, so that is all."""
    return [[name] for name in study.all_variants] if study.plan.tables else [list(study.all_variants)]


def _play(study: Balance, folder: Path, runner: Runner) -> Findings:
    runner.prepare(study.arms_of(BASELINE).values())
    left = [plan for arms in _arms(study, folder, list(study.all_variants)) for plan in arms.missing()]
    tuning = work_left(study)
    reading = len(study.all_variants) * (_READING_SECONDS[0] + _READING_SECONDS[1] * study.plan.rounds)
    forecast(runner, left, tuning, reading + _PAGE_SECONDS)
    with progress_bar(PLAYING, sum(plan.rounds for plan in (*left, *tuning))):
        for names in _batches(study):
            untuned = [(name, panel) for name in names for panel in study.untuned(name)]
            for name, panel in untuned:
                study.tuned[tuned_name(name, panel)] = retuned(study, name, panel, folder, runner)
                write_manifest(folder, KIND, False, study.to_json())
            for arms in _arms(study, folder, names):
                arms.play(runner, arms.matches)
    return _findings(study, folder, list(study.all_variants))


def _findings(study: Balance, folder: Path, names: Sequence[str]) -> Findings:
    panels, skill = (arms.summary(arms.matches) for arms in _arms(study, folder, names))
    return Findings(study, panels + replace(skill, matches=()), names)


def report_again(folder: Path) -> Result:
    study = _stored(folder)
    finished = [
        name
        for names in _batches(study)
        if not any(map(study.untuned, names))
        and all(arms.played() >= arms.matches for arms in _arms(study, folder, names))
        for name in names
    ]
    if BASELINE not in finished or len(finished) < 2:
        raise nothing_to_report(folder, KIND)
    return publish_balance(_findings(study, folder, finished), folder, reported=True)
