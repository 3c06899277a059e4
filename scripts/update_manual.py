"""Rewrite the parts of docs/ that come from the code: each block between <!-- KIND NAME --> and <!-- end -->."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from manpan.base.values import spelled
from manpan.games.registry import find_game
from manpan.simulate.service.settings import REQUIRED, Channel, Daily, Group

ROOT = Path(__file__).parent.parent


def table(head: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    return "".join(f"| {' | '.join(map(str, row))} |\n" for row in (head, ["---"] * len(head), *rows))


def settings(game: str, unlike: str = "") -> str:
    usual = find_game(unlike).rules.defaults() if unlike else {}
    rows = (
        (
            f"`{name}`",
            ", ".join(each.korean_names),
            each.marked(each.shown(each.default)),
            each.range(),
            each.help,
        )
        for name, each in find_game(game).rules.declared().items()
        if usual.get(name) != each.default
    )
    return table(("Setting", "Korean", "Default", "Range", "Meaning"), rows)


def service(part: str) -> str:
    rows = (
        (
            f"`{name}`",
            ", ".join(each.korean_names),
            "Required" if name in REQUIRED else each.default,
            each.range(),
            each.help,
        )
        for name, each in {"daily": Daily, "channel": Channel, "group": Group}[part].declared().items()
    )
    return table(("Key", "Korean", "Default", "Range", "Meaning"), rows)


def differences(game: str) -> str:
    return settings(game, unlike="matgo")


def presets(game: str) -> str:
    found = find_game(game)
    rows = (
        (f"`{name}`", found.preset_help[name], ", ".join(f"`{key}={spelled(value)}`" for key, value in changes.items()))
        for name, changes in found.presets.items()
    )
    return table(("Preset", "What it is", "Differences"), rows)


def facts(game: str) -> str:
    named = find_game(game).rules.declared()["bonuses"].condition.facts
    rows = ((f"`{name}`", each.korean, each.title) for name, each in named.items())
    return table(("Fact", "Korean", "Meaning"), rows)


def view(game: str) -> str:
    return table(
        ("Field", "Meaning"), ((f"`{name}`", field.meaning) for name, field in find_game(game).compiled.fields.items())
    )


def file(path: str) -> str:
    opening = {".py": "python", ".js": "js", ".mjs": "js", ".toml": f"toml\n# {path}"}[Path(path).suffix]
    return f"```{opening}\n{(ROOT / path).read_text(encoding='utf-8')}```\n"


def updated(page: str) -> str:
    makers = {maker.__name__: maker for maker in (settings, service, differences, presets, facts, view, file)}
    block = re.compile(r"(<!-- (\w+) (\S+) -->\n).*?(<!-- end -->)", re.DOTALL)
    return block.sub(lambda found: found[1] + makers[found[2]](found[3]) + found[4], page)


if __name__ == "__main__":
    for page in (ROOT / "docs").rglob("*.md"):
        page.write_text(updated(page.read_text(encoding="utf-8")), encoding="utf-8")
