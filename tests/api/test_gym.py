import pickle

import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from helpers import EVERY_GAME

import manpan


def episode(gym, player="greedy", seed=None):
    gym.reset(seed=seed)
    rewards, ended = [], False
    while not ended:
        action = gym.action_of(gym.match.suggest(player))
        assert gym.action_masks()[action] and gym.match.seat == gym.seat
        _, reward, ended, _, _ = gym.step(action)
        rewards.append(reward)
    return rewards


@pytest.mark.filterwarnings("ignore:.*alternative render modes")
@pytest.mark.parametrize("game", EVERY_GAME)
def test_gymnasiums_checks_pass(game):
    check_env(manpan.gym(game, opponents="greedy", illegal="forfeit"))


@pytest.mark.parametrize("game", EVERY_GAME)
def test_the_rewards_add_up_to_the_seats_result_in_every_seat(game):
    gym, seats, totals = manpan.gym(game, opponents=["heuristic"], match_rounds=3), set(), []
    for number in range(20):
        totals.append(sum(episode(gym, seed=None if number else 1)))
        rules = gym.match.view.rules
        assert totals[-1] == pytest.approx((gym.match.balances[gym.seat] - rules["bankroll"]) / rules["point_value"])
        seats.add(gym.seat)
    assert min(totals) < 0 < max(totals) and seats == set(range(len(gym.match.balances)))


def test_it_has_the_observation_and_the_actions_of_env():
    env, gym = manpan.env(), manpan.gym(opponents="greedy", seat=0)
    env.reset(seed=1)
    observation, info = gym.reset(seed=1)
    seen = env.observe("seat_0")
    assert np.array_equal(observation, seen["observation"]) and gym.actions == env.actions
    assert np.array_equal(gym.action_masks(), seen["action_mask"]) and np.array_equal(
        info["action_mask"], seen["action_mask"]
    )
    assert episode(pickle.loads(pickle.dumps(gym)), seed=3) == episode(gym, seed=3)


def test_opponents_sit_in_order_after_the_learner():
    sat = set()

    def noting(name):
        return lambda view, rng: sat.add((name, view.seat)) or view.moves[0]

    episode(manpan.gym("gostop", opponents=[noting("next"), noting("last")], seat=1), seed=1)
    assert sat == {("next", 2), ("last", 0)}


def test_an_illegal_action_raises_or_forfeits_the_balance():
    strict, lenient = (
        manpan.gym(opponents="greedy", rules={"bankroll": 7000}, illegal=each) for each in ("raise", "forfeit")
    )
    for gym in (strict, lenient):
        gym.reset(seed=1)
    with pytest.raises(manpan.InputError, match="illegal"):
        strict.step(strict.action_masks().argmin())
    assert lenient.step(lenient.action_masks().argmin())[1:3] == (-70, True)
    with pytest.raises(manpan.InputError, match="reset"):
        lenient.step(0)
    env = manpan.env(rules={"bankroll": 7000}, illegal="forfeit")
    env.reset(seed=1)
    env.step(10**6)
    assert env.rewards == {"seat_0": -70, "seat_1": 0} and all(env.terminations.values())


@pytest.mark.parametrize(
    "options",
    [{"opponents": "exprt"}, {"opponents": ["greedy"] * 2}, {"opponents": []}, {"seat": 2}, {"illegal": "skip"}],
)
def test_bad_arguments_are_refused_at_once(options):
    with pytest.raises(manpan.InputError):
        manpan.gym(**options)


def test_a_loop_over_seeds_meets_every_seat_and_an_option_is_not_ignored():
    gym = manpan.gym("gostop", opponents="greedy")
    assert {gym.reset(seed=seed)[1]["seat"] for seed in range(6)} == {0, 1, 2}
    with pytest.raises(manpan.InputError, match="seat"):
        gym.reset(options={"seat": 1})
