"""What every registered game must do. A new game passes this file unchanged."""

import os
import random
import subprocess
import sys
import tempfile

import polars as pl
import pytest
from helpers import EVERY_GAME, cli, dealt, legal_moves, quick_run, rule_sets, sized, some_games, start, table
from hypothesis import given, settings
from hypothesis import strategies as st

import manpan
from manpan.engine.core.control import Slot
from manpan.engine.settings.stakes import STAKES
from manpan.engine.stepper import Stepper
from manpan.games.registry import find_game
from manpan.kernel.record import Stream
from manpan.players.spec import parse_player

every_game = pytest.mark.parametrize("game", EVERY_GAME)
SPECS = [
    "random",
    "random",
    "greedy",
    "heuristic",
    "search:rollouts=4",
    "expert",
    "expert:mistakes=1",
    "expert:rollouts=4",
]


@pytest.mark.slow
@pytest.mark.usefixtures("without_adapting")
@every_game
@settings(max_examples=sized(15, soak=40))
@given(data=st.data())
def test_cards_and_money_are_conserved_and_the_events_rebuild_the_match(game, data):
    found, changes = find_game(game), data.draw(rule_sets(game))
    rules = found.rules.defaults() | changes
    players = [data.draw(st.sampled_from(SPECS)) for _ in range(found.seats(rules))]
    bankrolls = data.draw(st.none() | st.tuples(*[st.integers(1, 10**12) | st.integers(1, 5000)] * len(players)))
    with tempfile.TemporaryDirectory() as folder:
        quick_run(
            folder,
            game=game,
            rules=changes,
            players=players,
            bankrolls=bankrolls,
            matches=3,
            match_rounds=6,
            seed=data.draw(st.integers(0, 2**53 - 1)),
        )
        rounds, seats, events = (table(folder, name) for name in ("rounds", "seats", "events"))
        replays = manpan.replay(folder, "0-2", story=False)
        if data.draw(st.integers(0, 5)) == 5:
            assert manpan.verify(folder).problems == []

    totals = seats.group_by("match", "round", maintain_order=True).agg("balance", net=pl.col("net").sum())
    assert set(totals["net"] + rounds["fee"]) == {0}
    assert (
        min(seats["balance"].min(), rounds["fee"].min(), rounds["unpaid"].min()) >= 0
        and rounds["unpaid"].max() <= 10**18
    )
    made = seats.group_by("match", "round", maintain_order=True).agg(pl.col("refill").sum()).with_columns(rounds["fee"])
    opening = sum(bankrolls) if bankrolls else rules["bankroll"] * len(players)
    in_the_room = made.select((pl.col("refill") - pl.col("fee")).cum_sum().over("match") + opening).to_series()
    assert totals["balance"].list.sum().to_list() == in_the_room.to_list()
    pack = found.pack.spell(found.engine.cards_in_pack(found.new_state(rules, 1).visible))
    from_the_pack = events.filter(
        pl.col("event").is_in([found.names["event"][code] for code in found.notation.PACK_EVENTS])
    )
    assert from_the_pack.group_by("match", "round").agg(pl.col("card").sort())["card"].to_list() == [
        sorted(pack)
    ] * len(rounds)

    assert [(replay.error, replay.next) for replay in replays] == [(None, None)] * 3
    rebuilt = [
        (each["outcome"], each["winner"], each["points"], each["balances"])
        for replay in replays
        for each in replay.rounds
    ]
    assert rebuilt == rounds.select("outcome", "winner", "points", totals["balance"]).rows()


def questions(game, seed, rules):
    """Each question of a round played at random."""
    found, dice, state = find_game(game), random.Random(seed), dealt(game, seed, rules)
    while state.visible.question:
        yield state
        found.engine.apply(state, dice.choice(legal_moves(found, state.visible)))


@pytest.mark.slow
@every_game
@settings(max_examples=sized(15, soak=40))
@given(data=st.data())
def test_every_card_is_in_exactly_one_place_at_every_question(game, data):
    found, changes = find_game(game), data.draw(rule_sets(game))
    places = {"hand", "floor", "unseen", "shown", "played", "flipped", "captured", "melds", "offered", "discards"}
    for state in questions(game, data.draw(st.integers(0, 10**9)), changes):
        view = Stepper(found, changes, state).seen()
        piles = [getattr(view, name) for name in places & set(dir(view))]
        cards = [card for pile in piles for each in pile for card in (each if isinstance(each, tuple) else [each])]
        assert sorted(cards) == sorted(found.pack.spell(sum(state.pack[: state.pack_size])))
        hidden = (
            sum(state.pack[state.top : state.pack_size]) + sum(state.hands[: state.visible.seats]) - state.visible.hand
        )
        assert set(found.pack.spell(hidden)) == {*view.unseen, *getattr(view, "shown", ())}


def with_hidden_cards_swapped(game, state, moves, dice):
    """The same round with the asked seat's unseen cards dealt otherwise, or None if that changes the play."""
    compiled, seat = game.compiled, state.visible.seat
    unseen = [game.pack.card(name) for name in Stepper(game, {}, state).seen().unseen]
    swapped = dict(zip(unseen, dice.sample(unseen, len(unseen)), strict=True))
    twin = game.state.copy_of(moves[0])
    twin.pack[: state.pack_size] = [swapped.get(card, card) for card in state.pack[: state.pack_size].tolist()]
    compiled.flow.open_round(twin)
    for mover, move in moves[1:]:
        if not twin.visible.question or twin.visible.seat != mover or move not in legal_moves(game, twin.visible):
            return None
        game.engine.apply(twin, move)
    return twin if (twin.visible.question, twin.visible.seat) == (state.visible.question, seat) else None


@pytest.mark.slow
@every_game
def test_no_peeking(game):
    found, dice = find_game(game), random.Random(1)
    compared = 0
    specs = "random greedy heuristic search:rollouts=30 expert expert:mistakes=0.5 expert:rollouts=30"
    specs += " expert:endgame=4" if found.longest_endgame else ""
    players = [parse_player(found, spec) for spec in specs.split()]
    assert {player.strategy.base for player in players} == set(found.strategies)
    for seed in range(sized(8, soak=40)):
        rules = dict(dice.choice(list(found.presets.values())))
        state = dealt(game, seed, rules)
        moves = [found.state.copy_of(state)]
        while state.visible.question:
            twin = with_hidden_cards_swapped(found, state, moves, dice)
            if twin is not None and twin.pack.tolist() != state.pack.tolist():
                compared += 1
                one, other = (Stepper(found, rules, each).seen() for each in (state, twin))
                assert (repr(one), one.history) == (repr(other), other.history)
                for player in players:
                    seated = player.seat(found, found.rules.defaults() | rules, slot := Slot.new(), state)
                    answers = {seated.choose(each.visible, slot.parameters, Stream.new()) for each in (state, twin)}
                    assert len(answers) == 1 and answers <= set(legal_moves(found, state.visible))
            moves.append((state.visible.seat, dice.choice(legal_moves(found, state.visible))))
            found.engine.apply(state, moves[-1][1])
    assert compared > sized(100, soak=300)


@pytest.mark.slow
@every_game
def test_an_imagined_world_fits_all_that_is_public(game):
    found, dice, hands = find_game(game), Stream.new(), set()
    for seed in range(30):
        for state in questions(game, seed, {}):
            world, seats = found.state.new(), state.visible.seats
            found.parts.hidden.deal_hidden_cards(state.visible, dice, world)
            assert world.visible.tobytes() == state.visible.tobytes()
            assert [int(hand).bit_count() for hand in world.hands[:seats]] == [
                int(hand).bit_count() for hand in state.hands[:seats]
            ]
            assert (
                len({sum(each.hands[:seats]) + sum(each.pack[each.top : each.pack_size]) for each in (state, world)})
                == 1
            )
            shown = found.pack.parse(getattr(Stepper(found, {}, state).seen(), "shown", ()))
            assert sum(world.hands[:seats]) & shown == shown
            hands.add(tuple(world.hands) == tuple(state.hands))
    assert False in hands


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "rules", "secret"),
    [("matgo", {"chongtong_continue": True}, "continue"), ("hoola", {"battle": True}, "pass")],
)
def test_secret_answers_and_drawn_cards_stay_out_of_the_history(game, rules, secret):
    found, asked = find_game(game), 0
    for seed in range(150):
        for state in questions(game, seed, rules):
            view = Stepper(found, rules, state).seen()
            asked += secret in view.moves
        assert not [event for event in view.history if event.event == secret or (event.event == "draw" and event.card)]
    assert asked


@every_game
def test_declarations_hang_together(game):
    found = find_game(game)
    catalogue = found.catalogue(found.rules.defaults())
    assert {name for section in found.sheet().values() for name in section} | {*STAKES} == set(found.rules.fields)
    assert {setting.shown_by for setting in found.rules.declared().values()} - {None} <= catalogue.scalars.keys()
    assert found.presets.keys() == found.preset_help.keys()
    for name, setting in found.rules.declared().items():
        assert setting.parse(name, setting.default) == setting.default and setting.korean
        assert setting.instead is None or setting.parse(name, setting.instead) != setting.default
    for changes in found.presets.values():
        assert found.rules.parse(changes, "setting") == changes
    for changes in found.styles.values():
        assert found.strategies["heuristic"].parameters.parse(changes, "parameter") == changes


@pytest.mark.slow
@some_games("gostop")
def test_one_game_never_imports_another_and_a_setting_never_recompiles(game, tmp_path):
    quick_run(tmp_path / "warm", game=game, rounds=1, players="heuristic")
    script = f"""
import sys, manpan
from numba.core import event
with event.install_recorder("numba:compile") as compiled:
    for preset in manpan.rules({game!r})["presets"]:
        manpan.run(game={game!r}, preset=preset, players="heuristic", rounds=10, seed=1, no_report=True)
print(len(compiled.buffer), *{{name.split(".")[2] for name in sys.modules if name.startswith("manpan.games.")}})
"""
    compiled, *imported = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert (compiled, set(imported) & set(EVERY_GAME)) == ("0", {game})


@pytest.mark.slow
@pytest.mark.parametrize("game", sized([game for game in EVERY_GAME if game != "gostop"], soak=EVERY_GAME))
def test_no_index_is_ever_out_of_bounds(game):
    """Compiled code checks none, unless asked. The cache keeps the checked code apart.

    Each game is compiled a second time for this. Go-Stop has Matgo's engine, so it waits for the soak.
    """
    script = """
import sys, manpan
game = sys.argv[1]
sizes = {"random": 200, "heuristic": 200, "expert:mistakes=1": 30, "search:rollouts=8": 5, "expert:rollouts=8": 5}
for preset in sys.argv[2:]:
    for player, matches in sizes.items():
        manpan.run(game=game, preset=preset, players=player, matches=matches, seed=1, no_report=True, jobs=1)
"""
    presets = list(find_game(game).presets)
    done = subprocess.run(
        [sys.executable, "-c", script, game, *sized(presets[-1:], soak=presets)],
        env={**os.environ, "NUMBA_BOUNDSCHECK": "1"},
        capture_output=True,
        text=True,
    )
    # numba only prints an error that it cannot raise through a function pointer.
    assert (done.returncode, "IndexError" in done.stderr) == (0, False), done.stderr


@pytest.mark.slow
def test_code_compiles_without_a_cache_that_can_be_written():
    process = start("score", "hoola", "--loser", "7s", env={**os.environ, "MANPAN_CACHE_DIR": os.devnull})
    assert process.communicate()[0] == cli("score", "hoola", "--loser", "7s").stdout
