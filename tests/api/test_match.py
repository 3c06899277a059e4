"""`manpan.Match`, and the view that it gives."""

import copy
import json
import pickle
import random
from collections import Counter
from itertools import combinations

import pytest
from helpers import EVERY_GAME, ROOT, each_once, quick_run, rule_sets, sized, table
from hypothesis import given, settings
from hypothesis import strategies as st

import manpan
from manpan.games.registry import find_game

SPECS = ["random", "greedy", "heuristic", "expert", "expert:mistakes=0.5"]
every_game = pytest.mark.parametrize("game", EVERY_GAME)


def questions(match, seed=0):
    dice = random.Random(seed)
    while not match.over:
        yield match.view
        match.play(dice.choice(match.view.moves))


def finished(match, spec="greedy"):
    while not match.over:
        match.play(match.suggest(spec))
    return match


@pytest.mark.slow
@pytest.mark.parametrize(("game", "spec"), each_once(EVERY_GAME, SPECS))
def test_driven_by_suggest_it_has_the_results_of_a_run(game, spec):
    options = {"game": game, "rules": {"bankroll": 3000, "refills": 1, "fee_percent": 7}, "seed": 5, "match_rounds": 12}
    quick_run("out", players=spec, matches=4, **options)
    for number in range(4):
        match = finished(manpan.Match(match=number, **options), spec)
        assert match.rounds == manpan.replay("out", number, story=False)[0].rounds
        assert match.scenario() == manpan.scenarios("out", number)[0]
        assert match.balances == table("out", "seats").filter(match=number)["balance"][-len(match.balances) :].to_list()
        assert (match.seat, match.view.moves) == (None, [])


@pytest.mark.slow
@every_game
@settings(max_examples=sized(6, soak=15))
@given(data=st.data())
def test_resampling_keeps_the_view_and_gives_a_round_that_could_have_happened(game, data):
    seed = data.draw(st.integers(0, 10**9))
    match = manpan.Match(game, rules=data.draw(rule_sets(game)), seed=seed, match_rounds=2)
    for number, view in enumerate(questions(match, seed)):
        for other in (match.resample(number), manpan.Match.from_view(view, number)):
            assert other.view.to_json() == view.to_json()
            if number % 9 == 0:
                scenario = other.scenario()
                assert sorted(scenario["rounds"][-1]["deck"]) == sorted(match.scenario()["rounds"][-1]["deck"])
                assert manpan.replay(scenario, story=False)[0].next == {"seat": view.seat, "moves": view.moves}
                assert manpan.replay(finished(other).scenario(), story=False)[0].rounds == other.rounds


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "rules", "secret"),
    [
        ("matgo", {"chongtong_continue": True, "joker_chongtong": "any_turn"}, "continue"),
        ("hoola", {"battle": True}, "pass"),
    ],
)
def test_resampling_copes_with_secret_answers(game, rules, secret):
    met = 0
    for seed in range(600 if game == "matgo" else 20):
        match, since = manpan.Match(game, rules=rules, seed=seed, match_rounds=1), False
        for view in questions(match, seed):
            if since := since or secret in view.moves:
                met += 1
                assert match.resample(met).view.to_json() == view.to_json()
    assert met > 30


def hand_of(match, seat):
    return match._stepper.game.pack.spell(match._stepper.state.hands[seat])


@pytest.mark.parametrize(("game", "rules"), [("matgo", {"chongtong_points": 0}), ("hoola", {"players": 2})])
def test_every_hidden_hand_that_fits_comes_up_about_equally_often(game, rules):
    def late():
        for seed in range(1000):
            match = manpan.Match(game, rules=rules, seed=seed, match_rounds=1)
            for view in questions(match, seed):
                shaken = any(event.event == "shake" for event in view.history)
                if view.hand_sizes[1 - view.seat] == 2 and len(view.unseen) in (5, 6) and not shaken:
                    return match

    match = late()
    hands = Counter(hand_of(match.resample(seed), 1 - match.seat) for seed in range(1500))
    assert set(hands) == set(combinations(match.view.unseen, 2))
    assert max(hands.values()) < 1.7 * min(hands.values())


@every_game
def test_a_resampled_match_knows_nothing_of_the_hidden_cards_or_later_deals(game):
    match = manpan.Match(game, seed=1, match_rounds=3)
    twin = match.resample(7)
    assert finished(match.resample(2)).scenario() == finished(twin.resample(2)).scenario()
    decks = [[each["deck"] for each in finished(one).scenario()["rounds"]] for one in (match, twin)]
    assert all(one != other for one, other in zip(*decks, strict=True))


@every_game
@pytest.mark.parametrize(
    "duplicate", [manpan.Match.copy, copy.copy, copy.deepcopy, lambda it: pickle.loads(pickle.dumps(it))]
)
def test_a_copy_shares_nothing(game, duplicate):
    match = manpan.Match(game, seed=3, match_rounds=4)
    while len(match.rounds) < 2:
        match.play(match.suggest("random"))
    before = copy.deepcopy((match.view.to_json(), match.rounds, match.scenario()))
    other = finished(duplicate(match), "random")
    ending = copy.deepcopy(other.rounds)
    other.rounds[0]["balances"].clear()
    match.view.moves.clear()
    assert (match.view.to_json(), match.rounds, match.scenario()) == before
    assert finished(match, "random").rounds == ending


@every_game
def test_an_illegal_move_changes_nothing(game):
    match = manpan.Match(game, seed=1, match_rounds=1)
    before = pickle.dumps(match)
    for move in ("settle", "blast", "play 99x", "", None, 3, ["draw"]):
        with pytest.raises(manpan.InputError):
            match.play(move)
    assert pickle.dumps(match) == before
    for act in (finished(match).resample, match.suggest, lambda: match.play("stop"), lambda: match.from_view({})):
        with pytest.raises(manpan.InputError):
            act()


@pytest.mark.parametrize(
    "bad", [{"game": "poker"}, {"preset": "none"}, {"rules": {"x": 1}}, {"rules": 3}, {"seed": -1}, {"match_rounds": 0}]
)
def test_bad_arguments_are_refused(bad):
    with pytest.raises(manpan.InputError):
        manpan.Match(**bad)


@pytest.mark.parametrize("bad", [{"rules": "fee_percent=5"}, {"rules": ["fee_percent=5"]}, {"preset": 3}])
@pytest.mark.parametrize(
    ("function", "more"),
    [("Match", {}), ("rules", {}), ("score", {"loser": ["2s"]}), ("advise", {"hand": "2s"}), ("env", {})],
)
def test_every_function_refuses_rules_of_the_wrong_type(function, more, bad):
    with pytest.raises(manpan.InputError, match=f"{next(iter(bad))} must be"):
        getattr(manpan, function)("hoola", **more, **bad)


@pytest.mark.slow
def test_suggest_takes_files_and_classes_and_tells_a_class_of_each_round():
    heard = []

    class Listener:
        def __call__(self, view, rng):
            return view.moves[-1]

        def round_over(self, seat, result):
            heard.append((id(self), seat, result["balances"]))

    match = finished(manpan.Match(seed=1, match_rounds=3), Listener)
    assert [each for _, seat, each in heard if seat] == [each["balances"] for each in match.rounds]
    assert len({(who, seat) for who, seat, _ in heard}) == 2
    for spec in (f"{ROOT}/configs/matgo/my_bot.py:my_bot", f"{ROOT}/configs/matgo/bold.toml"):
        quick_run(out := spec[-3:], players=spec, matches=1, match_rounds=3, jobs=1)
        assert finished(manpan.Match(seed=1, match_rounds=3), spec).rounds == manpan.replay(out, 0)[0].rounds
    with pytest.raises(manpan.StrategyError, match="ZeroDivisionError"):
        manpan.Match(seed=1).suggest(lambda view, rng: 1 / 0)


@every_game
def test_a_view_turns_into_json(game):
    match = manpan.Match(game, seed=2, match_rounds=3)
    for view in questions(match):
        fields = view.to_json()
        assert fields == json.loads(json.dumps({name: getattr(view, name) for name in dir(view) if name != "rules"}))
        assert (view.round, view.rounds_left) == (len(match.rounds), 2 - len(match.rounds))


def test_matgos_view_agrees_with_its_history():
    met = Counter()
    for view in questions(manpan.Match(seed=1, rules={"bankroll": 10**9}, match_rounds=150)):
        flips, scores, piles, flipped = [0, 0], [0, 0], [set(), set()], None
        for event, seat, card, value in view.history:
            flipped = card if event == "flip" else flipped
            if event in ("bomb", "spend_flip"):
                flips[seat] += value - 1 if event == "bomb" else -1
            elif event == "go":
                scores[seat] = value
            elif event == "ppeok":
                piles[seat] |= {each for each in view.floor if month(each) == month(flipped)}
        assert (list(view.flips), list(view.go_scores)) == (flips, scores)
        assert [{card for card in pile if month(card)} for pile in view.piles] == piles
        assert {card for pile in view.piles for card in pile if not month(card)} == {
            c for c in view.floor if not month(c)
        }
        met.update(flips=any(flips), scores=any(scores), piles=any(piles))
    assert min(met.values()) > 20


def month(card):
    return find_game("matgo").pack.names.index(card) // 4 + 1 if card[0] != "j" else 0


def test_hoolas_view_says_who_laid_each_meld():
    for view in questions(manpan.Match("hoola", seed=1, match_rounds=10)):
        owners = {event.value: event.seat for event in view.history if event.event in ("meld", "claim")}
        discarders = [event.seat for event in view.history if event.event == "discard"]
        assert (view.meld_owners, view.discarder) == (tuple(owners.values()), [None, *discarders][-1])
