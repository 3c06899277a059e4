"""Users' own strategies."""

import json
import shlex

import pytest
from helpers import cli, cli_json, quick_run, same_rows, some_games, start, strict_json, table, write

import manpan
from manpan.players.program import forget_programs

pytestmark = pytest.mark.slow


@some_games("matgo", "hoola")
def test_python_and_compiled_strategies_play_the_same_engine(game, tmp_path):
    write(
        tmp_path / "bots.py",
        """
        from manpan import fast

        def plain(view, rng, step=1):
            return view.moves[len(view.hand) * step % len(view.moves)]

        @fast.compiled
        def quick(view, rng, step=1):
            return view.moves[fast.count(view.hand) * step % len(view.moves)]
        """,
    )
    for name in ("plain", "quick"):
        quick_run(name, game=game, players=f"bots.py:{name}:step=3", matches=4, match_rounds=10)
    assert same_rows("plain", "quick", ("rounds", "decisions", "events"))
    assert manpan.verify("plain").ok


def test_dice_parameters_and_prints(tmp_path):
    write(
        tmp_path / "bot.py",
        """
        print("loading")

        def dice(view, rng, size, ratio, flag, word):
            assert (size, ratio, flag, word) == (1000, 0.5, True, "Go")
            assert all(str(move).startswith(move.kind) and set(move.cards) <= set(move.split()) for move in view.moves)
            print("thinking")
            return rng.choice(view.moves)
        """,
    )
    spec = "bot.py:dice:size=1,000,ratio=0.5,flag=true,word=Go"
    out, errors = start(
        "run", "--player", spec, "--rounds", 300, "--seed", 1, "--jobs", 2, "--out", "two", "--no-report", "--json"
    ).communicate()
    assert strict_json(out)["matches_played"] == 300 and "thinking" in errors
    quick_run("one", players=spec, rounds=300, jobs=1)
    assert same_rows("one", "two")
    assert len(table("one", "decisions")["answer"].unique()) == 2


FAULTS = {
    "raises": ("return 1 / 0", "ZeroDivisionError", 5),
    "exits": ("raise SystemExit(0)", "SystemExit", 5),
    "misreads": ("return view.hnad", "'hand'", 5),
    "cheats": ("return 'play 99z'", "illegal move, 'play 99z'", 3),
    "dies": ("os._exit(9)", "died", 5),
    "crashes": ("ctypes.string_at(0)", "died", 5),
}


@pytest.mark.parametrize(
    ("statement", "cause", "line"),
    [pytest.param(*fault, marks=[pytest.mark.processes] * (fault[1] == "died")) for fault in FAULTS.values()],
    ids=FAULTS,
)
def test_a_failure_names_the_line_and_the_position_and_can_be_replayed(tmp_path, statement, cause, line):
    write(
        tmp_path / "bot.py",
        f"""
        import ctypes, os

        def bot(view, rng):
            if view.question == "go" and view.rounds_left < 97:
                {statement}
            return view.moves[-1]
        """,
    )
    result = cli("run", "--player", "bot.py:bot", "--matches", 1, "--seed", 5, "--out", "out", "--json", code=2)
    assert result.stdout == "" and cause in result.stderr and f"bot.py, line {line}" in result.stderr
    assert "seed 5, match 0, round " in result.stderr
    assert cli_json(*shlex.split(result.stderr.splitlines()[-1])[1:])["next"]["moves"] == ["go", "stop"]
    assert json.loads((tmp_path / "out/run.json").read_text())["status"] == "unfinished"


@pytest.mark.parametrize(
    ("statement", "cause", "line"),
    [
        ("return view.moves[99]", "IndexError", 5),
        ("return 7", "illegal move", 3),
        ("return view.hnad", "hnad", 3),
        ("view.moves[0] = 1", "cannot be compiled", 3),
    ],
)
def test_a_compiled_strategy_fails_just_as_clearly(tmp_path, statement, cause, line):
    write(tmp_path / "bot.py", f"from manpan import fast\n\n@fast.compiled\ndef bot(view, rng):\n    {statement}\n")
    result = cli("compare", "bot.py:bot", "greedy", "--rounds", 10, code=2)
    assert result.stdout == "" and cause in result.stderr and f"bot.py, line {line}" in result.stderr


@pytest.mark.parametrize(
    ("source", "spec", "cause"),
    [
        ("def bot(view, rng): ...", "bot.py:bto", "'bot'"),
        ("def bot(view, rng): ...", "bot.py", "Name the function"),
        ("def bot(view, rng, nerve=1): ...", "bot.py:bot:nevre=2", "'nerve'"),
        ("def bot(view): ...", "bot.py:bot", "(view, rng)"),
        ("\ndef bot(view, rng)\n", "bot.py:bot", "line 2"),
        ("import nothing_of_that_name", "bot.py:bot", "ModuleNotFoundError"),
    ],
)
def test_a_bad_file_is_refused_before_any_work(tmp_path, source, spec, cause):
    (tmp_path / "bot.py").write_text(source)
    assert cause in cli("run", "--player", spec, "--out", "out", code=2).stderr
    assert not (tmp_path / "out").exists()


@pytest.mark.usefixtures("without_charts")
def test_opening_a_folder_never_runs_its_code_unasked(tmp_path):
    source = f"open({str(tmp_path / 'ran')!r}, 'w').close()\ndef bot(view, rng):\n    return view.moves[0]\n"
    (tmp_path / "bot.py").write_text(source)
    quick_run("out", players="bot.py:bot", rounds=4, events=2)
    forget_programs()
    (tmp_path / "ran").unlink()
    cli("report", "out")
    cli("verify", "out")
    cli("replay", "out", "--match", 1)
    assert "--run-code" in cli("replay", "out", "--match", 3, code=2).stderr
    assert not (tmp_path / "ran").exists()
    assert "Round 0" in cli("replay", "out", "--match", 3, "--run-code").stdout
