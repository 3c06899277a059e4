"""`train --imitate`: fitting a policy to a run's answers, checking it, and writing it as a strategy file."""

from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

import numpy as np

from manpan.analysis.summary import Summary
from manpan.base import limits
from manpan.base.errors import InputError, quoted
from manpan.base.files import user_path
from manpan.base.progress import progress_bar
from manpan.base.text import Text
from manpan.base.values import whole
from manpan.engine.game import EXPERT
from manpan.engine.weights import Weights
from manpan.games.registry import find_game
from manpan.jobs.asked import Asked
from manpan.jobs.design import Design
from manpan.jobs.request import Request
from manpan.jobs.study import Job, StudyWithRecord
from manpan.players.learned import Learned
from manpan.players.player import Player
from manpan.players.spec import parse_player
from manpan.players.strategy_file import WEIGHTS_FILE, write_strategy
from manpan.players.withheld import without_folder
from manpan.queries.expression import Expression
from manpan.queries.parser import Parser
from manpan.report.result import Page
from manpan.simulate import options
from manpan.simulate.plan import Plan
from manpan.simulate.runner import PLAYING
from manpan.simulate.workers import Workers
from manpan.stats.moments import Values
from manpan.stats.ratios import FEW_UNITS
from manpan.store.folder import RunFolder
from manpan.store.imported import Imported
from manpan.studies.train.command import ANY_RULES, IMITATE, RIVAL, WHERE
from manpan.studies.train.findings import FILE, KIND
from manpan.studies.train.imitate.design import Imitated
from manpan.studies.train.imitate.findings import Findings
from manpan.studies.train.imitate.measure import agreements, likenesses
from manpan.studies.train.imitate.page import imitation_page
from manpan.studies.train.imitate.sample import Sample, sampled
from manpan.studies.train.start import start_of
from manpan.training.mimic import PASSES, Mimic

_USUAL_ROUNDS = 200_000
_FEWEST_SELF_PLAYED, _MOST_SELF_PLAYED, _SELF_PLAYED_MATCHES = 10_000, 400_000, 200
"""Self-play has four times the log's rounds, within these bounds, so that most of the doubt is the log's own."""
_OPINION_BATCHES = 200
_HELD_BACK, _GOLDEN_RATIO = 0.1, (5**0.5 - 1) / 2
_RESULTS = {"wins", "winner", "net", "points", "money", "outcome", "fee", "unpaid", "bust"}
_MIXED = 0.95
"""The chosen players sat with others if they had less than this share of the seats in their rounds."""
_FOR_PRACTICE = (options.PRESET, options.RULES, options.MATCHES, options.MATCH_ROUNDS, options.RESUME, RIVAL, ANY_RULES)


@dataclass(kw_only=True)
class Imitating(Design):
    """The plan is that of the self-play, with `expert` in every seat."""

    source: str
    where: str | None
    start: Player | None
    most_rounds: int | None
    sample: Sample
    summary: Summary
    """The sums of the log's own figures."""


def _opened(request: Request) -> RunFolder:
    for option in (each for each in _FOR_PRACTICE if request[each]):
        raise InputError(
            Text(
                "--imitate learns from a folder's own rounds and rules, in one go. Leave {flag} out.",
                "--imitate 옵션은 폴더에 있는 판과 규칙 그대로 한 번에 배웁니다. {flag} 옵션을 빼세요.",
            ),
            flag=option.flag or f"--{option.name.replace('_', '-')}",
        )
    if (path := user_path(str(request[IMITATE]), request.folder_of(IMITATE))).is_file():
        raise InputError(
            Text(
                "{path} is a file. Give --imitate a run folder, or the folder that `manpan import` makes of a log.",
                "{path} 경로는 파일입니다. --imitate 옵션에는 실행 폴더나, `manpan import` 명령이 로그로 만든 폴더를 "
                "주세요.",
            ),
            path=path,
        )
    folder = RunFolder.open(path)
    if (game := request[options.GAME]) and find_game(game) is not folder.plan.game:
        raise InputError(
            Text(
                "{folder} holds rounds of {game}. Leave --game out.",
                "{folder} 폴더에 있는 것은 {game} 게임입니다. --game 옵션을 빼세요.",
            ),
            folder=folder.path,
            game=folder.plan.game.name,
        )
    folder.check_has_tables("train --imitate")
    return folder


def _checked(parts: list[Sample], where: str | None) -> Sample:
    if parts and len((sample := Sample.joined(parts)).sittings) > 1:
        return sample
    few = Text(
        "--where {where} holds in fewer than two sittings, and one is held back as a check. Check its spelling, or "
        "widen it. `manpan ask` lists a column's values with --by.",
        "--where {where} 조건에 맞는 매치가 둘이 안 되는데, 하나는 확인용으로 남겨 둡니다. 철자를 확인하거나 조건을 "
        "넓히세요. 열에 어떤 값이 있는지는 `manpan ask` 명령의 --by 옵션으로 볼 수 있습니다.",
    )
    single = Text(
        "The folder has only one match, and one is held back as a check. Give a run or a log with many.",
        "폴더에 매치가 하나뿐인데, 하나는 확인용으로 남겨 둡니다. 매치가 많은 실행이나 로그를 주세요.",
    )
    raise InputError(few if where else single, where=quoted(where))


def _held_back(sittings: Values, afresh: bool) -> tuple[Values, int]:
    """Order the sittings so that those to hold back come first, and count those.

    The same tenth of a log is always held back, so an imitation that goes on from another has seen none of it. Only one
    that starts `afresh` may hold back more of a small log.
    """
    places = (sittings + 1) * _GOLDEN_RATIO % 1
    least = min(len(sittings) // 5, FEW_UNITS) if afresh else 0
    return sittings[np.argsort(places)], min(max(int((places < _HELD_BACK).sum()), least, 1), len(sittings) - 1)


def _check_segment(where: Expression) -> None:
    for name in where.columns.keys() & _RESULTS:
        raise InputError(
            Text(
                "--where must not choose by a round's result, such as {name}: the imitation would learn that bold "
                "moves always come off. Choose by skill, account, strategy or a column of your own.",
                "--where 조건에는 {name} 같은 판의 결과를 쓸 수 없습니다. 과감한 수가 늘 통한다고 배우게 됩니다. "
                "skill, account, strategy 열이나 로그에 있는 다른 열로 고르세요.",
            ),
            name=name,
        )


def _learnt(sample: Sample, start: Weights, dice: np.random.Generator, workers: Workers) -> tuple[Weights, Values]:
    """Fit the policy. Also count the answers to each question that it learnt from."""
    game, rounds = sample.plan.game, len(sample.chosen)
    mimic, done, asked = Mimic(game, sample.plan.rules, start), 0, np.zeros(len(game.names["question"]), np.int64)
    first = (mimic.choices(*answers) for _, *answers in islice(sample.answers(dice), _OPINION_BATCHES))
    workers.call(lambda: mimic.weigh_opinion(first))
    batches = (
        (read, dice.permutation(mimic.choices(*answers)))
        for _ in range(PASSES)
        for read, *answers in sample.answers(dice)
    )
    with progress_bar(Text("Training", "학습"), PASSES * rounds) as advance:
        for read, choices in workers.in_background(lambda: batches):
            mimic.learn(choices, done / (PASSES * rounds))
            np.add.at(asked, choices["sketch"]["question"], 1)
            done += read
            advance(read)
    if not asked.any():
        raise InputError(
            Text(
                "None of these rounds can be replayed, so they hold no answers to learn from. `manpan audit` says why.",
                "다시 쳐 볼 수 있는 판이 하나도 없어 배울 수가 없습니다. 까닭은 `manpan audit` 명령으로 확인하세요.",
            )
        )
    return mimic.weights(), asked // PASSES


def _dice(plan: Plan, purpose: str) -> np.random.Generator:
    return np.random.default_rng(plan.reseeded(purpose).seed)


class ImitateStudy(StudyWithRecord[Imitating, Imitated]):
    kind, design, record, reads_a_run = KIND, Imitating, Imitated, True

    def resolve(self, asked: Asked[Imitating]) -> Imitating:
        request, folder = asked.request, _opened(asked.request)
        log, typed, size = folder.plan, request[WHERE], request[options.ROUNDS]
        most = whole(size, "--rounds", 2, limits.IMITATED_ROUNDS) if size else _USUAL_ROUNDS
        start, expert = start_of(request, log.game), parse_player(log.game, EXPERT)
        plan = Asked(replace(request, flags={**request.flags, options.GAME.name: log.game.name})).plan(players=[expert])
        where = None if typed is None else Parser(folder, request[options.JOBS]).parsed("--where", typed)
        if where:
            _check_segment(where)
        parts, summary = sampled(folder, where, most, _dice(plan, "sample"), bool(request[options.RUN_CODE]))
        sample = _checked(parts, where and where.typed)
        rounds = min(max(4 * len(sample.chosen), _FEWEST_SELF_PLAYED), _MOST_SELF_PLAYED)
        length = min(log.usual_rounds, max(rounds // _SELF_PLAYED_MATCHES, 1))
        plan = replace(plan, rules=log.rules, rules_name=log.rules_name, players=(expert,) * log.seats)
        return Imitating(
            plan=replace(plan, matches=rounds // length, match_rounds=length),
            source=without_folder(folder.path),
            where=where and where.typed,
            start=start,
            most_rounds=size,
            sample=sample,
            summary=summary,
        )

    def search(self, design: Imitating, job: Job) -> Imitated:
        plan, sample, dice, expert = design.plan, design.sample, _dice(design.plan, "imitate"), design.plan.players[0]
        game, (sittings, held) = plan.game, _held_back(sample.sittings, design.start is None)
        taught = sample.of(sittings[held:])
        start, judge = (each.strategy.under(game, plan.rules).weights for each in (design.start or expert, expert))
        weights, asked = _learnt(taught, start, dice, job.runner.workers)
        by_question = agreements(sample.of(sittings[:held]), weights, judge, asked)
        player = Player("imitation", Learned(EXPERT, weights, WEIGHTS_FILE, imitates=True), expert.parameters)
        with progress_bar(PLAYING, 2 * plan.rounds):
            plans = [replace(plan, players=(player,) * plan.seats), plan]
            figures = likenesses(job.runner, sample.plan, design.summary, plans)
        rounds, overall = int(taught.seats.sum()) // plan.seats, by_question.pop("")
        comment = f"An imitation, learnt from {rounds:,} rounds. Keep {WEIGHTS_FILE} beside this file."
        write_strategy(job.folder / FILE, game, player, comment)
        return Imitated(
            plan=plan,
            imitate=design.source,
            where=design.where,
            start=design.start,
            most_rounds=design.most_rounds,
            rounds=rounds,
            held_back=held,
            not_replayed=sample.plan.log.not_replayed if isinstance(sample.plan, Imported) else 0,
            mixed_tables=bool(sample.seats[sample.chosen > 0].mean() < _MIXED * plan.seats),
            agreement=overall.imitation,
            expert_agreement=overall.expert,
            by_question=by_question,
            figures=figures,
            weights_sha256=weights.sha256,
        )

    def page(self, findings: Imitated, folder: Path, drawn: bool) -> Page:
        return imitation_page(Findings(findings), folder)
