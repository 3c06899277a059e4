import pickle
import re
import unicodedata
from pathlib import Path

import pytest
from helpers import EVERY_GAME, cli, cli_json, quick_run, write
from typer.main import get_command

import manpan
from manpan.base.errors import InputError, WorkerDied, unknown
from manpan.base.language import speaking
from manpan.base.text import Text
from manpan.cli.main import app
from manpan.games.registry import find_game

HANGUL = re.compile("[가-힣]")
ENGLISH = re.compile(r"Usage|Options|Arguments|Commands|Examples|Error|required|\b(the|is|of|for|and|to|not)\b")
TYPED = [f"{command} {game}" for command in ("score", "advise") for game in EVERY_GAME]


@pytest.mark.parametrize("command", ["", *get_command(app).commands, *TYPED])
def test_help_is_korean_and_fits_the_terminal(command):
    said = cli("--lang", "ko", *command.split(), "--help").stdout
    assert said == cli(*command.split(), "--help", "--lang=ko").stdout
    assert said.startswith("사용법:") and not ENGLISH.search(said) and "\u200b" not in said
    assert max(sum(1 + (unicodedata.east_asian_width(each) == "W") for each in line) for line in said.split("\n")) <= 80


@pytest.mark.parametrize(
    "command",
    [
        "runn",
        "run --sed 1",
        "run --seed",
        "run --resume=1",
        "run --seed 1 --seed 2",
        "run --seed x",
        "run --rule go_bak=maybe",
        "run --player nobody",
        "run missing.toml",
        "run broken.toml",
        "run --preset mistyped.toml",
        "replay broken.json",
        "report",
        "verify a b",
        "verify nowhere",
        "score chess",
        "score matgo",
        "score matgo --winner 13g --loser 1g",
    ],
)
def test_errors_are_korean(command):
    write(Path("broken.toml"), "seed = \n")
    write(Path("mistyped.toml"), "preset = 3\n")
    write(Path("broken.json"), "{,}")
    said = cli(*command.split(), "--lang", "ko", code=2).stderr
    assert "오류" in said and not ENGLISH.search(said) and not re.search("Invalid|Input|Expecting|such", said)


@pytest.mark.parametrize(
    ("variables", "words", "korean"),
    [
        ("LANG=ko_KR.UTF-8", "", True),
        ("LANG=kok_IN", "", False),
        ("LANG=en_US LC_MESSAGES=ko_KR", "", True),
        ("LC_MESSAGES=ko_KR LC_ALL=C", "", False),
        ("LANG=ko_KR", "--json", False),
        ("LANG=ko_KR MANPAN_LANG=en", "", False),
        ("MANPAN_LANG=ko", "--json", True),
        ("MANPAN_LANG=ko", "--lang en", False),
        ("MANPAN_LANG=ko", "en.toml", False),
        ("MANPAN_LANG=en", "ko.toml", True),
        ("", "ko.toml --lang en", False),
    ],
)
def test_which_language_wins(variables, words, korean, monkeypatch):
    for pair in variables.split():
        monkeypatch.setenv(*pair.split("="))
    for lang in ("en", "ko"):
        write(Path(f"{lang}.toml"), f'lang = "{lang}"')
    said = cli("run", "--seed", "x", *words.split(), code=2).stderr
    assert said.startswith("오류: seed 값은" if korean else "Error: seed must be")


def test_a_resumed_folder_keeps_its_language(monkeypatch):
    quick_run("out", rounds=1, lang="ko")
    monkeypatch.setenv("MANPAN_LANG", "en")
    assert "seed: 전에는 1, 지금은 2" in cli("run", "--resume", "--out", "out", "--seed", 2, code=2).stderr


def test_json_and_the_api_ignore_the_locale(monkeypatch):
    english = cli_json("strategies")
    monkeypatch.setenv("LC_ALL", "ko_KR.UTF-8")
    assert cli_json("strategies") == english and HANGUL.search(cli("strategies").stdout)
    with pytest.raises(InputError, match="Unknown game"):
        manpan.rules("chess")
    with pytest.raises(InputError, match="알 수 없는 게임"):
        manpan.rules("chess", lang="ko")
    monkeypatch.setenv("MANPAN_LANG", "ko")
    with pytest.raises(InputError, match="알 수 없는 게임"):
        manpan.Match("chess")


@pytest.mark.parametrize(
    "error", [InputError(Text("{n} {{}}", "{n}판 {{}}"), n="{x}"), WorkerDied(), unknown(Text("key", "키"), "{", ["a"])]
)
def test_an_error_from_a_worker_takes_the_language_of_the_job(error):
    with pytest.raises(type(error)) as caught, speaking("ko"):
        raise pickle.loads(pickle.dumps(error))
    assert HANGUL.search(str(caught.value)) and not HANGUL.search(str(error))


def test_a_strategy_that_fails_in_a_worker_is_reported_in_korean():
    write(Path("bot.py"), "def bot(view, rng):\n    return 'nothing'\n")
    words = "run --player bot.py:bot --rounds 4 --jobs 2 --out out --lang ko"
    assert "bot 전략이 할 수 없는 수를 돌려주었습니다" in cli(*words.split(), code=2).stderr
    assert manpan.replay("out/failure.json")[0].next


@pytest.mark.parametrize("game", EVERY_GAME)
def test_values_are_shown_in_korean_that_can_be_typed(game):
    for name, setting in find_game(game).rules.declared().items():
        for value in setting.choices or ((False, True) if isinstance(setting.default, bool) else ()):
            with speaking("ko"):
                shown = setting.shown(value)
            assert not re.search("[a-z]", shown) and setting.parse(name, shown) == value
    assert cli_json("rules", game, "--lang", "ko")["presets"] == cli_json("rules", game)["presets"]
