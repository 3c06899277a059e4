"""`--retune`: letting the player adapt to each variant, and equally to the baseline.

A learned player adapts as in `train`, and any other as in `tune`. Every variant practises on the same deals, so a
variant that equals the baseline gets the same player as the baseline. The two players then meet under the variant, to
show whether it can be abused.
"""

import math
from dataclasses import replace
from pathlib import Path

from manpan.analysis.edge import edge_work
from manpan.base.disk import write_whole
from manpan.base.errors import InputError
from manpan.base.progress import progress_bar
from manpan.base.text import Text
from manpan.engine.settings.setting import RuleSet
from manpan.engine.weights import SUFFIX
from manpan.optimise.habits import differences
from manpan.optimise.space import Space
from manpan.optimise.tuning import Tuning
from manpan.optimise.varied import BASELINE
from manpan.players.player import Player
from manpan.players.strategy_file import strategy_file
from manpan.simulate.forecast import guessed_seconds
from manpan.simulate.plan import Plan
from manpan.simulate.runner import PLAYING, Runner
from manpan.stats.moments import Moments, accumulate
from manpan.stats.ratios import Statistic, ratio
from manpan.store.weights import WEIGHTS, keep
from manpan.studies.balance.design import Adapting, Balance, tuned_name
from manpan.training.coach import Coach
from manpan.training.course import BATCH, Course

_TUNED = "tuned"
_GENERATIONS, _TUNING_SHARE, _MOST_DEALS = 15, 20, 10_000
_MOST_TRAINING = 200_000
_DUEL_SECONDS, _DUEL_ROUNDS = 0.5, 30_000
_TRAINING_COST = 16
"""One round of training takes about as long as this many rounds of play."""


def _tuning(design: Balance, name: str) -> Tuning:
    plan = design.plan_of(design.variant(name)).reseeded("retune")
    deals = replace(plan, matches=max(min(plan.rounds // _TUNING_SHARE, _MOST_DEALS) // plan.match_rounds, 1))
    player = plan.players[0]
    return Tuning(plan=deals, space=Space.of(plan.game, player, None), opponent=player, generations=_GENERATIONS)


def _training(design: Balance, name: str, panel: str) -> Course:
    plan = design.plan_of(design.variant(name)).reseeded(panel)
    matches = max(min(plan.rounds, _MOST_TRAINING) // plan.match_rounds, 1)
    return Course(plan=replace(plan, matches=matches), start=plan.players[0])


def check_retunable(design: Balance) -> None:
    if len(design.plan.labels) > 1:
        raise InputError(
            Text(
                "--retune tunes one player for all seats. Give --player once.",
                "--retune 옵션은 모든 자리에 앉는 플레이어 하나를 조정합니다. --player 옵션을 한 번만 주세요.",
            )
        )
    _tuning(design, BASELINE)


def _duel_matches(plan: Plan) -> int:
    """Choose how many deals measure the gain from adapting: the study's own number, or more if play is fast."""
    cheap = min(_DUEL_SECONDS / guessed_seconds(plan), _DUEL_ROUNDS)
    return max(plan.matches, math.ceil(cheap / plan.match_rounds))


def work_left(design: Balance) -> list[Plan]:
    """For the time forecast, give a stand-in plan for each player that has yet to be retuned.

    Playing that plan would take as long as retuning the player and then playing its arm.
    """
    plan = design.plan

    def rounds(name: str, panel: str) -> int:
        if plan.players[0].is_learned:
            return _training(design, name, panel).all_steps * BATCH * _TRAINING_COST
        return _tuning(design, name).rounds

    searches = (rounds(name, panel) for name in design.all_variants for panel in design.untuned(name))
    duels = [name for name in design.all_variants if design.lacks_adapting(name)]
    return [
        *(replace(plan, matches=each // plan.match_rounds + plan.matches) for each in searches),
        *(replace(plan, matches=_duel_matches(plan) * (2 * plan.seats + 2)) for _ in duels),
    ]


def retuned(design: Balance, name: str, panel: str, folder: Path, runner: Runner) -> Player:
    """Adapt the player to one variant, and write its strategy file."""
    game, player, base = design.plan.game, design.plan.players[0], None
    if player.is_learned:
        training = _training(design, name, panel)
        with progress_bar(PLAYING, training.all_steps * BATCH * _TRAINING_COST) as advance:
            trained = Coach(training, runner.workers).train(lambda rounds: advance(rounds * _TRAINING_COST))
        weights = keep(folder, game, trained)
        base = f"../{WEIGHTS}/{weights.sha256}{SUFFIX}"
        strategy = training.player(weights, f"{weights.source!s}").strategy
        player = replace(player, label=_TUNED, strategy=strategy, spec="")
    else:
        player, _ = _tuning(design, name).run(runner)
    (folder / _TUNED).mkdir(exist_ok=True)
    text = strategy_file(game, player, f"Tuned for {name}.", base)
    write_whole(folder / _TUNED / f"{tuned_name(name, panel)}.toml", text.encode())
    return player


def _rivals(design: Balance, name: str, panel: str, rules: RuleSet) -> tuple[Player, Player]:
    """Return the players who have learnt a variant and only the baseline, ready to meet under `rules`.

    A strategy reads the rules from its view, so the second is shown the baseline's payouts in place of the true ones.
    """
    plan, (adapted, naive) = design.plan, (design.tuned[tuned_name(each, panel)] for each in (name, BASELINE))
    believes = {key: plan.rules[key] for key in plan.game.payouts if plan.rules[key] != rules[key]}
    return replace(adapted, label="adapted", bankroll=None), replace(
        naive, label="naive", bankroll=None, believes=believes
    )


def _duel(design: Balance, name: str, under: str, runner: Runner) -> Statistic:
    """Measure the first rival's edge under one variant's rules. Each training seed plays its share of fresh deals."""
    plan, panels, totals = design.plan_of(design.variant(under)), design.retuned_panels, dict[str, Moments]()
    matches = math.ceil(_duel_matches(plan) / len(panels))
    pairs = [_rivals(design, name, each, plan.rules) for each in panels]
    works = [
        edge_work(replace(plan.reseeded(f"duel {each}"), matches=matches), *pair)
        for each, pair in zip(panels, pairs, strict=True)
    ]
    for _, shard in runner.play_each(works):
        accumulate(totals, name, shard.result)
    return ratio(totals[name])


def adapting(design: Balance, name: str, runner: Runner) -> Adapting:
    """Measure what learning a variant gains, and the habits that the gain comes from.

    Learning is partly luck, so the variant's player may simply be the better one. Whatever lead it also has under the
    baseline's rules, counted in standard errors, is therefore added to the doubt.
    """
    plan, gain = design.plan_of(design.variant(name)), _duel(design, name, name, runner)
    adapted, naive = _rivals(design, name, design.retuned_panels[0], plan.rules)
    if not gain.error:
        return Adapting(replace(gain, exact=adapted.behaviour() == naive.behaviour()).estimate(), [])
    anyway = _duel(design, name, BASELINE, runner)
    luck = anyway.z if (anyway.value or 0) * (gain.value or 0) > 0 else 0
    deals = replace(
        plan.seating(naive, 0, naive).reseeded("habits"), matches=_duel_matches(plan), events=0, fixed_seats=False
    )
    return Adapting(
        replace(gain, error=gain.error * math.hypot(1, luck)).estimate(), differences(runner, deals, adapted)
    )
