"""`advise` on a typed position."""

import random
import shlex

import pytest
from helpers import EVERY_GAME, cli, cli_json, rule_sets, sized, some_games
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

import manpan
from manpan.studies.advise.study import typed_question

every_game = pytest.mark.parametrize("game", EVERY_GAME)
LEADS = ("play", "shake", "bomb", "spend_flip")
RARE = {
    "gukjin": "choose",
    "chongtong_continue": True,
    "chongtong_continue_multiplier": 3,
    "joker_chongtong": "any_turn",
    "joker_steals": True,
    "two_card_bomb": "plain",
    "counter_go_multiplier": 2,
    "target_score": 2,
    "bankroll": 9000,
}
COUNTED = ("jjoks", "ttadaks", "sweeps", "steals")
ROOMS = {
    "matgo": RARE | {"push": "pot", "floor_four": "dealer_wins", "refills": 2},
    "gostop": RARE,
    "hoola": {"battle": True, "thank_you_bak": True, "seven_pairs": True, "bankroll": 3000},
}


def from_seat(view, by_seat):
    return [*by_seat[view.seat :], *by_seat[: view.seat]]


def sides(name, values, own=None):
    theirs = [" ".join(each) if isinstance(each, tuple) else each for each in values[1:]]
    return {own or name: values[0], f"opponent_{name}": theirs if len(theirs) > 1 else theirs[0]}


def visible(game, view):
    """The cards on the table, and the question."""
    if game == "hoola":
        cards = {name: getattr(view, name) for name in ("hand", "discards", "offered")}
        return cards | {"meld": [*map(" ".join, view.melds)], "question": view.question.replace("stop", "draw")}
    typed = {name: getattr(view, name) for name in ("hand", "floor", "played", "flipped", "question")}
    return typed | sides("captured", from_seat(view, view.captured))


def all_of_hwatu(match):
    view, board, pack = match.view, match._stepper.view.board, match._stepper.game.pack
    seats = from_seat(view, range(len(view.balances)))
    names = dict(zip(seats, ("you", "opponent") if len(seats) == 2 else ("you", "next", "last"), strict=True))
    turns = []
    for event in view.history:
        if event.event in LEADS and not (event.card or "").startswith("j"):
            turns.insert(0, [])
        if event.event in ("play", "shake", "flip") and event.card in view.floor and event.card[0] != "j":
            turns[0].append(event.card)
    typed = {
        "dealer": names[view.dealer],
        "go_order": [names[event.seat] for event in view.history if event.event == "go"],
        "gukjin": ("best", "undecided", "animal", "pi")[board.gukjin],
        "mission": match.scenario()["rounds"][-1].get("mission"),
        "steals": 0 if view.question in ("go", "push") else int(board.claims),
        "buried": [
            " ".join([*pack.spell(jokers), pack.spell(board.floor & 15 << 4 * month)[0]])
            for month, jokers in enumerate(board.buried)
            if jokers
        ],
        "recent": [*map(" ".join, turns[:3])],
        "refills_used": from_seat(view, view.refills_used),
        **{name: getattr(view, name) for name in ("carry", "pot", "continued", "rounds_left")},
    }
    if view.question == "push":
        typed["outcome"] = match._stepper.outcome()["outcome"]
    for name, by_seat in {
        **{name: getattr(view, name) for name in ("shakes", "flips", "ppeoks")},
        **{name: [*map(pack.spell, board[name])] for name in ("led", "passed")},
        "go_score": view.go_scores,
        "shown": view.shown_by,
        "bombs": view.counted_bombs,
        "plain_bombs": (board.bombs - board.counted_bombs).tolist(),
    }.items():
        typed |= sides(name, from_seat(view, by_seat))
    piles = [tuple(card for card in cards if card[0] != "j") for cards in view.piles]
    return typed | sides("piles", from_seat(view, piles), "own_piles")


def all_of_hoola(match):
    view, claimed_from = match.view, int(match._stepper.view.board.claimed_from)
    last = {event.seat: event.card for event in view.history if event.event == "discard"}
    own, *others = from_seat(view, [last.get(seat, "none") for seat in range(len(view.balances))])
    typed = {
        "seat": view.seat,
        "hand_sizes": from_seat(view, view.hand_sizes)[1:],
        "turn": view.turns[view.seat] + (view.question == "claim"),
        "opponent_turns": from_seat(view, view.turns)[1:],
        "registered_turn": view.registered[view.seat],
        "meld_owners": view.meld_owners,
        "last_discard": own,
        "opponent_last_discards": others,
    }
    if view.question == "claim":
        return typed | {"discarder": "none" if view.discarder is None else view.discarder}
    return typed | {"claimed_from": "none" if claimed_from < 0 else claimed_from}


def as_keywords(flags):
    words, typed = shlex.split(flags), {}
    for flag, value in zip(words[::2], words[1::2], strict=True):
        name = flag[2:].replace("-", "_")
        typed.setdefault(name, []).append(value)
    return {name: values if values[1:] else values[0] for name, values in typed.items()}


def check(game, rules, match, player):
    """With a player, compare the values too."""
    view, cards = match.view, visible(game, match.view)
    stated = cards | (all_of_hoola if game == "hoola" else all_of_hwatu)(match)
    counted = ("sets", "runs", "lone_sevens", "layoffs", "claims") if game == "hoola" else COUNTED
    stated["fact"] = {
        key: value
        for name in ("wins_before", "losses_before", *counted)
        for key, value in sides(name, from_seat(view, getattr(view, name))).items()
    }
    stated["balances"] = from_seat(view, view.balances)
    cards["rules"] = rules
    guessed = typed_question(game, cards)
    assert guessed.assumed.warning is None
    again = typed_question(game, cards | as_keywords(guessed.assumed.defaults[0]))
    assert again.position.view.tobytes() == guessed.position.view.tobytes()
    assert typed_question(game, {"rules": rules, **stated}).position.moves == view.moves
    if player:
        # The round's number seeds the deals after a push, and a typed round is the first.
        scenario = match._stepper.scenario()
        scenario["start"]["round"], scenario["match_rounds"] = 0, view.rounds_left + 1
        size = {"rollouts": 12, "seed": 3, "player": player}
        assert (
            manpan.advise(game, rules=rules, **stated, **size).data["moves"]
            == manpan.advise(scenario, **size).data["moves"]
        )


def positions(game, rules, seed, rounds):
    match, dice = manpan.Match(game, rules=rules, seed=seed, match_rounds=rounds), random.Random(seed)
    while not match.over:
        yield match
        match.play(dice.choice(match.view.moves) if dice.random() < 0.4 else match.suggest("heuristic"))


@pytest.mark.slow
@some_games("gostop", "hoola")
@settings(max_examples=sized(4, soak=8), phases=[Phase.generate])  # Shrinking a whole match takes minutes.
@given(data=st.data())
@pytest.mark.usefixtures("without_adapting")
def test_a_typed_position_has_the_values_of_its_scenario_under_any_rules(game, data):
    rules, seed = data.draw(rule_sets(game)), data.draw(st.integers(0, 10**9))
    by_playouts = "expert" if game == "hoola" else "expert:endgame=0"  # The solver reads a scenario's history.
    for number, match in enumerate(positions(game, rules, seed, 2), seed):
        if number % 3 == 0 or match.view.question not in ("lead", "lay", "draw"):
            check(game, rules, match, {0: by_playouts, 6: "heuristic"}.get(number % 12))


@pytest.mark.slow
@every_game
def test_every_kind_of_question_can_be_typed(game):
    wanted = {
        "matgo": {"lead", "take", "go", "gukjin", "chongtong", "push"},
        "gostop": {"lead", "take", "go", "gukjin", "chongtong"},
        "hoola": {"lay", "draw", "stop", "claim"},
    }[game]
    counts = dict.fromkeys(wanted, 0)
    for seed in range(200):
        for match in positions(game, ROOMS[game], seed, 4):
            if counts[question := match.view.question] <= min(seed, 5):
                counts[question] += 1
                check(game, ROOMS[game], match, "expert")
        if min(counts.values()) >= 2 and seed > 5:
            return
    pytest.fail(f"Too few positions: {counts}")


BOTH_WENT = (
    "gostop --rule counter_go_multiplier=2 --hand '11g 11p1' --floor '1p2 5r 6a 9p1' "
    "--captured '1g 1r 3p1 4p1 4p2 5p1 5p2 6p1 8g 8a 10r 10p1 12g 12a 12r 12d j2' "
    "--opponent-captured '2a 2r 3r 6p2 8p1 8p2' --opponent-captured '3g 3p2 7a 7r 7p1 7p2 9a 9p2 j2b j3' "
    "--question go --goes 1 --opponent-goes 0,1"
)
EITHER_GUKJIN = (
    "matgo --preset hangame-like --hand '3p2 4r 4p2 8g' --floor '5a 11d' "
    "--captured '1g 1r 1p1 1p2 2r 2p2 3g 3r 6a 6r 6p1 6p2 9a 9r 9p1 9p2 11g 11p1' "
    "--opponent-captured '4a 4p1 5r 5p1 7a 7r 7p1 7p2 10r 10p1 12a 12r j2' --question go"
)
ONLY_AS_PI = (
    "matgo --preset hangame-like --hand '6a 10a' --floor '4p2 7a' "
    "--captured '1g 1r 1p1 1p2 2a 2p1 2p2 3p2 7r 7p2 8g 8p1 9a 9r 9p1 9p2 10r 10p2 11g 11d' "
    "--opponent-captured '2r 3g 3r 3p1 4a 4r 5a 5r 5p1 5p2 8a 8p2 11p1 11p2 12g 12a 12r 12d j2' --question go"
)
ONLY_AS_ANIMAL = (
    "matgo --rule gukjin=choose --rule target_score=1 --hand '1g 1r' --captured '5a 6a 7a 9a 10a' --question go"
)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("words", "stop", "assumed"),
    [
        (BOTH_WENT, 5000, "--go-order last,you"),
        (f"{BOTH_WENT} --go-order you,last", 2500, "--opponent-go-score 0,3"),
        (EITHER_GUKJIN, 3200, "--gukjin pi"),
        (f"{EITHER_GUKJIN} --gukjin animal", 1400, "--goes 0"),
        (f"{EITHER_GUKJIN} --balances 9000,2000", 2000, "--carry 1"),
        (ONLY_AS_PI, 800, "--gukjin pi"),
        (ONLY_AS_ANIMAL, 100, "--gukjin animal"),
    ],
)
def test_a_stop_is_priced_by_the_stated_facts_or_the_likeliest(words, stop, assumed):
    found = cli_json("advise", *shlex.split(words), "--rollouts", 2)
    assert {each["move"]: each["money"]["value"] for each in found["moves"]}["stop"] == stop
    assert assumed in found["assumed"][0]


def test_hoola_infers_a_first_turn_and_a_small_hands_last_discard():
    melds = ["Th Td Tc", "7d", "7h", "8s 9s Ts"]
    found = typed_question("hoola", {"hand": "Ah 2h 8h 4d 8d", "meld": melds, "discards": "4s", "hand_sizes": "7,3,6"})
    assert found.position.view.board.fresh and "--opponent-last-discards none,4s,none" in found.assumed.defaults[0]


@pytest.mark.slow
def test_typed_advice_states_its_defaults_and_prices_a_stop():
    found = cli_json("advise", "훌라", "--hand", "7h", "--meld", "4h 5h 6h", "--rollouts", 50)
    assert found["best"] in ("add 7h 4h", "meld 7h", "discard 7h") and "--hand-sizes 7,7,7" in found["assumed"][0]
    found = manpan.advise(
        "matgo", hand="2a 5p1", captured="1g 3g 8g", question="go", shakes=1, rules={"target_score": 3}
    )
    money = {each["move"]: each["money"]["value"] for each in found.data["moves"]}
    assert money["stop"] == 3 * 2 * 2 * 100 and "count as unseen" in found.findings[0]


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("matgo --hand '1g 2a' --floor '1g 3g'", "1g (1광) is in both --hand and --floor"),
        ("matgo --hand 13g", "13g"),
        ("matgo --hand j2b", "leave j2b out"),
        ("matgo --hand 2a --floor '1g 1r 1p1 1p2'", "1g (1광)"),
        ("matgo --hand 2a --floor j2", "j2"),
        ("matgo --hand 2a --question go", "score 0"),
        ("matgo --hand 2a --flipped 3g", "3g"),
        ("matgo --hand '1g 2a 3g 4a 5a 6a 7a 8a 9a 10a 11g'", "come to 11"),
        ("matgo --hand '1g 2a 3g 4a 5a 6a 7a 8a 9a 10a' --floor '1r 2r 3r 4r 5r 6r 7r' --captured 12g", "12g"),
        ("hoola --hand '2s 3s' --meld '4s 5s 9s'", "9s"),
        ("hoola --hand '2s 3s' --discards 2s", "2s"),
        ("hoola --hand '2s 3s' --offered Kh", "Kh"),
        ("hoola --hand '2s 3s' --hand-sizes 1,2", "3 numbers"),
        ("hoola --hand '2s 3s' --registered no", "until it registers"),
        ("hoola --hand '2s 3s 4d 5d 6d 7d 8d 9d' --meld '4s 5s 6s' --hand-sizes 7,7,6", "2 more cards"),
        (f"{ONLY_AS_PI} --gukjin animal", "score 6"),
        (f"{BOTH_WENT} --go-order you", "once for each go"),
        (f"{BOTH_WENT} --go-score 4", "--go-score does not fit"),
        (f"{BOTH_WENT} --gukjin pi", "only be: best"),
        (f"{BOTH_WENT} --pot 1", "--pot"),
        (f"{EITHER_GUKJIN} --balances 12,500", "mark thousands"),
        (f"{EITHER_GUKJIN} --pot 7", "push=pot"),
        (f"{EITHER_GUKJIN} --outcome stop", "--question push"),
        (f"{EITHER_GUKJIN} --opponent-led '7a 7r 7p1 7p2'", "ended the round"),
        (f"{EITHER_GUKJIN} --opponent-shown 8g", "8g"),
        (f"{EITHER_GUKJIN} --recent 5a --recent 5a", "5a"),
        ("matgo --hand 2a --question chongtong", "four cards"),
        ("matgo --hand 2a --question gukjin", "9a"),
        ("matgo --hand 2a --floor '1g 1r 1p1' --own-piles 1g --ppeoks 0", "each of its piles"),
        ("hoola --hand '2s 3s' --last-discard Kh", "Kh"),
        ("hoola --hand '2s 3s' --offered 4s --discarder 1", "seat before yours"),
        ("hoola --hand '2s 3s' --turn 2 --registered-turn 3", "no later than"),
        ("hoola --hand '2s 3s' --meld '4s 5s 6s' --hand-sizes 7,7,7 --meld-owners 1", "owns a meld"),
        ("--hand 1g", "starts with its game"),
    ],
)
def test_an_impossible_position_is_refused(words, said):
    assert said in cli("advise", *shlex.split(words), code=2).stderr
