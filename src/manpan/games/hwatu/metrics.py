"""What the reports measure."""

from dataclasses import replace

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

from .contributions import STOPS, multipliers, own_rules
from .terms import GLOSSARY, HOUSE_MULTIPLIERS, MULTIPLIERS, OUTCOMES, SCORE_PARTS
from .variant import PUSHES, SEATS

_STOPPED = pl.col("outcome") == "stop"
_ASKED = Basis("decisions", pl.col("question") == "go", Text("go-or-stop questions", "고·스톱 선택"))
_WENT = pl.col("answer") == "go"
_GOES = Basis("decisions", _WENT, Text("goes called", "부른 고"))
if SEATS == 2:
    _GO_LOST = Text("Goes that end in go-bak", "고박으로 끝난 고")
    _GO_RESULTS = Text(
        "Of the goes called, {go_win_rate} end in a win and {go_gobak_rate} in a go-bak.",
        "부른 고 가운데 승리로 끝나는 비율은 {go_win_rate}, 고박으로 끝나는 비율은 {go_gobak_rate}입니다.",
    )
else:  # Go-bak is usually off.
    _GO_LOST = Text("Goes that lose to a stop", "남이 나서 진 고")
    _GO_RESULTS = Text(
        "Of the goes called, {go_win_rate} end in a win and {go_gobak_rate} in another seat's stop.",
        "부른 고 가운데 승리로 끝나는 비율은 {go_win_rate}, 남이 나서 지는 비율은 {go_gobak_rate}입니다.",
    )
_OF_THREE_SEATS = (
    Text(
        "In a round the dealer gains {dealer_net}, the second seat {next_seat_net} and the last {last_seat_net}.",
        "한 판에 선은 {dealer_net}, 둘째 자리는 {next_seat_net}, 말 자리는 {last_seat_net}의 손익을 봅니다.",
    ),
    Text(
        "The two losers owe differently in {uneven_rate} of stops.",
        "스톱으로 끝난 판의 {uneven_rate}에서 두 패자가 낼 점수가 다릅니다.",
    ),
    Text(
        "Dok-bak strikes in {dokbak_rate} of stops, and costs its payer {dokbak_cost} more.",
        "독박은 스톱으로 끝난 판의 {dokbak_rate}에서 나오고, 쓴 사람은 {dokbak_cost}만큼 더 냅니다.",
    ),
)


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
    owed = pl.col("points") * ~IS_WINNER if SEATS == 2 else pl.col("owed")
    gain = (pl.col("points") * IS_WINNER - owed - pl.col("stake")) * _WENT
    dokbak = share(
        "go_dokbak_rate",
        Text("Goes that end in dok-bak", "독박으로 끝난 고"),
        pl.col("dokbak").eq_missing(pl.col("seat")),
        _GOES,
    )
    goes = Group(
        "go",
        Text("Goes, and what comes of them", "고와 그 결과"),
        [
            Measure("go_rate", Text("Go-rate", "고 비율"), _WENT, _ASKED),
            share("go_win_rate", Text("Goes that win", "승리로 끝난 고"), IS_WINNER, _GOES),
            share("go_gobak_rate", _GO_LOST, lost, _GOES),
            *([dokbak] if SEATS > 2 else []),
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


def _two_losers(rules: RuleSet) -> Group:
    struck = pl.col("dokbak").is_not_null()
    dokbaks = Basis("rounds", struck, Text("stops with a dok-bak", "독박이 난 판"), "winner")
    uneven = struck | (pl.col("next_points") != pl.col("last_points"))
    figures = [
        replace(share("dokbak_rate", Text("Dok-bak rate", "독박 비율"), struck, STOPS), off=not rules["dokbak"]),
        Measure(
            "dokbak_cost",
            Text("What a dok-bak adds to its payer's share", "독박으로 더 내는 점수"),
            pl.col("dokbak_points"),
            dokbaks,
            Unit.POINTS,
        ),
        Measure(
            "dokbak_payment",
            Text("What its payer owes in all", "독박을 쓴 사람이 내는 전체 점수"),
            pl.col("points") * struck,
            dokbaks,
            Unit.POINTS,
        ),
        share(
            "uneven_rate",
            Text("Stops at which the losers owe differently", "두 패자가 낼 점수가 다른 판"),
            uneven,
            STOPS,
        ),
    ]
    return Group("losers", Text("The two losers", "두 패자"), figures)


def _later_seats() -> Group:
    figures = []
    for step, (name, whose) in enumerate(
        {"next": Text("Second seat", "둘째 자리"), "last": Text("Last seat", "말 자리")}.items(), 1
    ):
        seated = pl.col("seat") == (pl.col("dealer") + step) % SEATS
        wins, rounds = Basis("seats", seated & measures.HAS_WINNER, WINS.name), Basis("seats", seated, ROUNDS.name)
        figures += [
            share(f"{name}_seat_win_rate", Text(f"{whose.en}'s win rate", f"{whose.ko}의 승률"), IS_WINNER, wins),
            Measure(
                f"{name}_seat_net",
                Text(f"{whose.en}'s gain per round", f"{whose.ko}가 한 판에 따는 돈"),
                pl.col("net") * seated,
                rounds,
                Unit.WON,
                True,
            ),
        ]
    return Group("later_seats", Text("What the other seats are worth", "다른 자리의 가치"), figures)


def _carried(rules: RuleSet) -> dict[str, pl.Expr]:
    if not PUSHES:
        return {"carry": pl.col("carry").last()}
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
    pushes = Measure("push_rate", Text("Push rate", "밀기 비율"), pl.col("answer") == "push", offered)
    dealer, *seating = measures.seating(
        *([pushes] if PUSHES else []),
        share("carry_rate", Text("Wins with a carry", "배판에서 난 판"), pl.col("carry") > 1, WINS),
    )
    three = SEATS > 2
    return Catalogue(
        scoring=[*own_rules(rules), *_scoring(rules)],
        decisions_title=Text("Go-rates", "고 비율"),
        decisions=_decisions(),
        settlements=[measures.money(side), *([_two_losers(rules)] if three else []), multipliers(rules)],
        seating=[dealer, *([_later_seats()] if three else []), *seating],
        economy=economy.economy(rules),
        players=economy.players(rules),
        headline=(
            *measures.COMMON_HEADLINE,
            *("go_rate", "pibak_rate", "nagari_rate", "chongtong_rate"),
            *("ppeok_per_round", "jjok_per_round", "ttadak_per_round", "sweep_per_round"),
            *(["dokbak_rate"] if three else []),
        ),
        findings=[
            Text(
                "Players call go at {go_rate} of their go-or-stop questions.",
                "고·스톱 선택의 {go_rate}에서 고를 부릅니다.",
            ),
            _GO_RESULTS,
            Text(
                "Pi-bak applies in {pibak_rate} of stops, and {nagari_rate} of rounds are a nagari.",
                "스톱으로 끝난 판의 {pibak_rate}에 피박이 붙고, 나가리는 전체 판의 {nagari_rate}입니다.",
            ),
            *(_OF_THREE_SEATS[: 3 if rules["dokbak"] else 2] if three else ()),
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
        )
        if PUSHES
        else Text(
            "Each match is a single round, so no carry builds up, the deal never passes, "
            "and a bust needs one loss as large as the bankroll.",
            "매치마다 한 판만 치므로 배판이 없고 선도 바뀌지 않으며, 한 판에 밑천을 다 잃어야만 파산합니다.",
        ),
    )
