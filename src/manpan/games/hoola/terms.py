"""Hoola's terms, with their titles and meanings for reports."""

from manpan.base.text import Text

OUTCOMES = {
    "out": Text("Out", "털기"),
    "hoola": Text("Hoola", "훌라"),
    "stop": Text("Stop", "스톱"),
    "stop_failed": Text("Failed stop", "스톱 실패"),
    "blast": Text("Blast", "뻥"),
    "stock_end": Text("Stock ran out", "더미 소진"),
    "void": Text("Void", "무효"),
}
MULTIPLIERS = {
    "unregistered": Text("Unregistered", "미등록"),
    "seven": Text("Holding a seven", "세븐 보유"),
    "stop_bak": Text("Stop-bak", "스톱박"),
    "hoola": Text("Hoola", "훌라"),
    "blast": Text("Blast", "뻥"),
}

SOLE_PAYER = Text("One loser pays for all", "독박")
GLOSSARY = {
    Text("hoola", "훌라"): Text(
        "emptying the hand in one turn, without having registered before",
        "등록하지 않고 있다가 한 차례에 손의 카드를 모두 터는 것",
    ),
    Text("stop", "스톱"): Text(
        "calling a showdown with a small hand; the lowest total wins, and the caller loses a tie",
        "적은 카드로 승부를 거는 것. 합이 가장 작은 사람이 이기고, 같으면 부른 사람이 짐",
    ),
    Text("blast", "뻥"): Text(
        "a win at once, before registering, with four sevens or a very low or high hand",
        "등록하기 전에 7 네 장이나 아주 작거나 큰 합으로 바로 이기는 것",
    ),
    Text("registered", "등록"): Text(
        "having laid a meld or a lone seven, which allows lay-offs",
        "조합이나 7 한 장을 내려놓는 것. 그 뒤로는 붙이기를 할 수 있음",
    ),
    Text("sets", "트리플"): Text("three or four cards of one rank", "같은 숫자 세 장이나 네 장"),
    Text("runs", "스트레이트"): Text("three or more cards of one suit in sequence", "같은 무늬로 이어지는 세 장 이상"),
    Text("lay-offs", "붙이기"): Text("cards added to anybody's meld", "누구의 것이든 내려놓은 조합에 카드를 더하는 것"),
    Text("thank-you", "땡큐"): Text(
        "claiming a discard to make a meld with two cards from the hand",
        "남이 버린 카드를 가져와 손의 두 장과 조합을 만드는 것",
    ),
    Text("battle", "전투"): Text(
        "the game in which anybody may claim, out of turn", "차례와 상관없이 누구나 땡큐할 수 있는 방식"
    ),
    Text("stop-bak", "스톱박"): Text(
        "what a failed stop costs its caller: double, or paying for all",
        "스톱에 실패한 사람이 두 배를 내거나 혼자 다 내는 것",
    ),
    Text("stock", "더미"): Text("the cards left to draw", "아직 뽑지 않은 카드"),
}
