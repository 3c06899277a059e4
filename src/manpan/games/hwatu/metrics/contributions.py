"""Taking a win's points apart, from its row of `rounds`: what each multiplier adds, and what each listed rule adds."""

import math
from collections.abc import Mapping

import polars as pl

from manpan.base.text import Text
from manpan.engine.metrics import measures
from manpan.engine.metrics.listed import MONEY, columns_of_kind, listed_group, row_of
from manpan.engine.metrics.measures import POINTS, ROUNDS, Basis, Group, Measure, Unit, share
from manpan.engine.settings.setting import RuleSet
from manpan.engine.settings.stakes import MOST_POINTS

from ..terms import HOUSE_MULTIPLIERS, MULTIPLIERS, OWN_BAKS
from ..variant import SEATS

_LOSERS = ("",) if SEATS == 2 else ("next_", "last_")
"""The prefix of each loser's columns."""
_LISTS = ("bonus", "combination", "bak")
STOPS = Basis("rounds", pl.col("outcome") == "stop", Text("stops", "스톱으로 끝난 판"), "winner")


def _holds(rules: RuleSet, column: str, loser: str) -> pl.Expr:
    """Whether a listed rule applies to this loser."""
    if loser and column.startswith("bak:"):
        return pl.col(f"{loser}baks") & (1 << list(columns_of_kind(rules, "bak")).index(column)) > 0
    return pl.col(loser * column.startswith("bonus:") + column)


def _listed(rules: RuleSet) -> dict[str, Mapping[str, int]]:
    return {column: entry for kind in _LISTS for column, entry in columns_of_kind(rules, kind).items()}


def _factors(rules: RuleSet, loser: str) -> dict[str, pl.Expr]:
    """An expression for each multiplier that these rules have, keyed by its name or by its listed rule's column."""
    names = (name for name in MULTIPLIERS if name not in HOUSE_MULTIPLIERS or rules[HOUSE_MULTIPLIERS[name]] > 1)
    factors = {
        name: pl.col("carry" if name == "carry" else f"{loser * (name in OWN_BAKS)}{name}_multiplier") for name in names
    }
    for column, entry in _listed(rules).items():
        factors[column] = pl.when(_holds(rules, column, loser)).then(entry["multiplier"]).otherwise(1)
    return {name: factor.cast(pl.Float64) for name, factor in factors.items()}


def points_without(rules: RuleSet, name: str) -> pl.Expr:
    """A row's points if the multiplier or the listed rule `name` had not applied."""
    # The product is worked out afresh. The row's points may have been cut to a limit, which could apply even without
    # this multiplier.
    base, shares = pl.col("score").cast(pl.Int32) + pl.col("go_bonus") + pl.col("mission_bonus"), []
    for outcome in ("chongtong", "three_ppeok", "floor_four"):
        base += (pl.col("outcome") == outcome) * int(rules[f"{outcome}_points"])
    if name.startswith("combination:"):
        base -= pl.col(name) * _listed(rules)[name]["points"]
    for loser in _LOSERS:
        bonuses = (each for each in columns_of_kind(rules, "bonus").items() if each[0] != name)
        own = sum((_holds(rules, column, loser) * entry["points"] for column, entry in bonuses), base).cast(pl.Float64)
        factors = _factors(rules, loser)
        # Dividing lets all the built-in multipliers share one product, but a bonus may multiply by 0.
        if name in MULTIPLIERS:
            uncut = math.prod(factors.values(), start=own) / factors[name]
        else:
            uncut = math.prod((factor for key, factor in factors.items() if key != name), start=own)
        shares.append(measures.rounded_down((uncut + 0.5).clip(upper_bound=rules["points_limit"] or MOST_POINTS)))
    return sum(shares[1:], shares[0])


def multipliers(rules: RuleSet) -> Group:
    titles = {name: MULTIPLIERS[name] for name in _factors(rules, "") if name in MULTIPLIERS}
    return measures.contributions(titles, lambda name: (POINTS, points_without(rules, name)))


def _missions(rules: RuleSet) -> Group:
    drawn, met = Text("Drawn", "뽑히는 비율"), Text("Met by the winner", "승자가 채우는 비율")
    kinds = {entry["name"]: pl.col("mission_name").eq_missing(entry["name"]) for entry in rules["missions"]}
    shown = {"unconditional": Text("unconditional", "무조건")}
    if rules["mission_unconditional_share"]:
        kinds["unconditional"] = pl.col("mission") == "unconditional"
    when_met, figures = Text("Money moved when it is met", "채운 판에 오가는 돈"), []
    for name, happened in kinds.items():
        rounds = Basis("rounds", happened, Text("its rounds", "그 미션이 걸린 판"), "dealer")
        done = Basis(
            "rounds", happened & pl.col("mission_met"), Text("the stops that meet it", "그것이 나온 판"), "winner"
        )
        figures += row_of(
            "mission",
            name,
            share("drawn", drawn, happened, ROUNDS),
            share("rate", met, pl.col("mission_met"), rounds),
            Measure("money", MONEY, pl.col("money") * happened, rounds, Unit.WON),
            Measure("money_when_met", when_met, pl.col("money") * done.x, done, Unit.WON),
            shown=shown.get(name),
        )
    title, rows = Text("Your missions", "직접 만든 미션"), [shown.get(name, name) for name in kinds]
    return Group("own_missions", title, figures, pictured=True, rows=rows, columns=(drawn, met, MONEY, when_met))


def own_rules(rules: RuleSet) -> list[Group]:
    added = {column: pl.col("points") - points_without(rules, column) for column in _listed(rules)}
    groups = [group for kind in _LISTS for group in listed_group(rules, kind, STOPS, POINTS, added)]
    return [*groups, _missions(rules)] if rules["missions"] else groups
