"""`manpan advise GAME`: a position from the cards that its player can see."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

from manpan.base.errors import InputError
from manpan.base.text import OR, Text, Words, joined
from manpan.engine.settings import RuleSet
from manpan.engine.typed import Assumed, Defaults, check_apart

from .calculator import Cards, refuse_absent, state_mission
from .cards import GUKJIN, JOKERS, MONTH_CARDS, PACK, SINGLE_PI
from .rules import MOST_CARRY, Gukjin
from .scoring import score_of
from .settlement import reckon
from .spelling import SPELLING
from .state import TURNS, Question, State, View
from .variant import FLOOR_SIZE, HAND_SIZE, SEATS

_MOST_TIMES = 9
_MONTHS = [0b1111 << 4 * month for month in range(12)]
Count = int | None
Counts = int | str | Sequence[int] | None
"""One for each opponent, from the next seat on."""
_OPPONENTS = ("opponent",) if SEATS == 2 else ("next", "last")
_THEIRS = (
    Text("The opponent's", "상대의 횟수")
    if SEATS == 2
    else Text("The opponents', from the next seat on, as in 0,1", "상대들의 횟수. 다음 자리부터 0,1처럼 적습니다")
)
if TYPE_CHECKING or SEATS == 2:
    TheirCards = Annotated[Cards, Text("The opponent's.", "상대가 먹은 패.")]
else:
    TheirCards = Annotated[
        list[str],
        Text("An opponent's. Give it twice, the next seat first.", "상대가 먹은 패. 다음 자리부터 두 번 줍니다."),
    ]


def position(
    state: State,
    rules: RuleSet,
    *,
    hand: Annotated[
        Cards, Text("Your hand, split by spaces, commas or hyphens.", "내 손패. 공백, 쉼표, 하이픈으로 나눕니다.")
    ],
    floor: Annotated[Cards, Text("The floor, with any buried jokers.", "바닥 패. 뻑에 묻힌 조커도 적습니다.")] = (),
    captured: Annotated[Cards, Text("Your captured cards.", "내가 먹은 패.")] = (),
    opponent_captured: TheirCards = (),
    question: Annotated[
        str | None,
        Text("lead (the default), go or take.", "lead(기본값: 낼 패), go(고/스톱), take(먹을 패) 가운데 하나."),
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
            others=joined(_OPPONENTS, OR)
        ),
    ] = None,
    goes: Annotated[
        Count,
        Text(
            "Goes that you have called (1 if your score needs it, else 0).",
            "내가 부른 고의 횟수 (점수가 이미 났으면 1, 아니면 0).",
        ),
    ] = None,
    opponent_goes: Annotated[Counts, joined([_THEIRS, "."])] = None,
    shakes: Annotated[Count, Text("Your shakes (0).", "내가 흔든 횟수 (0).")] = None,
    opponent_shakes: Annotated[Counts, joined([_THEIRS, " (0)."])] = None,
    bombs: Annotated[Count, Text("Your counted bombs (0).", "배수에 들어가는 내 폭탄 횟수 (0).")] = None,
    opponent_bombs: Annotated[Counts, joined([_THEIRS, " (0)."])] = None,
    flips: Annotated[
        Count, Text("Flips that you hold from bombs (0).", "폭탄으로 생겨 내게 남은 뒤집기 횟수 (0).")
    ] = None,
    opponent_flips: Annotated[Counts, joined([_THEIRS, " (0)."])] = None,
    own_piles: Annotated[
        Cards,
        Text(
            "A card of each ppeok pile that you made. The others are an opponent's.",
            "내가 싼 뻑마다 그 가운데 한 장. 나머지 뻑은 상대의 것으로 봅니다.",
        ),
    ] = (),
    mission: Annotated[
        Cards | None,
        Text(
            "'unconditional', a listed mission's name, or three cards (none).",
            "'무조건'(unconditional), 목록에 있는 미션의 이름, 또는 패 세 장 (없음).",
        ),
    ] = None,
    carry: Annotated[Count, Text("The round's carry (1).", "이 판의 배판 배수 (1).")] = None,
) -> Assumed:
    """Give each legal move's expected money in a position that you type in."""
    view, board, defaults = state.visible, state.visible.board, Defaults()
    theirs = [opponent_captured] if SEATS == 2 else opponent_captured or [""] * len(_OPPONENTS)
    if isinstance(theirs, str) or len(theirs) != len(_OPPONENTS):
        raise InputError(
            Text(
                'Give --opponent-captured twice, the next seat first, with "" for one who has nothing.',
                '--opponent-captured 옵션을 다음 자리부터 두 번 주고, 먹은 패가 없는 사람은 ""처럼 비워 두세요.',
            )
        )
    typed: dict[Words, Cards] = {
        "--hand": hand,
        "--floor": floor,
        "--played": played,
        "--flipped": flipped,
        "--captured": captured,
    }
    typed |= {
        Text("the {whose} seat's captures", "{whose} 자리가 먹은 패").filled(whose=whose)
        if SEATS > 2
        else "--opponent-captured": cards
        for whose, cards in zip(_OPPONENTS, theirs, strict=True)
    }
    places = dict(zip(typed, SPELLING.piles(*typed.values()), strict=True))
    check_apart(PACK, places)
    refuse_absent(view, sum(places.values()))
    view.hand, lying, board.played, board.flipped, *board.captured[:] = places.values()
    _lay_floor(view, lying, SPELLING.parse(own_piles))
    asked = defaults.word(
        "question", question, "take" if board.played | board.flipped else "lead", ("lead", "go", "take")
    )
    view.question = Question[asked.upper()]
    _check_take(view)
    for name, own, others in (
        ("shakes", shakes, opponent_shakes),
        ("bombs", bombs, opponent_bombs),
        ("flips", flips, opponent_flips),
    ):
        board[name] = _by_seat(name, own, others, [0] * SEATS, defaults)
    board.counted_bombs = board.bombs
    view.carry = board.carry = defaults.number("carry", carry, 1, 1, MOST_CARRY)
    state_mission(view, mission, rules)
    unnamed = _count_turns(view, dealer, defaults)
    chosen = view.rules.gukjin == Gukjin.CHOOSE and sum(board.captured) & GUKJIN
    board.gukjin = Gukjin.ANIMAL if chosen else view.rules.gukjin
    _count_goes(view, goes, opponent_goes, defaults)
    notes = {
        Text("There is no mission.", "미션은 없습니다."): mission is None,
        Text("Gukjin was chosen as an animal.", "국진은 열끗으로 정했습니다."): chosen,
    }
    return defaults.assumed(unnamed, *(note for note, applies in notes.items() if applies))


def _by_seat(name: str, own: Count, others: Counts, usual: list[int], defaults: Defaults) -> list[int]:
    first = defaults.number(name, own, usual[0], 0, _MOST_TIMES)
    return [first, *defaults.numbers(f"opponent_{name}", others, usual[1:], 0, _MOST_TIMES)]


def _lay_floor(view: View, lying: int, own: int) -> None:
    board = view.board
    piles = [month for month in _MONTHS if (lying & month).bit_count() == 3]
    for month in (month for month in _MONTHS if lying & month == month):
        raise InputError(
            Text(
                "{cards} cannot all lie on the floor, since the fourth captures the rest.",
                "네 번째 패가 나머지를 먹으므로 이 패들이 모두 바닥에 있을 수는 없습니다: {cards}.",
            ),
            cards=PACK.listed(month),
        )
    if lying & JOKERS and not (piles and view.rules.joker_buried):
        raise InputError(
            Text(
                "{cards} can be on the floor only under a ppeok. Add it to a seat's captures.",
                "{cards} 패는 뻑에 묻혔을 때만 바닥에 있을 수 있습니다. 누군가 먹은 패에 넣으세요.",
            ),
            cards=PACK.listed(lying & JOKERS),
        )
    if stray := own & ~sum(piles):
        raise InputError(
            Text(
                "--own-piles names {cards}, which is in no pile of three on the floor.",
                "--own-piles 옵션에 적은 {cards} 패는 바닥의 어느 뻑(세 장)에도 없습니다.",
            ),
            cards=PACK.listed(stray),
        )
    board.floor = lying & MONTH_CARDS
    for pile in piles:
        board.piles[int(not pile & own)] |= pile
        board.ppeoks[int(not pile & own)] += 1
    if piles:
        board.buried[_MONTHS.index(piles[0])] = lying & JOKERS


def _check_take(view: View) -> None:
    played, flipped = int(view.board.played), int(view.board.flipped)
    if view.question != Question.TAKE:
        if played | flipped:
            raise InputError(
                Text(
                    "{cards} is unsettled only at --question take. Leave one out.",
                    "{cards} 패가 처리되지 않고 남는 것은 --question take일 때뿐입니다. 둘 가운데 하나를 빼세요.",
                ),
                cards=PACK.listed(played | flipped),
            )
        return
    months = [month for month in _MONTHS if month & (played | flipped)]
    if flipped.bit_count() != 1 or played.bit_count() > 1 or len(months) != 1 + bool(played):
        raise InputError(
            Text(
                "At take, give one --flipped card, and any --played card of another month. Neither is a joker.",
                "take일 때는 --flipped 패를 한 장 주고, --played 패가 있다면 다른 달의 패로 주세요. 조커는 안 됩니다.",
            )
        )
    lying = int(view.board.floor) & next(month for month in months if month & (played or flipped))
    if lying.bit_count() != 2 or not lying & ~SINGLE_PI:
        raise InputError(
            Text(
                "{card} has no two unlike cards on the floor to choose between.",
                "{card} 패로 골라 먹을 서로 다른 두 장이 바닥에 없습니다.",
            ),
            card=PACK.listed(played or flipped),
        )


def _count_turns(view: View, dealer: object, defaults: Defaults) -> int:
    """From the hand's size. Return how many captured cards were left unnamed."""
    board, leading = view.board, view.question == Question.LEAD
    left = int(view.hand).bit_count() + int(board.flips[0])
    fewest, most = int(view.question != Question.TAKE), TURNS - (not leading)
    if not fewest <= left <= most:
        raise InputError(
            Text(
                "Your hand and flips come to {left}, but at this question they are from {fewest} to {most}. Check "
                "--hand.",
                "손패와 뒤집기를 합해 {left}장인데, 이 상황에서는 {fewest}~{most}장이어야 합니다. --hand 옵션을 "
                "확인하세요.",
            ),
            left=left,
            fewest=fewest,
            most=most,
        )
    # Each turn lays two cards of the months open, and a bomb one more for each flip that it leaves in hand.
    done, captures = TURNS - left, int(sum(board.captured)) & MONTH_CARDS
    named = (captures | int(board.floor | board.played | board.flipped)).bit_count()
    cycles = done - (not leading)
    as_dealer = FLOOR_SIZE + 2 * (SEATS * cycles + (not leading)) + int(sum(board.flips))
    dealers = ("you", *_OPPONENTS)
    suggested = -min(max(-((as_dealer - named) // 2), 0), SEATS - 1) % SEATS
    view.dealer = dealers.index(defaults.word("dealer", dealer, dealers[suggested], dealers))
    before = -int(view.dealer) % SEATS
    if (unnamed := as_dealer + 2 * before - named) < 0:
        raise InputError(
            Text(
                "The floor and captures hold {named} cards besides jokers, but with this hand only {most} can have "
                "come out. Check --hand, and give --flips or --opponent-flips for a bomb.",
                "바닥 패와 먹은 패가 조커를 빼고 {named}장인데, 이 손패라면 {most}장까지만 나올 수 있습니다. --hand "
                "옵션을 확인하고, 폭탄을 했다면 --flips 또는 --opponent-flips 옵션을 주세요.",
            ),
            named=named,
            most=named + unnamed,
        )
    for month in (month for month in _MONTHS if (captures & month).bit_count() % 2 and not unnamed):
        raise InputError(
            Text(
                "{cards} cannot be all that is captured of its month: cards go in pairs.",
                "패는 짝으로 먹으므로 그 달에서 먹은 패가 이것뿐일 수는 없습니다: {cards}.",
            ),
            cards=PACK.listed(captures & month),
        )
    board.turns[:] = [cycles + (seat == 0 or seat >= SEATS - before) for seat in range(SEATS)]
    board.hand_size[:] = [HAND_SIZE - board.turns[seat] - board.flips[seat] for seat in range(SEATS)]
    board.hand_size[0] = int(view.hand).bit_count()
    if min(board.hand_size) < 0:
        raise InputError(
            Text(
                "An opponent cannot hold more flips than it has turns to come. Lower --opponent-flips.",
                "상대의 뒤집기가 남은 차례보다 많을 수는 없습니다. --opponent-flips 값을 낮추세요.",
            )
        )
    return unnamed


def _count_goes(view: View, own: Count, others: Counts, defaults: Defaults) -> None:
    """Each last go was at the seat's present score, and the seats called them in turn from you."""
    board, target, asked = view.board, view.rules.target_score, view.question == Question.GO
    scores = [score_of(view, cards) for cards in board.captured.tolist()]
    if asked and scores[0] < target:
        raise InputError(
            Text(
                "Your captures score {score}, and a go needs {target}. Check --captured.",
                "먹은 패는 {score}점인데, 고를 부르려면 {target}점이 필요합니다. --captured 옵션을 확인하세요.",
            ),
            score=scores[0],
            target=target,
        )
    fewest = [
        int(score >= target and (seat > 0 or view.question == Question.LEAD)) for seat, score in enumerate(scores)
    ]
    board.goes[:] = goes = _by_seat("goes", own, others, fewest, defaults)
    for seat in (seat for seat in range(SEATS) if goes[seat]):
        board.go_score[seat] = scores[0] - 1 if asked and not seat else max(scores[seat], target)
        board.last_go[seat] = sum(goes[: seat + 1])
    if asked:
        reckon(board.bill, view, 0)
