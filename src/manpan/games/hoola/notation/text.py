"""Hoola's moves and logs as text; see `engine.contract.Notation`."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations, groupby

from manpan.base.errors import InputError, quoted, unknown
from manpan.base.text import Text
from manpan.engine.core.packing import join_move, split_move
from manpan.engine.notation.entries import SEAT, Entry
from manpan.engine.settings.setting import RuleSet, names_of
from manpan.games.hoola.cards import PACK, RANKS, SEVENS
from manpan.games.hoola.core.state import MOST_MELDS, Event, Move, Outcome, State, View
from manpan.games.hoola.notation.calculator import account
from manpan.games.hoola.spelling import SPELLING
from manpan.games.hoola.terms import OUTCOMES

CARDS = SPELLING
PACK_EVENTS = frozenset({Event.DEAL, Event.UPCARD, Event.DRAW, Event.STOCK})
ROUND_KEYS = ()
SPELLED_FROM_THE_TABLE = ("add",)
REVIEWED_KINDS = names_of(Move)
# fmt: off
KOREAN = {
    "claim": "땡큐", "pass": "패스", "draw": "뽑기", "stop": "스톱", "blast": "뻥", "meld": "등록", "add": "붙이기",
    "discard": "버리기", "lay": "내려놓기",
}
# fmt: on

_VERBS = names_of(Move)
_CARDS_NAMED = {Move.CLAIM: (3,), Move.MELD: (1, 3), Move.ADD: (2,), Move.DISCARD: (1,)}
_SENTENCES = {
    Event.CLAIM: Text("claims the discard and lays {cards}", "땡큐, {cards} 등록"),
    Event.PASS: Text("passes", "땡큐하지 않음"),
    Event.DRAW: Text("draws {cards}, and holds {hand}", "{cards} 뽑기, 손패 {hand}"),
    Event.STOP: Text("stops with a total of {value}", "합 {value}에서 스톱"),
    Event.BLAST: Text("blasts with {hand}", "{hand} 들고 뻥"),
    Event.MELD: Text("lays {cards}", "{cards} 등록"),
    Event.ADD: Text("lays off {cards}, making {meld}", "{cards} 붙이기, 조합 {meld}"),
    Event.DISCARD: Text("discards {cards}", "{cards} 버리기"),
}


def _spell(kind: int, cards: int, meld: int) -> str:
    return " ".join((_VERBS[kind], *PACK.spell(cards), *(PACK.spell(meld)[:1] if kind == Move.ADD else ())))


def spell(move: int, view: View) -> str:
    kind, cards, place = split_move(move)
    return _spell(kind, cards, view.board.melds[place] if kind == Move.ADD else 0)


def parse(text: str, view: View) -> int:
    verb, *_ = text.lower().replace(",", " ").split() or [""]
    if verb not in _VERBS[1:]:
        raise unknown(Text("move", "수"), verb, _VERBS[1:])
    kind, cards = Move(_VERBS.index(verb)), SPELLING.in_order(text.lower().partition(verb)[2])
    if len(cards) not in _CARDS_NAMED.get(kind, (0,)):
        raise InputError(
            Text(
                "{text} is not a move. Write one like 'draw', 'meld 2s 3s 4s' or 'add 5s 2s'.",
                "읽을 수 없는 수입니다: {text}. 'draw', 'meld 2s 3s 4s', 'add 5s 2s'처럼 적으세요.",
            ),
            text=quoted(text),
        )
    if kind != Move.ADD:
        return join_move(kind, sum(cards))
    for place, meld in enumerate(view.board.melds):
        if meld & cards[1]:
            return join_move(kind, cards[0], place)
    raise InputError(
        Text("In {text}, no meld on the table holds {card}.", "{text}: 바닥에 {card} 카드가 든 조합이 없습니다."),
        text=quoted(text),
        card=PACK.show(cards[1]),
    )


def every_move() -> dict[int, str]:
    cards = [1 << place for place in range(len(PACK.names))]
    sets = [sum(three) for rank in range(RANKS) for three in combinations(cards[rank::RANKS], 3)]
    suits = [cards[start : start + RANKS] * 2 for start in range(0, len(cards), RANKS)]
    triples = sets + [sum(suit[rank : rank + 3]) for suit in suits for rank in range(RANKS)]
    named = {Move.CLAIM: triples, Move.MELD: triples + [card for card in cards if card & SEVENS], Move.DISCARD: cards}
    kinds = [kind for kind in list(Move)[1:] if kind != Move.ADD]
    moves = {join_move(kind, each): _spell(kind, each, 0) for kind in kinds for each in named.get(kind, [0])}
    return moves | {
        join_move(Move.ADD, card, place): f"{_spell(Move.ADD, card, 0)} to meld {place}"
        for place in range(MOST_MELDS)
        for card in cards
    }


def _by_move(log: Sequence[Entry]) -> Iterator[Entry]:
    """The log's answers, with the entries for a meld's cards joined into one entry."""
    moves = (entry for entry in log if Move.CLAIM <= entry.event <= Move.DISCARD)
    for (event, _, _), group in groupby(moves, lambda entry: (entry.event, entry.seat, entry.value)):
        entries = list(group)
        laid = entries[0]._replace(card=sum(entry.card for entry in entries))
        yield from [laid] if event in (Event.CLAIM, Event.MELD) else entries


def answers(log: Sequence[Entry]) -> list[str]:
    melds: dict[int, int] = {}
    moves = []
    for entry in _by_move(log):
        moves.append(_spell(entry.event, 0 if entry.event == Event.DRAW else entry.card, melds.get(entry.value, 0)))
        if entry.event in (Event.CLAIM, Event.MELD, Event.ADD):
            melds[entry.value] = melds.get(entry.value, 0) | entry.card
    return moves


def stated(log: Sequence[Entry], rules: RuleSet) -> dict[str, object]:
    return {}


def set_up(view: View, stated: Mapping[str, object], rules: RuleSet) -> None:
    """Do nothing: a round of Hoola is decided by its pack alone."""


def holdings(state: State) -> dict[str, list[list[str]]]:
    return {"hands": [list(PACK.spell(hand)) for hand in state["hands"][: state["visible"]["seats"]].tolist()]}


def position(state: State) -> list[str]:
    hands = [f"{SEAT(seat=seat)}: {PACK.show(state.hands[seat])}" for seat in range(state.visible.seats)]
    return hands + _on_the_table(state.visible)


def seen(view: View) -> list[str]:
    board, sizes = view.board, ", ".join(map(str, view.board.hand_size[: view.seats]))
    discards = board.exposed & ~board.offered & ~sum(board.melds)
    return [
        Text("{seat} holds {hand}", "{seat} 손패: {hand}")(seat=SEAT(seat=view.seat), hand=PACK.show(view.hand)),
        *_on_the_table(view),
        Text("Discards: {cards}", "버린 카드: {cards}")(cards=PACK.show(discards)),
        Text("Cards in hand, by seat: {sizes}; in the stock: {stock}", "자리별 손패 장수: {sizes}; 더미: {stock}장")(
            sizes=sizes, stock=board.stock_size
        ),
    ]


def _on_the_table(view: View) -> list[str]:
    board, lines = view.board, []
    if board.meld_count:
        melds = " | ".join(map(PACK.show, board.melds[: board.meld_count]))
        lines.append(Text("Melds: {melds}", "바닥의 조합: {melds}")(melds=melds))
    if board.offered:
        lines.append(Text("On offer: {card}", "땡큐할 수 있는 카드: {card}")(card=PACK.show(board.offered)))
    return lines


def narrate(log: Sequence[Entry], before: State | None, after: State, rules: RuleSet) -> list[str]:
    if before is None:
        upcard = Text("Up-card: {card}", "오픈 카드: {card}")
        return [*position(after)[: after.visible.seats], *(upcard(card=PACK.show(entry.card)) for entry in log)]
    lines = []
    for entry in _by_move(log):
        meld = after.visible.board.melds[entry.value - 1] if entry.event == Event.ADD else 0
        cards = {"cards": entry.card, "hand": after.hands[entry.seat], "meld": meld}
        unseen = entry.event == Event.DRAW and not entry.card
        sentence = Text("draws", "한 장 뽑기") if unseen else _SENTENCES[Event(entry.event)]
        told = sentence(value=entry.value, **{k: PACK.show(v) for k, v in cards.items()})
        same_turn = entry.event in (Event.MELD, Event.ADD, Event.DISCARD)
        lines.append(f"    {told}" if same_turn else f"{SEAT(seat=entry.seat)}: {told}")
    if log[-1].event == Event.VOID:
        lines.append(f"{OUTCOMES['void']}.")
    elif log[-1].event == Event.WIN:
        outcome = OUTCOMES[Outcome(after.outcome).name.lower()]
        lines.append(
            Text("{outcome}. {seat} wins.", "{outcome}. {seat} 승리.")(outcome=outcome, seat=SEAT(seat=after.winner))
        )
        lines += [f"  {line}" for line in account(after, rules, lambda seat: SEAT(seat=seat)).lines]
    return lines
