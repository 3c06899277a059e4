"""`manpan advise GAME`: a position from the cards that its player can see."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

from manpan.base.errors import InputError
from manpan.base.text import Text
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
_THEIRS = "The opponent's" if SEATS == 2 else "The opponents', from the next seat on, as in 0,1"
if TYPE_CHECKING or SEATS == 2:
    TheirCards = Annotated[Cards, "The opponent's."]
else:
    TheirCards = Annotated[list[str], "An opponent's. Give it twice, the next seat first."]


def position(
    state: State,
    rules: RuleSet,
    *,
    hand: Annotated[Cards, "Your hand, split by spaces, commas or hyphens."],
    floor: Annotated[Cards, "The floor, with any buried jokers."] = (),
    captured: Annotated[Cards, "Your captured cards."] = (),
    opponent_captured: TheirCards = (),
    question: Annotated[str | None, "lead (the default), go or take."] = None,
    played: Annotated[Cards, "At take: the card that you played, if it is not settled yet."] = (),
    flipped: Annotated[Cards, "At take: the card that you flipped."] = (),
    dealer: Annotated[str | None, f"you or {' or '.join(_OPPONENTS)} (whichever the cards suggest)."] = None,
    goes: Annotated[Count, "Goes that you have called (1 if your score needs it, else 0)."] = None,
    opponent_goes: Annotated[Counts, f"{_THEIRS}."] = None,
    shakes: Annotated[Count, "Your shakes (0)."] = None,
    opponent_shakes: Annotated[Counts, f"{_THEIRS} (0)."] = None,
    bombs: Annotated[Count, "Your counted bombs (0)."] = None,
    opponent_bombs: Annotated[Counts, f"{_THEIRS} (0)."] = None,
    flips: Annotated[Count, "Flips that you hold from bombs (0)."] = None,
    opponent_flips: Annotated[Counts, f"{_THEIRS} (0)."] = None,
    own_piles: Annotated[Cards, "A card of each ppeok pile that you made. The others are an opponent's."] = (),
    mission: Annotated[Cards | None, "'unconditional', a listed mission's name, or three cards (none)."] = None,
    carry: Annotated[Count, "The round's carry (1)."] = None,
) -> Assumed:
    """Give each legal move's expected money in a position that you type in."""
    view, board, defaults = state.visible, state.visible.board, Defaults()
    theirs = [opponent_captured] if SEATS == 2 else opponent_captured or [""] * len(_OPPONENTS)
    if isinstance(theirs, str) or len(theirs) != len(_OPPONENTS):
        raise InputError('Give --opponent-captured twice, the next seat first, with "" for one who has nothing.')
    typed = {"--hand": hand, "--floor": floor, "--played": played, "--flipped": flipped, "--captured": captured}
    typed |= {
        f"the {whose} seat's captures" if SEATS > 2 else "--opponent-captured": cards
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
        raise InputError(f"{PACK.listed(month)} cannot all lie on the floor, since the fourth captures the rest.")
    if lying & JOKERS and not (piles and view.rules.joker_buried):
        raise InputError(
            f"{PACK.listed(lying & JOKERS)} can be on the floor only under a ppeok. Add it to a seat's captures."
        )
    if stray := own & ~sum(piles):
        raise InputError(f"--own-piles names {PACK.listed(stray)}, which is in no pile of three on the floor.")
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
            raise InputError(f"{PACK.listed(played | flipped)} is unsettled only at --question take. Leave one out.")
        return
    months = [month for month in _MONTHS if month & (played | flipped)]
    if flipped.bit_count() != 1 or played.bit_count() > 1 or len(months) != 1 + bool(played):
        raise InputError(
            "At take, give one --flipped card, and any --played card of another month. Neither is a joker."
        )
    lying = int(view.board.floor) & next(month for month in months if month & (played or flipped))
    if lying.bit_count() != 2 or not lying & ~SINGLE_PI:
        raise InputError(f"{PACK.listed(played or flipped)} has no two unlike cards on the floor to choose between.")


def _count_turns(view: View, dealer: object, defaults: Defaults) -> int:
    """From the hand's size. Return how many captured cards were left unnamed."""
    board, leading = view.board, view.question == Question.LEAD
    left = int(view.hand).bit_count() + int(board.flips[0])
    fewest, most = int(view.question != Question.TAKE), TURNS - (not leading)
    if not fewest <= left <= most:
        raise InputError(
            f"Your hand and flips come to {left}, but at this question they are from {fewest} to {most}. Check --hand."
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
            f"The floor and captures hold {named} cards besides jokers, but with this hand only {named + unnamed} can "
            "have come out. Check --hand, and give --flips or --opponent-flips for a bomb."
        )
    for month in (month for month in _MONTHS if (captures & month).bit_count() % 2 and not unnamed):
        raise InputError(
            f"{PACK.listed(captures & month)} cannot be all that is captured of its month: cards go in pairs."
        )
    board.turns[:] = [cycles + (seat == 0 or seat >= SEATS - before) for seat in range(SEATS)]
    board.hand_size[:] = [HAND_SIZE - board.turns[seat] - board.flips[seat] for seat in range(SEATS)]
    board.hand_size[0] = int(view.hand).bit_count()
    if min(board.hand_size) < 0:
        raise InputError("An opponent cannot hold more flips than it has turns to come. Lower --opponent-flips.")
    return unnamed


def _count_goes(view: View, own: Count, others: Counts, defaults: Defaults) -> None:
    """Each last go was at the seat's present score, and the seats called them in turn from you."""
    board, target, asked = view.board, view.rules.target_score, view.question == Question.GO
    scores = [score_of(view, cards) for cards in board.captured.tolist()]
    if asked and scores[0] < target:
        raise InputError(f"Your captures score {scores[0]}, and a go needs {target}. Check --captured.")
    fewest = [
        int(score >= target and (seat > 0 or view.question == Question.LEAD)) for seat, score in enumerate(scores)
    ]
    board.goes[:] = goes = _by_seat("goes", own, others, fewest, defaults)
    for seat in (seat for seat in range(SEATS) if goes[seat]):
        board.go_score[seat] = scores[0] - 1 if asked and not seat else max(scores[seat], target)
        board.last_go[seat] = sum(goes[: seat + 1])
    if asked:
        reckon(board.bill, view, 0)
