"""Rows that no seed or rotation explains can be analysed, as a service's log must be."""

from dataclasses import dataclass

import numpy as np
import polars as pl
import pytest
from helpers import quick_run

from manpan.analysis.batch import Batch
from manpan.analysis.runs import measuring_everything
from manpan.games.dataset import DataSet
from manpan.report.run.figures import Figures
from manpan.store.folder import RunFolder
from manpan.store.tables import read_batch


@dataclass(frozen=True, kw_only=True)
class Logged(DataSet):
    """The guest takes the first seat in every third match, and the second in the others."""

    lineup = ["regular", "guest"]
    knows_hands = False

    def strategy_in(self, matches, seats):
        return np.where(seats < 0, -1, (matches % 3 == 0) == (seats == 0))

    def dealt_hands(self, matches, rounds, dealers):
        raise AssertionError("The log has no hands.")


def test_figures_come_from_rows_and_a_seating_alone():
    run = quick_run("out", matches=60, match_rounds=3)
    folder = RunFolder.open(run.folder)
    dataset = Logged(game=folder.plan.game, rules=folder.plan.rules, match_rounds=3)
    measuring = measuring_everything(dataset)
    tables = read_batch(folder, range(60), measuring.columns).tables
    figures = Figures(dataset, measuring.measure([Batch(dataset, range(60), tables)])).to_json()
    assert figures["metrics"]["mean_points"]["value"] == run.metrics["mean_points"].value
    guest = pl.read_parquet("out/seats/*.parquet").filter((pl.col("match") % 3 == 0) == (pl.col("seat") == 0))
    assert figures["by_strategy"]["guest"]["details"]["net_per_round"]["value"] == pytest.approx(guest["net"].mean())
