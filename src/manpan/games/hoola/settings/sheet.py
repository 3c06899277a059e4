"""A sentence for each of Hoola's settings. `engine/settings/sheet.py` puts them together."""

from manpan.base.text import Text
from manpan.engine.settings.sheet import Sheet, Wording, off_or_on, unless
from manpan.games.hoola.settings.rules import BONUSES


def _multiplier(case: Text) -> Wording:
    off = Text(f"{case.en}: no multiplier.", f"{case.ko}: 배수 없음.")
    return unless(1, off, Text(f"{case.en}: ×{{value}}.", f"{case.ko}: {{value}}배."))


SHEET: Sheet = {
    Text("The table", "판 벌이기"): {
        "players": Text("{value} play.", "{value}명이 칩니다."),
        "upcard": off_or_on(
            Text("No card is turned up at the start.", "처음에 카드를 펴지 않습니다."),
            Text(
                "A card is turned up at the start, which the dealer may claim.",
                "처음에 한 장을 펴고, 선이 땡큐할 수 있습니다.",
            ),
        ),
        "next_dealer": {
            "winner": Text("The winner deals next.", "이긴 사람이 다음 판의 선입니다."),
            "next": Text("The deal moves on one seat after every round.", "선은 판마다 한 자리씩 돌아갑니다."),
        },
    },
    Text("Play", "진행"): {
        "ace": {
            "wrap": Text("A run may go round the corner, as in K-A-2.", "K-A-2처럼 돌아가며 이을 수 있습니다."),
            "high_low": Text(
                "A-2-3 and Q-K-A are runs, but K-A-2 is not.", "A-2-3과 Q-K-A는 되지만 K-A-2는 안 됩니다."
            ),
            "low": Text("An ace is low: A-2-3 is a run, but Q-K-A is not.", "A는 A-2-3으로만 이을 수 있습니다."),
        },
        "seven_pairs": off_or_on(
            Text("A seven cannot be added to a lone seven.", "7 한 장에 다른 7을 붙일 수 없습니다."),
            Text("A seven may be added to a lone seven.", "7 한 장에 다른 7을 붙일 수 있습니다."),
        ),
        "battle": off_or_on(
            Text("Only the next player may claim a discard.", "버린 카드는 다음 사람만 땡큐할 수 있습니다."),
            Text("Anybody may claim a discard, in turn order.", "버린 카드는 순서대로 누구나 땡큐할 수 있습니다."),
        ),
    },
    Text("Endings", "판이 끝나는 방식"): {
        "stop_limit": unless(
            0,
            Text("Nobody may stop.", "스톱은 없습니다."),
            Text("A player may stop with a total of at most {value}.", "합이 {value} 이하이면 스톱할 수 있습니다."),
        ),
        "stop_cards": Text(
            "A hand that stops holds at most {value} cards.", "스톱하려면 카드가 {value}장 이하여야 합니다."
        ),
        "seven_value": Text("A seven adds {value} to a total.", "합을 낼 때 7은 {value}점으로 셉니다."),
        "blast": off_or_on(
            Text("There is no blast.", "뻥은 없습니다."),
            Text(
                "An unregistered player may blast with four sevens, ranks that add to at most 15, or a high hand.",
                "등록 전에 7 네 장을 들었거나 합이 15 이하이거나 아주 크면 뻥으로 이깁니다.",
            ),
        ),
        "blast_high": Text("For a blast, high is {value} or more.", "대빵 기준은 합 {value} 이상입니다."),
        "stock_end": {
            "lowest": Text(
                "When the stock runs out, the lowest total wins.", "더미가 떨어지면 합이 가장 작은 사람이 이깁니다."
            ),
            "void": Text("When the stock runs out, the round is void.", "더미가 떨어지면 무효입니다."),
        },
    },
    Text("Penalties", "벌점"): {
        "scoring": {
            "cards": Text("A loser owes a point for each card left.", "패자는 남은 카드 한 장에 1점씩 냅니다."),
            "points": Text("A loser owes their hand's total.", "패자는 남은 카드의 합만큼 냅니다."),
            "rank": Text(
                "The best loser owes 1 point, the next 2, and so on.",
                "패자는 합이 작은 순서대로 1점, 2점 식으로 냅니다.",
            ),
        },
        "unregistered_last": off_or_on(
            Text("Not registering does not change a loser's rank.", "미등록이어도 등수는 합으로 정합니다."),
            Text(
                "Where ranks count, an unregistered loser comes last.", "등수로 정산할 때 미등록인 패자는 꼴찌입니다."
            ),
        ),
        "unregistered_multiplier": _multiplier(Text("Losing unregistered", "미등록으로 질 때")),
        "seven_multiplier": _multiplier(Text("Losing with a seven in hand", "7을 들고 질 때")),
        "seven_penalty": {
            "any": Text("That applies once, however many sevens.", "7이 여러 장이어도 한 번만 곱합니다."),
            "each": Text("That applies for each seven.", "7 한 장마다 곱합니다."),
        },
        "hoola_multiplier": _multiplier(Text("Losing to a hoola", "훌라에 질 때")),
        "blast_multiplier": _multiplier(Text("Losing to a blast", "뻥에 질 때")),
        "bonuses": BONUSES.sentences,
        "stop_bak": {
            "none": Text("A failed stop costs nothing extra.", "스톱에 실패해도 따로 벌칙은 없습니다."),
            "double": Text("A failed stop doubles its caller's penalty.", "스톱에 실패하면 벌점이 두 배입니다."),
            "pays_all": Text("Whoever calls a failed stop pays for all.", "스톱에 실패하면 독박입니다."),
        },
        "thank_you_bak": off_or_on(
            Text(
                "A discard that lets somebody go out costs nothing extra.",
                "내가 버린 카드로 남이 나도 따로 벌칙은 없습니다.",
            ),
            Text(
                "Whoever's discard is claimed to go out pays for all.",
                "내가 버린 카드로 남이 땡큐해서 나면 독박입니다.",
            ),
        ),
        "sole_payer_multiplier": _multiplier(Text("Paying for all", "독박")),
    },
}
