"""The figures that the reports of Matgo and Go-Stop show."""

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
from manpan.engine.metrics.listed import lasting_bonuses, listed_deeds
from manpan.engine.metrics.measures import IS_WINNER, ROUNDS, WINS, Bands, Basis, Group, Measure, Unit, per_round, share
from manpan.engine.metrics.seating import seat_gains, seating
from manpan.engine.settings.setting import RuleSet

from ..terms import GLOSSARY, HOUSE_MULTIPLIERS, MULTIPLIERS, OUTCOMES, SCORE_PARTS
from ..variant import HAND_SIZE, PUSHES, SEATS
from .contributions import STOPS, multipliers, own_rules
from .dealt import hand_facts

_BAKS = ("pibak", "gwangbak", "meongbak", "gobak")
_STOPPED = pl.col("outcome") == "stop"
_LASTING = ("carry", "pushed", "points", "side_payments", "owed", "dokbak_points", "next_points", "last_points")
_ASKED = Basis("decisions", pl.col("question") == "go", Text("go-or-stop questions", "고·스톱 선택"))
_WENT = pl.col("answer") == "go"
_GOES = Basis("decisions", _WENT, Text("goes called", "부른 고"))
if SEATS == 2:
    _GO_LOST = Text("Goes that end in go-bak", "고박으로 끝난 고")
    _GO_RESULTS = Text(
        "Of the goes called, {go_win_rate} end in a win and {go_gobak_rate} in a go-bak.",
        "고를 부르면 {go_win_rate}는 이기고 {go_gobak_rate}는 고박을 씁니다.",
    )
else:  # With three seats go-bak is usually off, so these texts do not name it.
    _GO_LOST = Text("Goes that lose to a stop", "남이 나서 진 고")
    _GO_RESULTS = Text(
        "Of the goes called, {go_win_rate} end in a win and {go_gobak_rate} in another seat's stop.",
        "고를 부르면 {go_win_rate}는 이기고 {go_gobak_rate}는 남이 나서 집니다.",
    )
_SUBJECTS = {
    "go_rate": Text("the go-rate", "고 비율"),
    "pibak_rate": Text("pi-bak", "피박 비율"),
    "nagari_rate": Text("nagari", "나가리 비율"),
    "chongtong_rate": Text("chongtong", "총통 비율"),
    "ppeok_per_round": Text("the number of ppeoks a round", "한 판의 뻑 횟수"),
    "jjok_per_round": Text("the number of jjoks a round", "한 판의 쪽 횟수"),
    "ttadak_per_round": Text("the number of ttadaks a round", "한 판의 따닥 횟수"),
    "sweep_per_round": Text("the number of sweeps a round", "한 판의 쓸 횟수"),
}
_DEEDS = {
    "go_rate": Text("calls go {more} often", "고를 {more} 자주 부릅니다"),
    "shake_per_round": Text("shakes {more} often", "{more} 자주 흔듭니다"),
    "bomb_per_round": Text("bombs {more} often", "폭탄을 {more} 자주 합니다"),
    "jjok_per_round": Text("plays for a jjok {more} often", "쪽을 {more} 자주 노립니다"),
    "ppeok_per_round": Text("makes a ppeok {more} often", "뻑을 {more} 자주 쌉니다"),
    "ttadak_per_round": Text("makes a ttadak {more} often", "따닥을 {more} 자주 합니다"),
    "sweep_per_round": Text("sweeps the floor {more} often", "쓸을 {more} 자주 합니다"),
    "steal_per_round": Text("steals pi {more} often", "피를 {more} 자주 뺏습니다"),
    **{
        f"{name}_rate": Text(
            f"scores with {title.en.lower()} {{more}} often", f"{title.ko} 점수를 {{more}} 자주 냅니다"
        )
        for name, title in SCORE_PARTS.items()
    },
    **{
        f"{name}_rate": Text(
            f"wins with {MULTIPLIERS[name].en.lower()} {{more}} often",
            f"{MULTIPLIERS[name].ko}을 {{more}} 자주 씌웁니다",
        )
        for name in _BAKS
    },
}

_OF_THREE_SEATS = (
    Text(
        "The second seat makes {next_seat_net} a round, and the last {last_seat_net}.",
        "한 판의 손익은 둘째 자리가 {next_seat_net}, 말 자리가 {last_seat_net}입니다.",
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
        for name in (*_BAKS, *(name for name, setting in HOUSE_MULTIPLIERS.items() if rules[setting] > 1))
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
    return [
        measures.outcomes(OUTCOMES, four),
        Group(
            "combinations",
            Text("What winners score with", "승자가 점수를 낸 족보"),
            parts,
            pictured=True,
            naming=scoring,
        ),
        Group(
            "baks",
            Text("Baks and other multipliers", "박과 그 밖의 배수") if len(baks) > 4 else Text("Baks", "박"),
            baks,
            pictured=True,
            naming=measures.RATE,
        ),
        Group("missions", Text("Missions", "미션"), missions),
        Group(
            "events", Text("Events in a round", "한 판에 일어나는 일"), events, pictured=True, naming=measures.PER_ROUND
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
                Text("A go's gain over stopping", "스톱했을 때보다 더 딴 점수"),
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
            Bands("score", Text("Score", "점수"), pl.col("score"), 18),
            Text("Goes by score", "점수에 따른 고 비율과 결과"),
        ),
        goes.broken_down(
            Bands("turns_left", Text("Turns left", "남은 차례"), pl.col("turns_left")),
            Text("Goes by turns left", "남은 차례에 따른 고 비율과 결과"),
        ),
        goes.broken_down(
            Bands("number", Text("Go number", "몇 번째 고"), pl.col("goes") + 1, 6),
            Text("Goes by go number", "원고, 투고, 쓰리고의 비율과 결과"),
        ),
    ]


def _two_losers() -> Group:
    struck = pl.col("dokbak").is_not_null()
    dokbaks = Basis("rounds", struck, Text("stops with a dok-bak", "독박이 난 판"), "winner")
    uneven = struck | (pl.col("next_points") != pl.col("last_points"))
    figures = [
        share("dokbak_rate", Text("Dok-bak rate", "독박 비율"), struck, STOPS),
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


def _later_seats(rules: RuleSet) -> Group:
    figures = []
    for step, (name, whose) in enumerate(
        {"next": Text("Second seat", "둘째 자리"), "last": Text("Last seat", "말 자리")}.items(), 1
    ):
        seated = pl.col("seat") == (pl.col("dealer") + step) % SEATS
        wins = Basis("seats", seated & measures.HAS_WINNER, WINS.name)
        gain = Text(f"{whose.en}'s gain per round", f"{whose.ko}가 한 판에 따는 돈")
        figures += [
            share(f"{name}_seat_win_rate", Text(f"{whose.en}'s win rate", f"{whose.ko}의 승률"), IS_WINNER, wins),
            *seat_gains(rules, f"{name}_seat_net", gain, seated),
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


def _rare() -> list[Group]:
    def by_anybody(name: str, title: Text, happened: pl.Expr) -> Measure:
        return Measure(name, title, happened, measures.ANY_SEAT)

    return rare_events(
        by_anybody("five_gwang", Text("Five gwang", "오광"), pl.col("gwang") == 5),
        by_anybody("five_goes", Text("Five goes or more", "5고 이상"), pl.col("goes") >= 5),
        by_anybody("seven_goes", Text("Seven goes or more", "7고 이상"), pl.col("goes") >= 7),
        share("chongtong", OUTCOMES["chongtong"], pl.col("outcome") == "chongtong", ROUNDS),
        share("three_ppeok", OUTCOMES["three_ppeok"], pl.col("outcome") == "three_ppeok", ROUNDS),
    )


def _off(rules: RuleSet) -> list[str]:
    missions, carries = rules["mission_rate"], rules["carry_limit"] > 1
    possible = {
        "chongtong chongtong_rate": rules["chongtong_points"],
        "three_ppeok three_ppeok_rate": rules["three_ppeok_points"],
        "floor_four_rate": rules["floor_four"] == "dealer_wins",
        "void_rate": rules["floor_four"] == "void",
        "seven_goes": HAND_SIZE > 7,  # Nobody is asked to go on a last turn.
        "godori_rate": rules["godori_points"],
        "hongdan_rate chodan_rate cheongdan_rate": rules["dan_points"],
        "mission_rate mission_round_rate mission_met_rate mission_card_rate mission_card_contribution": missions,
        "mission_contribution": missions and (rules["missions"] or rules["mission_multiplier"] > 1),
        **{f"{bak}_rate {bak}_contribution": rules[f"{bak}_multiplier"] > 1 for bak in _BAKS},
        "shake_contribution": rules["shake_multiplier"] > 1,
        "bomb_per_round": rules["bombs"],
        "bomb_contribution": rules["bombs"] and rules["bomb_multiplier"] > 1,
        "carry_rate carry_contribution": carries,
        "push_rate": rules.get("push") != "off",
        "side_payments_per_round": any(rules[f"opening_{each}_points"] for each in ("ppeok", "ttadak", "jjok", "bomb")),
        "dokbak_rate dokbak_cost dokbak_payment go_dokbak_rate": rules.get("dokbak"),
    }
    return [name for names, can in possible.items() if not can for name in names.split()]


def catalogue(rules: RuleSet) -> Catalogue:
    side_payments = Measure(
        "side_payments_per_round",
        Text("Side payments", "즉석 지급"),
        pl.col("side_payments"),
        measures.ANY_SEAT,
        Unit.WON,
    )
    offered = Basis("decisions", pl.col("question") == "push", Text("push-or-settle questions", "밀기 선택"))
    pushes = Measure("push_rate", Text("Push rate", "밀기 비율"), pl.col("answer") == "push", offered)
    dealer, *others = seating(
        rules,
        *([pushes] if PUSHES else []),
        share("carry_rate", Text("Wins with a carry", "배판에서 난 판"), pl.col("carry") > 1, WINS),
    )
    three_seats = SEATS > 2
    return Catalogue(
        scoring=[*own_rules(rules), *_scoring(rules)],
        decisions_title=Text("Go-rates", "고 비율"),
        decisions=_decisions(),
        settlements=[measures.money(side_payments), *([_two_losers()] if three_seats else []), multipliers(rules)],
        seating=[dealer, *([_later_seats(rules)] if three_seats else []), *others],
        economy=economy.economy(rules),
        rare=_rare(),
        hand_facts=hand_facts(rules),
        players=economy.players(rules),
        headline=(*COMMON_SUBJECTS, *_SUBJECTS, *(["dokbak_rate"] if three_seats else [])),
        subjects=COMMON_SUBJECTS | _SUBJECTS | {"dokbak_rate": Text("dok-bak", "독박 비율")},
        findings=[
            Text(
                "Players call go at {go_rate} of their go-or-stop questions.",
                "고·스톱 선택의 {go_rate}에서 고를 부릅니다.",
            ),
            _GO_RESULTS,
            Text("Pi-bak applies in {pibak_rate} of stops.", "스톱으로 끝난 판의 {pibak_rate}에 피박이 붙습니다."),
            Text("{nagari_rate} of rounds are a nagari, with no winner.", "전체 판의 {nagari_rate}는 나가리입니다."),
            *(_OF_THREE_SEATS if three_seats else ()),
        ],
        deeds=_DEEDS | listed_deeds(rules),
        oddities=[
            Oddity(Text("Most goes", "가장 많은 고"), "seats", pl.col("goes")),
            Oddity(Text("Most pi cards stolen", "가장 많이 뺏은 피"), "seats", pl.col("steals")),
            Oddity(
                Text("Highest score that did not win", "이기지 못한 최고 점수"), "seats", pl.col("score") * ~IS_WINNER
            ),
        ],
        carried=_carried(rules),
        off=_off(rules),
        least_rounds=COMMON_LEAST_ROUNDS | dict.fromkeys(("push_rate", "carry_rate", "carry_contribution"), 2),
        lasting=(*COMMON_LASTING, *_LASTING, *lasting_bonuses(rules)),
        glossary=COMMON_GLOSSARY | GLOSSARY,
        single_rounds_omit=Text(
            "Each match is a single round, so nobody pushes, no carry or streak builds up, the deal never passes, "
            "and a bust needs one loss as large as the bankroll.",
            "매치마다 한 판만 치므로 밀기, 배판, 연승·연패가 없고 선도 바뀌지 않으며, 한 판에 밑천을 다 잃어야만 "
            "파산합니다.",
        )
        if PUSHES
        else Text(
            "Each match is a single round, so no carry or streak builds up, the deal never passes, "
            "and a bust needs one loss as large as the bankroll.",
            "매치마다 한 판만 치므로 배판과 연승·연패가 없고 선도 바뀌지 않으며, 한 판에 밑천을 다 잃어야만 "
            "파산합니다.",
        ),
    )
