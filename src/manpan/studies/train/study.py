"""`train`: a player that learns, measured on fresh seeds and written as a strategy file."""

import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from manpan.analysis.edge import edge_and_gain, edges
from manpan.base.errors import InputError
from manpan.base.progress import notice, progress_bar, without_bar
from manpan.base.text import Text
from manpan.engine.game import HEURISTIC
from manpan.engine.metrics.measures import Unit
from manpan.engine.weights import Weights
from manpan.jobs.asked import Asked
from manpan.jobs.resolve import player_for
from manpan.jobs.study import Job, Study, StudyWithRecord
from manpan.optimise.habits import differences
from manpan.players.strategy_file import WEIGHTS_FILE, write_strategy
from manpan.report.numbers import Amount
from manpan.report.result import Page
from manpan.simulate.checksums import SAMPLED_ROUNDS, Sample
from manpan.simulate.forecast import guessed_seconds
from manpan.simulate.runner import PLAYING, Runner
from manpan.simulate.samples import check_sample, not_repeating, sample_of, tell
from manpan.studies.train.checkpoint import CHECKPOINT, Checkpoint
from manpan.studies.train.command import ANY_RULES, IMITATE, RIVAL, WHERE
from manpan.studies.train.design import CurvePoint, Trained, Training
from manpan.studies.train.findings import FILE, KIND, Findings
from manpan.studies.train.imitate.study import ImitateStudy
from manpan.studies.train.page import training_page
from manpan.studies.train.start import start_of
from manpan.training.coach import Coach
from manpan.training.course import BATCH

_DEFAULT_ROUNDS = 1_000_000
_CURVE_POINTS, _SAVING_SECONDS = 10, 5
_FRESH_SHARE, _MOST_FRESH, _CHEAP_SECONDS = 10, 400_000, 0.05


class TrainStudy(StudyWithRecord[Training, Trained]):
    kind, design, record, resumes = KIND, Training, Trained, True

    def chosen_by(self, keys: Mapping[str, object]) -> Study[Any, Any]:
        return ImitateStudy() if IMITATE.name in keys else self

    def resolve(self, asked: Asked[Training]) -> Training:
        request, stored, game = asked.request, asked.stored, asked.game
        if request[WHERE] is not None:
            raise InputError(
                Text(
                    "--where picks the players to imitate. Add --imitate DIR, or leave it out.",
                    "--where 옵션은 흉내 낼 플레이어를 고릅니다. --imitate DIR 옵션을 더하거나 이 옵션을 빼세요.",
                )
            )
        start = start_of(request, game)
        opposed, any_rules = request[RIVAL] is not None, asked.value(ANY_RULES, False)
        rival = player_for(request, game, RIVAL, HEURISTIC)
        asked.must_agree("--from", bool(start) or None, lambda stored: bool(stored.start))
        asked.must_agree("--opponent", opposed or None, lambda stored: stored.opposed)
        if stored:
            (rival,) = asked.same_players([stored.opponent], [rival] if opposed else None)
            if stored.start and start:
                asked.same_players([stored.start], [start])
        elif opposed and any_rules:
            raise InputError(
                Text(
                    "--opponent looks for a weakness under one set of rules. Leave out either it or --any-rules.",
                    "--opponent 옵션은 한 가지 규칙에서 약점을 찾습니다. 이 옵션이나 --any-rules 옵션 가운데 하나를 "
                    "빼세요.",
                )
            )
        plan = asked.plan_of_rounds(_DEFAULT_ROUNDS, rival)
        if stored and plan.matches != stored.plan.matches:
            raise InputError(
                Text(
                    "A training slows to a halt over its length, so it cannot be extended. Go on --from its {file}, "
                    "in a new folder.",
                    "학습은 정해진 길이에 맞추어 서서히 멈추므로 늘릴 수 없습니다. 새 폴더에서 --from 옵션에 {file} "
                    "파일을 주어 이어 가세요.",
                ),
                file=FILE,
            )
        return Training(plan=plan, start=start, opposed=opposed, any_rules=any_rules)

    def search(self, design: Training, job: Job) -> Trained:
        job.save(design)
        plan, (weights, curve) = design.plan, _learn(design, job.folder, job.runner)
        player, fresh = design.player(weights), design.deals("fresh", _fresh_rounds(design))
        with progress_bar(PLAYING, (plan.seats * (1 + bool(design.start)) + 2) * fresh.rounds):
            edge, gain = edge_and_gain(job.runner, fresh, player, design.start, design.opponent)
            habits = differences(job.runner, fresh.reseeded("habits"), player)
        comment = f"Trained for {plan.rounds:,} rounds with seed {plan.seed}. Keep {WEIGHTS_FILE} beside this file."
        write_strategy(job.folder / FILE, plan.game, player, comment)
        return Trained(
            **vars(design),
            edge=edge.estimate(),
            gain=gain.estimate() if gain else None,
            fresh_seed=fresh.seed,
            curve=curve,
            differences=habits,
            weights_sha256=weights.sha256,
        )

    def finish(self, design: Training, job: Job) -> None:
        (job.folder / CHECKPOINT).unlink(missing_ok=True)

    def page(self, findings: Trained, folder: Path, drawn: bool) -> Page:
        return training_page(Findings(findings), folder)


def _fresh_rounds(training: Training) -> int:
    """Choose how many fresh rounds measure the result: a share of the training's, or more if play is very fast."""
    cheap = min(_CHEAP_SECONDS / guessed_seconds(training.plan), 20_000)
    return int(min(max(training.plan.rounds / _FRESH_SHARE, cheap), _MOST_FRESH))


def _opponents_sample(training: Training, runner: Runner, stored: Sample) -> Sample:
    """Return a sample of the opponent's play if it is the user's code, and check it against any stored sample.

    A training stores no matches, so this sample is how a resume can tell that the opponent has changed.
    """
    deals = training.deals("sample", min(training.plan.rounds, len(SAMPLED_ROUNDS)))
    if not deals.own_files:
        return {}
    if check_sample(runner.play, deals, stored) is None:
        tell(not_repeating(deals))
    return stored or sample_of(runner.play, deals)


def _learn(training: Training, folder: Path, runner: Runner) -> tuple[Weights, list[CurvePoint]]:
    done, curve, memory, sample = Checkpoint.read(folder)
    sample = _opponents_sample(training, runner, sample)
    coach, saved = Coach(training, runner.workers, memory), time.monotonic()
    deals = training.deals("curve", _fresh_rounds(training) // _CURVE_POINTS)
    marks = {round(training.steps * point / _CURVE_POINTS) for point in range(_CURVE_POINTS + 1)}

    def measure(step: int) -> None:
        with without_bar():
            (edge,) = edges(runner, deals, [training.player(coach.weights())], training.opponent)
        curve.append(CurvePoint(min(step * BATCH, training.plan.rounds), edge.estimate()))
        told = Text("After {rounds:,} rounds: {edge}", "{rounds:,}판 학습: {edge}")
        notice(told(rounds=curve[-1].rounds, edge=Amount(edge.estimate(), Unit.POINTS, change=True)))

    with progress_bar(Text("Training", "학습"), (training.all_steps - done) * BATCH) as advance:
        if training.start and not done:
            measure(0)
        for step in coach.learn(range(done, training.all_steps)):
            advance(BATCH)
            if step in marks:
                measure(step)
            if time.monotonic() > saved + _SAVING_SECONDS:
                Checkpoint(step, curve, coach.memory(), sample).save(folder)
                saved = time.monotonic()
    return coach.weights(), curve


STUDY = TrainStudy()
