"""What a page calls players and rules. A reader sees words, never a file's name or an identifier."""

import re
from collections.abc import Iterable
from pathlib import PurePosixPath

from manpan.base.names import distinct, squeezed
from manpan.base.text import Text, language
from manpan.engine.game import KOREAN_STRATEGIES, LIVE, Game
from manpan.engine.settings.setting import RuleSet
from manpan.games.rulebook import PRESET_TITLES, preset_rules
from manpan.report.document import Name

_LABEL = re.compile(r"(?s)(?P<spec>.*?)(?P<number>( #\d+)?( \([\d,]+\))?)")
_FILE = re.compile(r"(?is)(?P<file>.*?)\.(py|toml|npz)(?P<rest>:.*)?")


def _words(text: str) -> str:
    return " ".join(re.sub(r"\.[A-Za-z]{1,4}\b|[_:/\\=]", " ", text).split())


def _parameters(game: Game, strategy: str, typed: str) -> str:
    """Put a built-in strategy's parameters into words. Korean lumps together those that have no Korean name."""
    settings, said = game.strategies[strategy].parameters, []
    for key, _, value in (pair.partition("=") for pair in typed.split(",") if pair):
        name = settings.spellings().get(squeezed(key))
        unnamed = language() == "ko" and not (name and settings.declared()[name].korean)
        said.append("조정함" if unnamed else f"{settings.title_of(name) if name else key} {value.strip()}")
    return f" ({', '.join(dict.fromkeys(said))})" if said else ""


def _spoken(game: Game, spec: str, fully: bool) -> str:
    """A file is called by its stem, and by the rest of its SPEC too if `fully`. A name of the user's is left alone."""
    head, _, rest = spec.partition(":")
    if head in game.strategies:
        return f"{Text(head, KOREAN_STRATEGIES[head])}{_parameters(game, head, rest)}"
    if spec == LIVE:
        return Text("live play", "실제 이용자")()
    if head == "exec":
        files = [word for word in rest.split() if "." in word] or rest.split() or [head]
        return _words(rest if fully else PurePosixPath(files[0]).name)
    if file := _FILE.fullmatch(spec):
        path = PurePosixPath(file["file"].replace("\\", "/"))
        stem = path.parent.name if path.name in ("strategy", "weights") and path.parent.name else path.name
        return _words(spec if fully else stem)
    return spec


def player_names(game: Game, labels: Iterable[str]) -> list[Name]:
    """Name some players by their labels, so that no two names are alike."""
    parts = [_LABEL.fullmatch(label) for label in labels]
    short = [_spoken(game, each["spec"], False) + each["number"] for each in parts if each]
    names = (
        name if short.count(name) == 1 else _spoken(game, each["spec"], True) + each["number"]
        for name, each in zip(short, filter(None, parts), strict=True)
    )
    return [Name.of(name, each[0]) for name, each in zip(distinct(names), filter(None, parts), strict=True)]


def player_name(game: Game, label: str) -> Name:
    return player_names(game, [label])[0]


def settings_as_typed(game: Game, settings: RuleSet) -> str:
    """Write some settings as --rule takes them."""
    declared = game.rules.declared()
    return ", ".join(f"{game.rules.called(name)}={declared[name].shown(value)}" for name, value in settings.items())


def settings_in_words(game: Game, settings: RuleSet) -> Name:
    declared = game.rules.declared()
    words = (f"{game.rules.title_of(name)} {declared[name].worded(value)}" for name, value in settings.items())
    return Name.of(", ".join(words), settings_as_typed(game, settings))


def preset_in_words(name: str) -> str:
    return Text("{name} rules", "{name} 규칙")(name=PRESET_TITLES[name])


def rules_in_words(game: Game, rules: RuleSet) -> str:
    """Describe the rules as the nearest preset, followed by the settings that differ from that preset."""
    presets = {name: preset_rules(game, name) for name in game.presets}
    gaps = {name: {key: value for key, value in rules.items() if value != each[key]} for name, each in presets.items()}
    name = min(gaps, key=lambda each: len(gaps[each]))
    return ", ".join(filter(None, (preset_in_words(name), settings_in_words(game, gaps[name]))))
