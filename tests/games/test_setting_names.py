"""Settings as people write them: Korean names, choices, numerals and units."""

import re
from pathlib import Path

import pytest
from helpers import EVERY_GAME, cli, cli_json, write
from hypothesis import given
from hypothesis import strategies as st

import manpan
from manpan.base.errors import unknown
from manpan.base.names import squeezed
from manpan.base.values import amount
from manpan.games.registry import find_game
from manpan.games.rulebook import parse_rules, preset_rules, rule_knob
from manpan.jobs.variants import parse_sweeps

MATGO = {
    "점당=500원": ("point_value", 500),
    "점 당=오천 원": ("point_value", 5000),
    "점당금액=₩1,000": ("point_value", 1000),
    "점당=1만 2천": ("point_value", 12_000),
    "밑천=1억 5천만": ("bankroll", 150_000_000),
    "밑천=1.5억": ("bankroll", 150_000_000),
    "밑천=만원": ("bankroll", 10_000),
    "밑천=1조": ("bankroll", 10**12),
    "미션확률=25%": ("mission_rate", 0.25),
    "미션확률=없음": ("mission_rate", 0.0),
    "피박기준=5장": ("pibak_limit", 5),
    "피박_기준=열두 장": ("pibak_limit", 12),
    "멍따=3배": ("meongbak_multiplier", 3),
    "광박=두 배": ("gwangbak_multiplier", 2),
    "흔들기=3": ("shake_multiplier", 3),
    "흔들기=끔": ("shake_multiplier", 1),
    "총통=없음": ("chongtong_points", 0),
    "폭탄=끔": ("bombs", False),
    "폭탄=사용 안 함": ("bombs", False),
    "조커피뺏기=예": ("joker_steals", True),
    "밀기=없음": ("push", "off"),
    "밀기=끔": ("push", "off"),
    "바닥 총통=나가리": ("floor_four", "nagari"),
    "바닥총통=선승리": ("floor_four", "dealer_wins"),
    "Floor-Four=Dealer-Wins": ("floor_four", "dealer_wins"),
}
HOOLA = {
    "인원=세 명": ("players", 3),
    "전투 훌라=켬": ("battle", True),
    "스톱기준=없음": ("stop_limit", 0),
    "스톱박=독박": ("stop_bak", "pays_all"),
    "스톱박=안함": ("stop_bak", "none"),
    "뻥 배수=x3": ("blast_multiplier", 3),
}


def parsed(game, typed):
    return parse_rules(find_game(game), dict([typed.split("=")]))


@pytest.mark.parametrize(("game", "meant"), [("matgo", MATGO), ("hoola", HOOLA)])
def test_meanings(game, meant):
    assert {typed: parsed(game, typed).popitem() for typed in meant} == meant


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        *(
            (f"점당={value}", "with 원, but no other unit")
            for value in ("5장", "5원원", "원", "5 5", "1만 20000", "천천")
        ),
        ("피박기준=25%", "with 장"),
        ("미션확률=25", "with %"),
        ("미션확률=101%", "from 0 to 1"),
        ("흔들기=0", "from 1 to 10"),
        ("점당=1.23456만", "whole number"),
        ("나는 점수=없음", "whole number"),
        ("밀기=켬", r"'forfeit' \(포기\), 'pot' \(묻기\), 'off' \(없음\)"),
        ("조커=1", "'double_jokers' .*'triple_jokers' .*'joker_steals' .*'joker_buried' "),
        ("피박기쥰=5", "nearest valid name is 'pibak_limit'"),
        *(
            (f"{name}=1", f"^Unknown matgo setting '{name}'. `manpan rules matgo` lists them.$")
            for name in ("날씨", "쪽박")
        ),
        ("sweep_multiplier=2", "lists them"),
        ("땡큐 박=켬", "belongs to hoola"),
    ],
)
def test_refusals(typed, said):
    with pytest.raises(manpan.InputError, match=said):
        parsed("matgo", typed)


@given(st.integers(1, 10**12), st.sampled_from(["", " "]))
def test_numerals(number, gap):
    def written(number, powers, part):
        words = []
        for word, power in powers:
            times, number = divmod(number, power)
            words += [part(times) + word] if times else []
        return gap.join(words)

    def in_hangul(group):
        return written(group, (("천", 1000), ("백", 100), ("십", 10), ("", 1)), "영일이삼사오육칠팔구".__getitem__)

    for part in (str, "{:,}".format, in_hangul):
        assert amount(written(number, (("조", 10**12), ("억", 10**8), ("만", 10**4), ("", 1)), part)) == number


@pytest.mark.parametrize("game", EVERY_GAME)
def test_every_name_and_choice_means_one_thing(game):
    found = find_game(game)
    declared = found.rules.declared()
    names = [squeezed(typed) for name, setting in declared.items() for typed in (name, *setting.korean_names)]
    assert len(names) == len(set(names))
    for name, setting in declared.items():
        for typed in setting.korean_names:
            assert parse_rules(found, {typed: setting.default}) == {name: setting.default}
        for choice in setting.choices:
            assert {setting.parse(name, typed) for typed in setting.korean_choices[choice]} == {choice}
        if off := re.search(r"(\d) is (off|no limit)", setting.help.en):
            assert setting.parse(name, "없음") == int(off[1])
        assert setting.unit or not setting.numeric


def test_files_flags_and_sweeps():
    game = find_game("matgo")
    write(Path("house.toml"), '[rules]\n"점당" = "5천원"\n"폭탄" = "끔"')
    assert game.differences(preset_rules(game, "house.toml")) == {"point_value": 5000, "bombs": False}
    write(Path("plain.toml"), 'preset = "plain"')
    assert preset_rules(game, "plain.toml") == preset_rules(game, "plain")
    assert parse_sweeps(lambda typed: rule_knob(game, typed), {"흔들기": "없음, 두 배,3배"}) == {
        "shake_multiplier": [1, 2, 3]
    }
    assert (
        cli_json("score", "matgo", "--winner", "1g 3g 8g", "--loser", "11g", "--rule", "점당=5백원")["amount"] == 1500
    )


def test_the_names_can_be_found():
    setting = manpan.rules()["settings"]["meongbak_multiplier"]
    assert setting["korean"] == "멍박 배수" and "멍따" in setting["korean_names"] and setting["off"] == 1
    assert all(word in cli("rules").stdout for word in ("멍따", "묻기", "1 to 10 배"))


def test_without_a_command_to_list_them_the_message_does():
    message = str(unknown("metric", "weather", [f"rate_{number}" for number in range(30)]))
    assert "nearest" not in message and "'rate_29'" in message
