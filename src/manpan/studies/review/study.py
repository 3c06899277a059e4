"""`review`: where each strategy of a run loses its money, as `expert` judges it."""

from collections.abc import Callable

from manpan.base.errors import unknown
from manpan.base.progress import progress_bar, without_bar
from manpan.base.text import Text
from manpan.engine.game import EXPERT, KOREAN_STRATEGIES
from manpan.players.spec import parse_player
from manpan.replays.answers import chosen_matches, waves_of_blocks
from manpan.report.document import Document
from manpan.report.result import Result
from manpan.simulate.workers import Workers
from manpan.store.folder import RunFolder
from manpan.store.tables import reading
from manpan.studies.review.findings import Findings
from manpan.studies.review.measure import Losses, losses_in, worst_of
from manpan.training.soundness import sound


def review_run(
    folder: RunFolder, match: int | str | None, label: str | None, run_code: bool, jobs: int | None
) -> tuple[Result, Callable[[], Document]]:
    matches, losses = chosen_matches(folder, match), Losses()
    plan, labels = folder.plan, folder.plan.labels
    label = label if label in labels else {ko: name for name, ko in KOREAN_STRATEGIES.items()}.get(label or "", label)
    if label not in (None, *labels):
        raise unknown(Text("strategy of this run", "전략"), label, labels)
    strategies = [code for code, each in enumerate(labels) if label in (None, each)]
    judge = sound(plan.game, plan.rules, parse_player(plan.game, EXPERT), plan.players, jobs)
    rounds = len(matches) * plan.match_rounds
    with reading(folder), Workers(jobs) as workers, progress_bar(Text("Reviewing", "복기"), rounds) as advance:
        for wave in waves_of_blocks(folder, matches, run_code):
            for more in workers.map(losses_in, ((block, strategies, judge) for block in wave)):
                losses += more
                advance(more.rounds)
    with without_bar():
        worst = worst_of(plan, losses.candidates, judge)
    findings = Findings(folder, matches, losses, worst, judge)
    return findings.result(), findings.document
