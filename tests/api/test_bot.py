import json
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import manpan
from manpan.games.random_rules import any_rules
from manpan.games.registry import find_game

GAMES = ("matgo", "gostop", "hoola")
ROOT = Path(__file__).parents[2]
AT_HAND = ("seat", "question", "hand", "history", "balances", "carry", "pot", "rounds_left")
FOLLOWING = ("jjok", "ppeok", "ttadak", "sweep", "pile", "steal", "side_payment")


def views(game, rules=None, seed=1, rounds=3, player="random"):
    """Yield each question of a match, with what `heuristic` answers to it."""
    match = manpan.Match(game, rules=rules, seed=seed, match_rounds=rounds)
    while not match.over:
        yield match.view.to_json(), match.suggest("heuristic")
        match.play(match.suggest(player))


def replies(*messages, player="heuristic", **options):
    lines = (each if isinstance(each, bytes) else json.dumps(each) for each in messages)
    return list(manpan.bot(player, lines=lines, **options))


def question(view, **more):
    return {"type": "question", "view": view, **more}


def bare(view):
    history = [each for each in view["history"] if each[0] not in FOLLOWING]
    return {key: view[key] for key in AT_HAND if key in view} | {"history": history}


@pytest.mark.slow
@pytest.mark.parametrize("game", GAMES)
def test_every_field_of_the_view_is_rebuilt_under_any_rules(game):
    dice = np.random.default_rng(1)
    for seed in range(25):
        rules = any_rules(find_game(game), dice)
        asked, moves = zip(*views(game, rules, seed, player=("random", "heuristic")[seed % 2]), strict=True)
        answers = replies({"type": "match", "game": game, "rules": rules}, *map(question, asked))
        assert answers == [{"move": move} for move in moves]


@pytest.mark.slow
@pytest.mark.parametrize("game", GAMES)
def test_a_question_needs_only_what_a_server_has(game):
    asked, moves = zip(*views(game, rounds=20, player="heuristic"), strict=True)
    assert replies(*(question(bare(each)) for each in asked), game=game) == [{"move": move} for move in moves]


@pytest.mark.slow
def test_tables_with_their_own_games_and_rules_may_take_turns():
    tables = {"a": ("matgo", {"target_score": 3}), 7: ("hoola", {"players": 2}), "c": ("matgo", {})}
    opening = [{"type": "match", "table": name, "game": game, "rules": rules} for name, (game, rules) in tables.items()]
    turns = [
        each
        for turn in zip(*(views(*each) for each in tables.values()), strict=False)
        for each in zip(tables, turn, strict=True)
    ]
    expected = [{"table": name, "move": move} for name, (_, move) in turns]
    assert replies(*opening, *(question(view, table=name) for name, (view, _) in turns)) == expected
    whole = (question(view, table=name, game=tables[name][0], rules=tables[name][1]) for name, (view, _) in turns)
    assert replies(*whole) == expected
    assert "No match message" in replies(*opening, question(turns[0][1][0], table="d"))[0]["error"]


@pytest.mark.slow
def test_a_seat_that_has_passed_is_asked_its_next_question():
    view = next(each for each, _ in views("hoola", rounds=9) if each["question"] == "claim")
    told = {key: view[key] for key in ("seat", "hand", "history")}
    passed = told | {"history": [*told["history"], {"event": "pass", "seat": view["seat"]}]}
    first, second = replies(question(told), question(passed), player="greedy", game="hoola")
    assert first["move"].startswith("claim") and second["move"] == "draw"


def fifth_view():
    return [view for view, _ in views("matgo", player="greedy")][5]


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda view: b"{nope", "not JSON"),
        (lambda view: b"\xff\xfe", "not JSON"),
        (lambda view: b"[]", "JSON object"),
        (lambda view: {"type": "qestion", "id": 3}, "'question'"),
        (lambda view: question(view, seat=1 - view["seat"]), "different seats"),
        (lambda view: question(view | {"history": [view["history"][0], {"at": 1}]}), 'history[1] {"at": 1}'),
        (lambda view: b" " * 2**20 + b"{}", "limit"),
        (lambda view: question(view, rule={}), "'rules'"),
        (lambda view: question(view, rules={"target_scor": 3}), "target_score"),
        (lambda view: question(view, preset="../rules.toml"), "Unknown preset"),
        (lambda view: question(view, game="chess"), "Unknown game"),
        (lambda view: question({"seat": 0, "history": []}), "lacks hand"),
        (lambda view: question(view | {"seat": 2}), "seat must be"),
        (lambda view: question(view | {"balances": [1]}), "each of 2 seats"),
        (lambda view: question(view | {"balance": []}), "'balances'"),
        (lambda view: question(view | {"hand": ["13g"]}), "Unknown card"),
        (lambda view: question(bare(view) | {"hand": view["hand"][1:]}), "hand is not"),
        (lambda view: question(bare(view) | {"history": bare(view)["history"][:-1]}), "no move or flip is missing"),
        (lambda view: question(view | {"history": view["history"] * 2}), "comes twice"),
        (lambda view: question(view | {"history": [3]}), "history[0] 3 must be a list"),
        (lambda view: question(view | {"scores": [9, 9]}), "gives scores as [9, 9]"),
    ],
)
def test_a_bad_question_gets_an_error_and_the_next_an_answer(spoil, cause):
    view = fifth_view()
    bad, good = replies(spoil(view), {"type": "round"}, {"type": "news"}, b"\r\n", question(view, id="x"))
    assert cause in bad["error"] and good["id"] == "x" and good["move"] in view["moves"]


def test_bad_rules_in_a_match_message_are_told_at_the_question():
    (reply,) = replies({"type": "match", "rules": {"target_score": "many"}}, question(fifth_view()))
    assert "target_score" in reply["error"] and "match message" in reply["error"]


@pytest.mark.slow
@pytest.mark.parametrize("game", ["matgo", "hoola"])
def test_no_garbled_history_breaks_the_bot(game):
    asked, names = [bare(view) for view, _ in views(game, rounds=2)], find_game(game).names
    events = st.tuples(
        st.sampled_from(names["event"]),
        st.none() | st.integers(0, 1),
        st.none() | st.sampled_from(names["card"]),
        st.integers(0, 70),
    )

    @given(st.sampled_from(asked), st.lists(st.tuples(st.integers(0, 80), st.integers(0, 2), events), max_size=4))
    def check(view, edits):
        history = list(view["history"])
        for place, dropped, event in edits:
            history[place : place + dropped] = [event]
        (reply,) = replies(question(view | {"history": history}), game=game)
        assert reply.keys() in ({"move"}, {"error"})

    check()


def test_a_seed_repeats_a_random_players_moves_but_not_within_a_round():
    asked = [question(view, seed=5) for view, _ in views("matgo", rounds=1)]
    answers = replies(*asked, player="random")
    assert (
        answers == replies(*asked, player="random") != replies(*(each | {"seed": 6} for each in asked), player="random")
    )


def test_a_class_remembers_no_other_table():
    class Counting:
        asked = 0

        def __call__(self, view, rng):
            self.asked += 1
            return view.moves[self.asked - 1]

    view = fifth_view()
    assert replies(*[question(view)] * 3, player=Counting) == [{"move": view["moves"][0]}] * 3


@pytest.mark.parametrize("options", [{"player": "exprt"}, {"game": "hoola", "rules": {"target_score": 3}}])
def test_a_bad_player_or_rule_is_refused_before_any_question(options):
    with pytest.raises(manpan.InputError):
        manpan.bot(**options, lines=[])


@pytest.mark.slow
def test_the_bot_as_a_program_gives_the_rows_of_its_player(tmp_path):
    own, served = (
        manpan.run(
            players=[spec, "greedy"], matches=4, match_rounds=10, seed=1, jobs=1, no_report=True, out=tmp_path / name
        )
        for name, spec in (("own", "expert"), ("served", f"exec:'{sys.executable}' -m manpan bot expert"))
    )
    for table in ("rounds", "seats", "events"):
        one, other = (pl.read_parquet(each.folder / table).select(pl.exclude("^.*strategy$")) for each in (own, served))
        assert one.equals(other)


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("node"), reason="needs Node.js")
def test_the_client_answers_each_question_and_rejects_only_the_bad_one():
    view = fifth_view()
    script = f"""
    import {{ ManpanBot }} from {json.dumps((ROOT / "configs/client/manpan-bot.mjs").as_uri())};
    const bot = new ManpanBot("heuristic", {{ command: {json.dumps([sys.executable, "-m", "manpan"])} }});
    const view = {json.dumps(view)};
    const asked = [{{ view }}, {{ view: {{}} }}, {{ view, seed: "x".repeat(2 ** 21) }}, {{ view }}];
    const moves = asked.map((each) => bot.move(each));
    bot.close();
    console.log(JSON.stringify((await Promise.allSettled(moves)).map((each) => each.value ?? each.reason.message)));
    """
    done = subprocess.run(["node", "--input-type=module"], input=script, capture_output=True, text=True, check=True)
    first, lacking, long, last = json.loads(done.stdout)
    assert first == last == replies(question(view))[0]["move"] and "lacks" in lacking and "limit" in long
