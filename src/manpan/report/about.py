"""The parts that open and close every report: the size, rules, strategies and seed, and the command to repeat it."""

from collections.abc import Iterable, Sequence
from typing import Any, cast

from manpan.base.text import Text
from manpan.base.values import spelled
from manpan.base.version import __version__
from manpan.engine.game import HEURISTIC, Game
from manpan.engine.settings.setting import Setting
from manpan.players.player import Player
from manpan.report.document import Cell, Command, Name, Section, Table, when
from manpan.report.labels import MEANING, SETTING, STRATEGY, VALUE
from manpan.report.names import player_name, rules_in_words
from manpan.simulate.plan import Plan
from manpan.simulate.service.plan import Service
from manpan.store.imported import Imported


def size_in_words(plan: Plan, matches: int | None = None) -> str:
    n = plan.matches if matches is None else matches
    if isinstance(plan, Service):
        worlds = (
            Text("1 world of {days:,} days", "{days:,}일짜리 세계 1개")
            if n == 1
            else Text("{n:,} worlds of {days:,} days", "{days:,}일짜리 세계 {n:,}개")
        )
        return worlds(n=n, days=plan.days)
    if plan.match_rounds == 1:
        return (Text("1 deal", "1판") if n == 1 else Text("{n:,} deals", "{n:,}판"))(n=n)
    one = Text("1 match of up to {length:,} rounds", "최대 {length:,}판짜리 매치 1번")
    many = Text("{n:,} matches of up to {length:,} rounds", "최대 {length:,}판짜리 매치 {n:,}번")
    return (one if n == 1 else many)(n=n, length=plan.match_rounds)


def contest_title(game: Game, names: Sequence[str]) -> str:
    if len(names) > 3:
        return Text("{game}: {n} strategies", "{game}: 전략 {n}개")(game=game.title, n=len(names))
    return f"{game.title}: " + (Text(" against ", " 대 ")() if len(names) == 2 else ", ").join(names)


def subtitle(plan: Plan, matches: int | None = None) -> str:
    origin = Text("from a log", "로그에서 가져옴") if isinstance(plan, Imported) else Text("seed {seed}", "시드 {seed}")
    rules = plan.rules_name or rules_in_words(plan.game, plan.rules)
    return f"{size_in_words(plan, matches)} · {rules} · {origin(seed=plan.seed)}"


def _strategy_row(game: Game, player: Player) -> tuple[str, str, str]:
    parameters = ", ".join(f"{name}={spelled(value)}" for name, value in player.parameters.items())
    charted = Text(" (Follows a chart.)", " (차트를 따름)") if player.chart else ""
    bankroll = Text(" (Starts with {won:,} won.)", " (밑천 {won:,}원)")(won=player.bankroll) if player.bankroll else ""
    name = player_name(game, player.label)
    named = Name.of(f"{name} ({player.label})" if name != player.label else name, player.label)
    return named, f"{player.shown().strategy.description(game)}{charted}{bankroll}", parameters


def _cell(setting: Setting, value: Any) -> Cell:
    """Show a setting's value as text, unless it is a number, which the workbook should get as a number."""
    return cast(Cell, value) if setting.numeric else setting.shown(value)


def about(plan: Plan, players: Sequence[Player], command: str) -> Section:
    """Make the closing section, which says how to reproduce the report."""
    game, declared = plan.game, plan.game.rules.declared()
    rules = [
        (
            Name.of(setting.marked(game.rules.called(name)), setting.marked(name)),
            _cell(setting, plan.rules[name]),
            "" if plan.rules[name] == setting.default else _cell(setting, setting.default),
            setting.help,
        )
        for name, setting in declared.items()
    ]
    note = Text(
        "{rules}. † marks a default that is this project's own assumption.",
        "{rules}. †는 이 프로젝트가 임의로 정한 기본값입니다.",
    )
    made = Text(
        "Seed {seed}; manpan {version}, behaviour version {behaviour}. This command gives the same figures:",
        "시드 {seed}, manpan {version}, 동작 버전 {behaviour}. 다음 명령으로 같은 결과를 얻습니다.",
    )
    if isinstance(plan, Imported):
        made = Text(
            "From a service's log; manpan {version}. This command gives the same figures:",
            "서비스의 로그, manpan {version}. 다음 명령으로 같은 결과를 얻습니다.",
        )
    head = (SETTING, VALUE, Text("Default, if different", "기본값(다를 때)"), MEANING)
    strategies = list(dict.fromkeys(_strategy_row(game, player) for player in players))
    return Section(
        Text("How this was made", "만든 방법"),
        [
            Table("rules", Text("Rules", "규칙"), head, rules, note(rules=rules_in_words(game, plan.rules))),
            Table(
                "strategies",
                Text("Strategies", "전략"),
                (STRATEGY, MEANING, Text("Parameters", "매개변수")),
                strategies,
            ),
            made(seed=plan.seed, version=__version__, behaviour=plan.behaviour),
            Command(command),
        ],
        folded=True,
    )


def unfinished(done: int, planned: int) -> str:
    return Text(
        "This run is unfinished: the figures cover {done:,} of {planned:,} matches. Finish it with --resume.",
        "끝나지 않은 실행입니다. 매치 {planned:,}번 가운데 {done:,}번만 반영했습니다. "
        "--resume 옵션으로 마저 실행하세요.",
    )(done=done, planned=planned)


def adapted_caution(game: Game, players: Iterable[Player]) -> list[str]:
    practised = Text(
        "expert was behind heuristic under these rules, so it first practised under them and was adapted: {rules}.",
        "다음 규칙에서는 고수 전략이 중수 전략에 뒤져서, 먼저 그 규칙으로 연습해 적응했습니다: {rules}.",
    )
    replaced = Text(
        "Even after it practised under them, expert stayed behind heuristic under these rules: {rules}. There, "
        "heuristic makes the moves of any expert without dials, and expert's opinions are not to be relied on.",
        "다음 규칙에서는 연습한 뒤에도 고수 전략이 중수 전략에 뒤졌습니다: {rules}. 이 규칙에서는 조절 값이 없는 고수 "
        "전략 대신 중수 전략이 수를 고르며, 고수 전략의 평가는 믿을 수 없습니다.",
    )
    named = {
        rules_in_words(game, game.rules.defaults() | dict(rules)): replaced if made.stand_in else practised
        for player in players
        if player.strategy.adapted
        for rules, made in player.strategy.adapted.made()
    }
    return [
        text(rules="; ".join(name for name in named if named[name] is text)) for text in dict.fromkeys(named.values())
    ]


def heuristic_caution(plan: Plan) -> list[str]:
    text = Text(
        "Who plays moves these figures more than their intervals do, and heuristic is far from the best. "
        "To check them with stronger play, repeat the command with --player expert.",
        "이 수치는 구간의 폭보다 누가 치느냐에 더 크게 좌우되며, 중수 전략은 최선의 전략과 거리가 있습니다. "
        "더 잘 치는 전략으로 확인하려면 --player expert 옵션으로 다시 실행하세요.",
    )
    return when({player.strategy.base for player in plan.players} == {HEURISTIC}, str(text))
