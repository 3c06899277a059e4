"""The endgame solver, against brute force, and the commands that use it."""

import io
from collections import defaultdict
from functools import cache
from itertools import permutations

import pytest
from helpers import cli, cli_json, quick_run, sized

import manpan
from manpan.analysis.playouts import solved_gains
from manpan.engine.stepper import Stepper
from manpan.games.registry import find_game
from manpan.games.rulebook import changed_rules, preset_rules
from manpan.players.adviser import Adviser
from manpan.players.spec import parse_player

pytestmark = pytest.mark.slow


class Table:
    """Rounds in which `expert` has every seat."""

    def __init__(self, game, preset, changes):
        self.game = find_game(game)
        self.rules = changed_rules(self.game, changes, preset_rules(self.game, preset))

    def dealt(self, seed, pack=None):
        position = Stepper.opened(self.game, self.rules, 1)
        position.state.match_key = seed
        self.game.engine.shuffle(position.state)
        position.state.pack[:] = position.state.pack if pack is None else pack
        self.game.compiled.flow.open_round(position.state)
        position.look()
        return position

    @cache  # noqa: B019
    def adviser(self):
        return Adviser(parse_player(self.game, "expert"), self.dealt(0))

    def answer(self, position):
        return self.adviser().move(position, 0)[0]

    def worlds(self, seed, position, moves):
        """Every way to deal the unseen cards that leads to the same view, if the others answer as `expert` does."""
        pack, seat = self.dealt(seed).state.pack.tolist(), position.seat
        unseen = [self.game.pack.card(name) for name in position.seen().unseen]
        for order in permutations(unseen):
            swapped = dict(zip(unseen, order, strict=True))
            world = self.dealt(seed, [swapped.get(card, card) for card in pack])
            for move in moves:
                if move not in world.codes or (world.seat != seat and self.answer(world) != move):
                    break
                world.look(move)
            else:
                if world.view_memory.tobytes() == position.view_memory.tobytes():
                    yield world

    def total(self, worlds, seat, move):
        """The seat's final balances, summed over worlds that it cannot tell apart, if it plays its best afterwards."""
        total, alike = 0, defaultdict(list)
        for world in map(Stepper.copy, worlds):
            world.look(move)
            while world.moves and world.seat != seat:
                world.look(self.answer(world))
            if world.moves:
                alike[world.view_memory.tobytes()].append(world)
            else:
                total += world.balances[seat]
        return total + sum(max(self.total(same, seat, code) for code in same[0].codes) for same in alike.values())


@pytest.mark.parametrize(
    ("game", "preset", "changes"),
    [("matgo", "plain", {}), ("matgo", "standard", {"target_score": 15}), ("gostop", "plain", {"target_score": 7})],
)
def test_the_solver_agrees_with_brute_force(game, preset, changes):
    table, checked, uncertain = Table(game, preset, changes), 0, 0
    solver = parse_player(table.game, "expert:endgame=4")
    for seed in range(sized(40, soak=400)):
        position, moves, is_secret = table.dealt(seed), [], False
        while position.moves:
            seat, unseen = position.seat, len(position.seen().unseen)
            # What an opponent held before it led a joker is not read, so the solver is not exact about those hands.
            if len(position.codes) > 1 and unseen <= 6 and not is_secret and (gains := solved_gains(position, solver)):
                worlds = list(table.worlds(seed, position, moves))
                means = [table.total(worlds, seat, code) / len(worlds) for code in position.codes]
                assert gains == pytest.approx([mean - position.balances[seat] for mean in means], abs=1e-4)
                checked, uncertain = checked + 1, uncertain + any(gain % 100 for gain in gains)
            moves.append(table.answer(position))
            is_secret |= any(not card[0].isdigit() for card in position.spell(moves[-1]).cards)
            position.look(moves[-1])
    assert checked >= 5 and uncertain


@pytest.mark.parametrize("game", ["matgo", "gostop"])
def test_it_changes_only_the_last_flips(game):
    rounds = [manpan.Match(game, seed=seed, match_rounds=1) for seed in range(150)]
    turns = []
    for match in rounds:
        while not match.over:
            if (move := match.suggest("expert")) != match.suggest("expert:endgame=4"):
                turns.append(match.view.turns_left)
            match.play(move)
    assert turns and max(turns) <= 2


def test_it_beats_expert(without_charts):
    found = manpan.compare(["expert:endgame=4", "expert"], rounds=8000, seed=1, tables="none", no_report=True)
    assert found.data["pairs"][0]["edge"]["low"] > 0


def test_hoola_has_none():
    assert "endgame" in cli("run", "--game", "hoola", "--player", "expert:endgame=3", code=2).stderr


def late_choice():
    """A match at a question where solving the endgame changes `expert`'s move."""
    for seed in range(500):
        match = manpan.Match(seed=seed, match_rounds=1)
        while not match.over:
            if (move := match.suggest("expert")) != match.suggest("expert:endgame=6"):
                return match
            match.play(move)
    raise AssertionError


def test_advice_is_exact_in_an_endgame_unless_the_player_says_otherwise():
    match = late_choice()
    solved = manpan.advise(match.scenario()).data
    assert solved["solved"] and solved["best"] == match.suggest("expert:endgame=6")
    assert all(each["money"]["low"] == each["money"]["high"] for each in solved["moves"])
    for player in ("expert:endgame=0", "expert:mistakes=0.2", "heuristic"):
        assert not manpan.advise(match.scenario(), player=player, rollouts=50).data["solved"]


def test_a_typed_position_is_not_solved_if_cards_are_left_out():
    typed = {
        "hand": "4r 11p2",
        "floor": "2p2 4a 5a 6a 6r 6p1",
        "opponent_captured": "1g 1r 3g 3p2 7a 7r 7p1 7p2 8g 8a 8p1 8p2 9r 9p1 12g 12a 12r 12d j3",
    }
    captured = "1p1 1p2 2r 2p1 3r 3p1 4p1 4p2 5p1 5p2 9a 9p2 10p1 10p2 j2"
    found = [manpan.advise("matgo", **typed, captured=captured + more, rollouts=50).data for more in ("", " 10a 10r")]
    assert [(each["solved"], each["rollouts"]) for each in found] == [(False, 50), (True, 0)]


def test_review_warns_that_it_cannot_judge_a_solver():
    quick_run("out", players=["expert:endgame=3", "expert"], rounds=20)
    assert "compare instead: expert:endgame=3." in " ".join(cli_json("review", "out")["findings"])


def test_review_solves_its_worst_decisions_in_an_endgame():
    quick_run("out", players="random", rounds=300, rules={"target_score": 25})
    worst = cli_json("review", "out")["worst"]
    assert {each["solved"] for each in worst} == {True, False}
    for each in (each for each in worst if each["solved"]):
        advice = manpan.advise("out", match=each["match"], round=each["round"], seq=each["seq"]).data
        money = {move["move"]: move["money"]["value"] for move in advice["moves"]}
        assert money[each["best"]] == max(money.values())
        assert each["loss"] == pytest.approx((money[each["best"]] - money[each["move"]]) / 100)


def test_the_hint_solves_the_endgame(monkeypatch):
    asked, suggest = [], manpan.Match.suggest
    monkeypatch.setattr(manpan.Match, "suggest", lambda match, player: asked.append(player) or suggest(match, player))
    monkeypatch.setattr("sys.stdin", io.StringIO("hint\nquit\n"))
    manpan.play(players="greedy", seed=1)
    assert "expert:endgame=6" in asked
