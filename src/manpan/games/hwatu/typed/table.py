"""Where the cards of a typed position lie: the hand, the floor, the captures and the piles."""

from collections.abc import Sequence
from typing import Any

from manpan.base.errors import InputError
from manpan.base.options import texts
from manpan.base.text import Text, Words
from manpan.engine.notation.typed import Facts, check_apart, flag, misfit

from ..cards import JOKERS, MONTH_CARDS, PACK, SINGLE_PI
from ..core.state import OPPONENTS, Question, View
from ..notation.calculator import Cards, refuse_absent
from ..spelling import SPELLING
from ..variant import SEATS

NAMES = ("you", "opponent") if SEATS == 2 else ("you", "next", "last")
MONTHS = [0b1111 << 4 * month for month in range(12)]
MOST_TIMES = 9
WINNING_PPEOKS = 3


def months_holding(cards: int, size: int) -> list[int]:
    return [month for month in MONTHS if (int(cards) & month).bit_count() == size]


def _theirs(facts: Facts, name: str) -> Sequence[Cards]:
    theirs: Any = [facts[name] or ""] if SEATS == 2 else facts[name] or [""] * OPPONENTS
    if isinstance(theirs, str) or not isinstance(theirs, Sequence) or len(theirs) != OPPONENTS:
        raise InputError(
            Text(
                'Give {flag} twice, the next seat first, with "" for one who has nothing.',
                '{flag} 옵션을 다음 자리부터 두 번 주고, 해당하는 패가 없는 사람은 ""처럼 비워 두세요.',
            ),
            flag=flag(name),
        )
    return theirs


def among(name: str, typed: Cards, allowed: int, where: Text) -> int:
    cards = sum(SPELLING.in_order(typed, allowed))
    if stray := cards & ~allowed:
        why = Text("{cards} is not {where}.", "{cards} 패는 {where}가 아닙니다.")
        raise misfit(name, why, cards=PACK.listed(stray), where=where)
    return cards


def cards_by_seat(facts: Facts, names: tuple[str, str], allowed: Sequence[int], where: Text) -> list[int]:
    typed = [facts[names[0]] or "", *_theirs(facts, names[1])]
    return [among(names[seat > 0], typed[seat], allowed[seat], where) for seat in range(SEATS)]


def apart(name: str, cards: Sequence[int]) -> None:
    places: dict[Words, int] = {f"{flag(name)} ({whose})": own for whose, own in zip(NAMES, cards, strict=True)}
    check_apart(PACK, places)


def place_cards(view: View, facts: Facts) -> int:
    """Put the typed cards in the view. Return the jokers on the floor, which `lay_piles` buries later."""
    board = view.board
    typed: dict[Words, Cards] = {flag(name): facts[name] for name in ("hand", "floor", "played", "flipped", "captured")}
    typed |= {
        Text("the {whose} seat's captures", "{whose} 자리가 먹은 패").filled(whose=whose)
        if SEATS > 2
        else "--opponent-captured": cards
        for whose, cards in zip(NAMES[1:], _theirs(facts, "opponent_captured"), strict=True)
    }
    places = dict(zip(typed, SPELLING.piles(*typed.values()), strict=True))
    check_apart(PACK, places)
    refuse_absent(view, sum(places.values()))
    view.hand, lying, board.played, board.flipped, *board.captured[:] = places.values()
    board.floor = lying & MONTH_CARDS
    if lying & JOKERS and not (months_holding(lying, 3) and view.rules.joker_buried):
        raise InputError(
            Text(
                "{cards} can be on the floor only under a ppeok. Add it to a seat's captures.",
                "{cards} 패는 뻑에 묻혔을 때만 바닥에 있을 수 있습니다. 누군가 먹은 패에 넣으세요.",
            ),
            cards=PACK.listed(lying & JOKERS),
        )
    return lying & JOKERS


def check_floor(view: View) -> None:
    for month in months_holding(view.board.floor, 4):
        raise InputError(
            Text(
                "{cards} cannot all lie on the floor, since the fourth captures the rest.",
                "네 번째 패가 나머지를 먹으므로 이 패들이 모두 바닥에 있을 수는 없습니다: {cards}.",
            ),
            cards=PACK.listed(month),
        )


def check_take(view: View) -> None:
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
    months = [month for month in MONTHS if month & (played | flipped)]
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


def lay_piles(view: View, facts: Facts, jokers: int, done: Sequence[int], ppeok_win: bool) -> None:
    """Work out who made each pile of three on the floor, each seat's ppeoks, and where the jokers are buried.

    `ppeok_win` says whether you have just won by three ppeoks.
    """
    board, piles = view.board, months_holding(view.board.floor, 3)
    in_a_pile = Text("in a pile of three on the floor", "바닥의 뻑(세 장)에 있는 패")
    named = cards_by_seat(facts, ("own_piles", "opponent_piles"), [sum(piles) & int(board.floor)] * SEATS, in_a_pile)
    made = [[pile for pile in piles if pile & cards] for cards in named]
    apart("opponent_piles", [sum(own) & int(board.floor) for own in made])
    stated, most = facts.stated("ppeoks", SEATS, MOST_TIMES), WINNING_PPEOKS - 1
    room = [
        stated.get(seat, min(turns, most) if view.rules.three_ppeok_points else turns)
        for seat, turns in enumerate(done)
    ]
    # A pile that was not named goes to the first seat that could have made it, but to you only if your stated ppeoks
    # call for it. Any piles left over were dealt to the floor.
    takers = [*range(1, SEATS)] * (facts["opponent_piles"] is None) + [0] * (facts["own_piles"] is None and 0 in stated)
    spare = [pile for pile in piles if not pile & sum(named)]
    for seat in takers:
        while spare and len(made[seat]) < room[seat]:
            made[seat].append(spare.pop(0))
    for name, seats in (("own_piles", made[:1]), ("opponent_piles", made[1:])):
        if piles and facts[name] is None:
            facts.take(name, *(" ".join(PACK.spell(pile & board.floor)[0] for pile in own) for own in seats))
    board.piles[:] = [sum(own) for own in made]
    usual = [WINNING_PPEOKS if ppeok_win and not seat else len(own) for seat, own in enumerate(made)]
    board.ppeoks[:] = facts.by_seat("ppeoks", usual, MOST_TIMES)
    for seat, ppeoks in stated.items():
        if not len(made[seat]) <= ppeoks <= done[seat]:
            why = Text(
                "A seat has at least one ppeok for each of its piles, and at most one for each turn.",
                "뻑 횟수는 바닥에 남은 자기 뻑보다 적을 수 없고, 지난 차례보다 많을 수 없습니다.",
            )
            raise misfit("opponent_ppeoks" if seat else "ppeoks", why)
    _bury(view, facts, jokers, sorted(piles, key=lambda pile: pile in spare))


def _bury(view: View, facts: Facts, jokers: int, piles: Sequence[int]) -> None:
    """Bury the floor's jokers. Those that --buried does not place go under the first of the piles."""
    floor, where = int(view.board.floor), Text("buried on the floor, or in a pile", "바닥에 묻힌 조커나 뻑에 있는 패")
    for typed in texts(facts["buried"] or [], "buried"):
        cards = among("buried", typed, jokers | sum(piles) & floor, where)
        under = [pile for pile in piles if pile & cards]
        if len(under) != 1 or not cards & JOKERS:
            why = Text("It takes jokers and a card of one pile.", "조커와, 그것이 묻힌 뻑 하나의 패를 함께 적습니다.")
            raise misfit("buried", why)
        view.board.buried[MONTHS.index(under[0])] |= cards & JOKERS
        jokers &= ~cards
    if jokers:
        view.board.buried[MONTHS.index(piles[0])] |= jokers
        facts.take("buried", " ".join([*PACK.spell(jokers), PACK.spell(piles[0] & floor)[0]]))
