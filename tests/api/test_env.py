"""`manpan.env`."""

import copy
import hashlib
import pickle
import random

import numpy as np
import pytest
from helpers import EVERY_GAME, quick_run, rule_sets, sized, table
from hypothesis import given, settings
from hypothesis import strategies as st
from pettingzoo.test import api_test, seed_test

import manpan
from manpan.games.registry import find_game

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning:pettingzoo")
every_game = pytest.mark.parametrize("game", EVERY_GAME)


@pytest.mark.slow
@every_game
@pytest.mark.parametrize("match_rounds", [1, 3])
def test_pettingzoos_own_tests(game, match_rounds):
    api_test(manpan.env(game, match_rounds=match_rounds), 300)
    seed_test(lambda: manpan.env(game, match_rounds=match_rounds), 200)


@every_game
def test_rewards_are_the_nets_of_a_run_in_points(game):
    options = {"game": game, "rules": {"fee_percent": 10, "bankroll": 2000, "refills": 2}, "match_rounds": 8}
    quick_run("out", matches=3, seed=4, **options)
    env = manpan.env(**options)
    for match in range(3):
        env.reset(seed=None if match else 4)
        earned = dict.fromkeys(env.agents, 0)
        for agent in env.agent_iter():
            _, reward, ended, _, _ = env.last()
            earned[agent] += reward
            env.step(None if ended else env.action_of(env.match.suggest("greedy")))
        nets = (
            table("out", "seats").filter(match=match).select("seat", "net").group_by("seat").sum().sort("seat")["net"]
        )
        assert list(earned.values()) == pytest.approx((nets / 100).to_list())


@pytest.mark.slow
@every_game
@settings(max_examples=sized(8, soak=20))
@given(data=st.data())
def test_the_mask_is_the_legal_moves_and_an_observation_holds_only_ones_own_hand(game, data):
    env, names = manpan.env(game, rules=data.draw(rule_sets(game))), find_game(game).pack.names
    env.reset(seed=(seed := data.draw(st.integers(0, 10**9))))
    dice = random.Random(seed)
    while not env.match.over:
        view, seen = env.match.view, env.observe(env.agent_selection)
        legal = np.flatnonzero(seen["action_mask"])
        assert sorted(map(env.move_of, legal)) == sorted(view.moves)
        assert tuple(names[card] for card in np.flatnonzero(seen["observation"][env.layout["hand"]])) == view.hand
        assert seen["observation"][env.layout["balances"]][0] == pytest.approx(np.log1p(view.balances[view.seat]))
        for seat, agent in enumerate(env.agents):
            other = env.observe(agent)
            assert env.observation_space(agent).contains(other)
            assert other["observation"][env.layout["hand"]].sum() == view.hand_sizes[seat]
            assert (
                other["action_mask"].any() == other["observation"][env.layout["question"]].any() == (seat == view.seat)
            )
        env.step(dice.choice(legal))


@pytest.mark.parametrize(
    ("game", "actions", "size", "digest"),
    [
        ("matgo", 167, 711, "a6a8dea90606f22f"),
        ("gostop", 167, 879, "83f806d386a1e3d4"),
        ("hoola", 1308, 1368, "416b56ba682da40c"),
    ],
)
def test_version_1_of_the_actions_and_the_observation_stays(game, actions, size, digest):
    env, dice = manpan.env(game, match_rounds=10), random.Random(1)
    env.reset(seed=1)
    seen = hashlib.sha256(" ".join(env.actions).encode())
    while not env.match.over:
        for agent in env.agents:
            seen.update(
                np.rint(np.expm1(env.observe(agent)["observation"].astype(float)).clip(0, 999) * 2)
                .astype("<i4")
                .tobytes()
            )
        env.step(env.action_of(dice.choice(env.match.view.moves)))
    found = env.metadata["observation_version"], len(env.actions), env.observe("seat_0")["observation"].size
    assert (*found, seen.hexdigest()[:16]) == (1, actions, size, digest)


def test_an_illegal_action_is_refused_and_changes_nothing():
    env = manpan.env(render_mode="ansi")
    with pytest.raises(manpan.InputError, match="reset"):
        env.step(0)
    env.reset(seed=1)
    before = env.render()
    for action in (166, -1, 10**6, None, "go", 1.5):
        with pytest.raises(manpan.InputError, match="may take"):
            env.step(action)
    assert env.render() == before and "Floor: " in before


def deck_after_reset(env):
    env.reset()
    return tuple(env.match.scenario()["rounds"][0]["deck"])


@pytest.mark.parametrize("copied", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_copies_deal_alike_only_when_seeded_and_continue_the_episode(copied):
    env = manpan.env(match_rounds=2)
    assert len({deck_after_reset(each) for each in (copied(env), copied(env), env)}) == 3
    env.step(env.action_of(env.match.view.moves[0]))
    twins = [copied(env), copied(env), env]
    for each in twins:
        while not each.match.over:
            each.step(each.action_of(each.match.view.moves[0]))
    assert twins[0].match.scenario() == env.match.scenario() and twins[0].last()[1] == env.last()[1]
    assert len(set(map(deck_after_reset, twins))) == 3
    env.reset(seed=1)
    assert len({deck_after_reset(each) for each in (copied(env), copied(env), env)}) == 1


@every_game
@pytest.mark.parametrize("ending", ["truncations", "terminations"])
@pytest.mark.parametrize("cut", [slice(None), slice(1), slice(1, 2)])
def test_every_agent_can_leave_after_a_wrapper_ends_the_episode(game, ending, cut):
    env, left = manpan.env(game, match_rounds=5), []
    env.reset(seed=1)
    getattr(env, ending).update(dict.fromkeys(env.agents[cut], True))
    for agent in env.agent_iter(100):
        seen, _, ended, truncated, _ = env.last()
        assert seen["action_mask"].any() == (agent == f"seat_{env.match.seat}")
        left += [agent] * (ended or truncated)
        env.step(None if ended or truncated else env.action_of(env.match.view.moves[0]))
    assert sorted(left) == env.possible_agents and not env.agents and not env.match.over
