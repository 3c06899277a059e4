"""The terms of the hwatu games, with their titles and meanings for reports."""

from manpan.base.text import Text

from .variant import PUSHES, SEATS

SCORE_PARTS = {
    "gwang": Text("Gwang", "광"),
    "animal": Text("Animals", "열끗"),
    "godori": Text("Godori", "고도리"),
    "ribbon": Text("Ribbons", "띠"),
    "hongdan": Text("Hongdan", "홍단"),
    "chodan": Text("Chodan", "초단"),
    "cheongdan": Text("Cheongdan", "청단"),
    "pi": Text("Pi", "피"),
    "mission": Text("Mission", "미션"),
}
MULTIPLIERS = {
    "go": Text("Repeated goes", "고 배수"),
    "shake": Text("Shake", "흔들기"),
    "bomb": Text("Bomb", "폭탄"),
    "pibak": Text("Pi-bak", "피박"),
    "gwangbak": Text("Gwang-bak", "광박"),
    "meongbak": Text("Meong-bak", "멍박"),
    "gobak": Text("Go-bak", "고박"),
    "mission": Text("Mission multiplier", "미션 배수"),
    "mission_card": Text("Mission cards", "각패"),
    "continue": Text("Playing on with a chongtong", "총통 계속"),
    "counter_go": Text("Counter-go", "역고"),
    "carry": Text("Carry", "배판"),
}
OWN_BAKS = ("pibak", "gwangbak", "gobak")
"""The multipliers that can differ from one loser to another."""
HOUSE_MULTIPLIERS = {
    "mission_card": "mission_card_multiplier",
    "continue": "chongtong_continue_multiplier",
    "counter_go": "counter_go_multiplier",
}
"""The multipliers that few tables play with, each with the name of its setting."""
OUTCOMES = {
    "stop": Text("Stop", "스톱"),
    "nagari": Text("Nagari", "나가리"),
    "chongtong": Text("Chongtong", "총통"),
    "three_ppeok": Text("Third ppeok", "쓰리뻑"),
    "floor_four": Text("Four on the floor", "바닥 총통"),
    "void": Text("Void", "무효"),
}

GLOSSARY = {
    Text("go", "고"): Text(
        "playing on with a winning score, for more points or a loss", "날 수 있는데도 점수를 더 내려고 계속 치는 것"
    ),
    Text("stop", "스톱"): Text("ending the round with a winning score", "날 수 있는 점수에서 판을 끝내는 것"),
    Text("nagari", "나가리"): Text(
        "a round that nobody wins; it doubles the carry, up to its limit", "아무도 나지 못한 판. 다음 판이 배판이 됨"
    ),
    Text("chongtong", "총통"): Text(
        "a win for being dealt all four cards of a month", "같은 월 네 장을 받아 바로 이기는 것"
    ),
    Text("gwang", "광"): Text("the five bright cards; it takes three to score", "다섯 장뿐인 패. 세 장부터 점수가 남"),
    Text("animals", "열끗"): Text(
        "nine cards, most with a creature; each from the fifth scores a point",
        "동물 등이 그려진 아홉 장. 다섯 장부터 한 장에 1점",
    ),
    Text("ribbons", "띠"): Text(
        "the ten cards with a ribbon; each from the fifth scores a point", "띠가 그려진 열 장. 다섯 장부터 한 장에 1점"
    ),
    Text("pi", "피"): Text(
        "the plain cards, of which a double counts twice; each from the tenth scores a point",
        "그 밖의 패. 쌍피는 두 장으로 세며, 열 장부터 한 장에 1점",
    ),
    Text("jokers", "조커"): Text(
        "extra cards of no month, worth 2 or 3 pi; playing one draws another card",
        "월이 없는 보너스 패. 피 두 장이나 세 장으로 세며, 내면 한 장을 새로 받음",
    ),
    Text("gukjin", "국진"): Text(
        "the card that counts as an animal or as 2 pi", "열끗으로도 쌍피로도 쓸 수 있는 9월 패"
    ),
    Text("godori", "고도리"): Text("the three birds of months 2, 4 and 8", "2, 4, 8월의 새 세 장"),
    Text("hongdan", "홍단"): Text("the ribbons of months 1, 2 and 3", "1, 2, 3월의 띠 세 장"),
    Text("chodan", "초단"): Text("the ribbons of months 4, 5 and 7", "4, 5, 7월의 띠 세 장"),
    Text("cheongdan", "청단"): Text("the ribbons of months 6, 9 and 10", "6, 9, 10월의 띠 세 장"),
    Text("mission", "미션"): Text(
        "a bonus drawn for the round, for capturing named cards or for any stop",
        "정해진 패를 모으거나 그냥 나기만 해도 받는 그 판의 보너스",
    ),
    Text("ppeok", "뻑"): Text(
        "the flip matches the pair just made, and all three stay on the floor",
        "먹으려던 패와 같은 월을 뒤집어 세 장이 바닥에 남는 것",
    ),
    Text("jjok", "쪽"): Text(
        "a played card matches nothing, and the flip captures it", "짝 없이 낸 패를 뒤집은 패로 먹는 것"
    ),
    Text("ttadak", "따닥"): Text(
        "the play and the flip capture all four of a month", "낸 패와 뒤집은 패로 같은 월 네 장을 다 먹는 것"
    ),
    Text("sweep", "쓸"): Text("a turn that empties the floor", "바닥의 패를 모두 먹는 것"),
    Text("shake", "흔들기"): Text(
        "showing three cards of a month that is not on the floor, to multiply a win",
        "바닥에 없는 월의 세 장을 보여 주고, 이기면 배로 받는 것",
    ),
    Text("bomb", "폭탄"): Text(
        "playing three cards of a month at once on the fourth", "같은 월 세 장을 한꺼번에 내어 바닥의 한 장을 먹는 것"
    ),
    Text("pi-bak", "피박"): Text(
        "a multiplier when the winner scores with pi and the loser has few", "피로 났는데 상대의 피가 적을 때의 배수"
    ),
    Text("gwang-bak", "광박"): Text(
        "a multiplier when the winner scores with gwang and the loser has none",
        "광으로 났는데 상대에게 광이 없을 때의 배수",
    ),
    Text("meong-bak", "멍박"): Text("a multiplier for winning with many animals", "열끗을 많이 모아 났을 때의 배수"),
    Text("go-bak", "고박"): Text("a multiplier against a loser who had called go", "고를 불렀다가 졌을 때의 배수"),
    Text("counter-go", "역고"): Text("a go called after an opponent's", "상대가 고를 부른 뒤에 부르는 고"),
}
if SEATS > 2:
    GLOSSARY[Text("dok-bak", "독박")] = Text(
        "the loser who called go last pays the other loser's share too",
        "진 사람 가운데 마지막으로 고를 부른 사람이 다른 사람 몫까지 내는 것",
    )
if PUSHES:
    GLOSSARY[Text("push", "밀기")] = Text(
        "passing up a win's payment to double the next round", "이긴 돈을 받지 않고 다음 판을 배판으로 만드는 것"
    )
GLOSSARY[Text("carry", "배판")] = (
    Text("the multiplier left by a nagari or a push", "나가리나 밀기 다음 판에 곱하는 배수")
    if PUSHES
    else Text("the multiplier left by a nagari", "나가리 다음 판에 곱하는 배수")
)
