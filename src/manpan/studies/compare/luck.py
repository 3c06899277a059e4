"""Measuring the luck of the cards, as `expert` judges it from each round's events, for use as control variates."""

from collections.abc import Sequence

import numpy as np
import polars as pl
from numpy.typing import NDArray

from manpan.analysis.batch import Batch
from manpan.analysis.edge import Results
from manpan.base.errors import InputError
from manpan.base.text import Text
from manpan.engine.learning.records import KINDS_OF_LUCK
from manpan.engine.weights import Weights
from manpan.replays.logged import entries_of
from manpan.simulate.plan import Plan
from manpan.stats.controls import in_folds
from manpan.stats.moments import Moments

_PARTS = 256
"""Luck is counted in 1/256ths of a point, because sums are exact only for integers."""


def event_columns(plan: Plan) -> dict[str, set[str]]:
    return {"events": plan.columns("events").keys() - {"round", "seq"}}


def _luck(plan: Plan, batch: Batch, seat: int) -> NDArray[np.float64]:
    """Return one seat's luck, with a row for each match and a column for each kind of luck."""
    game, luck = plan.game, np.zeros((len(batch.matches), plan.seats, KINDS_OF_LUCK))
    plan.check_behaviour()
    state, (mind, _net) = game.new_state(plan.rules, plan.match_rounds), Weights.shipped(game).mind(game, plan.rules)
    state.match, state.bankroll[: plan.seats] = batch.matches.start, batch.dataset.bankrolls
    events = batch.tables["events"].filter(~pl.col("event").is_in(["deal", "stock"]))
    if not game.compiled.template("luck").retrace(state, plan.seed, mind, entries_of(events), luck):
        raise InputError(
            Text(
                "The events of this comparison do not follow from its seed. `manpan verify` says what is damaged.",
                "이 비교의 이벤트가 시드와 맞지 않습니다. `manpan verify` 명령으로 손상된 곳을 확인하세요.",
            )
        )
    return luck[:, seat]


def luck_moments(plan: Plan, batches: Sequence[Batch], results: Results) -> list[Moments]:
    """Return the moments of an edge, for each fold, with the kinds of luck as control variates.

    The edge is that of the strategy which sits in seat s in batch s.
    """
    luck = np.sum([_luck(plan, batch, seat) for seat, batch in enumerate(batches)], axis=0)
    controls = list(np.rint(luck.T * _PARTS).astype(np.int64))
    return in_folds(batches[0].matches.start, results.net, results.worth, controls)
