import pytest
from helpers import cli, cli_json

import manpan

NINE_PI = "1p1 1p2 2p1 2p2 3p1 3p2 4p1 4p2 5p1"
SEVEN = "2a 4a 8a 1g 3g 12g"  # Godori, and three gwang with the rain


@pytest.mark.parametrize(
    ("position", "score", "points"),
    [
        ({"winner": SEVEN, "loser": "8g", "go": 3, "shakes": 1}, 7, 40),
        ({"winner": "", "loser": ""}, 0, 0),
        ({"winner": SEVEN, "loser": ""}, 7, 14),
        ({"winner": SEVEN, "loser": "8g", "gobak": True, "carry": 4, "bombs": 1}, 7, 112),
        ({"winner": SEVEN, "loser": "8g", "mission": "unconditional"}, 7, 11),
        ({"winner": SEVEN, "loser": "8g", "mission": "2a,4a,8a"}, 11, 15),
        ({"winner": SEVEN, "loser": "8g", "go": 5, "rules": {"points_limit": 50}}, 7, 50),
        ({"winner": f"{SEVEN} {NINE_PI} 9a", "loser": "8g 6p1"}, 9, 18),
        ({"winner": f"{SEVEN} {NINE_PI} 9a", "loser": "8g 6p1", "rules": {"gukjin": "animal"}}, 7, 7),
        ({"winner": f"{SEVEN} {NINE_PI} 9a", "loser": "8g 6p1", "rules": {"gukjin": "choose"}}, 9, 18),
        ({"winner": f"{SEVEN} {NINE_PI} 5p2", "loser": "8g 9a"}, 8, 8),
        ({"winner": f"{SEVEN} {NINE_PI} 5p2", "loser": "8g 9a", "rules": {"pibak_spares_zero": False}}, 8, 16),
        ({"winner": SEVEN, "loser": "8g", "bombs": 0, "preset": "basic"}, 7, 7),
        ({"winner": SEVEN, "loser": "8g", "mission": "무조건", "carry": 16, "preset": "plain"}, 7, 176),
        ({"winner": "비광 1광 3월광 2열끗 4열 8열", "loser": "국진 8광"}, 7, 7),
    ],
)
def test_matgo(position, score, points):
    found = manpan.score("맞고", **position).figures
    assert (found["score"], found["points"], found["amount"]) == (score, points, points * 100)


def test_points_saturate():
    rules = {"shake_multiplier": 10, "bomb_multiplier": 10, "go_double_from": 1, "point_value": 10**6}
    found = manpan.score("matgo", winner=SEVEN, loser="", shakes=10, bombs=10, go=20, carry=1024, rules=rules).figures
    assert (found["points"], found["amount"]) == (10**12, 10**18) and found["limited"]


def test_the_arithmetic_is_shown():
    lines = cli("score", "matgo", "--winner", SEVEN, "--loser", "8g", "--go", 3, "--shakes", 1).stdout.splitlines()
    assert lines[-2:] == ["Points: (7 + 3) × 2 × 2 = 40", "Amount: 40 × 100 = 4,000 won"]


def test_a_multiplier_that_is_off_is_pointed_out():
    found = manpan.score("matgo", winner=SEVEN, loser="8g", shakes=1, rules={"shake_multiplier": 1})
    assert (found.figures["points"], found.lines[0]) == (7, "(shake_multiplier is 1, so it changes nothing)")
    found = manpan.score("hoola", loser=["2s"], outcome="hoola", rules={"hoola_multiplier": 1})
    assert (found.figures["points"], found.lines[0]) == (2, "(hoola_multiplier is 1, so it changes nothing)")


LOSERS = ("--loser", "2s 3h", "--loser", "7d Kc 4h", "--loser", "7s 7h Ac 2d 9s Jh Qc", "--registered", "1,2")


@pytest.mark.parametrize(
    ("flags", "owed"),
    [
        ((), [2, 6, 28]),
        (("--outcome", "hoola"), [4, 12, 56]),
        (("--outcome", "blast", "--rule", "blast=true"), [8, 24, 112]),
        (("--outcome", "stop"), [2, 6, 28]),
        (("--outcome", "stock_end"), [2, 6, 28]),
        (("--rule", "seven_penalty=each"), [2, 6, 56]),
        (("--rule", "scoring=rank"), [1, 4, 12]),
        (("--rule", "scoring=points"), [5, 48, 196]),
        (("--outcome", "stop_failed", "--caller", 1, "--rule", "stop_bak=double"), [4, 6, 28]),
        (("--outcome", "stop_failed", "--caller", 1, "--rule", "stop_bak=pays_all"), [36, 0, 0]),
        (("--discarder", 2, "--rule", "thank_you_bak=true"), [0, 36, 0]),
    ],
)
def test_hoola(flags, owed):
    found = cli_json("score", "hoola", *LOSERS, *flags)
    assert ([loser["owes"] for loser in found["losers"]], found["points"]) == (owed, sum(owed))


def test_hoola_cards_as_people_type_them():
    assert manpan.score("훌라", loser=["10H ♠7 클로버k"]).figures["losers"][0]["hand"] == ["7s", "Th", "Kc"]
