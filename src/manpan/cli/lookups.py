"""The handlers of `rules` and `strategies`, which print tables."""

from collections.abc import Iterator, Mapping
from itertools import groupby
from typing import TYPE_CHECKING, Any

import manpan
from manpan.base.text import Text
from manpan.cli.output import print_json, print_lines, print_table
from manpan.games.registry import DEFAULT_GAME, find_game

if TYPE_CHECKING:
    from manpan.base.files import Json
    from manpan.engine.settings.setting import Setting, Settings

_DEFAULT, _RANGE, _MEANING = Text("Default", "기본값"), Text("Range", "범위"), Text("Meaning", "뜻")


def _settings_rows(settings: Mapping[str, "Setting"]) -> list[tuple[str, object, object, object]]:
    return [(name, each.marked(each.shown(each.default)), each.range(), each.help) for name, each in settings.items()]


def _changes(settings: type["Settings"], changes: Mapping[str, object]) -> str:
    """Write changed settings in the form that --rule accepts."""
    return ", ".join(
        f"{settings.called(name)}={getattr(settings, name).shown(value)}" for name, value in changes.items()
    )


def _sheet(title: Text, settings: type["Settings"], stated: "Json") -> Iterator[object]:
    """Yield the lines that describe a rule set in words, marking where it differs from the standard."""
    yield f"{title}: {stated['name'] or stated['preset']}"
    standard = Text("Standard: {text}", "표준: {text}")
    for section, lines in groupby(stated["sheet"], lambda line: line["section"]):
        yield f"\n{section}"
        for line in lines:
            differs = line["standard"] is not None
            changed = f"  * {line['text']} [{settings.called(line['setting'])}]"
            yield changed if differs else f"    {line['text']}{' †' * line['assumed']}"
            if line["standard"]:
                yield f"        {standard(text=line['standard'])}"
    yield ""
    yield Text(
        "* Differs from the standard ({n} in all). † This project's own assumption.",
        "* 표준과 다른 규칙(모두 {n}개). † 이 프로젝트가 임의로 정한 값입니다.",
    )(n=len(stated["differences"]))


def rules(game: str = DEFAULT_GAME, lang: str | None = None, json: bool = False, **chosen: Any) -> None:
    stated, definition = manpan.rules(game, lang=lang, **chosen), find_game(game)
    if json or chosen:
        print_json(stated) if json else print_lines(_sheet(definition.title, definition.rules, stated))
        return
    declared = definition.rules.declared()
    rows = [(f"{name}\n{', '.join(declared[name].korean_names)}", *rest) for name, *rest in _settings_rows(declared)]
    print_table(definition.title, (Text("Setting", "설정"), _DEFAULT, _RANGE, _MEANING), rows)
    print_lines([Text("† This project's own assumption.", "† 이 프로젝트가 임의로 정한 값입니다.")])
    presets = [
        (name, definition.preset_help[name], _changes(definition.rules, changes))
        for name, changes in definition.presets.items()
    ]
    print_table(
        Text("Presets", "프리셋"),
        (Text("Name", "이름"), _MEANING, Text("Differences", "기본값과 다른 점")),
        presets,
    )


def strategies(game: str = DEFAULT_GAME, lang: str | None = None, json: bool = False) -> None:
    if json:
        print_json(manpan.strategies(game, lang=lang))
        return
    listed: dict[str, Setting] = {}
    for name, strategy in find_game(game).strategies.items():
        declared = strategy.parameters.declared()
        own = {key: setting for key, setting in declared.items() if setting is not listed.get(key)}
        more = (
            Text(" It also takes every parameter of heuristic.", " heuristic의 매개변수도 모두 받습니다.")
            if own != declared
            else ""
        )
        if own:
            print_table(
                f"{name}: {strategy.help}.{more}",
                (Text("Parameter", "매개변수"), _DEFAULT, _RANGE, _MEANING),
                _settings_rows(own),
            )
        else:
            print_lines(["", f"{name}: {strategy.help}."])
        listed |= own
