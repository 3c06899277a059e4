"""`manpan advise GAME`: the flags for all that a player can know of a position."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

from manpan.base.text import OR, Text, joined
from manpan.engine.notation.facts import TypedFacts, state_typed
from manpan.engine.notation.typed import Assumed, Balances, Count, Counts, Facts, Switch
from manpan.engine.settings.setting import RuleSet

from ..core.state import Outcome, Question, State
from ..notation.calculator import Cards, state_mission
from ..settings.own_rules import BONUSES
from ..variant import PUSHES, SEATS
from .goes import choose_gukjin, count_goes, guess_mission
from .hints import note_hints, note_recent_turns
from .question import QUESTIONS, outcome_of, phase_of, price_win, state_chongtong, state_stakes, state_steals
from .table import NAMES, check_floor, check_take, lay_piles, place_cards
from .turns import count_bombs, count_turns

if TYPE_CHECKING or SEATS == 2:
    TheirCards = Cards | None
    TheirCounts = Annotated[Counts, Text("The same for the opponent.", "상대의 같은 값.")]
else:
    TheirCards = list[str] | None
    TheirCounts = Annotated[
        Counts,
        Text(
            "The same for the opponents, from the next seat on, as in 0,1.",
            "상대들의 같은 값. 다음 자리부터 0,1처럼 적습니다.",
        ),
    ]


def _their_cards(what: Text) -> Text:
    if SEATS == 2:
        return Text("The opponent's {what}.", "상대가 {what}.").filled(what=what)
    return Text(
        "An opponent's {what}. Give it twice, the next seat first.", "상대가 {what}. 다음 자리부터 두 번 줍니다."
    ).filled(what=what)


def _if_pushes(help: Text) -> Text | None:
    """The help text, or None in a game without pushes. A keyword that has no help gets no flag."""
    return help if PUSHES else None


def position(
    state: State,
    rules: RuleSet,
    *,
    hand: Annotated[
        Cards, Text("Your hand, split by spaces, commas or hyphens.", "내 손패. 공백, 쉼표, 하이픈으로 나눕니다.")
    ],
    floor: Annotated[Cards, Text("The floor, with any buried jokers.", "바닥 패. 뻑에 묻힌 조커도 적습니다.")] = (),
    captured: Annotated[Cards, Text("Your captured cards.", "내가 먹은 패.")] = (),
    opponent_captured: Annotated[TheirCards, _their_cards(Text("captured cards", "먹은 패"))] = None,
    question: Annotated[
        str | None,
        Text(
            "What you are asked: {questions} (lead).",
            "지금 고를 것. {questions} 가운데 하나 (lead: 낼 패).",
        ).filled(questions=", ".join(QUESTIONS)),
    ] = None,
    played: Annotated[
        Cards,
        Text(
            "At take: the card that you played, if it is not settled yet.",
            "take일 때 내가 낸 패. 아직 처리되지 않았을 때만 적습니다.",
        ),
    ] = (),
    flipped: Annotated[Cards, Text("At take: the card that you flipped.", "take일 때 내가 뒤집은 패.")] = (),
    dealer: Annotated[
        str | None,
        Text("you or {others} (whichever the cards suggest).", "선. you 또는 {others} (패를 보고 판단).").filled(
            others=joined(NAMES[1:], OR)
        ),
    ] = None,
    goes: Annotated[
        Count,
        Text(
            "Goes that you have called (1 if your score needs it, else 0).",
            "내가 부른 고의 횟수 (점수가 이미 났으면 1, 아니면 0).",
        ),
    ] = None,
    opponent_goes: TheirCounts = None,
    go_order: Annotated[
        str | Sequence[str] | None,
        Text(
            "Who called each go, first to last, as in {other},you,you (the higher score called later).",
            "고를 부른 사람. 처음부터 순서대로 {other},you,you처럼 적습니다 (점수가 높은 쪽이 나중).",
        ).filled(other=NAMES[1]),
    ] = None,
    go_score: Annotated[
        Count, Text("Your score at your last go (the present one).", "내가 마지막 고를 부를 때의 점수 (지금 점수).")
    ] = None,
    opponent_go_score: TheirCounts = None,
    gukjin: Annotated[
        str | None,
        Text(
            "Under gukjin=choose, what 9a was chosen as: pi, animal, or at take undecided (pi, if the scores allow).",
            "gukjin=choose 규칙에서 국진을 정한 쪽. pi, animal, take일 때는 undecided (점수가 맞으면 pi).",
        ),
    ] = None,
    shakes: Annotated[
        Count, Text("Your shakes (one for each month shown).", "내가 흔든 횟수 (보여 준 달마다 1).")
    ] = None,
    opponent_shakes: TheirCounts = None,
    shown: Annotated[
        Cards | None, Text("Cards that you shook and still hold.", "내가 흔들어 보여 주고 아직 들고 있는 패.")
    ] = None,
    opponent_shown: Annotated[
        TheirCards, _their_cards(Text("shaken cards, still held", "흔들고 아직 들고 있는 패"))
    ] = None,
    bombs: Annotated[
        Count, Text("Your counted bombs (by your flips).", "배수에 들어가는 내 폭탄 횟수 (뒤집기로 판단).")
    ] = None,
    opponent_bombs: TheirCounts = None,
    plain_bombs: Annotated[
        Count,
        Text(
            "Under two_card_bomb=plain, your bombs of two cards (by your flips).",
            "two_card_bomb=plain 규칙에서 내 두 장 폭탄 횟수 (뒤집기로 판단).",
        ),
    ] = None,
    opponent_plain_bombs: TheirCounts = None,
    flips: Annotated[
        Count,
        Text("Flips that you hold from bombs (by the cards).", "폭탄으로 생겨 내게 남은 뒤집기 횟수 (패를 보고 판단)."),
    ] = None,
    opponent_flips: TheirCounts = None,
    ppeoks: Annotated[
        Count, Text("Your ppeoks in this round (your piles).", "이 판에 내가 싼 뻑 횟수 (바닥에 남은 내 뻑).")
    ] = None,
    opponent_ppeoks: TheirCounts = None,
    own_piles: Annotated[
        Cards | None, Text("A card of each ppeok pile that you made.", "내가 싼 뻑마다 그 가운데 한 장.")
    ] = None,
    opponent_piles: Annotated[
        TheirCards,
        _their_cards(
            Text(
                "piles, by a card of each (all the others). A pile that is nobody's was dealt",
                "싼 뻑마다 한 장 (나머지 뻑 모두). 누구의 것도 아닌 세 장은 처음부터 깔린 것입니다",
            )
        ),
    ] = None,
    buried: Annotated[
        list[str] | None,
        Text(
            "Jokers and a card of the pile that they lie under. Repeatable.",
            "조커와, 그것이 묻힌 뻑의 패 한 장. 여러 번 줄 수 있습니다.",
        ),
    ] = None,
    steals: Annotated[
        Count,
        Text(
            "Steals that you have earned in this turn, still to be made (0).",
            "이번 차례에 생겨 아직 가져오지 않은 피의 수 (0).",
        ),
    ] = None,
    continued: Annotated[
        Switch,
        Text(
            "yes or no: whether you played on with a chongtong (by your hand).",
            "총통을 들고 계속했는지 여부. yes 또는 no (손패로 판단).",
        ),
    ] = None,
    led: Annotated[
        Cards | None, Text("The cards that you have played from your hand.", "내가 지금까지 손에서 낸 패.")
    ] = None,
    opponent_led: Annotated[TheirCards, _their_cards(Text("cards played from the hand", "손에서 낸 패"))] = None,
    passed: Annotated[
        Cards | None,
        Text(
            "What lay on the floor whenever you played a card that matched nothing.",
            "내가 먹을 것 없는 패를 낼 때마다 바닥에 있던 패.",
        ),
    ] = None,
    opponent_passed: Annotated[TheirCards, _their_cards(Text("passed cards", "먹지 않고 지나친 바닥 패"))] = None,
    recent: Annotated[
        list[str] | None,
        Text(
            'The cards on the floor that one turn put there, or "". Repeat it for each turn, the latest first.',
            '한 차례에 놓여 지금도 바닥에 있는 패. 없으면 "". 가장 최근 차례부터 되풀이해 줍니다.',
        ),
    ] = None,
    mission: Annotated[
        Cards | None,
        Text(
            "'unconditional', a listed mission's name, or three cards (none, unless your score needs one).",
            "'무조건'(unconditional), 목록에 있는 미션의 이름, 또는 패 세 장 (점수에 필요하지 않으면 없음).",
        ),
    ] = None,
    carry: Annotated[Count, Text("The round's carry (1).", "이 판의 배판 배수 (1).")] = None,
    balances: Balances = None,
    fact: TypedFacts = None,
    pot: Annotated[Count, _if_pushes(Text("Points in the pot (0).", "밀어서 쌓인 점수 (0)."))] = None,
    outcome: Annotated[
        str | None,
        _if_pushes(
            Text(
                "At push, how you won: stop, chongtong, three_ppeok or floor_four (by the cards).",
                "push일 때 이긴 방법. stop, chongtong, three_ppeok, floor_four 가운데 하나 (패를 보고 판단).",
            )
        ),
    ] = None,
    rounds_left: Annotated[
        Count, _if_pushes(Text("At push: the rounds after this one (99).", "push일 때 이 판 뒤에 남은 판 수 (99)."))
    ] = None,
    refills_used: Annotated[
        Counts,
        _if_pushes(
            Text(
                "At push: each seat's refills so far, yours first (0,0).",
                "push일 때 자리마다 받은 무료 충전 횟수. 나부터 적습니다 (0,0).",
            )
        ),
    ] = None,
) -> Assumed:
    """Give each legal move's expected money in a position that you type in."""
    facts = Facts(locals())
    view, board = state.visible, state.visible.board
    jokers = place_cards(view, facts)
    view.question = Question[
        facts.word("question", "take" if board.played | board.flipped else "lead", QUESTIONS).upper()
    ]
    check_take(view)
    state_mission(view, mission, rules)
    board.gukjin = view.rules.gukjin
    win = outcome_of(view, facts)
    if win != Outcome.FLOOR_FOUR:
        check_floor(view)
    account = count_turns(view, facts, phase_of(view, facts, win))
    count_bombs(view, facts)
    if mission is None and win == Outcome.STOP and not account.unnamed:
        guess_mission(view, facts, rules)
    choose_gukjin(view, facts, win == Outcome.STOP)
    count_goes(view, facts, account.done, win == Outcome.STOP)
    lay_piles(view, facts, jokers, account.done, win == Outcome.THREE_PPEOK)
    state_chongtong(view, facts, win)
    state_steals(view, facts)
    state_stakes(view, facts)
    note_hints(view, facts)
    note_recent_turns(view, facts, account.done)
    state_typed(view, rules, facts, BONUSES.condition, ("jjoks", "ttadaks", "sweeps", "steals"))
    price_win(state, win)
    notes = {
        Text("There is no mission.", "미션은 없습니다."): mission is None and not view.mission.cards,
        Text(
            "It is not known when each card reached the floor (--recent).",
            "바닥 패가 언제 놓였는지는 모르는 것으로 봅니다 (--recent).",
        ): recent is None and any(account.done),
    }
    return facts.assumed(account.unnamed, *(note for note, applies in notes.items() if applies))
