"""The turns so far in a typed position: how many each seat has had, what it last discarded, and what was claimed."""

from manpan.base.text import Text
from manpan.base.values import says_off, whole
from manpan.engine.core.state import NOBODY
from manpan.engine.notation.typed import Facts, flag, items_of, misfit, seats_from
from manpan.games.hoola.cards import PACK, RANKS
from manpan.games.hoola.core.state import HAND_SIZE, Question, View
from manpan.games.hoola.spelling import SPELLING

_MOST_TURNS = len(PACK.names)
_CLAIMED_MELD = 3


def count_turns(view: View, facts: Facts, thrown: int, complete: bool) -> None:
    """Set how many turns each seat has begun, and the turn in which you registered.

    `complete` says that all melds and discards were typed, in which case they can show that nobody has had a second
    turn.
    """
    board, rules, (you, *others) = view.board, view.rules, seats_from(view)
    registered, laying = bool(board.registered_turn[you]), view.question == Question.LAY
    most_thrown = thrown.bit_count() + sum(meld.bit_count() >= _CLAIMED_MELD for meld in board.melds.tolist())
    first_turn = complete and laying and most_thrown < rules.upcard + (2 if rules.battle else view.seats)
    least = 1 + (registered and not first_turn)
    if facts["registered_turn"] is not None:
        least = max(least, facts.number("registered_turn", 0, 0, _MOST_TURNS) + (not laying))
    ended = (thrown | int(board.offered)).bit_count() - int(rules.upcard)
    number = facts.number("turn", max(ended // int(view.seats) + 1, least), 1, _MOST_TURNS)
    board.turns[you] = number - (view.question == Question.CLAIM)

    if registered or facts["registered_turn"] is not None:
        board.registered_turn[you] = facts.number("registered_turn", 1, 0, _MOST_TURNS)
    if bool(board.registered_turn[you]) != registered or board.registered_turn[you] > number:
        why = Text(
            "It is no later than --turn, and 0 only while your hand is full.",
            "--turn 값보다 클 수 없고, 손패가 줄지 않았을 때만 0입니다.",
        )
        raise misfit("registered_turn", why)
    board.fresh = not registered or (laying and board.registered_turn[you] == number)

    # Discards beyond whole circuits of the table came from the seats just before you. A registered seat has had a turn.
    # So has each seat between it and you, unless a claim skipped that seat.
    usual, begun = [], False
    ahead = ended - (number - 1) * int(view.seats)
    for place, seat in enumerate(others):
        begun = bool(board.registered_turn[seat]) or (begun and not rules.battle)
        usual.append(max(number - 1 + (len(others) - place <= ahead), int(begun)))
    for seat, turns in zip(others, facts.numbers("opponent_turns", usual, 0, _MOST_TURNS), strict=True):
        board.turns[seat] = turns
    if any(board.turns[seat] < board.registered_turn[seat] for seat in others):
        why = Text("A seat that has laid cards has had a turn.", "등록한 자리는 한 차례 이상 쳤습니다.")
        raise misfit("opponent_turns", why)


def _seat(view: View, facts: Facts, name: str, default: int, applies: bool) -> int:
    """The seat whose discard you claim or have claimed, or NOBODY."""
    if (typed := facts[name]) is None:
        if applies:
            facts.take(name, "none" if default == NOBODY else default)
        return default
    if says_off(typed):
        return NOBODY
    seat, others = whole(typed, flag(name), 0, int(view.seats) - 1), seats_from(view)[1:]
    if seat not in (others if view.rules.battle else others[-1:]):
        why = Text(
            "You are seat {you}, and may claim only from the seat before yours, or under battle from any other.",
            "나는 {you}번 자리이고, 앞 자리의 카드만 땡큐할 수 있습니다. battle 규칙에서는 다른 모든 자리가 됩니다.",
        )
        raise misfit(name, why, you=view.seat)
    return seat


def note_claim(view: View, facts: Facts, thrown: int) -> None:
    board, claiming = view.board, view.question == Question.CLAIM
    opening = claiming and view.rules.upcard and not (thrown or board.meld_count or any(board.turns))
    thrower = {card: seat for seat, card in _stated_discards(view, facts).items() if card and seat != view.seat}
    likely = thrower.get(int(board.offered) * int(view.rules.battle), NOBODY if opening else seats_from(view)[-1])
    board.discarder = _seat(view, facts, "discarder", likely, claiming)
    if facts["discarder"] is not None and not (claiming and (opening or board.discarder != NOBODY)):
        why = Text(
            "It goes with --question claim, and is none only for the up-card at the start of the round.",
            "--question claim일 때만 주며, 판이 시작할 때 깐 카드만 none입니다.",
        )
        raise misfit("discarder", why)
    # The dealer matters only while the up-card is on offer, and only the dealer may claim that card.
    view.dealer = view.seat

    claimed = view.question == Question.LAY and board.hand_size[view.seat] <= HAND_SIZE + 1 - _CLAIMED_MELD
    board.claimed_from = _seat(view, facts, "claimed_from", NOBODY, claimed)
    if board.claimed_from != NOBODY and not claimed:
        why = Text(
            "After a claim the question is lay, and three cards have been laid.",
            "땡큐한 뒤에는 --question lay이고, 세 장을 이미 등록했습니다.",
        )
        raise misfit("claimed_from", why)


def _stated_discards(view: View, facts: Facts) -> dict[int, int]:
    you, *others = seats_from(view)
    stated: dict[int, int] = {}
    for name, seats in (("last_discard", [you]), ("opponent_last_discards", others)):
        if (typed := facts[name]) is None:
            continue
        # A card's name may hold a space, so split at commas if there are any.
        listed = typed.split(",") if isinstance(typed, str) and ("," in typed or len(seats) == 1) else items_of(typed)
        cards = [0 if each is None or says_off(each) else SPELLING.parse(str(each)) for each in listed]
        if len(cards) != len(seats) or any(card.bit_count() > 1 for card in cards):
            why = Text(
                "It takes a card or none for each of {n} seats.", "{n}자리에 카드 한 장이나 none을 하나씩 적습니다."
            )
            raise misfit(name, why, n=len(seats))
        for seat, card in zip(seats, cards, strict=True):
            if card & (~int(view.board.exposed) | sum(stated.values())):
                why = Text(
                    "{card} must be among the discards or the melds, or on offer, and only one seat discarded it.",
                    "{card} 카드는 버린 카드나 조합에 있거나 --offered 카드여야 하고, 버린 사람은 한 명뿐입니다.",
                )
                raise misfit(name, why, card=PACK.listed(card))
            stated[seat] = card
    return stated


def note_last_discards(view: View, facts: Facts, thrown: int) -> None:
    """Set each seat's last discard, which hints at what is left in a small hand.

    A seat whose last discard is not stated gets the remaining discard of the middle rank, the smallest hand first. In
    played matches, that gives values nearer to the true ones than assuming no discard does.
    """
    board, (you, *others), last = view.board, seats_from(view), _stated_discards(view, facts)
    if board.offered and any((card == board.offered) != (seat == board.discarder) for seat, card in last.items()):
        why = Text(
            "The card on offer is the last discard of that seat, and of no other.",
            "--offered 카드는 바로 그 자리가 마지막으로 버린 카드입니다.",
        )
        raise misfit("discarder", why)
    if board.offered and board.discarder != NOBODY:
        last[int(board.discarder)] = int(board.offered)
    spare = [PACK.card(name) for name in PACK.spell(thrown & ~sum(last.values()))]
    spare.sort(key=lambda card: (card.bit_length() - 1) % RANKS)
    for seat in [*sorted(others, key=board.hand_size.__getitem__), you]:
        ended = board.turns[seat] - (seat == you and view.question != Question.CLAIM)
        if seat not in last:
            last[seat] = spare.pop((len(spare) - 1) // 2) if spare and ended else 0
        board.last_discard[seat] = last[seat]
    for name, seats in (("last_discard", [you]), ("opponent_last_discards", others)):
        if facts[name] is None:
            facts.take(name, ",".join("".join(PACK.spell(last[seat])) or "none" for seat in seats))
