"""Keeping `expert` sound: checking it against `heuristic` under unusual rules, and training it on if it is behind.

The check and the training have seeds of their own, so the outcome depends only on the weights and the rules.
"""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial

from manpan.analysis.edge import edge_work
from manpan.base.progress import notice, without_bar
from manpan.base.text import Text
from manpan.base.version import __version__
from manpan.engine.game import HEURISTIC, Game
from manpan.engine.settings.setting import RuleSet
from manpan.engine.weights import Weights
from manpan.kernel.cache import kept
from manpan.players.adaptations import Adaptation, rules_key
from manpan.players.player import Player
from manpan.players.spec import parse_player
from manpan.simulate.plan import Plan
from manpan.simulate.runner import Runner
from manpan.simulate.workers import Workers
from manpan.stats.moments import Moments
from manpan.stats.ratios import Statistic, ratio
from manpan.training.coach import Coach
from manpan.training.course import CatchingUp, trained_player

_LOOKS, _CLEAR = (2000, 6000, 20_000, 60_000), 3.0
"""The numbers of deals after which the check looks, and the standard errors from 0 at which it stops early."""
_STAGES = (20_000, 40_000, 100_000)
"""The rounds of each stage of training. The player is checked again after each."""
_SOUND, _STILL_BEHIND = b"sound", b"behind"
_PRACTISING = Text(
    "Under these rules expert is behind heuristic by {points:.3g} points a round, so it practises for {rounds:,} "
    "rounds first. This is done once for each rule set.",
    "이 규칙에서는 expert가 heuristic에 판당 {points:.3g}점 뒤지므로 먼저 {rounds:,}판을 연습합니다. 규칙마다 한 번만 "
    "합니다.",
)


def make_sound(workers: Workers, game: Game, rules: RuleSet, players: Iterable[Player]) -> None:
    """Fill in the adaptations for these rules, for each of the players that is `expert` and lacks them."""
    key = rules_key(game, rules)
    for player in players:
        if player.weights and (adapted := player.strategy.adapted) is not None and adapted.lack(game, rules):
            recipe = __version__, player.weights.sha256, key, _LOOKS, _STAGES
            verdict, _, data = kept(recipe, partial(_adapted, workers, game, rules, player.weights)).partition(b" ")
            stand_in = parse_player(game, HEURISTIC).parameters if verdict == _STILL_BEHIND else None
            adapted[key] = Adaptation(Weights.of(data), stand_in) if data else None


def sound(game: Game, rules: RuleSet, player: Player, stored: Iterable[Player] = (), jobs: int | None = None) -> Player:
    """Return the player, made sound outside a job. It takes over what any `stored` player of the same weights found."""
    for other in stored:
        if player.strategy.adapted is not None and other.weights == player.weights:
            player.strategy.adapted.update(other.strategy.adapted or {})
    with Workers(jobs) as workers:
        make_sound(workers, game, rules, [player])
    return player


def _edge(runner: Runner, deals: Plan, player: Player) -> Statistic:
    """Measure the player's edge over the plan's players, on as few deals as show its sign."""
    work, parts = edge_work(deals, player, deals.players[0]), list[Moments]()
    for start, end in zip((0, *_LOOKS), _LOOKS, strict=False):
        parts += (shard.result for shard in runner.play(work, [range(start, end)]))
        if (edge := ratio(sum(parts[1:], parts[0]))).z > _CLEAR:
            break
    return edge


def _adapted(workers: Workers, game: Game, rules: RuleSet, shipped: Weights) -> bytes:
    """Return a verdict in one word, and after it the file of the weights if they had to be adapted."""
    deals = Plan(
        game=game,
        rules=rules,
        match_rounds=1,
        behaviour=game.behaviour,
        players=(parse_player(game, HEURISTIC),) * game.seats(rules),
        seed=0,
        matches=_LOOKS[-1],
        events=0,
        fixed_seats=False,
    )
    runner, weights = Runner(workers), shipped
    with without_bar():
        for rounds in (*_STAGES, 0):
            player = trained_player(game, weights)
            points = _edge(runner, deals.reseeded(f"check {rounds}"), player).value or 0
            if points >= 0 or not rounds:
                break
            notice(_PRACTISING(points=-points, rounds=rounds))
            course = CatchingUp(plan=replace(deals.reseeded(f"adapt {rounds}"), matches=rounds), start=player)
            weights = Coach(course, workers).train()
    verdict = _SOUND if points >= 0 else _STILL_BEHIND
    return verdict if weights == shipped else b" ".join([verdict, weights.content(game)])
