import json
import math
import shutil
from functools import cache, reduce
from itertools import pairwise
from operator import add
from pathlib import Path

import numpy as np
import pytest
from helpers import EVERY_GAME, quick_run
from hypothesis import given, settings
from hypothesis import strategies as st

import manpan
from manpan.analysis.runs import measuring_everything
from manpan.analysis.summary import Summary
from manpan.base.spans import joined, without
from manpan.games.registry import find_game
from manpan.jobs.request import Request
from manpan.jobs.resolve import plan_for
from manpan.simulate.halt import Halt
from manpan.simulate.shard import Work, play_shard
from manpan.stats.bands import STEPS, Cells, Distribution, Line, Products
from manpan.stats.moments import Moments
from manpan.stats.quantiles import Histogram
from manpan.store import summaries
from manpan.store.folder import RunFolder
from manpan.store.tables import read_batch

MATCHES = 24
seeded = settings(derandomize=True, database=None, deadline=None, max_examples=50)


def options(game):
    players = (["heuristic", "random"] * 2)[: find_game(game).seats(find_game(game).rules.defaults())]
    return {"game": game, "seed": 1, "matches": MATCHES, "match_rounds": 6, "players": players}


@cache
def played(game, matches):
    plan = plan_for(Request.of(manpan.run, options(game)), 1)
    return play_shard(Work([plan], measuring_everything(plan)), matches, Halt()).result


def plain(summary):
    parts = {key: part.to_json() for key, part in summary.parts.items()}
    return summary.matches, {key: part | {"sums": sorted(part.get("sums", ()))} for key, part in parts.items()}


@pytest.mark.slow
@pytest.mark.parametrize("game", EVERY_GAME)
@settings(seeded, max_examples=5)
@given(cuts=st.sets(st.integers(1, MATCHES - 1), min_size=1, max_size=3), data=st.data())
def test_summaries_add_exactly_and_in_any_order(game, cuts, data):
    spans = data.draw(st.permutations([range(*ends) for ends in pairwise([0, *sorted(cuts), MATCHES])]))
    assert plain(reduce(add, (played(game, span) for span in spans))) == plain(played(game, range(MATCHES)))


@pytest.mark.parametrize("game", EVERY_GAME)
def test_a_summary_is_the_same_from_buffers_from_tables_and_from_json(game):
    quick_run("out", **options(game))
    folder, matches = RunFolder.open(Path("out")), range(5, 17)
    measuring = measuring_everything(folder.plan)
    from_tables = measuring.measure([read_batch(folder, matches, measuring.columns)])
    stored = Summary.from_json(json.loads(json.dumps(from_tables.to_json())))
    assert plain(from_tables) == plain(stored) == plain(played(game, matches))


@pytest.mark.slow
def test_a_kept_summary_spares_the_tables_unless_it_is_damaged_or_anothers(without_charts, monkeypatch):
    first = quick_run("out", matches=30, no_report=False).to_json()["metrics"]
    quick_run("other", matches=30, no_report=False, seed=2)
    reads = []
    monkeypatch.setattr(summaries, "read_batch", lambda *given: reads.append(given) or read_batch(*given))

    def reads_tables():
        reads.clear()
        assert manpan.write_report("out").to_json()["metrics"] == first
        return bool(reads)

    assert not reads_tables()
    shutil.copytree("other/summaries", "out/summaries", dirs_exist_ok=True)
    assert reads_tables() and not reads_tables()
    for file in Path("out/summaries").iterdir():
        file.write_bytes(file.read_bytes()[:100])
    assert reads_tables()


@seeded
@given(st.lists(st.tuples(st.integers(-(2**40), 2**40), st.integers(0, 2**30)), min_size=1, max_size=30))
def test_sums_of_squares_and_cubes_are_exact_far_past_64_bits(rows):
    moments = Moments.of(list(np.array(rows).T), skew=True)
    for key, found in moments.sums.items():
        assert found == sum(math.prod(row[place] for place in key) for row in rows)


@seeded
@given(st.lists(st.tuples(st.integers(0, 9), st.integers(1, 500)), min_size=1), st.sampled_from(STEPS[1:15]))
def test_bands_give_the_exact_moments_of_a_function_that_bends_between_them(rows, bend):
    units, values = np.array(sorted(rows)).T
    cells = Cells.of(units, values)
    found = Distribution(Histogram.of(values), Products.of(cells, cells), 10, 0).moments(
        [Line(bend, -bend, 1)], [Line(0, 1)]
    )
    direct = [np.bincount(units, each, 10).astype(int) for each in ((values - bend).clip(0), np.ones(len(units)))]
    assert found.sums == Moments.of(direct).sums


@seeded
@given(st.sets(st.integers(0, 20)), st.sets(st.integers(0, 20)))
def test_spans_subtract_as_sets_do(one, other):
    spans = [joined(range(match, match + 1) for match in each) for each in (one, other)]
    assert [match for span in without(*spans) for match in span] == sorted(one - other)
