"""House rules, and the lists `combinations`, `baks` and `missions`."""

import csv
import shlex
import unicodedata
from pathlib import Path

import polars as pl
import pytest
from helpers import EVERY_GAME, cli, cli_json, quick_run, same_rows, table, write

import manpan

BIRDS = {"name": "비도리", "cards": "2a 4a 8a 12a", "need": 3, "points": 2, "multiplier": 3}
MEONG = {"name": "멍박", "kind": "animals", "winner": 3, "loser": 0, "multiplier": 2}
RAIN = {"name": "rain", "cards": "12g 12a 12r 12d", "need": 2, "weight": 3, "points": 1, "multiplier": 5}
MOON = {"name": "moon", "cards": "8g 3g"}
OWN = {"combinations": [BIRDS], "baks": [MEONG], "missions": [RAIN, MOON]}
NASTY = "=1+<b>{x}$y$|[z]"


def test_score_names_each_rule():
    found = manpan.score("matgo", rules=OWN, winner="2a 4a 12a 12g 1g 3g", loser="8g", mission="rain")
    assert found.figures["points"] == (2 + 2 + 1 + 1) * 3 * 2 * 5
    assert {"비도리: +2", "비도리: ×3", "멍박: ×2", "Mission (rain): +1"} <= set(found.lines)
    assert manpan.score("matgo", rules=OWN, winner="8g 3g", loser="", mission="Moon").figures["points"] == 8
    assert manpan.score("matgo", rules=OWN, winner="1g 1r 2r", loser="", mission="1g 1r 2r").figures["points"] == 8
    with pytest.raises(manpan.InputError, match="nearest valid name is 'rain'"):
        manpan.score("matgo", rules=OWN, winner="", loser="", mission="rian")


@pytest.mark.parametrize(
    ("flags", "points"),
    [
        ("--counter-go --go 1 --rule 역고=4", 16),
        ("--continued --rule chongtong_continue_multiplier=2", 6),
        ("--go 3 --rule go_bonus_when_doubled=false", 6),
        ("--go 2 --rule go_bonus_when_doubled=false", 5),
        ("--mission 1g,3g,12a --rule 각패=3", 27),
    ],
)
def test_house_multipliers(flags, points):
    assert cli_json("score", "matgo", "--winner", "1g 3g 8g", "--loser", "11g", *flags.split())["points"] == points


@pytest.mark.slow
@pytest.mark.parametrize(
    "restated",
    [
        {"godori_points": 0, "combinations": [{"name": "godori", "cards": "2a 4a 8a", "points": 5}]},
        {"gwangbak_multiplier": 1, "baks": [{"name": "g", "kind": "gwang", "winner": 3, "loser": 0, "multiplier": 2}]},
        {"pibak_multiplier": 1, "baks": [{"name": "p", "kind": "pi", "winner": 10, "loser": 7, "multiplier": 2}]},
        {
            "meongbak_multiplier": 1,
            "baks": [{"name": "m", "kind": "animals", "winner": 7, "loser": 100, "multiplier": 2}],
        },
    ],
)
def test_restating_a_built_in_rule_settles_the_same_money(restated):
    for name, rules in (("built-in", {}), ("listed", restated)):
        quick_run(
            name,
            rules={"pibak_spares_zero": False, **rules},
            players=["random", "greedy:goes=1"],
            matches=300,
            events=0,
        )
    assert same_rows("built-in", "listed", ["seats", "decisions"])
    assert table("listed", "rounds").select(pl.col("^(bak|combination):.*$").sum()).item() > 100


@pytest.mark.parametrize(
    ("name", "entries", "said"),
    [
        ("combinations", [BIRDS | {"need": 5}], "'비도리': need must be from 1 to the 4"),
        ("combinations", [BIRDS | {"cards": "2a j2"}], "'비도리': cards must name 1 to 12"),
        ("combinations", [BIRDS | {"cards": "2a 2a"}], "'비도리': cards: The card 2a is given twice"),
        ("combinations", [BIRDS | {"cards": "2g"}], "'비도리': cards: '2g' is not a card"),
        ("combinations", [BIRDS | {"pionts": 1}], "'비도리': Unknown key 'pionts'.*'points'"),
        ("combinations", [BIRDS | {"weight": 1}], "'비도리': Unknown key 'weight'"),
        ("combinations", [BIRDS, BIRDS], "'비도리': Its name is used twice"),
        ("combinations", [BIRDS | {"name": str(n)} for n in range(9)], "past the limit of 8"),
        ("combinations", [{"cards": "2a"}], "entry 1: The key 'name' is missing"),
        ("combinations", [BIRDS | {"name": "x" * 201}], "1 to 200 characters"),
        ("combinations", BIRDS, "double brackets"),
        (
            "baks",
            [{"name": "멍박", "kind": "animals", "winner": 3, "multiplier": 2}],
            "'멍박': The key 'loser' is missing",
        ),
        ("baks", [MEONG | {"kind": "birds"}], "'멍박': Unknown value for kind"),
        ("missions", [RAIN | {"weight": 0}], "'rain': weight must be a whole number from 1 to 1,000"),
        ("missions", [RAIN | {"name": "Unconditional"}], "name cannot be 'unconditional'"),
    ],
)
def test_a_bad_entry_is_refused_by_its_name_and_key(name, entries, said):
    with pytest.raises(manpan.InputError, match=f"{name}.*{said}"):
        manpan.rules(rules={name: entries})


def test_a_later_list_replaces_an_earlier_one_however_it_is_typed():
    name = unicodedata.normalize("NFD", " 비도리 ")
    write(Path("a.toml"), '[[rules.combinations]]\nname = "old"\ncards = "1g"')
    write(
        Path("b.toml"),
        f'preset = "a.toml"\n[[rules."추가 족보"]]\nName = "{name}"\n"패" = ["매조 열끗", "4A", "8a", '
        '"비 열끗"]\nneed = "세 장"\npoints = 2.0\nmultiplier = "3배"',
    )
    assert manpan.rules(preset="b.toml")["differences"] == {"combinations": [BIRDS]}


@pytest.mark.usefixtures("charts_only_in_a_soak")
@pytest.mark.slow
def test_a_rule_is_in_the_tables_and_the_report_and_its_name_stays_text():
    rules = {"combinations": [BIRDS | {"name": NASTY}], "baks": [MEONG], "missions": [RAIN, MOON | {"name": NASTY}]}
    found = manpan.run(rules=rules, players=["heuristic", "greedy"], rounds=6000, seed=1, out="out")
    rounds, details = table("out", "rounds"), {name: each["value"] for name, each in found.data["details"].items()}
    stops, rain = rounds.filter(outcome="stop"), rounds.filter(mission_name="rain")
    held = stops.filter(stops[f"combination:{NASTY}"])
    assert details[f"combination:{NASTY}:rate"] == pytest.approx(len(held) / len(stops))
    base = held["score"] + held["go_bonus"] + held["mission_bonus"]
    assert details[f"combination:{NASTY}:points"] == pytest.approx(
        (held["points"] * (1 - (base - 2) / base / 3)).mean()
    )
    assert details["bak:멍박:contribution"] == pytest.approx(
        stops.filter("bak:멍박")["points"].sum() / 2 / rounds["points"].sum()
    )
    assert (
        details["mission:rain:drawn"] == pytest.approx(len(rain) / 6000) == pytest.approx(0.5 * 0.75 * 0.75, abs=0.025)
    )
    assert details["mission:rain:rate"] == pytest.approx(rain["mission_met"].mean())
    assert details["mission:rain:money"] == pytest.approx(rain["money"].mean())
    assert manpan.write_report("out", lang="ko").data["details"] == found.data["details"]

    page = found.report.read_text()
    assert "=1+&lt;b&gt;{x}$y$|[z]" in page and "<b>{x}" not in page
    cells = [
        cell
        for file in Path("out/report/tables").iterdir()
        for row in csv.reader(file.open(encoding="utf-8-sig"))
        for cell in row
    ]
    assert f"'{NASTY}" in cells and not [cell for cell in cells if cell.startswith("=")]
    number = rounds.filter(mission_name=NASTY)["match"][0]
    assert manpan.scenarios("out", number)[0]["rounds"][0]["mission"] == NASTY
    assert f"The mission: {NASTY}, for 2 of 3g 8g" in manpan.replay("out", number)[0].story
    command = next(
        line for line in Path("out/report/report.md").read_text().splitlines() if line.startswith("manpan run")
    )
    cli(*shlex.split(command)[1:], "--no-report", "--out", "again")
    assert same_rows("out", "again")


@pytest.mark.slow
@pytest.mark.parametrize("player", ["heuristic", "expert"])
def test_the_built_in_players_play_for_it(player):
    def met(points, multiplier):
        wanted = {"name": "x", "cards": "5p1 6p1 7a 10a", "need": 3, "points": points, "multiplier": multiplier}
        quick_run(
            out := f"out-{multiplier}",
            rules={"combinations": [wanted]},
            players=[player, "greedy"],
            rounds=12_000,
            events=0,
            fixed_seats=True,
        )
        return table(out, "rounds").filter(winner=0)["combination:x"].mean()

    assert met(0, 6) > 1.15 * met(0, 1)


@pytest.mark.slow
@pytest.mark.usefixtures("without_charts")
def test_a_rule_is_a_variant():
    quick = {"players": "heuristic", "stronger": "heuristic", "rounds": 3000, "seed": 1}
    found = manpan.balance(variants={NASTY: OWN}, target=["combination:비도리:rate>=5%"], out="out", **quick)
    (variant,) = found.data["variants"]
    assert variant["details"]["combination:비도리:rate"]["value"] > 0.05 and "“비도리”" in " ".join(found.findings)
    assert variant["detail_changes"]["combination:비도리:rate"]["value"] is None
    assert (*found.data["baseline"]["targets"].values(), *variant["targets"].values()) == ("undecided", "meets")
    assert manpan.balance("out/variants.toml", **quick).data["variants"][0]["changes"] == variant["changes"]
    assert manpan.balance(out="out", resume=True).data["variants"] == found.data["variants"]
    assert "is a list" in cli("balance", "--vary", "baks=1,2", code=2).stderr


@pytest.mark.parametrize("game", EVERY_GAME)
@pytest.mark.parametrize("lang", ["en", "ko"])
def test_a_sheet_marks_what_differs(game, lang):
    for preset, differences in manpan.rules(game)["presets"].items():
        sheet = manpan.rules(game, preset=preset, rules={"fee_percent": 7.5}, lang=lang)["sheet"]
        assert {line["setting"] for line in sheet if line["standard"] is not None} == {*differences, "fee_percent"}
        assert all(line["text"] != line["standard"] and line["text"].isascii() <= (lang == "en") for line in sheet)
    assert "* " in cli("rules", game, "--rule", "refills=2", "--lang", lang).stdout
