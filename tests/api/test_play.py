import io
import json
import signal
from pathlib import Path

import pytest
from helpers import EVERY_GAME, cli, quick_run, start, write

import manpan


def played(monkeypatch, typed, **options):
    monkeypatch.setattr("sys.stdin", io.StringIO("".join(f"{line}\n" for line in typed)))
    lines = []
    result = manpan.play(**{"seed": 1, "out": "match.json", **options}, tell=lambda more: lines.extend(map(str, more)))
    return result.data, "\n".join(lines), json.loads(Path(result.data["file"]).read_text(encoding="utf-8"))


@pytest.mark.slow
@pytest.mark.parametrize("game", EVERY_GAME)
def test_a_whole_match_is_saved_as_it_was_told(monkeypatch, game):
    data, told, scenario = played(monkeypatch, ["1"] * 2000, game=game, match_rounds=12, seat=1, players="greedy")
    (replay,) = manpan.replay(scenario)
    assert data["over"] and replay.rounds == data["rounds"]
    marks = ("Round ", "Balances: ")
    assert [x for x in told.splitlines() if x.startswith(marks)] == [x for x in replay.story if x.startswith(marks)]
    quick_run("run", game=game, matches=1, match_rounds=12)
    assert scenario["rounds"][0]["deck"] == manpan.scenarios("run", 0)[0]["rounds"][0]["deck"]


@pytest.mark.parametrize("game", EVERY_GAME)
@pytest.mark.parametrize("seed", range(1, 7))
def test_no_hidden_card_is_shown(monkeypatch, game, seed):
    data, told, scenario = played(monkeypatch, ["1"] * 4, game=game, seed=seed, match_rounds=1)
    match = manpan.Match(game, seed=seed, match_rounds=1)
    for move in scenario["rounds"][0]["moves"]:
        match.play(move)
    hidden = set(match.view.unseen) - set(getattr(match.view, "mission", ()))
    assert data["over"] or hidden.isdisjoint(told.replace(";", " ").replace(",", " ").split())
    assert "passes" not in told.replace("Seat 0: passes", "")


def test_a_move_by_number_by_name_in_korean_or_by_its_card(monkeypatch):
    found = [
        played(monkeypatch, [typed], seed=3, out=f"{n}.json")[2]
        for n, typed in enumerate(["2", "PLAY 3g", "3광 내기", "벚꽃 광"])
    ]
    assert all(each == found[0] for each in found) and found[0]["rounds"][0]["moves"][0] == "play 3g"


@pytest.mark.parametrize("typed", ["12광", "도움말"])
def test_what_is_no_move_is_refused_in_korean(monkeypatch, typed):
    told = played(monkeypatch, [typed], lang="ko")[1]
    assert f"지금 할 수 있는 수가 아닙니다: '{typed}'" in told and "shake" not in told


def test_a_hint_and_bad_answers_play_nothing(monkeypatch):
    _, told, scenario = played(monkeypatch, ["hint", "", "99", "nonsense", "play 1g", "9" * 9000, "quit", "1"], seed=3)
    assert manpan.Match(seed=3).suggest("expert") in told.partition("expert would choose")[2].splitlines()[0]
    assert "illegal" in told and scenario["rounds"][0]["moves"] == []


@pytest.mark.slow
def test_ctrl_c_saves_the_match():
    process = start("play", "--seed", 3, "--out", "out", stdin=-1)
    process.stdin.write("1\n")
    process.stdin.flush()
    assert sum(1 for _, line in zip(range(2), filter(lambda x: x.startswith("[1]"), process.stdout), strict=False)) == 2
    process.send_signal(signal.SIGINT)
    assert process.wait(240) == 130 and "out/scenario.json" in process.communicate()[1]
    assert manpan.replay("out/scenario.json")[0].next["seat"] == 0


@pytest.mark.slow
def test_a_failing_opponent_loses_nothing(monkeypatch, tmp_path):
    write(tmp_path / "bot.py", "def choose(view, rng):\n    return 'nonsense'")
    with pytest.raises(manpan.StrategyError, match="The match is saved"):
        played(monkeypatch, ["1"], seed=3, players="bot.py:choose")
    assert manpan.replay("match.json")[0].next["seat"] == 1


@pytest.mark.parametrize("words", ["--seat 2", "--player greedy --player greedy", "--player gredy", "--out taken.json"])
def test_bad_options_are_refused_before_anything_is_written(words, tmp_path):
    write(tmp_path / "taken.json", "mine")
    cli("play", *words.split(), code=2)
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("taken.json", "mine")]
