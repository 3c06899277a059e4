"""The public functions that need no play: scoring a round, and listing rules and strategies."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from manpan.base.commands import Example, Purpose, command
from manpan.base.language import speaking
from manpan.base.options import check_keywords, word
from manpan.base.progress import showing
from manpan.base.text import OR, Text, joined
from manpan.games.registry import DEFAULT_GAME, GAMES, find_game
from manpan.jobs.parameters import Lang, Progress
from manpan.simulate.options import PRESET, RULES

if TYPE_CHECKING:
    from manpan.base.files import Json
    from manpan.engine.notation.calculation import Calculation

GameName = Annotated[str, word("game", "GAME", joined([joined(GAMES, OR), "."]), positional=True)]


@command(
    Purpose.RULES,
    Text("Work out what a round pays, line by line.", "한 판의 정산을 한 줄씩 계산합니다."),
    Example(
        'matgo --winner "1g 3g 8g 2a 4a 8a" --loser "5p1 6p1" --go 1',
        Text("Score three gwang and godori, after one go.", "삼광과 고도리로 1고를 한 판을 계산합니다."),
    ),
    Example(
        'hoola --loser "2s 3h" --loser "7d Kc" --loser "9s Jh"',
        Text("Score a round in which three players are left with cards.", "세 명의 손에 카드가 남은 판을 계산합니다."),
    ),
    Example(
        'gostop --winner "1g 3g 8g" --loser 5p1 --loser "11g 6p1"',
        Text("Score three gwang against two losers.", "삼광으로 두 명을 이긴 판을 계산합니다."),
    ),
)
def score(
    game: str,
    *,
    preset: Annotated[str | Path | None, PRESET] = None,
    rules: Annotated[Mapping[str, object] | None, RULES] = None,
    lang: Lang = None,
    progress: Progress = False,
    **position: object,
) -> "Calculation":
    """Work out what a round pays, line by line.

    Pass the flags of `manpan score GAME` as keyword arguments. Here the winner has three gwang and godori, and called
    go once.

    >>> calculation = manpan.score("matgo", preset="plain", winner="1g 3g 8g 2a 4a 8a", loser="11g", go=1)
    >>> for line in calculation.lines:
    ...     print(line)
    Gwang: +3
    Godori: +5
    Score: 8
    Goes: +1
    Points: 8 + 1 = 9
    Amount: 9 × 100 = 900 won
    """
    from manpan.games.rulebook import asked_rules

    with speaking(lang), showing(progress):
        definition = find_game(game)
        resolved = asked_rules(definition, preset, rules)
        check_keywords(
            definition.parts.score, position, Text("Scoring {game}", "{game} 점수 계산").filled(game=definition.name)
        )
        return definition.parts.score(resolved, **position)


@command(
    Purpose.RULES,
    Text(
        "List a game's settings and presets, or describe one rule set.",
        "게임의 설정과 프리셋을 보여 주거나 규칙을 말로 풀어 줍니다.",
    ),
    Example("hoola", Text("List every setting of Hoola.", "훌라의 모든 설정을 봅니다.")),
    Example(
        "matgo --preset plain",
        Text("Describe one preset of Matgo in words.", "맞고의 프리셋 하나를 말로 풀어서 봅니다."),
    ),
)
def rules(
    game: GameName = DEFAULT_GAME,
    *,
    preset: Annotated[
        str | Path | None,
        replace(
            PRESET, help=Text("Print this rule set as a sheet in words.", "이 규칙 묶음을 말로 풀어서 보여 줍니다.")
        ),
    ] = None,
    rules: Annotated[Mapping[str, object] | None, RULES] = None,
    lang: Lang = None,
) -> "Json":
    """List a game's settings and presets.

    With `preset` or `rules`, the result also describes that rule set. "rules" then has every value, "differences" has
    the values that are not standard, and "sheet" has the rules in words.

    >>> manpan.rules("matgo")["settings"]["target_score"]["default"]
    7
    >>> manpan.rules("matgo", rules={"target_score": 3})["differences"]
    {'target_score': 3}
    """
    from manpan.engine.settings.sheet import lines_of
    from manpan.games.rulebook import asked_rules, named_preset

    with speaking(lang):
        definition = find_game(game)
        listed: Json = {
            "game": definition.name,
            "settings": {name: setting.to_json() for name, setting in definition.rules.declared().items()},
            "presets": {name: dict(differences) for name, differences in definition.presets.items()},
        }
        if preset is None and not rules:
            return listed
        name = "standard" if preset is None else PRESET.parse(preset, PRESET.name)
        resolved = asked_rules(definition, name, rules)
        sheet = [line._asdict() for line in lines_of(definition.sheet(), definition.rules, resolved)]
        return listed | {
            "preset": name,
            "name": named_preset(definition, name, Path())[0],
            "rules": resolved,
            "differences": definition.differences(resolved),
            "sheet": sheet,
        }


@command(
    Purpose.STRATEGIES,
    Text("List the built-in strategies and their parameters.", "내장 전략과 그 매개변수를 보여 줍니다."),
    Example("hoola", Text("List the strategies that play Hoola.", "훌라의 전략을 봅니다.")),
)
def strategies(game: GameName = DEFAULT_GAME, *, lang: Lang = None) -> "Json":
    """List a game's built-in strategies, each with its parameters.

    >>> sorted(manpan.strategies("matgo")["strategies"])
    ['expert', 'greedy', 'heuristic', 'random', 'search']
    """
    with speaking(lang):
        definition = find_game(game)
        listed = {
            name: {
                "help": str(strategy.help),
                "parameters": {key: setting.to_json() for key, setting in strategy.parameters.declared().items()},
            }
            for name, strategy in definition.strategies.items()
        }
    return {"game": definition.name, "strategies": listed}
