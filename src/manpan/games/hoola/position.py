"""`manpan advise hoola`: a position from the cards that its player can see."""

from collections.abc import Sequence
from typing import Annotated

from manpan.base.errors import InputError
from manpan.base.options import texts
from manpan.base.text import Text
from manpan.base.values import switch
from manpan.engine.settings import RuleSet
from manpan.engine.spelling import Names
from manpan.engine.state import NOBODY, Moves
from manpan.engine.steps import cards_of
from manpan.engine.typed import Assumed, Defaults, check_apart
from manpan.games.hoola.cards import PACK, SEVENS
from manpan.games.hoola.melds import completers, ends_of, offer_triples
from manpan.games.hoola.spelling import SPELLING
from manpan.games.hoola.state import HAND_SIZE, Question, State, View
from manpan.games.hoola.turn import extend_meld, may_stop
from manpan.kernel.bits import lowest
from manpan.kernel.intrinsics import local
from manpan.kernel.jit import compiled


@compiled(entry=True)
def _lay_meld(view: View, cards: int) -> bool:
    """False if they are no meld: one that grows from three of them, or from a seven."""
    triples = local(Moves)
    triples.length = 0
    offer_triples(view.rules, triples, 0, cards, 0)
    grown = cards_of(triples.moves[0]) if triples.length else lowest(cards & SEVENS)
    while ends_of(view.rules, grown) & cards:
        grown |= lowest(ends_of(view.rules, grown) & cards)
    if not cards or grown != cards:
        return False
    extend_meld(view, view.board.meld_count, cards)
    view.board.meld_count += 1
    return True


@compiled(entry=True)
def _may_stop_or_claim(view: View) -> tuple[bool, bool]:
    return may_stop(view.rules, view.hand), completers(view.rules, view.hand) & view.board.offered != 0


def position(
    state: State,
    rules: RuleSet,
    *,
    hand: Annotated[Names, Text("Your hand, split by spaces or commas.", "내 손패. 공백이나 쉼표로 나눕니다.")],
    meld: Annotated[
        list[str], Text("A meld on the table. Repeatable.", "바닥에 등록된 조합. 여러 번 줄 수 있습니다.")
    ] = [],  # noqa: B006 (never changed)
    discards: Annotated[Names, Text("The discards that nobody claimed.", "아무도 가져가지 않은 버린 카드.")] = (),
    offered: Annotated[Names, Text("The discard that you may claim.", "지금 땡큐할 수 있는 버린 카드.")] = (),
    question: Annotated[
        str | None,
        Text(
            "lay (the default: you have drawn), draw (or stop), or claim.",
            "lay(기본값: 카드를 뽑은 뒤), draw(뽑기 또는 스톱), claim(땡큐) 가운데 하나.",
        ),
    ] = None,
    hand_sizes: Annotated[
        str | Sequence[int] | None,
        Text(
            "The others' cards, in turn from you, as in 7,4,5.",
            "다른 사람들의 손패 장수. 내 다음 차례부터 적습니다: 7,4,5.",
        ),
    ] = None,
    registered: Annotated[
        str | bool | None,
        Text(
            "yes or no: whether you have laid a meld (by your hand's size).",
            "내가 등록했는지 여부. yes 또는 no (손패 장수로 판단).",
        ),
    ] = None,
    turn: Annotated[
        int | None,
        Text("Your turn's number, from 1 (by the discards).", "내 몇 번째 차례인지. 1부터 셉니다 (버린 카드로 판단)."),
    ] = None,
) -> Assumed:
    """Give each legal move's expected money in a position of Hoola."""
    view, board, defaults, melds = state.visible, state.visible.board, Defaults(), texts(meld, "meld")
    held, thrown, on_offer, *laid = SPELLING.piles(hand, discards, offered, *melds)
    places = {"--hand": held, "--discards": thrown, "--offered": on_offer}
    check_apart(
        PACK,
        places
        | {
            Text("meld {number}", "{number}번째 조합").filled(number=number): cards
            for number, cards in enumerate(laid, 1)
        },
    )
    for cards in laid:
        if not _lay_meld(view, cards):
            raise InputError(
                Text(
                    "{cards} is no set, run or lone seven under these rules.",
                    "이 규칙에서 등록할 수 있는 조합(같은 숫자, 이어지는 숫자, 7 한 장)이 아닙니다: {cards}.",
                ),
                cards=PACK.listed(cards) or Text("An empty --meld", "비어 있는 --meld"),
            )
    view.hand, board.offered, board.exposed = held, on_offer, thrown | on_offer | sum(laid)
    asked = defaults.word("question", question, "claim" if on_offer else "lay", ("lay", "draw", "claim"))
    may_stop, may_claim = _may_stop_or_claim(view)
    if on_offer.bit_count() != (asked == "claim"):
        raise InputError(
            Text(
                "--question claim goes with one --offered card, and the others with none.",
                "--question claim일 때는 --offered 카드를 한 장 주고, 그 밖에는 주지 마세요.",
            )
        )
    if on_offer and not may_claim:
        raise InputError(
            Text(
                "{card} makes no set or run with two cards of your hand, so it cannot be claimed.",
                "{card} 카드는 손패 두 장과 조합이 되지 않아 땡큐할 수 없습니다.",
            ),
            card=PACK.listed(on_offer),
        )
    view.question = Question.STOP if asked == "draw" and may_stop else Question[asked.upper()]

    full = HAND_SIZE + (asked == "lay")
    if not 1 <= held.bit_count() <= full:
        raise InputError(
            Text(
                "--hand has {n} cards, but at {asked} a hand has from 1 to {full}.",
                "--hand 옵션에 {n}장을 적었지만, {asked} 때의 손패는 1~{full}장입니다.",
            ),
            n=held.bit_count(),
            asked=asked,
            full=full,
        )
    own = full - held.bit_count()
    if registered is None:
        defaults.take("registered", "yes" if own else "no")
    elif switch(registered, "--registered") != bool(own):
        raise InputError(
            Text(
                "A hand has {full} cards at {asked} until it registers, and fewer after. Check --hand.",
                "{asked} 때의 손패는 등록 전에는 {full}장이고 등록 뒤에는 그보다 적습니다. --hand 옵션을 확인하세요.",
            ),
            full=full,
            asked=asked,
        )
    others, theirs = int(view.seats) - 1, max(sum(laid).bit_count() - own, 0)
    evenly = [max(HAND_SIZE - (theirs + place) // others, 1) for place in range(others)]
    sizes = [held.bit_count(), *defaults.numbers("hand_sizes", hand_sizes, evenly, 1, HAND_SIZE)]
    board.hand_size[: view.seats] = sizes
    # A hand shrinks only by what it lays down.
    if (unnamed := own + sum(HAND_SIZE - size for size in sizes[1:]) - sum(laid).bit_count()) < 0:
        raise InputError(
            Text(
                "The melds hold {n} more cards than these hands can have laid. Check --hand-sizes.",
                "등록된 카드가 이 손패들에서 나올 수 있는 것보다 {n}장 많습니다. --hand-sizes 옵션을 확인하세요.",
            ),
            n=-unnamed,
        )
    board.stock_size = len(PACK.names) - int(board.exposed).bit_count() - sum(sizes)
    if board.stock_size < (asked == "draw"):
        raise InputError(
            Text(
                "These hands, melds and discards leave too few cards for the stock. Check --hand-sizes.",
                "이 손패와 조합, 버린 카드로는 더미에 남는 카드가 모자랍니다. --hand-sizes 옵션을 확인하세요.",
            )
        )

    number = defaults.number(
        "turn", turn, max(thrown.bit_count() // int(view.seats) + 1, 1 + bool(own)), 1, len(PACK.names)
    )
    board.turns[: view.seats] = [number - (seat > 0 or asked == "claim") for seat in range(view.seats)]
    board.registered_turn[: view.seats] = [int(size < (HAND_SIZE if seat else full)) for seat, size in enumerate(sizes)]
    board.fresh, board.claimed_from, board.discarder = not own, NOBODY, int(view.seats) - 1
    return defaults.assumed(unnamed)
