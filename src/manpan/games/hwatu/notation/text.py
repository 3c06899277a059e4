"""Moves and logs as text; see `engine.contract.Notation`."""

from collections.abc import Mapping, Sequence

from manpan.base.errors import InputError, quoted, unknown
from manpan.base.text import Text
from manpan.engine.core.packing import join_move, split_move
from manpan.engine.notation.entries import SEAT, Entry
from manpan.engine.settings.setting import RuleSet, names_of

from ..cards import PACK
from ..core.scoring import score_of
from ..core.state import UNCONDITIONAL, Event, Move, Outcome, Question, State, View
from ..spelling import SPELLING, month_named
from ..terms import OUTCOMES
from ..variant import SEATS
from .calculator import account, state_mission

CARDS = SPELLING
PACK_EVENTS = frozenset({Event.DEAL, Event.FLOOR, Event.DRAW, Event.FLIP, Event.STOCK})
ROUND_KEYS = ("mission",)
SPELLED_FROM_THE_TABLE = ()
REVIEWED_KINDS = (*names_of(Move), "joker", "capture", "discard")
# fmt: off
KOREAN = {
    "play": "내기", "shake": "흔들기", "bomb": "폭탄", "flip": "뒤집기", "take": "고르기", "go": "고", "stop": "스톱",
    "animal": "열끗으로", "pi": "쌍피로", "continue": "계속", "push": "밀기", "settle": "받기",
    "joker": "조커 내기", "capture": "먹기", "discard": "버리기", "lead": "낼 패", "gukjin": "국진",
    "chongtong": "총통", **{str(month): f"{month}월" for month in range(1, 13)},
}
# fmt: on

_VERBS = names_of(Move)
_WITH_A_CARD = (Move.PLAY, Move.SHAKE, Move.TAKE)
_UNCONDITIONAL, _CARRY = Text("unconditional", "무조건"), Text("The carry: ×{carry}", "배판: ×{carry}")
_A_CARD = Text("a card", "한 장")
COUNTS = {
    "goes": Text("goes {n}", "{n}고"),
    "shakes": Text("shakes {n}", "흔들기 {n}번"),
    "bombs": Text("bombs {n}", "폭탄 {n}번"),
    "flips": Text("flips in hand {n}", "폭탄패 {n}장"),
}
_SENTENCES = {
    Event.MISSION: Text("The mission: {card}", "미션: {card}"),
    Event.PLAY: Text("plays {card}", "{card} 내기"),
    Event.SHAKE: Text("shakes, and plays {card}", "흔들고 {card} 내기"),
    Event.SHOW: Text("shows {card}", "{card} 보여 주기"),
    Event.BOMB: Text("bombs month {month}", "{month}월 폭탄"),
    Event.SPEND_FLIP: Text("plays no card", "패를 내지 않음"),
    Event.DRAW: Text("draws {card}", "{card} 가져오기"),
    Event.FLIP: Text("flips {card}", "{card} 뒤집기"),
    Event.TAKE: Text("chooses {card}", "{card} 고르기"),
    Event.JJOK: Text("jjok", "쪽"),
    Event.PPEOK: Text("ppeok", "뻑"),
    Event.TTADAK: Text("ttadak", "따닥"),
    Event.SWEEP: Text("sweep", "쓸"),
    Event.PILE: Text("clears a pile of three (steals: {value})", "바닥의 세 장 먹기(피 {value}장)"),
    Event.SIDE_PAYMENT: Text("is paid {value} points on the side", "{value}점 즉석 지급"),
    Event.STEAL: Text("steals {card}", "{card} 뺏기"),
    Event.ANIMAL: Text("counts gukjin as an animal", "국진을 열끗으로"),
    Event.PI: Text("counts gukjin as 2 pi", "국진을 쌍피로"),
    Event.GO: Text("calls go with {value}", "{value}점에서 고"),
    Event.STOP: Text("stops", "스톱"),
    Event.CONTINUE: Text("plays on with a chongtong", "총통을 들고 계속"),
    Event.PUSH: Text("pushes", "밀기"),
    Event.SETTLE: Text("settles", "받기"),
}


def _month(card: int) -> int:
    return (card.bit_length() + 3) // 4


def _spell(kind: int, card: int) -> str:
    if kind == Move.BOMB:
        return f"bomb {_month(card)}"
    return " ".join((_VERBS[kind], *PACK.spell(card)))


def spell(move: int, view: View) -> str:
    return _spell(*split_move(move)[:2])


def parse(text: str, view: View) -> int:
    verb, *rest = text.lower().split() or [""]
    if verb not in _VERBS[1:]:
        raise unknown(Text("move", "수"), verb, _VERBS[1:])
    kind = _VERBS.index(verb)
    if kind == Move.BOMB and rest:
        return join_move(kind, 1 << 4 * (month_named(" ".join(rest)) - 1))
    if kind in _WITH_A_CARD:
        cards = SPELLING.in_order(" ".join(rest), int(view.board.floor if kind == Move.TAKE else view.hand))
        if len(cards) == 1:
            return join_move(kind, cards[0])
    elif kind != Move.BOMB and not rest:
        return join_move(kind)
    raise InputError(
        Text(
            "{text} is not a move. Write one like 'play 1g', 'bomb 1' or 'go'.",
            "읽을 수 없는 수입니다: {text}. 'play 1g', 'bomb 1', 'go'처럼 적으세요.",
        ),
        text=quoted(text),
    )


def every_move() -> dict[int, str]:
    cards = [1 << place for place in range(len(PACK.names))]
    named = {Move.PLAY: cards, Move.SHAKE: cards[:48], Move.BOMB: cards[:48:4], Move.TAKE: cards[:48]}
    return {join_move(kind, card): _spell(kind, card) for kind in list(Move)[1:] for card in named.get(kind, [0])}


def answers(log: Sequence[Entry]) -> list[str]:
    return [_spell(entry.event, entry.card) for entry in log if Move.PLAY <= entry.event <= Move.SETTLE]


def stated(log: Sequence[Entry], rules: RuleSet) -> dict[str, object]:
    entries = [entry for entry in log if entry.event == Event.MISSION]
    if entries and entries[0].value:
        return {"mission": rules["missions"][entries[0].value - 1]["name"]}
    return {"mission": (list(PACK.spell(sum(entry.card for entry in entries))) or "unconditional") if entries else None}


def set_up(view: View, stated: Mapping[str, object], rules: RuleSet) -> None:
    state_mission(view, stated.get("mission"), rules)


def holdings(state: State) -> dict[str, list[list[str]]]:
    return {"captured": [list(PACK.spell(cards)) for cards in state["visible"]["board"]["captured"].tolist()]}


def _floor(view: View) -> str:
    board = view.board
    return Text("Floor: {cards}", "바닥: {cards}")(cards=PACK.show(board.floor | sum(board.buried)))


def position(state: State) -> list[str]:
    line = Text("{seat}: holds {hand}; captured {captured}", "{seat}: 손패 {hand}; 먹은 패 {captured}")
    captured = state.visible.board.captured
    return [
        *(
            line(seat=SEAT(seat=s), hand=PACK.show(state.hands[s]), captured=PACK.show(captured[s]))
            for s in range(SEATS)
        ),
        _floor(state.visible),
    ]


def seen(view: View) -> list[str]:
    board = view.board
    captured = Text("{seat}: captured {cards}; score {score}", "{seat}: 먹은 패 {cards}; {score}점")
    lines = [Text("{seat} holds {hand}", "{seat} 손패: {hand}")(seat=SEAT(seat=view.seat), hand=PACK.show(view.hand))]
    lines.append(_floor(view))
    if board.played | board.flipped:
        unsettled = Text("Played: {played}; flipped: {flipped}", "낸 패: {played}; 뒤집은 패: {flipped}")
        lines.append(unsettled(played=PACK.show(board.played), flipped=PACK.show(board.flipped)))
    for seat, cards in enumerate(board.captured.tolist()):
        counts = (words(n=board[name][seat]) for name, words in COUNTS.items() if board[name][seat])
        lines.append(
            "; ".join([captured(seat=SEAT(seat=seat), cards=PACK.show(cards), score=score_of(view, cards)), *counts])
        )
    if mission := view.mission.cards:
        lines.append(_SENTENCES[Event.MISSION](card=_UNCONDITIONAL if mission == UNCONDITIONAL else PACK.show(mission)))
    return lines + ([_CARRY(carry=board.carry)] if board.carry > 1 else [])


def narrate(log: Sequence[Entry], before: State | None, after: State, rules: RuleSet) -> list[str]:
    lines = _tell_deal(after, rules) if before is None else _tell_move(log, before, after)
    if any(entry.event in (Event.WIN, Event.NAGARI, Event.VOID) for entry in log):
        outcome = OUTCOMES[Outcome(after.outcome).name.lower()]
        wins = Text("{outcome}. {seat} wins {points:,} points.", "{outcome}. {seat} {points:,}점 승리.")
        seat = SEAT(seat=after.winner)
        lines.append(wins(outcome=outcome, seat=seat, points=after.points) if after.winner >= 0 else f"{outcome}.")
        if after.outcome == Outcome.STOP:
            lines += [
                f"  {line}"
                for line in (
                    *position(after)[:SEATS],
                    *account(
                        after.visible, after.visible.board.bill, after.winner, rules, lambda loser: SEAT(seat=loser)
                    ).lines,
                )
            ]
    return lines


def _tell_deal(state: State, rules: RuleSet) -> list[str]:
    lines, mission = position(state), state.visible.mission
    if mission.cards:
        told = _UNCONDITIONAL() if mission.cards == UNCONDITIONAL else PACK.show(mission.cards)
        if mission.number:
            listed = Text("{name}, for {need} of {cards}", "{name}, {cards} 가운데 {need}장")
            told = listed(name=rules["missions"][mission.number - 1]["name"], need=mission.need, cards=told)
        lines.append(_SENTENCES[Event.MISSION](card=told))
    if (carry := state.visible.board.carry) > 1:
        lines.append(_CARRY(carry=carry))
    return lines


def _tell_move(log: Sequence[Entry], before: State, after: State) -> list[str]:
    view, seat = after.visible, before.visible.seat
    told = [
        _SENTENCES[Event(entry.event)](
            card=PACK.show(entry.card) if entry.card else _A_CARD, value=entry.value, month=_month(entry.card)
        )
        for entry in log
        if entry.event in _SENTENCES
    ]
    stolen = sum(entry.card for entry in log if entry.event == Event.STEAL)
    if gained := view.board.captured[seat] & ~before.visible.board.captured[seat] & ~stolen:
        told.append(Text("captures {cards}", "{cards} 먹음")(cards=PACK.show(gained)))
    if gained or stolen:
        told.append(Text("score {score}", "{score}점")(score=score_of(view, int(view.board.captured[seat]))))
    turn = Text("{seat}, turn {turn}", "{seat} {turn}번째 차례")(
        seat=SEAT(seat=seat), turn=before.visible.board.turns[seat]
    )
    lines = [f"{turn if before.visible.question == Question.LEAD else SEAT(seat=seat)}: {'; '.join(told)}"]
    if view.question == Question.LEAD and view.board.floor != before.visible.board.floor:
        lines.append(f"    {_floor(view)}")
    return lines
