"""The figures of the rules that users list, such as their bonuses. Each rule gets a row of a grid."""

from collections.abc import Mapping
from dataclasses import replace

import polars as pl

from manpan.base.text import Text
from manpan.engine.metrics.measures import Basis, Group, Measure, Unit
from manpan.engine.settings.bonuses import reads_streaks
from manpan.engine.settings.setting import RuleSet

KINDS = {
    "combination": Text("Combination", "족보"),
    "bak": Text("Bak", "박"),
    "mission": Text("Mission", "미션"),
    "bonus": Text("Bonus", "보너스"),
}
MONEY = Text("Money moved in such a round", "그런 판에 오가는 돈")
_LISTS = {
    "combination": ("combinations", Text("Your combinations", "직접 만든 족보")),
    "bak": ("baks", Text("Your baks", "직접 만든 박")),
    "bonus": ("bonuses", Text("Your bonuses", "직접 만든 보너스")),
}
_MET, _ADDS = Text("How often it is met", "나오는 비율"), Text("Points that it adds then", "그때 더하는 점수")
_PORTION = Text("Its share of all points", "전체 점수에서의 몫")


def columns_of_kind(rules: RuleSet, kind: str) -> dict[str, Mapping[str, int]]:
    """The entries of one list, keyed by the name of each one's column."""
    return {f"{kind}:{entry['name']}": entry for entry in rules[_LISTS[kind][0]]}


def lasting_bonuses(rules: RuleSet) -> list[str]:
    """The columns of the bonuses that earlier rounds bear on."""
    return [f"bonus:{each['name']}" for each in rules["bonuses"] if reads_streaks([each])]


def row_of(kind: str, name: str, *figures: Measure, shown: Text | None = None) -> list[Measure]:
    """Copies of these figures, named and titled for one listed rule."""
    head, called = KINDS[kind], shown or Text(name, name)
    return [
        replace(
            each,
            name=f"{kind}:{name}:{each.name}",
            title=Text(
                f"{head.en} “{called.en}”: {each.title.en.lower()}", f"{head.ko} “{called.ko}”: {each.title.ko}"
            ),
        )
        for each in figures
    ]


def listed_group(rules: RuleSet, kind: str, wins: Basis, points: Basis, added: Mapping[str, pl.Expr]) -> list[Group]:
    """The figures of one list, if it has entries.

    `wins` are the rounds that such a rule can apply to. `added` gives what each rule adds to a row of `points`' table.
    """
    (key, title), figures = _LISTS[kind], []
    for entry, column in zip(rules[key], columns_of_kind(rules, kind), strict=True):
        held, lowers = pl.col(column), entry["multiplier"] == 0
        met = Basis("rounds", held, Text("the wins that meet it", "그것이 나온 판"), "winner")
        once = met if points.table == "rounds" else replace(met, table=points.table, x=held & (pl.col("seat") == 0))
        figures += row_of(
            kind,
            entry["name"],
            Measure("rate", _MET, held, wins),
            Measure("points", _ADDS, added[column], once, Unit.POINTS, lowers),
            Measure("contribution", _PORTION, added[column], points, Unit.PORTION, lowers),
            Measure("money", MONEY, pl.col("money") * held, met, Unit.WON),
        )
    note = Text(
        "What a rule adds is what would vanish without it, with the same play.",
        "더하는 점수는 같은 진행에서 그 규칙만 없었다면 사라질 점수입니다.",
    )
    names, columns = [entry["name"] for entry in rules[key]], (_MET, _ADDS, _PORTION, MONEY)
    return [Group(f"own_{key}", title, figures, note, pictured=True, rows=names, columns=columns)] if names else []


def listed_deeds(rules: RuleSet) -> dict[str, Text]:
    """The `deeds` of the listed rules. A brace in a name is doubled, because a deed is a template."""
    names = {
        column: str(entry["name"]).replace("{", "{{").replace("}", "}}")
        for kind, (key, _) in _LISTS.items()
        if key in rules
        for column, entry in columns_of_kind(rules, kind).items()
    }
    return {
        f"{column}:rate": Text(
            f"wins with “{name}” {{more}} often", f"“{name}” 조건을 채우고 나는 일이 {{more}} 잦습니다"
        )
        for column, name in names.items()
    }
