import json

import pytest
from helpers import EVERY_GAME, ROOT, cases, cli, strict_json

import manpan


def comparable(result):
    asked = result["next"]
    return result["rounds"], asked and (asked["seat"], sorted(asked["moves"]))


@pytest.mark.parametrize(
    "case", [case for game in EVERY_GAME for case in cases(game)], ids=lambda c: f"{c['game']}-{c['name']}"
)
def test_case(case):
    (replay,) = manpan.replay(case)
    assert replay.error is None
    assert comparable(replay.to_json()) == comparable(case["expect"])
    assert replay.story


@pytest.mark.parametrize("game", EVERY_GAME)
def test_a_file_gives_a_line_for_each_scenario(game):
    lines = cli("replay", ROOT / "tests/cases" / f"{game}.jsonl", "--json").stdout.splitlines()
    assert [strict_json(line)["name"] for line in lines] == [case["name"] for case in cases(game)[: len(lines)]]
    assert len(lines) > 90


def spoiled(**changes):
    case = cases("matgo")[0]
    return {**case, "rounds": [{**case["rounds"][0], **changes}]}


GOOD = cases("matgo")[0]
ROUND = GOOD["rounds"][0]


@pytest.mark.parametrize(
    ("scenario", "cause"),
    [
        (spoiled(moves=["play 1r"]), "is illegal. Seat 0 may: play 1g"),
        (spoiled(moves=[*ROUND["moves"], "go"]), "left over"),
        (spoiled(moves=["paly 1g"]), "'play'"),
        (spoiled(deck=ROUND["deck"][:-1]), "lacks 2r"),
        (spoiled(deck=[*ROUND["deck"], "j2b"]), "j2b"),
        (spoiled(deck=[*ROUND["deck"][:-1], "4r"]), "4r is given twice"),
        (spoiled(mission=["2a", "4a"]), "three cards"),
        (spoiled(mision=None), "'mission'"),
        ({**GOOD, "rounds": [ROUND, ROUND]}, "the match has ended"),
        ({**GOOD, "match_rounds": 2, "rounds": [{**ROUND, "moves": []}, ROUND]}, "unfinished"),
        ({**GOOD, "rules": {"pibak_limt": 5}}, "'pibak_limit'"),
    ],
)
def test_a_wrong_scenario_gets_an_error_and_the_others_still_run(tmp_path, scenario, cause):
    (tmp_path / "s.jsonl").write_text("\n".join([json.dumps(scenario), '{"name": broken', json.dumps(GOOD)]))
    wrong, broken, good = map(strict_json, cli("replay", "s.jsonl", "--json", code=2).stdout.splitlines())
    assert wrong.keys() == {"name", "error"} and cause in wrong["error"]
    assert "line 2" in broken["error"]
    assert good["rounds"] == GOOD["expect"]["rounds"]


def test_the_story_can_be_checked_by_a_player():
    (replay,) = manpan.replay(GOOD)
    story = "\n".join(replay.story)
    assert "Seat 0, turn 1: plays 12g" in story
    assert "Godori: +5" in story
    assert "Balances: 101,300 (+1,300), 98,700 (-1,300)" in story
    (capped,) = manpan.replay({**GOOD, "rules": {"bankroll": 1000}})
    assert "300 won stays unpaid" in capped.story[-2]
