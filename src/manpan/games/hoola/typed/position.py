"""`manpan advise hoola`: building a position from the cards that its player can see."""

from collections.abc import Sequence
from typing import Annotated

from manpan.base.errors import InputError
from manpan.base.options import texts
from manpan.base.text import Text
from manpan.engine.core.state import Moves
from manpan.engine.core.steps import cards_of
from manpan.engine.notation.facts import TypedFacts, state_typed
from manpan.engine.notation.spelling import Names
from manpan.engine.notation.typed import Assumed, Balances, Count, Counts, Facts, Switch, check_apart
from manpan.engine.settings.setting import RuleSet
from manpan.games.hoola.cards import PACK, SEVENS
from manpan.games.hoola.core.melds import completers, ends_of, offer_triples
from manpan.games.hoola.core.state import Question, State, View
from manpan.games.hoola.core.turn import extend_meld, may_stop
from manpan.games.hoola.settings.rules import BONUSES
from manpan.games.hoola.spelling import SPELLING
from manpan.games.hoola.typed.hands import size_hands
from manpan.games.hoola.typed.turns import count_turns, note_claim, note_last_discards
from manpan.kernel.bits import lowest
from manpan.kernel.intrinsics import local
from manpan.kernel.jit import compiled


@compiled(entry=True)
def _lay_meld(view: View, cards: int) -> bool:
    """Put these cards on the table as a meld, or return False if they are not one.

    They are a meld if lay-offs can build them up from three of them, or from a seven.
    """
    triples = local(Moves)
    triples.length = 0
    offer_triples(view.rules, triples, 0, cards, 0)
    grown = cards_of(triples.moves[0]) if triples.length else lowest(cards & SEVENS)
    while ends_of(view.rules, grown) & cards:
        grown |= lowest(ends_of(view.rules, grown) & cards)
    if not cards or grown != cards:
        return False
    view.board.meld_count += 1
    extend_meld(view, view.board.meld_count - 1, cards)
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
    discards: Annotated[
        Names | None, Text("The discards that nobody claimed.", "아무도 가져가지 않은 버린 카드.")
    ] = None,
    offered: Annotated[Names, Text("The discard that you may claim.", "지금 땡큐할 수 있는 버린 카드.")] = (),
    question: Annotated[
        str | None,
        Text(
            "lay (the default: you have drawn), draw (or stop), or claim.",
            "lay(기본값: 카드를 뽑은 뒤), draw(뽑기 또는 스톱), claim(땡큐) 가운데 하나.",
        ),
    ] = None,
    hand_sizes: Annotated[
        Counts,
        Text(
            "The others' cards, in turn from you, as in 7,4,5.",
            "다른 사람들의 손패 장수. 내 다음 차례부터 적습니다: 7,4,5.",
        ),
    ] = None,
    registered: Annotated[
        Switch,
        Text(
            "yes or no: whether you have laid a meld (by your hand's size).",
            "내가 등록했는지 여부. yes 또는 no (손패 장수로 판단).",
        ),
    ] = None,
    turn: Annotated[
        Count,
        Text("Your turn's number, from 1 (by the discards).", "내 몇 번째 차례인지. 1부터 셉니다 (버린 카드로 판단)."),
    ] = None,
    opponent_turns: Annotated[
        Counts,
        Text(
            "The turns that the others have begun, in turn from you (by yours).",
            "다른 사람들이 시작한 차례 수. 내 다음 차례부터 적습니다 (내 차례로 판단).",
        ),
    ] = None,
    registered_turn: Annotated[
        Count,
        Text(
            "The turn in which you registered. If it is this one, going out is a hoola (1).",
            "내가 등록한 차례. 이번 차례라면 다 털었을 때 훌라입니다 (1).",
        ),
    ] = None,
    last_discard: Annotated[
        str | None,
        Text(
            "Your last discard, claimed or not, or none (by the discards).",
            "내가 마지막으로 버린 카드. 누가 가져갔어도 적고, 없으면 none (버린 카드로 판단).",
        ),
    ] = None,
    opponent_last_discards: Annotated[
        str | Sequence[str | None] | None,
        Text(
            "The same for the others, in turn from you, as in none,4s,8s.",
            "다른 사람들의 같은 값. 내 다음 차례부터 none,4s,8s처럼 적습니다.",
        ),
    ] = None,
    seat: Annotated[
        Count,
        Text(
            "Your seat's number, from 0, for the flags that name seats (0).",
            "내 자리 번호. 0부터 세며, 자리를 적는 옵션의 기준입니다 (0).",
        ),
    ] = None,
    discarder: Annotated[
        int | str | None,
        Text(
            "At claim: the seat that discarded, or none for an up-card (the seat before yours).",
            "claim일 때 그 카드를 버린 자리. 처음 깐 카드면 none (내 앞 자리).",
        ),
    ] = None,
    claimed_from: Annotated[
        int | str | None,
        Text(
            "At lay: the seat whose discard you claimed in this turn (none).",
            "lay일 때 이번 차례에 내가 땡큐한 카드를 버린 자리 (none).",
        ),
    ] = None,
    meld_owners: Annotated[
        Counts,
        Text(
            "The seat that laid each --meld, as in 0,2,2 (by the hands' sizes).",
            "--meld마다 그것을 등록한 자리: 0,2,2 (손패 장수로 판단).",
        ),
    ] = None,
    balances: Balances = None,
    fact: TypedFacts = None,
) -> Assumed:
    """Give each legal move's expected money in a position of Hoola."""
    facts = Facts(locals())
    view, board, melds = state.visible, state.visible.board, texts(meld, "meld")
    held, thrown, on_offer, *laid = SPELLING.piles(hand, discards or (), offered, *melds)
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
    asked = facts.word("question", "claim" if on_offer else "lay", ("lay", "draw", "claim"))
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

    view.seat = facts.number("seat", 0, 0, int(view.seats) - 1)
    unnamed = size_hands(view, facts, laid, asked)
    count_turns(view, facts, thrown, complete=discards is not None and not unnamed)
    note_claim(view, facts, thrown)
    note_last_discards(view, facts, thrown)
    facts.state_balances(view)
    state_typed(view, rules, facts, BONUSES.condition, ("sets", "runs", "lone_sevens", "layoffs", "claims"))
    return facts.assumed(unnamed)
