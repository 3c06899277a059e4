"""`manpan advise matgo`: a position from the cards that its player can see."""

from typing import Annotated

from manpan.base.errors import InputError
from manpan.base.text import Text
from manpan.engine.settings import RuleSet
from manpan.engine.typed import Assumed, Defaults, check_apart, flag
from manpan.games.matgo.calculator import Cards, refuse_absent, state_mission
from manpan.games.matgo.cards import GUKJIN, JOKERS, MONTH_CARDS, PACK, SINGLE_PI
from manpan.games.matgo.rules import MOST_CARRY, Gukjin
from manpan.games.matgo.scoring import score_of
from manpan.games.matgo.settlement import reckon
from manpan.games.matgo.spelling import SPELLING
from manpan.games.matgo.state import FLOOR_SIZE, HAND_SIZE, TURNS, Question, State, View

_MONTHS = [0b1111 << 4 * month for month in range(12)]
Count = int | None


def position(
    state: State,
    rules: RuleSet,
    *,
    hand: Annotated[Cards, "Your hand, split by spaces, commas or hyphens."],
    floor: Annotated[Cards, "The floor, with any buried jokers."] = (),
    captured: Annotated[Cards, "Your captured cards."] = (),
    opponent_captured: Annotated[Cards, "The opponent's."] = (),
    question: Annotated[str | None, "lead (the default), go or take."] = None,
    played: Annotated[Cards, "At take: the card that you played, if it is not settled yet."] = (),
    flipped: Annotated[Cards, "At take: the card that you flipped."] = (),
    dealer: Annotated[str | None, "you or opponent (whichever the cards suggest)."] = None,
    goes: Annotated[Count, "Goes that you have called (as few as the score allows)."] = None,
    opponent_goes: Annotated[Count, "The opponent's."] = None,
    shakes: Annotated[Count, "Your shakes (0)."] = None,
    opponent_shakes: Annotated[Count, "The opponent's (0)."] = None,
    bombs: Annotated[Count, "Your counted bombs (0)."] = None,
    opponent_bombs: Annotated[Count, "The opponent's (0)."] = None,
    flips: Annotated[Count, "Flips that you hold from bombs (0)."] = None,
    opponent_flips: Annotated[Count, "The opponent's (0)."] = None,
    own_piles: Annotated[Cards, "A card of each ppeok pile that you made. The others are the opponent's."] = (),
    mission: Annotated[Cards | None, "'unconditional', a listed mission's name, or three cards (none)."] = None,
    carry: Annotated[Count, "The round's carry (1)."] = None,
) -> Assumed:
    """Give each legal move's expected money in a position of Matgo."""
    view, board, defaults = state.visible, state.visible.board, Defaults()
    typed = {"hand": hand, "floor": floor, "captured": captured, "opponent_captured": opponent_captured}
    typed |= {"played": played, "flipped": flipped}
    places = dict(zip(map(flag, typed), SPELLING.piles(*typed.values()), strict=True))
    check_apart(PACK, places)
    refuse_absent(view, sum(places.values()))
    view.hand, lying, board.captured[0], board.captured[1], board.played, board.flipped = places.values()
    _lay_floor(view, lying, SPELLING.parse(own_piles))
    asked = defaults.word(
        "question", question, "take" if board.played | board.flipped else "lead", ("lead", "go", "take")
    )
    view.question = Question[asked.upper()]
    _check_take(view)
    for seat, (side, counts) in enumerate(
        {"": (shakes, bombs, flips), "opponent_": (opponent_shakes, opponent_bombs, opponent_flips)}.items()
    ):
        board.shakes[seat], board.bombs[seat], board.flips[seat] = (
            defaults.number(side + name, count, 0, 0, most)
            for (name, most), count in zip({"shakes": 4, "bombs": 5, "flips": 6}.items(), counts, strict=True)
        )
    board.counted_bombs = board.bombs
    view.carry = board.carry = defaults.number("carry", carry, 1, 1, MOST_CARRY)
    state_mission(view, mission, rules)
    unnamed = _count_turns(view, dealer, defaults)
    chosen = view.rules.gukjin == Gukjin.CHOOSE and sum(board.captured) & GUKJIN
    board.gukjin = Gukjin.ANIMAL if chosen else view.rules.gukjin
    _count_goes(view, (goes, opponent_goes), defaults)
    notes = {
        Text("There is no mission.", "미션은 없습니다."): mission is None,
        Text("Gukjin was chosen as an animal.", "국진은 열끗으로 정했습니다."): chosen,
    }
    return defaults.assumed(unnamed, *(note for note, applies in notes.items() if applies))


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
    as_dealer = FLOOR_SIZE + 2 * (2 * done - (not leading)) + int(sum(board.flips))
    view.dealer = (
        defaults.word("dealer", dealer, "opponent" if named > as_dealer else "you", ("you", "opponent")) != "you"
    )
    if (unnamed := as_dealer + 2 * int(view.dealer) - named) < 0:
        raise InputError(
            f"The floor and captures hold {named} cards besides jokers, but with this hand only {named + unnamed} can "
            "have come out. Check --hand, and give --flips or --opponent-flips for a bomb."
        )
    for month in (month for month in _MONTHS if (captures & month).bit_count() % 2 and not unnamed):
        raise InputError(
            f"{PACK.listed(captures & month)} cannot be all that is captured of its month: cards go in pairs."
        )
    board.turns[:] = done + leading, done - (not leading) + int(view.dealer)
    board.hand_size[:] = int(view.hand).bit_count(), HAND_SIZE - board.turns[1] - board.flips[1]
    if board.hand_size[1] < 0:
        raise InputError(f"The opponent has only {TURNS - board.turns[1]} turns to come. Lower --opponent-flips.")
    return unnamed


def _count_goes(view: View, typed: tuple[Count, Count], defaults: Defaults) -> None:
    board, target = view.board, view.rules.target_score
    for seat, name in enumerate(("goes", "opponent_goes")):
        score, asked = score_of(view, int(board.captured[seat])), seat == 0 and view.question == Question.GO
        if asked and score < target:
            raise InputError(f"Your captures score {score}, and a go needs {target}. Check --captured.")
        fewest = int(score >= target and not asked and (seat == 1 or view.question == Question.LEAD))
        board.goes[seat] = defaults.number(name, typed[seat], fewest, fewest, max(int(board.turns[seat]), fewest))
        board.go_score[seat] = board.goes[seat] and (score - 1 if asked else max(score, target))
    if view.question == Question.GO:
        reckon(board.bill, view, 0)
