"""Bad input: exit code 2, the cause and the fix, and no work started."""

import shlex
from pathlib import Path

import pytest
from helpers import EVERY_GAME, cli
from typer.main import get_command

from manpan.cli.main import app

FILES = {
    "loose.toml": "pibak_limit = 5",
    "study.toml": "[vary]\npibak_limit = [5]",
    "typo.toml": "sede = 1",
    "broken.toml": "seed = = 1",
    "rule.toml": "[rules]\ntarget_scor = 3",
    "type.toml": "players = 3",
    "both.toml": "rounds = 1\nmatches = 1",
    "loop.toml": 'preset = "loop.toml"',
    "self.toml": 'base = "self.toml"',
    "other.toml": 'game = "hoola"\nbase = "heuristic"',
    "deep.toml": "seed = " + "[" * 4000 + "]" * 4000,
    "wide.toml": "a." * 100_000 + "b = 1",
    "huge.toml": "#\n" * 2**20,
    "twice.toml": "seed = 1\nSeed = 2",
    "blank.toml": "",
    "idle.toml": '# Ours\ngame = "matgo"\n[rules]',
    "escape.toml": 'preset = "C:\\Users\\me\\rules.toml"',
    "tab.toml": 'out = "runs\\test"',
    "newline.toml": 'players = ["bots\\new.py:bot"]',
    "bare.toml": "[rules]\n피박 기준 = 5",
    "heading.toml": "[variants.순한맛]\nbombs = false",
    "inline.toml": "rules = { bombs = false, 점당 = 5 }",
    "korean.toml": '"점당" = 5',
    "deep.json": "[" * 100_000,
    "empty.json": "\n\n",
}

REFUSALS = {
    "run --rule pibak_limt=5": "'pibak_limit'",
    "run --rule gukjin=chose": "'choose'",
    "run --rule pibak_multiplier=4000000000": "from 1 to 10",
    "run --rule mission_rate=nan": "from 0 to 1",
    "run --rule target_score=2.5": "whole number",
    "run --rule bombs=maybe": "true or false",
    "run --rule bombs": "KEY=VALUE",
    "run --rule bombs=true --rule BOMBS=false": "twice",
    "run --rule battle=true": "belongs to hoola",
    "run --game hoola --rule pibak_limit=5": "belongs to matgo",
    "run --game hoola --player greedy:goes=1": "belongs to matgo",
    "run --player other.toml": "for hoola",
    "run --preset ranked": "belongs to hoola",
    "run --preset plian": "'plain'",
    "run --game matog": "'matgo'",
    "run --player gready": "'greedy'",
    "run --player greedy:gos=1": "'goes'",
    "run --player greedy:goes=-1": "from 0",
    "run --player greedy --player greedy --player greedy": "has 2 seats",
    "run --game hoola --player greedy --player greedy --player random": "--rule players=3",
    "run --rounds 0": "from 1",
    "run --rounds 1e30": "100,000,000,000",
    "run --rounds 1,00": "whole number",
    "run --matches 1e9 --match-rounds 1e6": "limit",
    "run --rounds 5 --match-rounds 3": "either",
    "run --seed 9007199254740992": "9,007,199,254,740,991",
    "run --jobs 0": "from 1",
    "run --events some": "all or none",
    "run --lang jp": "'ko'",
    "run --resume": "--out",
    "run --resume --out mistyped --matches 3": "nothing to resume",
    "run loose.toml": "under a [rules] heading",
    "run study.toml": "manpan balance",
    "balance --target dealer_win_rate<=55": "0.55 or 55%",
    "score hoola --loser 2s --discarder 1": "thank_you_bak",
    "run --resume --out nowhere": "nothing to resume",
    "run --out typo.toml": "already exists",
    "run --out typo.toml/below": "Choose another --out",
    "run missing.toml": "Cannot read",
    "run .": "Cannot read",
    "run typo.toml": "'seed'",
    "run escape.toml": "a backslash",
    "run tab.toml": "a backslash",
    "run newline.toml": "a backslash",
    "run bare.toml": 'needs quotes: write "피박 기준"',
    "balance heading.toml": 'write "순한맛"',
    "run inline.toml": 'write "점당"',
    "run korean.toml": "under a [rules] heading",
    "score matgo --winner 1g --loser 2a --loser 12g": "--loser is given more than once, as '2a' and '12g'",
    "run --seed=1 --seed 2": "--seed is given more than once",
    "run broken.toml": "line 1",
    "run rule.toml": "'target_score'",
    "run type.toml": "players",
    "run both.toml": "either",
    "run twice.toml": "twice",
    "run deep.toml": "limit of 32",
    "run wide.toml": "limit of 10,000",
    "run huge.toml": "limit of 1,048,576",
    "run --preset loop.toml": "limit of 32",
    "run --preset blank.toml": "states no rules",
    "balance --against idle.toml": "states no rules",
    "run --player self.toml": "32 files",
    "report nowhere": "not a run folder",
    "verify .": "not a run folder",
    "replay deep.json": "limit of 32",
    "replay empty.json": "no scenario",
    "replay empty.json --match 1": "run folder",
    "rules poker": "Unknown game",
    "score poker": "Unknown game",
    "score matgo --winner 1g --loser '' --shakes 64": "from 0 to 10",
    "score matgo --winner 1g --loser '' --carry 4000000000": "1,024",
    "score matgo --winner 1gg --loser ''": "'1g'",
    "score matgo --winner 1g --loser 1G": "Both players hold 1g",
    "score matgo --winner j2b --loser ''": "double_jokers",
    "score matgo --winner 1g --loser '' --bombs 1 --preset basic": "--rule bombs=true",
    "score hoola --loser 2s --outcome blast": "--rule blast=true",
    "score hoola --loser 2s --outcome stop --rule stop_limit=0": "--rule stop_limit=9",
    "score hoola --loser 2s --outcome stop_failed --caller 1 --rule stop_limit=0": "--rule stop_limit=9",
    "score hoola --loser 2s --outcome stock_end --rule stock_end=void": "--rule stock_end=lowest",
    "score hoola --loser 2s --loser 2s": "twice",
    "score hoola --loser 2s --outcome stop_failed": "--caller",
    "score hoola --loser 2s --registered 2": "from 1 to 1",
    "compare greedy": "from 2",
    "compare greedy randm": "'random'",
    "balance --vary pibak_limit=5,6,1000": "not '1000'",
    "balance --vary bankroll=10,000": "12_500",
    "balance --grid": "--vary",
    "balance --target dealer_winrate<=0.5": "'dealer_win_rate'",
    "balance --target dealer_win_rate": "not a target",
    "balance --game hoola --vary players=3 --player greedy --player greedy --player greedy --player random": "3 seats",
    "balance --retune --player random": "no parameters",
    "balance --grid "
    + " ".join(
        f"--vary {name}_points=1,2,3,4,5,6,7,8,9,10" for name in ("dan", "godori", "mission", "chongtong")
    ): "10,000 variants, which would take about",
    "tune heuristic --parameter go_rsk": "'go_risk'",
    "go-chart --game hoola": "stop-chart",
}


@pytest.mark.parametrize("command", REFUSALS, ids=lambda command: command[:60])
def test_refusal(command):
    words = shlex.split(command)
    for name in FILES.keys() & {word.split("/")[0] for word in words}:
        Path(name).write_text(FILES[name], encoding="utf-8")
    result = cli(*words, code=2)
    assert REFUSALS[command] in result.stderr and result.stdout == ""
    assert {item.name for item in Path().iterdir()} <= FILES.keys()


def test_no_command_drops_a_repeated_flag():
    group = get_command(app)
    context = group.context_class(group)
    commands = {(name,): command for name, command in group.commands.items() if name != "score"}
    commands |= {("score", game): group.commands["score"].resolve_command(context, [game])[1] for game in EVERY_GAME}
    flags = [
        (words, each.opts[0])
        for words, command in commands.items()
        for each in command.params
        if each.opts[0].startswith("--") and not (each.is_flag or each.multiple)
    ]
    assert len(flags) > 90
    for words, flag in flags:
        assert f"{flag} is given more than once" in cli(*words, flag, 1, flag, 2, code=2).stderr
    assert cli("rules", "--lang", "ko", "--lang", "ko").stdout == cli("rules", "--lang", "ko").stdout
