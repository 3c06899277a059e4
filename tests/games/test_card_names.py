"""Cards as people write them, wherever they are typed."""

import json
import unicodedata

import pytest
from helpers import EVERY_GAME, ROOT, cases
from hypothesis import given
from hypothesis import strategies as st

import manpan
from manpan import fast
from manpan.games.registry import find_game

PUBLISHED = json.loads((ROOT / "tests/cases/spellings.json").read_text(encoding="utf-8"))
FLOWERS = ["송학", "매조", "벚꽃", "흑싸리", "난초", "모란", "홍싸리", "공산", "국화", "단풍", "오동", "비"]
KINDS = {"g": ["광"], "a": ["열", "열끗", "끗", "십", "멍"], "r": ["띠", "단", "오", "오끗"], "d": ["쌍피"]}
SUITS = {"s": "♠ ♤ 스페이드 spades S", "h": "♥️ ❤️ 하트 heart H", "d": "◆ ♢ 다이아 diamond D", "c": "♣️ 크로버 club C"}
RANKS = {"A": "A 1 에이스 ace", "T": "T 10 ten", "J": "J 잭 jack", "Q": "Q 퀸 queen", "K": "K 킹 king"}


def read(game, typed):
    pack = find_game(game).pack
    return " ".join(pack.spell(card)[0] for card in find_game(game).notation.CARDS.in_order(typed))


@st.composite
def spelled(draw, game, card):
    if game == "hoola":
        rank, suit = RANKS.get(card[0], card[0]), SUITS[card[1]]
        parts = draw(st.permutations([draw(st.sampled_from(words.split())) for words in (rank, suit)]))
        gap = " " if len(parts[0]) > 2 else draw(st.sampled_from(["", " "]))
        return gap.join(parts).replace(" S", " spade")
    if card[0] == "j":
        return draw(st.sampled_from(["조커", "보너스 "])) + card[1:]
    month, kind = (card[:-2], card[-2:]) if "p" in card else (card[:-1], card[-1])
    flower = FLOWERS[int(month) - 1]
    start = draw(st.sampled_from([month, f"{int(month):02}", f"{month}월", flower, f"{month}월 {flower}"]))
    return start + draw(st.sampled_from(["", " "])) + draw(st.sampled_from(KINDS.get(kind, [f"피{kind[-1]}"])))


@pytest.mark.parametrize("game", PUBLISHED)
def test_published_spellings(game):
    for typed, card in PUBLISHED[game].items():
        if card:
            assert read(game, typed) == read(game, [unicodedata.normalize("NFD", typed)]) == card
            assert fast.cards(game, typed) == fast.cards(game, card)
        else:
            with pytest.raises(manpan.InputError, match="ambiguous"):
                read(game, typed)


@pytest.mark.slow
@pytest.mark.parametrize("game", EVERY_GAME)
@given(data=st.data())
def test_any_spellings_in_a_row(game, data):
    cards = data.draw(st.lists(st.sampled_from(find_game(game).pack.names), unique=True, max_size=8))
    typed = [data.draw(spelled(game, card)) for card in cards]
    for names in (typed, *(gap.join(typed) for gap in (" ", ",", "-", " - "))):
        assert read(game, names) == " ".join(cards)


@pytest.mark.parametrize("game", EVERY_GAME)
def test_korean_output_reads_back(game):
    pack = find_game(game).pack
    assert read(game, " ".join(pack.korean.values())) == " ".join(pack.names)


def test_every_playing_card_character():
    for card in find_game("hoola").pack.names:
        ranks = "ACE TWO THREE FOUR FIVE SIX SEVEN EIGHT NINE TEN JACK QUEEN KING"
        rank = ranks.split()["A23456789TJQK".index(card[0])]
        suit = {"s": "SPADES", "h": "HEARTS", "d": "DIAMONDS", "c": "CLUBS"}[card[1]]
        name = f"{rank} OF {suit}"
        assert read("hoola", name) == read("hoola", unicodedata.lookup(f"PLAYING CARD {name}")) == card


@pytest.mark.parametrize(
    ("game", "typed", "cards"),
    [
        ("matgo", "1월 광 3월 광", "1g 3g"),
        ("matgo", "8피 8피", "8p1 8p2"),
        ("matgo", "8피 8p1", "8p2 8p1"),
        ("matgo", "2월 피 3월 껍데기 1피 1 광", "2p1 3p1 1p1 1g"),
        ("matgo", "보너스 쌍피 보너스 쌍피 3피 조커", "j2 j2b j3"),
        ("matgo", "일광 삼광 팔광 똥광 비띠 비쌍피 국진 삼피 조커2b 쌍피조커", "1g 3g 8g 11g 12r 12d 9a j3 j2b j2"),
        ("matgo", "4초단 5초 초열 국화 쌍피 팔공산 새 시월 청단 멧돼지", "4r 5r 5a 9a 8a 10r 7a"),
        ("matgo", "１Ｇ, 3월(벚꽃) 광", "1g 3g"),
        ("hoola", "하트 7 8 스페이드", "7h 8s"),
        ("hoola", "H7 8s", "7h 8s"),
        ("hoola", "7 ♠ 8 ♥", "7s 8h"),
        ("hoola", "🂡🂷 13c", "As 7h Kc"),
    ],
)
def test_sequences(game, typed, cards):
    assert read(game, typed) == cards


@pytest.mark.parametrize(
    ("game", "typed", "said"),
    [
        ("matgo", "2피", "2p1 .*2p2 .*11d .*12d .*j2 "),
        ("matgo", "3피", "3p1 .*3p2 .*j3 "),
        ("matgo", "홍단", "1r .*2r .*3r "),
        ("matgo", "조커", "j2 .*j2b .*j3 "),
        ("matgo", "1g 2광", "'2광' is not a card. Month 2 has 2a .*2r .*2p1 .*2p2 "),
        ("matgo", "6홍단", "Month 6 has 6a "),
        ("matgo", "비피", "Month 12 has .*12d "),
        ("matgo", "9d", "Month 9 has"),
        ("matgo", "1월 매조 광", "매조 is month 2. Month 1 has 1g "),
        ("matgo", "13광", "1 to 12"),
        ("matgo", "1 2띠", "'1' is a month without a kind"),
        ("matgo", "8피 8피 8피", "8p1 and 8p2 are both named"),
        ("matgo", "비광 12g", "12g is given twice"),
        ("matgo", "8피 2 매조 끗", "two ways, with '8피' or with '8피 2'"),
        ("matgo", "송햑 광", r"Did you mean '송학광' \(1g\)"),
        ("matgo", "바나나", "Write a month and a kind"),
        ("matgo", ["1월", "광"], "without a kind"),
        ("matgo", ["1g", ""], "not a card"),
        ("matgo", [1], "not a card"),
        ("matgo", None, "text or a list"),
        ("matgo", "1월 광 " * 2001, "limit of 10,000"),
        ("matgo", "1 솔 피 " * 100, "two ways"),
        ("hoola", "🂡" * 9999, "more cards than a pack"),
        ("hoola", "Q", "Qs .*Qh .*Qd .*Qc "),
        ("hoola", "♠ 7 ♥", "'♥' is ambiguous"),
        ("hoola", "하투 7", r"Did you mean '하트7' \(7h\)"),
        *(("hoola", typed, "Write a rank and a suit") for typed in ("14s", "kings", "🂬", "🃏")),
    ],
    ids=lambda value: str(value)[:20],
)
def test_refusals(game, typed, said):
    with pytest.raises(manpan.InputError, match=said):
        read(game, typed)


def test_twins_are_shared_out_between_the_players():
    pack = find_game("matgo").pack
    assert list(
        map(pack.spell, find_game("matgo").notation.CARDS.piles("8피 보너스 쌍피", ["8p1", "보너스 쌍피"]))
    ) == [
        ("8p2", "j2"),
        ("8p1", "j2b"),
    ]
    found = manpan.score("matgo", winner="8피 2고 4새 8월 열", loser="8p1", mission="매조 열-흑싸리 열-공산 열")
    assert found.figures["score"] == 9
    with pytest.raises(manpan.InputError, match="both named"):
        manpan.score("matgo", winner="8피 8피", loser="8피")


def in_korean(game, move):
    verb, *cards = move.split()
    if verb == "bomb":
        return f"bomb {FLOWERS[int(cards[0]) - 1]}"
    if game == "hoola":
        return " ".join([verb, *(f"{SUITS[card[1]].split()[0]} {card[0]}" for card in cards)])
    return " ".join([verb, *(find_game(game).pack.korean[card].replace("광", "월 광") for card in cards)])


@pytest.mark.slow
@pytest.mark.parametrize("game", EVERY_GAME)
def test_scenarios_play_the_same_in_korean(game):
    korean = find_game(game).pack.korean
    for case in cases(game)[::4]:
        (before,) = manpan.replay(case, story=False)
        for played in case["rounds"]:
            deck = played["deck"].split() if isinstance(played["deck"], str) else played["deck"]
            played["deck"] = "-".join(korean[card] for card in deck)
            played["moves"] = [in_korean(game, move) for move in played["moves"]]
        (after,) = manpan.replay(case, story=False)
        assert (after.rounds, after.next) == (before.rounds, before.next)


def test_a_move_means_the_twin_that_it_can_use():
    game = find_game("matgo")
    view = game.new_state(game.rules.defaults(), 1).visible
    view.hand, view.board.floor = game.pack.parse("8p2 3p1 3p2 j2b"), game.pack.parse("5a 5p2")
    meant = {
        "play 8피": "play 8p2",
        "shake 3월 피": "shake 3p1",
        "take 5피": "take 5p2",
        "play 보너스 쌍피": "play j2b",
    }
    meant |= dict.fromkeys(("bomb 1", "bomb 1월", "bomb 송학", "bomb 1 월 송학"), "bomb 1")
    assert {typed: game.notation.spell(game.notation.parse(typed, view), view) for typed in meant} == meant
    for typed in ("bomb", "bomb 13", "bomb 1월 매조", "bomb 1g", "play", "play 1광 3광", "go 1광"):
        with pytest.raises(manpan.InputError):
            game.notation.parse(typed, view)
