"""Whatever is typed, a parser either accepts it or raises InputError."""

import contextlib
import json
from pathlib import Path

import pytest
from helpers import EVERY_GAME, cases, sized
from hypothesis import given, settings
from hypothesis import strategies as st

import manpan
from manpan.base.options import options_of
from manpan.games.registry import find_game
from manpan.jobs.asked import Asked
from manpan.jobs.request import Request
from manpan.jobs.resolve import plan_for
from manpan.players.spec import parse_player
from manpan.studies.balance.study import STUDY

pytestmark = pytest.mark.slow

GAMES = [find_game(name) for name in EVERY_GAME]
NAMES = [
    name
    for game in GAMES
    for name in (game.name, *game.rules.fields, *game.strategies, *game.presets, *game.pack.names[:9])
]
WORDS = st.sampled_from(
    [*NAMES, *options_of(manpan.balance), "base", "name", "parameters", "chart", "go", "goes", "score", "f.toml"]
)
NOISE = st.sampled_from([*":=,.*~/ \0\n", "1e999", "-1", "9" * 5000, "nan", ".py", ".toml", "\ud800"])
TEXT = st.lists(WORDS | NOISE | st.text(max_size=3), max_size=6).map("".join)
LEAVES = st.none() | st.booleans() | st.integers() | st.integers(0, 9) | st.floats() | WORDS | TEXT
VALUES = st.recursive(
    LEAVES, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS, inner, max_size=3), max_leaves=6
)
FIELDS = st.sampled_from(list(options_of(manpan.balance)))

FIRST_CASES = {game: json.dumps(cases(game)[0]) for game in EVERY_GAME}
refused_or_accepted = contextlib.suppress(manpan.InputError)
many = settings(max_examples=sized(100, soak=400))


def toml(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{json.dumps(key)} = {toml(each)}" for key, each in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(toml, value)) + "]"
    return repr(value) if isinstance(value, float) else json.dumps("" if value is None else value)


def save(table):
    Path("f.toml").write_text("".join(f"{json.dumps(key)} = {toml(value)}\n" for key, value in table.items()))


@many
@given(st.dictionaries(FIELDS, VALUES, max_size=3))
def test_configs(table):
    save(table)
    with refused_or_accepted:
        assert plan_for(Request.of(manpan.run, {"config": "f.toml"}), 1).matches >= 1
    with refused_or_accepted:
        assert STUDY.resolve(Asked(Request.of(manpan.balance, {"study": "f.toml"}))).arms()


@many
@given(st.binary(max_size=60) | TEXT.map(lambda text: text.encode("utf-8", "surrogatepass")))
def test_any_bytes(data):
    Path("f.toml").write_bytes(data)
    with refused_or_accepted:
        assert plan_for(Request.of(manpan.run, {"config": "f.toml"}), 1).matches >= 1
    with refused_or_accepted:
        assert all(replay.error for replay in manpan.replay("f.toml"))


@many
@given(
    st.sampled_from(GAMES),
    TEXT,
    st.dictionaries(st.sampled_from(["name", "game", "parameters", "chart"]), VALUES, max_size=2),
)
def test_specs_and_strategy_files(game, spec, table):
    save({"base": "greedy", **table})
    for typed in (spec, f"greedy:{spec}", "f.toml"):
        with refused_or_accepted:
            assert parse_player(game, typed).strategy.base in game.strategies


@many
@given(st.sampled_from(GAMES), TEXT)
def test_cards(game, text):
    with refused_or_accepted:
        assert game.pack.parse(game.pack.spell(game.notation.CARDS.parse(text))) == game.notation.CARDS.parse(text)


@pytest.mark.parametrize("game", EVERY_GAME)
@many
@given(data=st.data())
def test_scenarios(game, data):
    scenario = json.loads(FIRST_CASES[game]) | {"start": {"dealer": 0, "balances": [1, 2]}}
    scenario["start"] = data.draw(st.sampled_from([{}, scenario["start"]]))
    del scenario["expect"]
    parent, key = [scenario], 0
    while isinstance(parent[key], dict | list) and parent[key] and data.draw(st.integers(0, 5)):
        parent = parent[key]
        key = data.draw(st.sampled_from(list(parent) if isinstance(parent, dict) else range(len(parent))))
    parent[key] = data.draw(
        VALUES | st.sampled_from(["add 2s", "bomb 13", "claim As As As", "take", "meld 7s", "add 2s 2s"])
    )
    Path("s.json").write_text(json.dumps(scenario))
    (replay,) = manpan.replay("s.json")
    assert replay.error or replay.rounds or replay.next
