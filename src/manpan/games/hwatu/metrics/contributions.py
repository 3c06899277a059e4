"""Taking a win's points apart, from its row of `rounds`: what each multiplier adds, and what each listed rule adds."""

import math
from dataclasses import replace

import polars as pl

from manpan.base.text import Text
from manpan.engine.metrics import measures
from manpan.engine.metrics.measures import POINTS, ROUNDS, Basis, Group, Measure, Unit, share
from manpan.engine.settings.setting import RuleSet

from ..terms import HOUSE_MULTIPLIERS, MULTIPLIERS, OWN_BAKS
from ..variant import SEATS

_LOSERS = ("",) if SEATS == 2 else ("next_", "last_")
"""The prefix of each loser's columns."""
STOPS = Basis("rounds", pl.col("outcome") == "stop", Text("stops", "스톱으로 끝난 판"), "winner")
_KINDS = {"combination": Text("Combination", "족보"), "bak": Text("Bak", "박"), "mission": Text("Mission", "미션")}
_MONEY = Text("Money moved in such a round", "그런 판에 오가는 돈")


def _factors(rules: RuleSet, loser: str) -> dict[str, pl.Expr]:
    """An expression for each multiplier that these rules have, keyed by its name or by its listed rule's column."""
    names = (name for name in MULTIPLIERS if name not in HOUSE_MULTIPLIERS or rules[HOUSE_MULTIPLIERS[name]] > 1)
    factors = {
        name: pl.col("carry" if name == "carry" else f"{loser * (name in OWN_BAKS)}{name}_multiplier") for name in names
    }
    for kind in ("combination", "bak"):
        for place, entry in enumerate(rules[f"{kind}s"]):
            column = f"{kind}:{entry['name']}"
            held = pl.col(f"{loser}baks") & (1 << place) > 0 if loser and kind == "bak" else pl.col(column)
            factors[column] = pl.when(held).then(entry["multiplier"]).otherwise(1)
    return {name: factor.cast(pl.Float64) for name, factor in factors.items()}


def _without(rules: RuleSet, name: str, points: pl.Expr | int = 0) -> pl.Expr:
    """A row's points if the multiplier `name` had been 1, and the score had been lower by `points`."""
    # The product is worked out afresh. The row's points may have been cut to a limit, which could apply even without
    # this multiplier.
    base = pl.col("score").cast(pl.Int32) - points + pl.col("go_bonus") + pl.col("mission_bonus")
    for outcome in ("chongtong", "three_ppeok", "floor_four"):
        base += (pl.col("outcome") == outcome) * int(rules[f"{outcome}_points"])
    shares = []
    for loser in _LOSERS:
        factors, paid = _factors(rules, loser), pl.col(f"{loser}points").cast(pl.Float64)
        uncut = math.prod(factors.values(), start=base.cast(pl.Float64))
        shares.append(measures.rounded_down(pl.min_horizontal(uncut / factors[name] + 0.5, paid)))
    return sum(shares[1:], shares[0])


def multipliers(rules: RuleSet) -> Group:
    titles = {name: MULTIPLIERS[name] for name in _factors(rules, "") if name in MULTIPLIERS}
    return measures.contributions(titles, lambda name: (POINTS, _without(rules, name)))


def _row(kind: str, name: str, *figures: Measure) -> list[Measure]:
    """Copies of these figures, named and titled for one listed rule."""
    head = _KINDS[kind]
    return [
        replace(
            each,
            name=f"{kind}:{name}:{each.name}",
            title=Text(f"{head.en} “{name}”: {each.title.en.lower()}", f"{head.ko} “{name}”: {each.title.ko}"),
        )
        for each in figures
    ]


def _listed(rules: RuleSet, kind: str, title: Text) -> Group:
    met, adds = Text("How often it is met", "나오는 비율"), Text("Points that it adds then", "그때 더하는 점수")
    portion, figures = Text("Its share of all points", "전체 점수에서의 몫"), []
    for entry in rules[f"{kind}s"]:
        held = pl.col(column := f"{kind}:{entry['name']}")
        added = pl.col("points") - _without(rules, column, held * entry.get("points", 0))
        wins = Basis("rounds", held, Text("the stops that meet it", "그것이 나온 판"), "winner")
        figures += _row(
            kind,
            entry["name"],
            Measure("rate", met, held, STOPS),
            Measure("points", adds, added, wins, Unit.POINTS),
            Measure("contribution", portion, added, POINTS, Unit.PORTION),
            Measure("money", _MONEY, pl.col("money") * held, wins, Unit.WON),
        )
    note = Text(
        "What a rule adds is what would vanish without it, with the same play.",
        "더하는 점수는 같은 진행에서 그 규칙만 없었다면 사라질 점수입니다.",
    )
    names = [entry["name"] for entry in rules[f"{kind}s"]]
    return Group(f"own_{kind}s", title, figures, note, pictured=True, rows=names, columns=(met, adds, portion, _MONEY))


def _missions(rules: RuleSet) -> Group:
    drawn, met = Text("Drawn", "뽑히는 비율"), Text("Met by the winner", "승자가 채우는 비율")
    kinds = {entry["name"]: pl.col("mission_name").eq_missing(entry["name"]) for entry in rules["missions"]}
    if rules["mission_unconditional_share"]:
        kinds["unconditional"] = pl.col("mission") == "unconditional"
    when_met, figures = Text("Money moved when it is met", "채운 판에 오가는 돈"), []
    for name, happened in kinds.items():
        rounds = Basis("rounds", happened, Text("its rounds", "그 미션이 걸린 판"), "dealer")
        done = Basis(
            "rounds", happened & pl.col("mission_met"), Text("the stops that meet it", "그것이 나온 판"), "winner"
        )
        figures += _row(
            "mission",
            name,
            share("drawn", drawn, happened, ROUNDS),
            share("rate", met, pl.col("mission_met"), rounds),
            Measure("money", _MONEY, pl.col("money") * happened, rounds, Unit.WON),
            Measure("money_when_met", when_met, pl.col("money") * done.x, done, Unit.WON),
        )
    title = Text("Your missions", "직접 만든 미션")
    return Group(
        "own_missions", title, figures, pictured=True, rows=list(kinds), columns=(drawn, met, _MONEY, when_met)
    )


def own_rules(rules: RuleSet) -> list[Group]:
    titles = {"combination": Text("Your combinations", "직접 만든 족보"), "bak": Text("Your baks", "직접 만든 박")}
    listed = [_listed(rules, kind, title) for kind, title in titles.items() if rules[f"{kind}s"]]
    return [*listed, _missions(rules)] if rules["missions"] else listed
