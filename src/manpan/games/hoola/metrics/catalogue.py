"""What Hoola's reports measure."""

import math

import polars as pl

from manpan.base.text import Text
from manpan.engine.metrics import economy, measures
from manpan.engine.metrics.catalogue import (
    COMMON_GLOSSARY,
    COMMON_LASTING,
    COMMON_LEAST_ROUNDS,
    COMMON_SUBJECTS,
    Catalogue,
    Oddity,
    rare_events,
)
from manpan.engine.metrics.listed import columns_of_kind, lasting_bonuses, listed_deeds, listed_group
from manpan.engine.metrics.measures import (
    HAS_WINNER,
    IS_WINNER,
    ONE,
    ROUNDS,
    WINS,
    Bands,
    Basis,
    Group,
    Measure,
    Unit,
    per_round,
    share,
)
from manpan.engine.metrics.seating import seating
from manpan.engine.settings.setting import RuleSet
from manpan.engine.settings.stakes import MOST_POINTS
from manpan.games.hoola.core.tables import RoundRows
from manpan.games.hoola.metrics.dealt import hand_facts
from manpan.games.hoola.terms import GLOSSARY, MULTIPLIERS, OUTCOMES, SOLE_PAYER

_LOSERS = Basis("seats", HAS_WINNER & ~IS_WINNER, Text("losers", "패자"))
_CALLED = pl.col("answer") == "stop"
_REGISTERED_BY_TURN = 6
_SUBJECTS = {
    "hoola_rate": Text("hoola", "훌라 비율"),
    "stop_call_rate": Text("calling stop", "스톱 비율"),
    "mean_turns": Text("a round's length", "판의 길이"),
}
_DEEDS = {
    "stop_call_rate": Text("calls stop {more} often", "스톱을 {more} 자주 부릅니다"),
    "claim_rate": Text("claims a discard {more} often", "땡큐를 {more} 자주 합니다"),
    "set_per_round": Text("lays sets {more} often", "트리플을 {more} 자주 내려놓습니다"),
    "run_per_round": Text("lays runs {more} often", "스트레이트를 {more} 자주 내려놓습니다"),
    "seven_per_round": Text("lays a lone seven {more} often", "세븐을 {more} 자주 단독으로 등록합니다"),
    "layoff_per_round": Text("lays off {more} often", "붙이기를 {more} 자주 합니다"),
    "registered_on_turn_1": Text("registers on its first turn {more} often", "첫 차례에 {more} 자주 등록합니다"),
    "never_registered": Text("stays unregistered to the end {more} often", "끝까지 등록하지 않는 일이 {more} 잦습니다"),
    "seven_penalty_rate": Text("is caught with a seven {more} often", "7을 들고 지는 일이 {more} 잦습니다"),
}


def _scoring() -> list[Group]:
    laid = [
        per_round("set", Text("Sets", "트리플"), "sets"),
        per_round("run", Text("Runs", "스트레이트"), "runs"),
        per_round("seven", Text("Lone sevens", "세븐 단독 등록"), "lone_sevens"),
        per_round("layoff", Text("Lay-offs", "붙이기"), "layoffs"),
    ]
    turn = pl.col("registered_turn")
    players = Basis("seats", ONE, measures.SEAT_ROUNDS.name)
    on_turn, later = Text("On turn {n}", "{n}번째 차례"), Text("On turn {n} or later", "{n}번째 차례 이후")
    registering = [
        *(
            share(f"registered_on_turn_{n}", on_turn.filled(n=n), turn == n, players)
            for n in range(1, _REGISTERED_BY_TURN)
        ),
        share("registered_later", later.filled(n=_REGISTERED_BY_TURN), turn >= _REGISTERED_BY_TURN, players),
        share("never_registered", Text("Never", "끝까지 미등록"), turn == 0, players),
    ]
    penalties = [
        share("unregistered_rate", MULTIPLIERS["unregistered"], turn == 0, _LOSERS),
        share("seven_penalty_rate", MULTIPLIERS["seven"], pl.col("sevens") > 0, _LOSERS),
    ]
    return [
        measures.outcomes(OUTCOMES),
        Group(
            "melds",
            Text("What is laid in a round", "한 판에 내려놓는 것"),
            laid,
            pictured=True,
            naming=measures.PER_ROUND,
        ),
        Group(
            "registering",
            Text("When a player is first registered", "처음 등록하는 차례"),
            registering,
            pictured=True,
            naming=Text("First registered: {title}", "첫 등록: {title}"),
        ),
        Group(
            "penalties",
            Text("What losers are caught with", "패자가 받는 벌칙"),
            penalties,
            naming=Text("{title}, among losers", "패자의 {title} 비율"),
        ),
    ]


def _decisions() -> list[Group]:
    chances = Basis("decisions", ONE, Text("chances to stop", "스톱 기회"))
    calls = Basis("decisions", _CALLED, Text("stops called", "부른 스톱"))
    stops = Group(
        "stop",
        Text("Stops, and what comes of them", "스톱과 그 결과"),
        [
            Measure("stop_call_rate", Text("Stops called", "스톱 비율"), _CALLED, chances),
            share("stop_success_rate", Text("Stops that succeed", "스톱 성공률"), IS_WINNER, calls),
            Measure(
                "stop_gain",
                Text("The caller's gain", "스톱한 사람이 따는 돈"),
                pl.col("net") * _CALLED,
                calls,
                Unit.WON,
                True,
            ),
        ],
    )
    offers = Basis("seats", pl.col("claims") + pl.col("passes"), Text("chances to claim", "땡큐 기회"))
    claims = [
        Measure("claim_rate", Text("Thank-you rate", "땡큐 비율"), pl.col("claims"), offers),
        per_round("claim", Text("Claims in a round", "한 판의 땡큐 횟수"), "claims"),
        per_round("turns_lost", Text("Turns lost to Battle claims", "전투 땡큐로 건너뛴 차례"), "turns_lost"),
    ]
    return [
        stops,
        stops.broken_down(
            Bands("total", Text("Total", "합"), pl.col("total"), 20), Text("Stops by total", "손패의 합에 따른 스톱")
        ),
        stops.broken_down(
            Bands("turn", Text("Own turn", "내 차례"), pl.col("turn"), 9), Text("Stops by turn", "차례에 따른 스톱")
        ),
        Group("claims", Text("Thank-you", "땡큐"), claims),
    ]


def _owed(rules: RuleSet, penalty: pl.Expr) -> pl.Expr:
    """What a loser's penalty adds to the round's points."""
    return penalty * pl.col("sole_payer_multiplier") if rules["sole_payer_multiplier"] > 1 else penalty


def _penalties(rules: RuleSet) -> Basis:
    return Basis("seats", _owed(rules, pl.col("penalty")), measures.POINTS.name, "winner")


def _multipliers(rules: RuleSet) -> Group:
    penalties = _penalties(rules)

    def without(name: str) -> tuple[Basis, pl.Expr]:
        basis = measures.POINTS if f"{name}_multiplier" in RoundRows.fields else penalties
        return basis, measures.rounded_down(basis.x / pl.col(f"{name}_multiplier"))

    shared = {"sole_payer": SOLE_PAYER} if rules["sole_payer_multiplier"] > 1 else {}
    return measures.contributions(MULTIPLIERS | shared, without)


def _bonuses(rules: RuleSet) -> list[Group]:
    bonuses = columns_of_kind(rules, "bonus")

    def added(name: str) -> pl.Expr:
        base = pl.col("base").cast(pl.Float64)
        factor = math.prod((pl.col(f"{each}_multiplier") for each in MULTIPLIERS), start=pl.lit(1.0, pl.Float64))
        for column, entry in (each for each in bonuses.items() if each[0] != name):
            base += pl.col(f"own_{column}") * entry["points"]
            factor *= pl.when(f"own_{column}").then(float(entry["multiplier"])).otherwise(1)
        return _owed(rules, pl.col("penalty") - measures.rounded_down((base * factor).clip(upper_bound=MOST_POINTS)))

    return listed_group(rules, "bonus", WINS, _penalties(rules), {name: added(name) for name in bonuses})


def _rare() -> list[Group]:
    first_turn = IS_WINNER & (pl.col("outcome") == "hoola") & (pl.col("registered_turn") == 1)
    return rare_events(
        Measure("first_turn_hoola", Text("A hoola on the first turn", "첫 차례 훌라"), first_turn, measures.ANY_SEAT),
        Measure(
            "caught_with_three_sevens",
            Text("Losing with three sevens or four", "7을 세 장 이상 들고 지기"),
            _LOSERS.x & (pl.col("sevens") >= 3),
            measures.ANY_SEAT,
        ),
        share("blast", OUTCOMES["blast"], pl.col("outcome") == "blast", ROUNDS),
        share(
            "hundred_points", Text("A round of 100 points or more", "100점 이상 난 판"), pl.col("points") >= 100, ROUNDS
        ),
    )


def _off(rules: RuleSet) -> list[str]:
    stops = rules["stop_limit"]
    possible = {
        "blast blast_rate": rules["blast"],
        "blast_contribution": rules["blast"] and rules["blast_multiplier"] > 1,
        "stop_rate stop_failed_rate stop_call_rate stop_success_rate stop_gain": stops,
        "stop_bak_contribution": stops and rules["stop_bak"] == "double",
        "void_rate": rules["stock_end"] == "void",
        "stock_end_rate": rules["stock_end"] != "void",
        "turns_lost_per_round": rules["battle"] and rules["players"] > 2,
        "sole_payer_rate sole_payer_contribution": rules["thank_you_bak"] or rules["stop_bak"] == "pays_all",
        **{f"{name}_contribution": rules[f"{name}_multiplier"] > 1 for name in ("unregistered", "seven", "hoola")},
    }
    return [name for names, can in possible.items() if not can for name in names.split()]


def catalogue(rules: RuleSet) -> Catalogue:
    lasting = lasting_bonuses(rules)
    return Catalogue(
        scoring=[*_bonuses(rules), *_scoring()],
        decisions_title=Text("Decisions", "선택"),
        decisions=_decisions(),
        settlements=[
            measures.money(
                Measure(
                    "points_per_loser",
                    Text("Points for each loser", "패자 한 사람의 벌점"),
                    pl.col("penalty"),
                    _LOSERS,
                    Unit.POINTS,
                ),
                share("sole_payer_rate", SOLE_PAYER, pl.col("sole_payer").is_not_null(), WINS),
            ),
            _multipliers(rules),
        ],
        seating=seating(rules),
        economy=economy.economy(rules),
        players=economy.players(rules),
        rare=_rare(),
        hand_facts=hand_facts(rules),
        headline=(*COMMON_SUBJECTS, *_SUBJECTS),
        subjects=COMMON_SUBJECTS | _SUBJECTS,
        findings=[
            Text("A hoola ends {hoola_rate} of rounds.", "전체 판의 {hoola_rate}가 훌라로 끝납니다."),
            Text("A round lasts {mean_turns}.", "한 판의 길이는 평균 {mean_turns}입니다."),
            Text(
                "Players stop at {stop_call_rate} of their chances, and {stop_success_rate} of those stops succeed.",
                "스톱 기회의 {stop_call_rate}에서 스톱하고, 성공률은 {stop_success_rate}입니다.",
            ),
            Text("A loser's penalty averages {points_per_loser}.", "진 사람의 벌점은 평균 {points_per_loser}입니다."),
            Text(
                "Of the losers, {unregistered_rate} never registered.",
                "진 사람의 {unregistered_rate}는 등록도 못 하고 집니다.",
            ),
        ],
        deeds=_DEEDS | listed_deeds(rules),
        oddities=[
            Oddity(Text("Most turns", "가장 긴 판"), "rounds", pl.col("turns")),
            Oddity(Text("Largest single penalty", "가장 큰 한 사람의 벌점"), "seats", pl.col("penalty")),
            Oddity(Text("Most lay-offs by one player", "한 사람의 가장 많은 붙이기"), "seats", pl.col("layoffs")),
        ],
        off=_off(rules),
        least_rounds=COMMON_LEAST_ROUNDS,
        lasting=(
            *COMMON_LASTING,
            *lasting,
            *(f"own_{each}" for each in lasting),
            *(["points", "penalty"] if lasting else []),
        ),
        glossary=COMMON_GLOSSARY | GLOSSARY,
        single_rounds_omit=Text(
            "Each match is a single round, so the deal never passes, no streak builds up, "
            "and a bust needs one loss as large as the bankroll.",
            "매치마다 한 판만 치므로 선이 바뀌지 않고 연승·연패도 없으며, 한 판에 밑천을 다 잃어야만 파산합니다.",
        ),
    )
