"""Working out how many turns each seat has had in a typed position.

That follows from the number of cards that are out, given the dealer and the flips that bombs have left in hand.
"""

from enum import Enum, auto
from itertools import product
from operator import add
from typing import NamedTuple

from manpan.base.errors import InputError
from manpan.base.text import Text
from manpan.engine.notation.typed import Facts, one_of

from ..cards import DOUBLE_PI, GUKJIN, MONTH_CARDS, PACK, SINGLE_PI
from ..core.state import TURNS, Question, View
from ..settings.rules import TwoCardBomb
from ..variant import FLOOR_SIZE, HAND_SIZE, SEATS
from .table import MONTHS, MOST_TIMES, NAMES, months_holding


class Phase(Enum):
    DEAL = auto()
    BEFORE_LEAD = auto()
    AFTER_LEAD = auto()


class Account(NamedTuple):
    """One way to account for the cards that are out: a dealer, and each seat's flips and turns."""

    dealer: int
    flips: list[int]
    done: list[int]
    """For each seat, the number of turns in which it has led."""
    unnamed: int
    """How many more cards must be out than the user typed."""


def cards_out(view: View) -> int:
    board = view.board
    return (int(sum(board.captured) | board.floor | board.played | board.flipped) & MONTH_CARDS).bit_count()


def _count(view: View, phase: Phase, dealer: int, flips: list[int]) -> Account:
    own = TURNS - int(view.hand).bit_count() - flips[0]
    cycles, started = own - (phase == Phase.AFTER_LEAD), phase != Phase.DEAL
    done = [own, *(cycles + (started and 0 < dealer <= seat) for seat in range(1, SEATS))]
    # Each turn reveals two cards besides jokers. A bomb reveals one more for each flip that it leaves in hand.
    return Account(dealer, flips, done, FLOOR_SIZE + 2 * sum(done) + sum(flips) - cards_out(view))


def _most_flips(view: View, facts: Facts) -> list[int]:
    """The most flips that each seat can hold, given the months that it could have bombed.

    A bomb captures a whole month, and only that month's pi can be stolen afterwards.
    """
    captured, kept = view.board.captured.tolist(), ~(SINGLE_PI | DOUBLE_PI | GUKJIN)
    whole = months_holding(sum(captured), 4) if view.rules.bombs else []
    months = [sum(not month & kept & ~cards for month in whole) for cards in captured]
    bombs, plain = facts.stated("bombs", SEATS, MOST_TIMES), int(view.rules.two_card_bomb) == TwoCardBomb.PLAIN
    counted = [min(bombs.get(seat, most), most) for seat, most in enumerate(months)]
    return [min(2 * each + plain * (most - each), MOST_TIMES) for each, most in zip(counted, months, strict=True)]


def count_turns(view: View, facts: Facts, phase: Phase) -> Account:
    """Set the dealer, the flips, the turns and the hand sizes.

    Unless they are stated, take the dealer and the fewest flips with which no card is missing or left over.
    """
    board, held = view.board, int(view.hand).bit_count()
    fewest = int(phase != Phase.AFTER_LEAD or view.question == Question.GO)
    most, captures = TURNS - (phase == Phase.AFTER_LEAD), int(sum(board.captured))
    odd = [month for month in MONTHS if (captures & month).bit_count() % 2]

    def demerits(count: Account) -> tuple[bool, bool, int, bool, int, bool]:
        fits = all(flips <= min(TURNS - done, 2 * done) for flips, done in zip(count.flips, count.done, strict=True))
        possible = fits and fewest <= held + count.flips[0] <= most and count.unnamed >= 0
        complete = possible and not (count.unnamed or odd)
        # Before the first turn, only the dealer can have captured a joker.
        dealt_jokers = phase == Phase.DEAL and board.captured[count.dealer] != 0
        return not complete, not possible, sum(count.flips), count.unnamed < 0, abs(count.unnamed), not dealt_jokers

    stated = facts.stated("flips", SEATS, MOST_TIMES)
    choices = [
        [stated[seat]] if seat in stated else range(1 + top) for seat, top in enumerate(_most_flips(view, facts))
    ]
    dealers = range(SEATS) if facts["dealer"] is None else [NAMES.index(one_of("dealer", facts["dealer"], NAMES))]
    accounts = (_count(view, phase, dealer, list(flips)) for dealer, *flips in product(dealers, *choices))
    count = min(accounts, key=demerits)
    view.dealer = NAMES.index(facts.word("dealer", NAMES[count.dealer], NAMES))
    board.flips[:] = facts.by_seat("flips", count.flips, MOST_TIMES)
    if not fewest <= (left := held + count.flips[0]) <= most:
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
    if count.unnamed < 0:
        raise InputError(
            Text(
                "The floor and captures hold {named} cards besides jokers, but with this hand only {most} can have "
                "come out. Check --hand, and give --flips or --opponent-flips for a bomb.",
                "바닥 패와 먹은 패가 조커를 빼고 {named}장인데, 이 손패라면 {most}장까지만 나올 수 있습니다. --hand "
                "옵션을 확인하고, 폭탄을 했다면 --flips 또는 --opponent-flips 옵션을 주세요.",
            ),
            named=cards_out(view),
            most=cards_out(view) + count.unnamed,
        )
    if odd and not count.unnamed:
        raise InputError(
            Text(
                "{cards} cannot be all that is captured of its month: cards go in pairs.",
                "패는 짝으로 먹으므로 그 달에서 먹은 패가 이것뿐일 수는 없습니다: {cards}.",
            ),
            cards=PACK.listed(captures & odd[0]),
        )
    board.turns[:] = count.done
    board.turns[0] += phase == Phase.BEFORE_LEAD
    board.hand_size[:] = [HAND_SIZE - flips - done for flips, done in zip(count.flips, count.done, strict=True)]
    if min(board.hand_size) < 0:
        raise InputError(
            Text(
                "An opponent cannot hold more flips than it has turns to come. Lower --opponent-flips.",
                "상대의 뒤집기가 남은 차례보다 많을 수는 없습니다. --opponent-flips 값을 낮추세요.",
            )
        )
    return count


def count_bombs(view: View, facts: Facts) -> None:
    """Set each seat's bombs.

    Unless they are stated, take the fewest that explain its flips. A bomb of three cards gives two flips, and a bomb of
    two cards gives one.
    """
    board, plain = view.board, int(view.rules.two_card_bomb) == TwoCardBomb.PLAIN
    flips = board.flips.tolist()
    board.counted_bombs[:] = counted = facts.by_seat("bombs", [(each + (not plain)) // 2 for each in flips], MOST_TIMES)
    unexplained = [max(flips[seat] - 2 * counted[seat], 0) * plain for seat in range(SEATS)]
    board.bombs[:] = [*map(add, counted, facts.by_seat("plain_bombs", unexplained, MOST_TIMES * plain))]
