"""`expert` is checked against `heuristic` under unusual rules, and adapted where it is behind."""

import io
import json
from pathlib import Path

import pytest
from helpers import EVERY_GAME, cli, cli_json, damaged_weights, quick_run, same_rows, table

import manpan
from manpan.engine.weights import Weights
from manpan.games.registry import find_game
from manpan.stats.ratios import Statistic
from manpan.training import soundness

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("without_charts", "few_replays")]

MATGO, ODD = find_game("matgo"), {"target_score": 9}
SAID, AHEAD = "practised under them", Statistic(1.0, 0.1, 2000)


@pytest.fixture
def behind(monkeypatch):
    """An `expert` that is behind under any rules, practises only briefly, and has nothing cached."""
    weights, cache, edge = damaged_weights(MATGO), {}, soundness._edge
    monkeypatch.setattr(Weights, "shipped", lambda game: weights)
    monkeypatch.setattr(soundness, "_STAGES", (1280,))
    # So little practice leaves it behind, but here it counts as caught up.
    monkeypatch.setattr(soundness, "_edge", lambda *given: edge(*given) if given[-1].weights == weights else AHEAD)
    monkeypatch.setattr(soundness, "kept", lambda recipe, make: cache.get(recipe) or cache.setdefault(recipe, make()))
    return cache


def expert_run(out, **options):
    return quick_run(out, **{"players": ["expert", "heuristic"], "rules": ODD, "rounds": 2000} | options)


def adaptations(folder):
    return json.loads(Path(folder, "run.json").read_text())["strategies"][0]["weights"].get("adapted")


def never(*arguments):
    raise AssertionError


def test_a_run_adapts_it_repeatably_and_says_so(behind):
    Path("own.npz").write_bytes(Weights.shipped(MATGO).content(MATGO))
    unadapted = expert_run("own", players=["own.npz", "heuristic"])
    assert not behind and adaptations("own") is None and SAID not in " ".join(unadapted.findings)

    adapted = expert_run("out", jobs=1)
    assert SAID in " ".join(adapted.findings) and SAID in " ".join(manpan.write_report("out").findings)
    (made,) = adaptations("out")
    assert made["rules"] == ODD and Path(f"out/weights/{made['sha256']}.npz").exists()
    nets = [table(name, "seats").filter(strategy="heuristic")["net"].sum() for name in ("own", "out")]
    assert nets[1] < 0.9 * nets[0]

    behind.clear()
    expert_run("again", jobs=2)
    assert adaptations("again") == [made] and same_rows("out", "again")


def test_a_stored_run_goes_on_as_it_began(behind, monkeypatch):
    for name, rounds in (("whole", 400), ("part", 200)):
        expert_run(name, rounds=rounds, events="none")
    monkeypatch.setattr(soundness, "kept", lambda *_: b"sound")
    for name, rounds in (("whole-unadapted", 400), ("part-unadapted", 200)):
        expert_run(name, rounds=rounds, events="none")
    monkeypatch.setattr(soundness, "kept", never)
    manpan.run(out="part", resume=True, rounds=400)
    expert_run("part-unadapted", rounds=400, events="none", resume=True)
    assert same_rows("whole", "part") and same_rows("whole-unadapted", "part-unadapted")
    assert not same_rows("whole", "whole-unadapted") and manpan.verify("part").ok

    Path(f"part/weights/{adaptations('part')[0]['sha256']}.npz").unlink()
    assert "missing or damaged" in cli("run", "--resume", "--out", "part", "--rounds", 500, code=2).stderr


def test_a_study_adapts_it_for_each_variant_that_needs_it(behind):
    found = cli_json("balance", "--vary", "target_score=9", "--rounds", 300, "--seed", 1, "--out", "out")
    assert [each["rules"] for each in adaptations("out")] == [ODD]
    assert any(SAID in each and "target score 9" in each for each in found["findings"]) and manpan.verify("out").ok


def test_the_judge_the_adviser_and_a_match_have_the_adapted_player(behind):
    expert_run("out", rounds=50)
    behind.clear()
    review = cli_json("review", "out")
    assert manpan.advise("out", match=1, rollouts=20).data["best"] and not behind  # Both use the folder's weights.
    assert review["by_strategy"]["expert"]["mistakes"] == 0 and SAID in " ".join(review["findings"])
    match = manpan.Match(rules=ODD, seed=1, match_rounds=1)
    assert SAID in " ".join(manpan.advise(match.scenario(), rollouts=20).findings)
    while not match.over:
        move = match.suggest()
        assert move == match.suggest(f"out/weights/{adaptations('out')[0]['sha256']}.npz")
        match.play(move)


def test_play_says_why_it_makes_the_user_wait(behind, monkeypatch, capsys):
    monkeypatch.setattr("sys.stdin", io.StringIO("hint\nquit\n"))
    manpan.play(rules=ODD, seed=1)
    assert "so it practises" in capsys.readouterr().err


def test_heuristic_stands_in_where_practice_does_not_help(behind, monkeypatch):
    monkeypatch.setattr(soundness, "_edge", lambda *_: Statistic(-1.0, 0.1, 2000))
    found = expert_run("out", players="expert", rounds=100)
    assert "stayed behind" in " ".join(found.findings) and manpan.verify("out").ok
    manpan.run(out="out", resume=True, rounds=200)
    for spec in ("heuristic", "expert:go_bias=0.1"):
        expert_run(spec[:4], players=spec, rounds=200)
    assert same_rows("out", "heur", ["events"]) and not same_rows("out", "expe", ["events"])
    match = manpan.Match(rules=ODD, seed=1, match_rounds=1)
    assert "stayed behind" in " ".join(manpan.advise(match.scenario(), rollouts=20).findings)


def test_a_preset_is_not_checked_even_with_more_money(monkeypatch):
    monkeypatch.setattr(soundness, "kept", never)
    for preset in MATGO.presets:
        expert_run(preset, preset=preset, rules={"bankroll": 10**9}, rounds=1)
        assert adaptations(preset) == []


@pytest.mark.parametrize("rules", [{"target_score": 25}, {"bankroll": 500}, {"money_limit": 500}])
def test_the_shipped_weights_need_no_adapting_to_odd_stakes(rules):
    expert_run("out", rules=rules, rounds=1)
    assert adaptations("out") == []


@pytest.mark.parametrize("game", EVERY_GAME)
def test_the_shipped_weights_are_ahead_under_every_preset(game):
    """That is why a preset needs no check."""
    for preset in find_game(game).presets:
        size = {"rounds": 10_000, "seed": 1, "tables": "none", "no_report": True}
        found = manpan.compare(["expert", "heuristic"], game=game, preset=preset, **size)
        assert found.data["pairs"][0]["edge"]["low"] > 0, preset
