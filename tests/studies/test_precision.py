"""run --precision."""

from pathlib import Path

import pytest
from helpers import cli, cli_json, quick_run, same_rows, sized, write

import manpan
from manpan.stats.decisions import looks
from manpan.store import folder

pytestmark = pytest.mark.usefixtures("without_charts", "few_replays")

WANTED = {"dealer_win_rate": 0.015, "mean_points": 0.3}
RARE_WINS = {"target_score": 38, "chongtong_points": 0, "three_ppeok_points": 0, "floor_four": "void"}


def half_width(estimate):
    return max(estimate.high - estimate.value, estimate.value - estimate.low)


@pytest.mark.slow
def test_it_stops_at_the_first_look_that_is_narrow_enough_whatever_plays_it():
    found = quick_run("one", rounds=10**6, precision=WANTED, jobs=1)
    size = found.data["matches_played"]
    assert found.data["complete"] and found.data["matches"] == size and manpan.verify("one").complete
    assert all(half_width(found.metrics[name]) <= wanted for name, wanted in WANTED.items())
    assert all(each["met"] for each in found.data["precision"].values())
    *_, before, last = looks(1, size, 1.25)
    assert last == int(before * 1.25)
    assert any(half_width(quick_run(None, rounds=before).metrics[name]) > wanted for name, wanted in WANTED.items())
    quick_run("plain", rounds=size)
    quick_run("two", rounds=10**6, precision=WANTED, jobs=2)
    assert same_rows("plain", "one") and same_rows("plain", "two")
    assert quick_run("none", rounds=10**6, precision=WANTED, tables="none").metrics == found.metrics


@pytest.mark.slow
@pytest.mark.parametrize("tables", ["all", "none"])
def test_resuming_ends_where_an_unbroken_run_does(tables, monkeypatch):
    whole = quick_run("whole", rounds=10**6, precision=WANTED, tables=tables)
    capped = quick_run("out", rounds=1100, precision=WANTED, tables=tables)
    assert capped.data["matches_played"] == 1100 and "cap of 1,100 matches came first" in capped.findings[0]
    saves, save = iter(range(99)), folder.RunFolder.save
    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(folder.RunFolder, "save", lambda self: exit() if next(saves) == 3 else save(self))
        manpan.run(out="out", resume=True, rounds=10**6)
    assert not manpan.verify("out").complete
    assert manpan.run(out="out", resume=True).data == whole.data
    assert "already that narrow" in cli("run", "--resume", "--out", "out", "--rounds", "2e6").stderr
    tighter = {"precision": {"mean_points": sized(0.22, soak=0.1)}}
    again = manpan.run(out="out", resume=True, **tighter)
    assert again.data == quick_run("fresh", rounds=10**6, tables=tables, **tighter).data
    size = again.data["matches"] + 7
    plain = cli_json("run", "--resume", "--out", "out", "--rounds", size, "--precision", "none")
    assert plain["matches_played"] == size and "precision" not in plain


@pytest.mark.slow
def test_damage_does_not_shrink_it_and_a_plain_run_can_be_played_on_to_a_precision():
    quick_run("out", rounds=1200, tables="none")
    size = manpan.run(out="out", resume=True, precision=WANTED).data["matches_played"]
    assert size == quick_run("fresh", rounds=10**6, precision=WANTED).data["matches_played"]
    manpan.run(out="out", resume=True, precision={"dealer_win_rate": 0.4})
    next(Path("out/totals").iterdir()).write_bytes(b"lost")
    assert manpan.run(out="out", resume=True).data["matches_played"] == size


def test_one_of_two_equal_players_in_fixed_seats_cannot_be_named():
    assert "measured together" in cli("run", "--fixed-seats", "--precision", "win_rate[1]=1%", code=2).stderr


@pytest.mark.slow
def test_any_figure_may_be_named_in_flags_or_in_a_config():
    words = ("run", "--player", "greedy", "--player", "random", "--seed", 1, "--match-rounds", 1, "--no-report")
    flags = cli_json(*words, "--precision", "Win-Rate[random]=2%", "--precision", "points_spread = 0.5")
    write(Path("run.toml"), '[precision]\n"win_rate[2]" = 0.02\npoints_spread = 0.5\n')
    assert flags["precision"] == cli_json(*words, "run.toml")["precision"]
    assert [each["met"] for each in flags["precision"].values()] == [True, True]


def test_both_sides_of_a_lopsided_interval_must_be_narrow_enough():
    (found,) = (
        quick_run("out", matches=10**4, match_rounds=5, precision={"bust_rate": 0.012}).data["precision"].values()
    )
    got = found["got"]
    assert got["value"] - got["low"] < got["high"] - got["value"] == found["half_width"] <= 0.012


def test_without_a_size_a_run_plays_on_for_a_headline_figure():
    found = quick_run("out", match_rounds=1, tables="none", preset="plain", rules=RARE_WINS)
    assert found.data["matches"] > 10_000 and found.metrics["mean_points"].high and found.data["too_skewed"] == []
    short = quick_run("short", rounds=10_000, preset="plain", rules=RARE_WINS)
    assert (
        "mean_points" in short.data["too_skewed"] and f"{short.data['matches_needed']:,} matches" in short.findings[-1]
    )


def test_an_interval_that_cannot_be_trusted_does_not_stop_it():
    found = quick_run("out", rounds=1300, precision={"push_rate": 0.4, "unpaid_per_round": 1e6})
    assert found.data["matches_played"] == 1300
    assert sum("too rare or too constant" in each for each in found.findings) == 2


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        (["go_rat=0.1"], "go_rate"),
        (["go_rate"], "NAME=HALF_WIDTH"),
        (["go_rate=0"], "above 0"),
        (["mean_points=-1"], "above 0"),
        (["mean_points=nan"], "needs a number"),
        (["mean_points=5%"], "needs a number"),
        (["go_rate=1"], "means ±100%"),
        (["top_1_percent_share=0.5"], "means ±50%"),
        (["go_rate=5"], "between 0 and 1"),
        (["go_rate=0.1", "go_rate=0.2"], "two half-widths"),
        (["go_rate=0.1"] * 13, "limit of 12"),
    ],
)
def test_refusals(typed, said):
    flags = [word for each in typed for word in ("--precision", each)]
    assert said in cli("run", *flags, "--out", "out", code=2).stderr and not Path("out").exists()
