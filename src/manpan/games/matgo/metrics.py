"""What Matgo's reports measure."""

import polars as pl

from manpan.base.text import Text
from manpan.engine import economy, measures
from manpan.engine.measures import (
    IS_WINNER,
    ROUNDS,
    WINS,
    Bands,
    Basis,
    Catalogue,
    Group,
    Measure,
    Oddity,
    Unit,
    per_round,
    share,
)
from manpan.engine.settings import RuleSet
from manpan.games.matgo.contributions import STOPS, multipliers, own_rules
from manpan.games.matgo.terms import GLOSSARY, HOUSE_MULTIPLIERS, MULTIPLIERS, OUTCOMES, SCORE_PARTS

_STOPPED = pl.col("outcome") == "stop"
_ASKED = Basis("decisions", pl.col("question") == "go", Text("go-or-stop questions", "고·스톱 선택"))
_WENT = pl.col("answer") == "go"
_GOES = Basis("decisions", _WENT, Text("goes called", "부른 고"))


def _scoring(rules: RuleSet) -> list[Group]:
    parts = [share(f"{name}_rate", title, pl.col(f"{name}_points") > 0, STOPS) for name, title in SCORE_PARTS.items()]
    parts[-1] = share("mission_rate", SCORE_PARTS["mission"], pl.col("mission_met"), STOPS)
    baks = [
        share(f"{name}_rate", MULTIPLIERS[name], pl.col(f"{name}_multiplier") > 1, STOPS)
        for name in (
            "pibak",
            "gwangbak",
            "meongbak",
            "gobak",
            *(name for name, setting in HOUSE_MULTIPLIERS.items() if rules[setting] > 1),
        )
    ]
    conditional = Basis(
        "rounds", pl.col("mission") == "conditional", Text("conditional missions", "조건 미션이 걸린 판"), "dealer"
    )
    missions = [
        share(
            "mission_round_rate", Text("Rounds with a mission", "미션이 걸린 판"), pl.col("mission") != "none", ROUNDS
        ),
        share(
            "mission_met_rate",
            Text("Missions met by the winner", "미션을 채우고 난 판"),
            pl.col("mission_met"),
            conditional,
        ),
    ]
    events = [
        per_round("ppeok", Text("Ppeok", "뻑"), "ppeoks"),
        per_round("jjok", Text("Jjok", "쪽"), "jjoks"),
        per_round("ttadak", Text("Ttadak", "따닥"), "ttadaks"),
        per_round("sweep", Text("Sweep", "쓸"), "sweeps"),
        per_round("shake", MULTIPLIERS["shake"], "shakes"),
        per_round("bomb", MULTIPLIERS["bomb"], "bombs"),
        per_round("steal", Text("Pi cards stolen", "뺏은 피"), "steals"),
    ]
    scoring = Text("{title} among stops", "{title} 득점 비율")
    four = Text(
        "Four on the floor has its own row only if it wins for the dealer. Otherwise it counts as a nagari or as void.",
        "바닥 총통은 선이 이기는 규칙일 때만 따로 셉니다. 그 밖에는 나가리나 무효에 들어갑니다.",
    )
    off = Text(
        "A bak whose multiplier is 1 is off, and is not counted.", "배수가 1인 박은 없는 것으로 보고 세지 않습니다."
    )
    return [
        measures.outcomes(OUTCOMES, four),
        Group(
            "combinations",
            Text("What winners score with", "승자가 점수를 낸 족보"),
            parts,
            charted=True,
            naming=scoring,
        ),
        Group(
            "baks",
            Text("Baks and other multipliers", "박과 그 밖의 배수") if len(baks) > 4 else Text("Baks", "박"),
            baks,
            off,
            naming=measures.RATE,
        ),
        Group("missions", Text("Missions", "미션"), missions),
        Group(
            "events", Text("Events in a round", "한 판에 일어나는 일"), events, charted=True, naming=measures.PER_ROUND
        ),
    ]


def _decisions() -> list[Group]:
    lost = _STOPPED & ~IS_WINNER
    gain = (pl.col("points") * (2 * IS_WINNER.cast(pl.Int64) - 1) - pl.col("stake")) * _WENT
    goes = Group(
        "go",
        Text("Goes, and what comes of them", "고와 그 결과"),
        [
            Measure("go_rate", Text("Go-rate", "고 비율"), _WENT, _ASKED),
            share("go_win_rate", Text("Goes that win", "승리로 끝난 고"), IS_WINNER, _GOES),
            share("go_gobak_rate", Text("Goes that end in go-bak", "고박으로 끝난 고"), lost, _GOES),
            share(
                "go_nagari_rate",
                Text("Goes that end in nagari", "나가리로 끝난 고"),
                pl.col("outcome") == "nagari",
                _GOES,
            ),
            Measure(
                "go_gain",
                Text("A go's gain over stopping", "고의 스톱 대비 이득"),
                gain,
                _GOES,
                Unit.POINTS,
                signed=True,
            ),
        ],
        Text(
            "The gain is the round's points, won or lost, less those that stopping would have won.",
            "이득은 그 판에서 따거나 잃은 점수에서 스톱했으면 받았을 점수를 뺀 값입니다.",
        ),
    )
    return [
        goes,
        goes.broken_down(
            Bands("score", Text("Score", "점수"), pl.col("score"), 18), Text("Goes by score", "점수별 고")
        ),
        goes.broken_down(
            Bands("turns_left", Text("Turns left", "남은 차례"), pl.col("turns_left")),
            Text("Goes by turns left", "남은 차례별 고"),
        ),
        goes.broken_down(
            Bands("number", Text("Go number", "몇 번째 고"), pl.col("goes") + 1, 6),
            Text("Goes by go number", "고 횟수별 고"),
        ),
    ]


def _carried(rules: RuleSet) -> dict[str, pl.Expr]:
    index, pushed = pl.col("round"), pl.col("pushed")
    earlier = index < index.last()
    last_settled = index.filter(earlier & measures.HAS_WINNER & ~pushed).max().fill_null(-1)
    pot = pl.col("points").filter(earlier & pushed & (index > last_settled)).sum()
    return {"carry": pl.col("carry").last(), "pot": pot if rules["push"] == "pot" else pl.lit(0)}


def catalogue(rules: RuleSet) -> Catalogue:
    side = Measure(
        "side_payments_per_round",
        Text("Side payments", "즉석 지급"),
        pl.col("side_payments"),
        measures.ANY_SEAT,
        Unit.WON,
    )
    offered = Basis("decisions", pl.col("question") == "push", Text("push-or-settle questions", "밀기 선택"))
    return Catalogue(
        scoring=[*own_rules(rules), *_scoring(rules)],
        decisions_title=Text("Go-rates", "고 비율"),
        decisions=_decisions(),
        settlements=[measures.money(side), multipliers(rules)],
        seating=measures.seating(
            Measure("push_rate", Text("Push rate", "밀기 비율"), pl.col("answer") == "push", offered),
            share("carry_rate", Text("Wins with a carry", "배판에서 난 판"), pl.col("carry") > 1, WINS),
        ),
        economy=economy.economy(rules),
        players=economy.players(rules),
        headline=(
            *measures.COMMON_HEADLINE,
            *("go_rate", "pibak_rate", "nagari_rate", "chongtong_rate"),
            *("ppeok_per_round", "jjok_per_round", "ttadak_per_round", "sweep_per_round"),
        ),
        findings=[
            Text(
                "Players call go at {go_rate} of their go-or-stop questions.",
                "고·스톱 선택의 {go_rate}에서 고를 부릅니다.",
            ),
            Text(
                "Of the goes called, {go_win_rate} end in a win and {go_gobak_rate} in a go-bak.",
                "부른 고 가운데 승리로 끝나는 비율은 {go_win_rate}, 고박으로 끝나는 비율은 {go_gobak_rate}입니다.",
            ),
            Text(
                "Pi-bak applies in {pibak_rate} of stops, and {nagari_rate} of rounds are a nagari.",
                "스톱으로 끝난 판의 {pibak_rate}에 피박이 붙고, 나가리는 전체 판의 {nagari_rate}입니다.",
            ),
        ],
        oddities=[
            Oddity(Text("Most goes", "가장 많은 고"), "seats", pl.col("goes")),
            Oddity(Text("Most pi cards stolen", "가장 많이 뺏은 피"), "seats", pl.col("steals")),
            Oddity(
                Text("Highest score that did not win", "이기지 못한 최고 점수"), "seats", pl.col("score") * ~IS_WINNER
            ),
        ],
        carried=_carried(rules),
        glossary=measures.COMMON_GLOSSARY | GLOSSARY,
        single_rounds_omit=Text(
            "Each match is a single round, so nobody pushes, no carry builds up, the deal never passes, "
            "and a bust needs one loss as large as the bankroll.",
            "매치마다 한 판만 치므로 밀기와 배판이 없고 선도 바뀌지 않으며, 한 판에 밑천을 다 잃어야만 파산합니다.",
        ),
    )
