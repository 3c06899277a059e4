"""Ranking a log's accounts by their moves. Their winnings would mostly rank their luck."""

from functools import partial

import numpy as np
import polars as pl

from manpan.base.progress import progress_bar
from manpan.base.text import Text
from manpan.engine.game import EXPERT
from manpan.players.player import Player
from manpan.players.spec import parse_player
from manpan.replays.answers import seats_losses, waves_of_blocks
from manpan.replays.logged import Logged
from manpan.simulate.workers import Workers
from manpan.store.folder import RunFolder
from manpan.store.imported import PSEUDONYM
from manpan.store.tables import Block, reading
from manpan.training.soundness import sound

_USUAL_ROUNDS = 5
"""Each account is credited with this many average rounds, so that the extremes are not those who hardly played."""
_PARTS = 1024
"""Slips are counted in whole parts, whose sums do not depend on their order."""


def _slips(judge: Player, block: Block) -> tuple[int, pl.DataFrame]:
    """Sum each account's rounds and its slips.

    A slip is the logarithm of a round's loss, which tames the big rounds.
    """
    logged, accounts = Logged.of_block(block), block.table("seats").select(PSEUDONYM).collect()
    slips = np.rint(np.log1p(seats_losses(block.plan, logged, judge)) * _PARTS).astype(np.int64)
    judged = accounts.with_columns(slips=slips.ravel(), rounds=1).filter(
        (logged.rounds["fault"] == 0).repeat(block.plan.seats)
    )
    return len(slips), judged.drop_nulls().group_by(PSEUDONYM).sum()


def skills(folder: RunFolder, jobs: int | None) -> tuple[pl.Series, pl.Series]:
    """List the accounts that have a replayed round, and the percentile of each."""
    plan, parts = folder.plan, list[pl.DataFrame]()
    judge = partial(_slips, sound(plan.game, plan.rules, parse_player(plan.game, EXPERT), jobs=jobs))
    title = Text("Ranking the accounts", "계정 순위 매기기")
    with reading(folder), Workers(jobs) as workers, progress_bar(title, plan.rounds) as advance:
        for wave in waves_of_blocks(folder, range(plan.matches), False):
            for rounds, part in workers.map(judge, ((block,) for block in wave)):
                parts.append(part)
                advance(rounds)
            parts = [pl.concat(parts).group_by(PSEUDONYM).sum()]
    slips, played = pl.col("slips"), pl.col("rounds")
    mean = (slips + _USUAL_ROUNDS * slips.sum() / played.sum()) / (played + _USUAL_ROUNDS)
    ranked = parts[0].sort(mean, PSEUDONYM, descending=True)
    return ranked[PSEUDONYM], pl.Series(np.arange(len(ranked)) * 100 // max(len(ranked), 1))
