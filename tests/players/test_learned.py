"""`expert`, its dials and its weights."""

import io
import json
import pickle
import shutil
import zipfile
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from helpers import (
    EVERY_GAME,
    ROOT,
    cli,
    cli_json,
    damaged_weights,
    dealt,
    quick_run,
    same_rows,
    table,
    value_net_alone,
    without_intervals,
    write,
)
from hypothesis import given
from hypothesis import strategies as st

import manpan
from manpan.base import limits
from manpan.engine.learning import records
from manpan.engine.weights import Weights
from manpan.games.registry import find_game

MATGO = find_game("matgo")
pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("few_replays")]


def shipped(game="matgo"):
    return Weights.shipped(find_game(game)).content(find_game(game))


def altered(**changes):
    np.savez(file := io.BytesIO(), **dict(np.load(io.BytesIO(shipped()))) | changes)
    return file.getvalue()


@pytest.mark.parametrize("game", EVERY_GAME)
def test_the_shipped_weights_are_small_and_come_from_a_config(game):
    assert len(shipped(game)) <= 2_000_000
    assert f'game = "{game}"' in (ROOT / "configs/experts" / f"{game}.toml").read_text()
    assert len(find_game(game).rules.fields) <= records.MOST_SETTINGS


@pytest.mark.parametrize("game", EVERY_GAME)
def test_the_integers_agree_with_the_same_net_in_floating_point(game):
    found, options, compared = find_game(game), records.Options.new(), 0
    rules = found.rules.defaults() | dict(list(found.presets.values())[-1])
    (mind, _net), table = Weights.shipped(found).mind(found, rules), Weights.shipped(found).tables(found).value / 1024
    biases, *outputs, their_biases = table[records.LAST_ROW].reshape(4, -1)
    for seed in range(20):
        state = dealt(game, seed, rules)
        while state.visible.question:
            if found.compiled.template("learned").play_to_options(state, mind, options):
                for place in np.flatnonzero(options.win_scales[: options.length]):
                    extras = options.extras[place, : options.extra_counts[place]]
                    rows = [*options.rows[place], *extras, *mind.context[: mind.context_length]]
                    first = table[rows].sum(axis=0).clip(0)
                    second = (table[records.SECOND_LAYER : records.LAST_ROW] @ first + biases).clip(0)
                    loss = 2 ** (outputs[1] @ second + their_biases[1]) * options.loss_scales[place]
                    assert options.losses[place] / 2**16 == pytest.approx(loss, rel=0.02, abs=0.01)
                    compared += 1
                found.engine.apply(state, int(options.moves[options.best]))
    assert compared > 300


def test_a_unit_far_below_zero_stays_off():
    """Once it wrapped round to its highest, and a long training ran away."""
    table, state, options = Weights.shipped(MATGO).tables(MATGO).value, dealt("matgo", 1), records.Options.new()
    values = []
    for weight in (-400, -700):
        table[records.INPUT_ROWS :, 0], table[records.BIAS_ROW, 0] = weight, 0
        mind, _net = value_net_alone(MATGO, table).mind(MATGO, MATGO.rules.defaults())
        assert MATGO.compiled.template("learned").play_to_options(state, mind, options)
        values.append(options.wins[: options.length].tolist())
    assert values[0] == values[1]


@pytest.mark.parametrize("game", EVERY_GAME)
def test_the_policy_settles_most_choices_and_leaves_the_best_move_open(game):
    found, options = find_game(game), records.Options.new()
    (mind, _net), learned = (
        Weights.shipped(found).mind(found, found.rules.defaults()),
        found.compiled.template("learned"),
    )
    alone, _value_net = value_net_alone(found, Weights.shipped(found).tables(found).value).mind(
        found, found.rules.defaults()
    )
    settled, kept = [], []
    for seed in range(40):
        state = dealt(game, seed)
        while learned.play_to_options(state, alone, options):
            best = options.moves[options.best]
            if len({*options.moves[: options.length]}) > 1:
                learned.play_to_options(state, mind, close := records.Options.new())
                settled.append(len({*close.moves[: close.length]}) == 1)
                kept.append(best in close.moves[: close.length])
            found.engine.apply(state, int(best))
    assert np.mean(settled) > 0.4 and np.mean(kept) > 0.8


@pytest.mark.parametrize("rule", [{"three_ppeok_points": 20}, {"push": "off"}, {"chongtong_points": 3}])
def test_a_rule_that_never_comes_up_changes_no_move(rule):
    leads = []
    for name, rules in (("usual", {}), ("changed", rule)):
        quick_run(name, players="expert", rounds=300, rules=rules)
        played = table(name, "events").filter(event="play").group_by("match").agg(pl.col("card").head(6))
        leads.append(dict(played.iter_rows()))
    assert sum(leads[0][match] != leads[1].get(match) for match in leads[0]) < 10


@pytest.mark.parametrize("game", ["matgo", "gostop"])
def test_it_keeps_a_joker_only_where_jokers_steal(game):
    """A net that is not told of this rule loses over three points a round by it."""
    first_leads = []
    for name, changes in (("usual", {}), ("steals", {"joker_steals": True})):
        quick_run(name, game=game, players="expert", rounds=500, rules=changes)
        leads = table(name, "events").filter(event="play").group_by("match").agg(pl.col("card").first().cast(str))
        first_leads.append(leads["card"].str.starts_with("j").sum())
    assert first_leads[1] < first_leads[0] / 2


def rate(game, spec, metric):
    return quick_run(None, game=game, players=spec, rounds=3000, events="none").metrics[metric].value


@pytest.mark.parametrize(("game", "dial", "metric"), [("matgo", "go", "go_rate"), ("hoola", "stop", "stop_call_rate")])
def test_a_bias_makes_it_bolder_or_more_timid(game, dial, metric):
    timid, usual, bold = (rate(game, f"expert:{dial}_bias={bias}", metric) for bias in (-0.3, 0, 0.3))
    assert timid + 0.03 < usual < bold - 0.03


@pytest.mark.parametrize("spec", ["expert:mistakes=2", "expert:stop_bias=0.1", "expert:rollouts=5,mistakes=0.5"])
def test_wrong_dials_are_refused(spec):
    assert spec.split(":")[1].split("=")[0] in cli("run", "--player", spec, "--rounds", 1, code=2).stderr


def test_a_run_goes_on_with_its_own_weights_when_better_ones_ship(monkeypatch):
    write(Path("mine.toml"), 'base = "expert"')
    for name, rounds in (("whole", 400), ("bare", 200), ("restated", 200)):
        quick_run(name, players=["expert", "mine.toml"], rounds=rounds, events="none")
    stored = json.loads(Path("bare/run.json").read_text())["strategies"][0]["weights"]["sha256"]
    assert stored == Weights.shipped(MATGO).sha256 and Path(f"bare/weights/{stored}.npz").read_bytes() == shipped()

    better = damaged_weights(MATGO)
    monkeypatch.setattr(Weights, "shipped", lambda game: better)
    manpan.run(out="bare", resume=True, rounds=400)
    quick_run("restated", players=["expert", "mine.toml"], rounds=400, events="none", resume=True)
    quick_run("new", players=["expert", "mine.toml"], rounds=400, events="none")
    assert same_rows("whole", "bare") and same_rows("whole", "restated") and not same_rows("whole", "new")
    assert manpan.verify("bare").ok and manpan.replay("bare", 300)[0].error is None

    shutil.rmtree("bare/weights")
    assert f"{stored}.npz" in cli("run", "--resume", "--out", "bare", "--rounds", 500, code=2).stderr


@pytest.mark.usefixtures("without_charts")
def test_a_study_keeps_one_copy_and_goes_on_with_it(monkeypatch):
    whole = manpan.compare(["expert", "greedy"], rounds=200, seed=1).data["pairs"]
    manpan.compare(["expert", "greedy"], rounds=100, seed=1, out="part")
    assert len(list(Path("part").rglob("*.npz"))) == 1
    better = damaged_weights(MATGO)
    monkeypatch.setattr(Weights, "shipped", lambda game: better)
    extended = manpan.compare(["expert", "greedy"], rounds=200, out="part", resume=True).data["pairs"]
    assert without_intervals(extended) == without_intervals(whole)
    assert manpan.verify("part").ok


def test_a_run_outlives_its_weights_file_but_notices_another():
    Path("mine.npz").write_bytes(shipped())
    quick_run("whole", players="expert", rounds=200)
    quick_run("out", players="mine.npz", rounds=100)
    Path("mine.npz").write_bytes(damaged_weights(MATGO).content(MATGO))
    assert "weights" in cli("run", "--resume", "--out", "out", "--player", "mine.npz", code=2).stderr
    Path("mine.npz").unlink()
    Path("out").rename("moved")
    manpan.run(out="moved", resume=True, rounds=200)
    assert same_rows("whole", "moved", ["rounds", "events"])


def test_kept_weights_reach_a_worker_that_cannot_see_them():
    Path("kept.npz").write_bytes((weights := damaged_weights(MATGO)).content(MATGO))
    sent = pickle.dumps(Weights(weights.sha256, Path("kept.npz")))
    Path("kept.npz").unlink()
    assert pickle.loads(sent).content(MATGO) == weights.content(MATGO)


def bomb():
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("table.npy", bytes(2**24))
    return file.getvalue()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (lambda: b"", "damaged"),
        (lambda: shipped()[:-100], "damaged"),
        (lambda: pickle.dumps({"table": 1}), "damaged"),
        (lambda: altered(table=np.array([print], object)), "damaged"),
        (lambda: altered(table=np.ones((100, 64), np.int16)), "damaged"),
        (lambda: altered(table=np.ones((100, 128))), "damaged"),
        (lambda: altered(table=np.ones((20_000, 128), np.int16)), "damaged"),
        (bomb, "damaged"),
        (lambda: bytes(limits.WEIGHTS_BYTES + 1), "limit"),
        (lambda: shipped("hoola"), "'hoola', not matgo"),
        (lambda: altered(inputs_version=99), "newer manpan"),
        (lambda: altered(unheard_of=np.zeros((8, 128), np.int16)), "newer manpan"),
    ],
)
def test_a_wrong_file_is_refused_by_name(content, cause):
    Path("odd.npz").write_bytes(content())
    write(Path("mine.toml"), 'base = "odd.npz"')
    said = cli("run", "--player", "mine.toml", "--out", "out", code=2).stderr
    assert "odd.npz" in said and cause in said and not Path("out").exists()


@given(place=st.integers(0, 10**7) | st.integers(-5000, 500), bit=st.integers(0, 7))
def test_a_flipped_bit_is_refused_or_harmless(place, bit):
    data = bytearray(shipped())
    data[place % len(data)] ^= 1 << bit
    Path("flipped.npz").write_bytes(data)
    try:
        table = Weights.read(MATGO, Path("flipped.npz")).tables(MATGO).value
    except manpan.InputError as error:
        assert "flipped.npz" in str(error)
    else:
        assert np.array_equal(table, Weights.shipped(MATGO).tables(MATGO).value)


def test_it_gives_advice_and_plays_out_a_chart(without_charts):
    scenario = ROOT / "configs/matgo/go-or-stop.json"
    usual, expert = (
        cli_json("advise", scenario, "--player", spec, "--rollouts", 300) for spec in ("heuristic", "expert")
    )
    money = [{each["move"]: each["money"]["value"] for each in found["moves"]} for found in (usual, expert)]
    assert money[0]["stop"] == money[1]["stop"] and money[0]["go"] != money[1]["go"]
    assert "rollouts" in cli("advise", scenario, "--player", "expert:rollouts=9", code=2).stderr
    follower = manpan.chart(players="expert", rounds=2000, seed=1).data["strategy_file"]
    assert 'base = "expert"' in Path(follower).read_text()
    assert quick_run("out", players=follower, rounds=10).data["strategies"][0]["chart"]


def test_a_report_on_the_heuristic_says_how_to_check_it(without_charts):
    told = [" ".join(manpan.run(players=spec, rounds=50, seed=1).findings) for spec in ("heuristic", "expert")]
    assert ["--player expert" in each for each in told] == [True, False]
