"""Files, numbers, paths and consoles as people really have them."""

import codecs
import json
import os
from pathlib import Path

import pytest
from helpers import cases, cli, cli_json, quick_run, start
from hypothesis import given
from hypothesis import strategies as st

import manpan
from manpan.base.files import read_text

CONFIG = (
    '# 우리 집 규칙\ngame = "matgo"\nrounds = 1000\nseed = 3\nplayers = ["전략.toml"]\n'
    '[rules]\nbombs = false\ngukjin = "pi"\n'
)
STRATEGY = 'name = "똠방각하"\nbase = "greedy"\n[parameters]\ngoes = 1\n'
SAVED = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16-be": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    "utf-16 without a mark": lambda text: text.encode("utf-16-le"),
    "cp949": lambda text: text.encode("cp949"),
    "blank lines": lambda text: ("\n \n" + text.replace("\n", "\n\n")).encode(),
    "upper case": lambda text: text.upper().replace(".TOML", ".toml").replace("NULL", "null").encode(),
}


def played(save):
    Path("c.toml").write_bytes(save(CONFIG))
    Path("전략.toml").write_bytes(save(STRATEGY))
    found = manpan.run("c.toml", no_report=True)
    return found.metrics, found.data["rules"], found.data["strategies"][0]["label"]


@pytest.mark.slow
@pytest.mark.parametrize("way", SAVED)
def test_configs_strategy_files_and_scenarios(way):
    assert played(SAVED[way]) == played(str.encode)
    chosen = [{**case, "name": "첫 판"} for case in (cases("matgo")[0], cases("hoola")[0])]
    Path("s.jsonl").write_bytes(SAVED[way]("".join(json.dumps(case, ensure_ascii=False) + "\n" for case in chosen)))
    assert [replay.to_json() for replay in manpan.replay("s.jsonl")] == [
        {"name": "첫 판", **case["expect"]} for case in chosen
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp949", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_short_files(encoding):
    forms = ('name="_"', 'game = "_"\n', "#_\nseed=1", '"_" = 5\n', '{"name": "_"}', '# coding: cp949\nx = ["_", "_"]')
    words = ("a", "가", "맞고", "훌라", "똠방각하", "첫 판", "光박", "五光", "ㅋㅋ", "★ ①", "점당 금액", "$$$%%%^^^")
    for text in ("", *(form.replace("_", word) for form in forms for word in words)):
        Path("f").write_bytes(text.encode(encoding))
        assert read_text(Path("f")) == text


@pytest.mark.slow
@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\r"), max_size=12))
def test_utf8_is_never_taken_for_another_encoding(name):
    Path("f").write_bytes(f'name = "{name}"'.encode())
    assert read_text(Path("f")) == f'name = "{name}"'


@pytest.mark.parametrize(
    "data", ['name = "café"'.encode("cp1252"), 'name = "cafés"'.encode("cp1252"), b"\x89PNG\r\n\x1a\xff"]
)
def test_another_encoding_is_refused(data):
    Path("c.toml").write_bytes(data)
    assert "Save it as UTF-8" in cli("run", "c.toml", code=2).stderr


def test_a_scenario_may_be_laid_out_over_many_lines():
    Path("s.json").write_text(json.dumps(cases("hoola")[0], indent=2))
    assert cli_json("replay", "s.json")["rounds"] == cases("hoola")[0]["expect"]["rounds"]


@pytest.mark.parametrize("typed", ["1e3", "1E3", "1_000", "1,000", "1000.0", " 1000 ", "１０００"])
def test_counts(typed):
    found = cli_json("run", "--rounds", typed, "--rule", f"point_value={typed}", "--player", "greedy", "--no-report")
    assert (found["matches"], found["rules"]["point_value"]) == (1000, 1000)


def test_counts_and_korean_names_in_a_file():
    Path("c.toml").write_text(
        'game = "맞고"\nrounds = 1e3\nplayers = ["greedy"]\n[rules]\nbankroll = 1_000_000\n"피박 기준" = 5',
        encoding="utf-8",
    )
    found = manpan.run("c.toml", no_report=True).data
    assert (found["matches"], found["rules"]["bankroll"], found["rules"]["pibak_limit"]) == (1000, 10**6, 5)


@pytest.mark.usefixtures("few_replays")
@pytest.mark.slow
@pytest.mark.parametrize("name", ["결과 폴더 [1] *", "a=b", os.fsdecode("결과".encode("cp949")), "~x {y} %20?#"])
def test_odd_paths(name):
    quick_run(name.replace("*", "decoy"), rounds=7) if "*" in name else None
    quick_run(name, rounds=20)
    assert manpan.run(out=name, resume=True, rounds=30).metrics["bust_rate"].n == 30
    assert manpan.verify(name).ok and "Round 0" in cli("replay", name, "--match", 29).stdout


@pytest.mark.slow
@pytest.mark.parametrize("encoding", ["ascii", "cp949"])
def test_a_console_that_is_not_utf8(encoding):
    console = {"env": {**os.environ, "PYTHONIOENCODING": encoding}}
    processes = [
        start(*words, "--lang", "ko", **console)
        for words in (("rules", "matgo"), ("run", "--rounds", 9, "--seed", 1, "--no-report", "--out", "결과"))
    ]
    outputs = [process.communicate() for process in processes]
    assert [process.returncode for process in processes] == [0, 0], outputs
    assert "pibak_limit" in outputs[0][0]
