"""What `audit` must know of Matgo and Go-Stop."""

from itertools import accumulate

import polars as pl

from manpan.base.text import Text
from manpan.engine.metrics.checks import Checks
from manpan.engine.settings.setting import RuleSet

from ..cards import JOKERS
from ..variant import FLOOR_SIZE
from .contributions import points_without


def checks(rules: RuleSet) -> Checks:
    may_push, ppeoks = rules.get("push", "off") != "off", range(1, rules["opening_ppeok_turns"] + 1)
    sides = {0, *(rules[f"opening_{each}_points"] for each in ("ttadak", "jjok", "bomb"))}
    carry, outcome = pl.col("carry").shift().cast(pl.Int64), pl.col("outcome").shift()
    doubles = (outcome == "nagari") | pl.col("pushed").shift() if may_push else outcome == "nagari"
    carried = pl.when(doubles).then((2 * carry).clip(upper_bound=rules["carry_limit"]))
    return Checks(
        families=[0b1111 << 4 * month for month in range(12)],
        family=Text("month", "월"),
        face_up=FLOOR_SIZE,
        jokers=JOKERS,
        side_points=sides | {*accumulate(turn * rules["opening_ppeok_points"] for turn in ppeoks)},
        may_push=may_push,
        has_pot=rules.get("push") == "pot",
        sums={"points": points_without(rules, "")},
        sequels={
            "carry": pl.when(pl.col("round") > 0).then(
                carried.when(outcome == "void").then(carry).when(~doubles).then(1)
            )
        },
    )
