"""Quick checks that the ladder holds. The published figures come from larger runs of scripts/build_reports.py."""

from types import SimpleNamespace

import pytest
from helpers import EVERY_GAME, ROOT, sized

import manpan
from manpan.analysis.edge import edges
from manpan.games.registry import find_game
from manpan.jobs.request import Request
from manpan.jobs.resolve import plan_for
from manpan.players.spec import parse_player
from manpan.simulate.runner import Runner
from manpan.simulate.workers import Workers
from manpan.studies.balance.variants import styled_players

pytestmark = pytest.mark.slow

RULE_SETS = [
    (game, preset, {"players": seats} if seats else {})
    for game in EVERY_GAME
    for preset in find_game(game).presets
    for seats in ((2, 3, 4, 5) if game == "hoola" else (0,))
]
ONE_FOR_EACH_GAME = [next(each for each in RULE_SETS if each[0] == game) for game in EVERY_GAME]


def edge(player, opponent, rounds, **options):
    plan = plan_for(Request.of(manpan.run, {"rounds": rounds, "seed": 2024, **options}), 1)
    with Workers() as workers:
        (fit,) = edges(Runner(workers), plan, [parse_player(plan.game, player)], parse_player(plan.game, opponent))
    return fit.estimate()


@pytest.mark.parametrize(("game", "preset", "rules"), sized(ONE_FOR_EACH_GAME, soak=RULE_SETS))
def test_the_heuristic_beats_greedy_under_every_preset_and_player_count(game, preset, rules):
    assert edge("heuristic", "greedy", 20_000, game=game, preset=preset, rules=rules).low > 0


@pytest.mark.parametrize(("game", "preset", "rules"), sized(ONE_FOR_EACH_GAME, soak=RULE_SETS))
def test_the_expert_beats_the_heuristic_under_every_preset_and_player_count(game, preset, rules):
    assert edge("expert", "heuristic", sized(5000, soak=12_000), game=game, preset=preset, rules=rules).low > 0


@pytest.mark.parametrize("game", sized(["matgo"], soak=EVERY_GAME))
def test_more_mistakes_lose_more(game):
    few, many = (edge(f"expert:mistakes={share}", "expert", 6000, game=game) for share in (0.4, 1))
    assert many.high < few.low and few.high < 0 < edge("expert:mistakes=1", "random", 1000, game=game).low


@pytest.mark.parametrize(
    ("player", "opponent", "options", "least"),
    [
        ("greedy", "random", {"preset": "plain"}, 10),
        ("heuristic", "greedy", {"preset": "plain"}, 11),
        ("heuristic", "greedy", {"game": "hoola"}, 0.7),
        ("greedy", "random", {"game": "gostop"}, 5),
        ("heuristic", "greedy", {"game": "gostop"}, 4),
    ],
)
def test_edges(player, opponent, options, least):
    assert edge(player, opponent, sized(40_000, soak=100_000), **options).low > least


def test_search_finds_what_its_policy_misses():
    assert edge("search:rollouts=100,calls_go=false", "heuristic:calls_go=false", 600, preset="plain").low > 0


@pytest.mark.parametrize("game", EVERY_GAME)
def test_the_shipped_files_are_the_players_that_robust_studies_use(game):
    found = find_game(game)
    players = {name: styled_players(SimpleNamespace(game=found, labels=[]))[name] for name in found.styles}
    for name, player in {**players, "balanced": parse_player(found, "heuristic")}.items():
        assert parse_player(found, str(ROOT / "configs" / game / f"{name}.toml")).behaviour() == player.behaviour()
