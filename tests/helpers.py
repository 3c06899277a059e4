"""What several test files need."""

import hashlib
import json
import os
import subprocess
import sys
import textwrap
import time
from functools import cache
from itertools import product
from pathlib import Path

import numpy as np
import polars as pl
import pytest
import typer.testing
from hypothesis import strategies as st

import manpan
from manpan.cli.main import app
from manpan.engine.core.state import Moves
from manpan.engine.learning import records
from manpan.engine.weights import Tables, Weights
from manpan.games.registry import GAMES, find_game

ROOT = Path(__file__).parent.parent
TABLES = ("rounds", "seats", "decisions", "events")
COMMAND = (sys.executable, "-m", "manpan")
EVERY_GAME = list(GAMES)
SMALL_SERVICE = "--days 1 --worlds 2 --slots 3" + "".join(
    f" --rule groups.{each}.count=9" for each in ("beginner", "regular", "shark")
)
OF_INTERVALS = {
    *("low", "high", "half_width", "p_value", "more_rounds_needed", "matches_needed", "extended_from"),
    *("too_skewed", "unreliable", "thin", "clear", "winner", "verdict", "finding", "findings", "status"),
    *("tied_with", "skill_tied_with", "skill_rank"),
}

# The runner would build all the commands again for each call, which takes longer than most of them do.
typer.testing._get_command = cache(typer.main.get_command)


def sized(usual, soak):
    """The size or the cases of a test: the usual ones, or those of scripts/soak.sh."""
    return soak if os.environ.get("MANPAN_SOAK") else usual


def only_in_a_soak(test):
    """For a long test, beside a short one of the same thing."""
    return pytest.mark.skipif(sized(True, soak=False), reason="scripts/soak.sh runs it.")(test)


def some_games(*usual):
    """For a long test of code that all games share. scripts/soak.sh runs it for every game."""
    return pytest.mark.parametrize("game", sized(usual, soak=EVERY_GAME))


def each_once(*lists):
    """Cases in which every value of every list comes up. scripts/soak.sh tries all their combinations."""
    longest = max(map(len, lists))
    usual = [tuple(values[place % len(values)] for values in lists) for place in range(longest)]
    return sized(usual, soak=list(product(*lists)))


def cli(*words, code=0):
    """Run a command in this process, which is quick, and insist on its exit code."""
    result = typer.testing.CliRunner().invoke(app, list(map(str, words)), catch_exceptions=False)
    assert result.exit_code == code, result.output
    return result


def cli_json(*words):
    return strict_json(cli(*words, "--json").stdout)


def strict_json(text):
    def refuse(constant):
        raise AssertionError(f"{constant} is not JSON")

    return json.loads(text, parse_constant=refuse)


def start(*words, **options):
    """Start a command as a process of its own."""
    assert "--seed" in words or words[0] not in ("run", "compare"), "Give it a seed."
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8", "errors": "replace"}
    return subprocess.Popen([*COMMAND, *map(str, words)], **pipes, **options)


def wait_until(condition, process=None):
    """The deadline only keeps a broken test from hanging."""
    deadline = time.monotonic() + 240
    while not condition():
        assert time.monotonic() < deadline and (process is None or process.poll() is None)
        time.sleep(0.01)


def quick_run(out, **options):
    return manpan.run(**{"out": out, "seed": 1, "players": "greedy", "no_report": True, **options})


def table(folder, name):
    return pl.read_parquet(sorted((Path(folder) / name).glob("*.parquet")), glob=False)


def same_rows(one, other, tables=TABLES):
    """In the columns of the first, which may be of an older format."""
    return all((rows := table(one, name)).equals(table(other, name).select(rows.columns)) for name in tables)


def snapshot(path):
    files = (file for file in Path(path).rglob("*") if file.is_file() and file.name != ".lock")
    return {file: (file.read_bytes(), file.stat().st_mtime_ns) for file in files}


def forge(table, change, first):
    """Alter a shard of a table in the run "out", and its receipt to match."""
    file, receipt_file = Path("out", table, f"{first:012}.parquet"), Path("out/receipts", f"{first:012}.json")
    pl.read_parquet(file).with_columns(change).write_parquet(file)
    receipt = json.loads(receipt_file.read_text())
    receipt["files"][table] = {"bytes": file.stat().st_size, "sha256": hashlib.sha256(file.read_bytes()).hexdigest()}
    receipt_file.write_text(json.dumps(receipt))


def visit(browser, path, width=390):
    """A page, and a list that gathers its errors, dialogs and requests."""
    page, trouble = browser.new_page(viewport={"width": width, "height": 800}), []
    address = Path(path).absolute().as_uri()
    page.on("request", lambda request: request.url.startswith(("data:", address)) or trouble.append(request.url))
    page.on("console", lambda message: trouble.append(message.text))
    page.on("pageerror", trouble.append)
    page.on("dialog", trouble.append)
    page.goto(address)
    return page, trouble


def write(path, text):
    path.write_text(textwrap.dedent(text).lstrip("\n"), encoding="utf-8")
    return path


def cases(game):
    files = sorted((ROOT / "tests/cases").glob(f"{game}*.jsonl"), key=lambda file: file.stem)
    return [json.loads(line) for file in files for line in file.read_text().splitlines()]


def dealt(game, seed, rules=None):
    """A state at the first question of a shuffled round, in a match that has more."""
    found = find_game(game)
    state = found.new_state(found.rules.defaults() | (rules or {}), 5)
    flow, engine = found.compiled.flow, found.engine
    flow.open_match(state)
    state.match_key = seed
    engine.shuffle(state)
    flow.open_round(state)
    return state


def damaged_weights(game):
    """The shipped weights without their policy and half of their inputs, which play badly."""
    table = Weights.shipped(game).tables(game).value
    table[records.INPUT_ROWS :: 2] = 0
    return value_net_alone(game, table)


def value_net_alone(game, table):
    return Weights.from_tables(game, Tables(table, np.zeros((records.ROWS, records.POLICY_WIDTH), np.int16)))


def legal_moves(game, view):
    game.engine.legal(view, moves := Moves.new())
    return moves.moves[: moves.length].tolist()


def _sets_of_cards(**more):
    cards = st.lists(st.sampled_from(find_game("matgo").pack.names[:48]), min_size=1, max_size=12, unique=True)
    numbers = {"points": st.integers(0, 100), "multiplier": st.integers(1, 10), **more}
    return cards.flatmap(
        lambda named: st.fixed_dictionaries(
            {"cards": st.just(named)}, optional={"need": st.integers(1, len(named)), **numbers}
        )
    )


def _bonuses(setting):
    facts = [*setting.condition.facts, *(f"loser_{each}" for each in setting.condition.facts if each != "turns")]
    comparison = st.builds(
        lambda fact, sign, n: f"{fact} {sign} {n % 2 if fact.endswith('is_dealer') else n}",
        st.sampled_from(facts),
        st.sampled_from([">=", "<", "!=", "<=", ">", "="]),
        st.integers(0, 3) | st.integers(0, 20),
    )
    when = st.lists(comparison, min_size=1, max_size=4).map(" and ".join)
    return st.fixed_dictionaries({"when": when, "points": st.integers(0, 100), "multiplier": st.integers(0, 10)})


def values_of(name, setting):
    if isinstance(setting.default, list):
        counts = {"winner": st.integers(0, 12), "loser": st.integers(0, 12), "multiplier": st.integers(1, 10)}
        bak = st.fixed_dictionaries({"kind": st.sampled_from(["gwang", "animals", "ribbons", "pi"]), **counts})
        entries = {
            "baks": bak,
            "combinations": _sets_of_cards(),
            "missions": _sets_of_cards(weight=st.integers(1, 1000)),
        }
        listed = st.lists(_bonuses(setting) if name == "bonuses" else entries[name], max_size=setting.high)
        return listed.map(lambda each: [{"name": f"={{{place}}}", **entry} for place, entry in enumerate(each)])
    if not setting.numeric:
        return st.sampled_from(setting.choices or (False, True))
    if name == "fee_percent":
        return st.integers(0, 5000).map(lambda hundredths: hundredths / 100)
    if isinstance(setting.default, float):
        return st.floats(setting.low, setting.high)
    usual = st.integers(setting.low, min(setting.high, 2 * setting.default + 2))
    return st.integers(setting.low, setting.high) | usual | st.just(setting.high)


def rule_sets(game):
    rules = find_game(game).rules
    optional = {name: values_of(name, each) for name, each in rules.declared().items()}
    return st.fixed_dictionaries({}, optional=optional).map(lambda given: rules.parse(given, "setting"))


def is_a_little_wider(estimate, textbook):
    """Whether an interval holds the textbook's, and allows for heavy tails without doubling."""
    low, high = textbook
    return estimate["low"] < low < high < estimate["high"] < estimate["low"] + 1.75 * (high - low)


def without_intervals(data):
    """Some JSON with only what does not depend on how intervals are made, or on how often a study was looked at."""
    if isinstance(data, dict):
        return {key: without_intervals(each) for key, each in data.items() if key not in OF_INTERVALS}
    return list(map(without_intervals, data)) if isinstance(data, list) else data
