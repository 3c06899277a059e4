"""Turning a request into the variants and the extra players of a balance study."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from manpan.base import limits
from manpan.base.errors import InputError, quoted
from manpan.base.models import located
from manpan.base.options import split_name, table
from manpan.base.text import Text, duration
from manpan.engine.game import EXPERT, HEURISTIC, Game
from manpan.engine.settings.setting import RuleSet, Value
from manpan.games.rulebook import named_preset, parse_rules
from manpan.jobs.request import Request
from manpan.jobs.variants import Variant, count_swept, swept
from manpan.players.player import Player
from manpan.players.spec import DEFAULT_PLAYER, parse_player
from manpan.simulate.forecast import guessed_seconds
from manpan.simulate.plan import Plan
from manpan.studies.balance.command import AGAINST, VARIANTS


def styled_players(plan: Plan) -> dict[str, Player]:
    """Return the players that `--robust` adds. The study's own player is left out, so as not to be played twice."""
    game, usual = plan.game, parse_player(plan.game, HEURISTIC)
    styles = {name: usual.with_parameters(changes, name) for name, changes in game.styles.items()}
    return styles | {name: parse_player(game, name) for name in (HEURISTIC, EXPERT) if plan.labels != [name]}


def second_opinion(plan: Plan) -> Player | None:
    """Return the player with whom a study checks its findings, if it is played by the default player alone."""
    usual = parse_player(plan.game, DEFAULT_PLAYER)
    is_default = all(replace(each, bankroll=None).behaviour() == usual.behaviour() for each in plan.players)
    return parse_player(plan.game, HEURISTIC) if is_default else None


def asked_variants(request: Request, plan: Plan, sweeps: Mapping[str, list[Value]]) -> list[Variant]:
    presets = request[AGAINST] or []
    named = {name: settings for _, given in request.layers(VARIANTS) for name, settings in given.items()}
    if (count := count_swept(request, sweeps) + len(presets) + len(named)) > limits.VARIANTS:
        seconds = min(count, 10**18) * plan.rounds * guessed_seconds(plan) * (1 + plan.seats / 4)
        raise InputError(
            Text(
                "That is {count:,} variants, which would take about {time} on one core. The limit is {most:,}. Vary "
                "fewer settings or values.",
                "변형이 {count:,}개라서 코어 하나로 약 {time} 걸립니다. 한도는 {most:,}개입니다. 바꿀 설정이나 값을 "
                "줄이세요.",
            ),
            count=count,
            time=Text.of(lambda: duration(seconds)),
            most=limits.VARIANTS,
        )
    variants = swept(request, sweeps)
    for given, preset in (split_name(each, request.folder_of(AGAINST)) for each in presets):
        own, rules = named_preset(plan.game, preset, request.folder_of(AGAINST))
        changes = {name: value for name, value in rules.items() if value != plan.rules[name]}
        variants.append(Variant(changes, given or own or preset, is_preset=not (given or own)))
    for name, settings in named.items():
        with located(Text("The variant {name}", "{name} 변형").filled(name=quoted(name))):
            variants.append(Variant(parse_rules(plan.game, table(settings, "It")), name))
    names = [variant.name for variant in variants if variant.name is not None]
    if len(set(filter(None, names))) < len(names):
        raise InputError(
            Text(
                "Each variant and each --against needs a name of its own. Rename or remove the repeat.",
                "변형과 --against 항목은 이름이 서로 달라야 합니다. 겹치는 것의 이름을 바꾸거나 빼세요.",
            )
        )
    return variants


def survey(game: Game, rules: RuleSet) -> Iterator[Variant]:
    """Yield a variant for each setting that has a usual alternative, such as being switched off.

    If the baseline already uses the alternative, the variant puts the setting back to its default.
    """
    for name, setting in game.rules.declared().items():
        if setting.instead is not None:
            yield Variant({name: setting.default if rules[name] == setting.instead else setting.instead})
