"""A sentence for each setting. `engine/settings/sheet.py` puts them together."""

from collections.abc import Sequence

from manpan.base.files import Json
from manpan.base.text import Text
from manpan.engine.settings.setting import RuleSet
from manpan.engine.settings.sheet import Sheet, Wording, off_or_on, unless

from ..cards import PACK
from ..variant import SEATS
from .own_rules import BONUSES, mission_under
from .rules import Rules

_KINDS = {
    "gwang": Text("gwang", "광"),
    "animals": Text("animals", "열끗"),
    "ribbons": Text("ribbons", "띠"),
    "pi": Text("pi", "피"),
}


def _set_of_cards(entry: Json) -> str:
    text = Text(
        "{name}: {need} of {shown}; +{points}, ×{multiplier}.",
        "{name}: {shown} 가운데 {need}장. +{points}점, {multiplier}배.",
    )
    return text(shown=PACK.show(PACK.parse(entry["cards"])), **entry)


def _combinations(entries: Sequence[Json], rules: RuleSet) -> list[str]:
    return list(map(_set_of_cards, entries))


def _missions(entries: Sequence[Json], rules: RuleSet) -> list[str]:
    drawn = Text(" It is {share:.1%} of the conditional missions.", " 조건 미션의 {share:.1%}입니다.")
    total = sum(each["weight"] for each in entries)
    return [_set_of_cards(mission_under(rules, each)) + drawn(share=each["weight"] / total) for each in entries]


def _baks(entries: Sequence[Json], rules: RuleSet) -> list[str]:
    text = Text(
        "{name}: ×{multiplier} when the winner has {winner} {kind} or more, and the loser at most {loser}.",
        "{name}: {kind} 기준으로 승자가 {winner}장 이상이고 패자가 {loser}장 이하이면 {multiplier}배.",
    )
    return [text(**each | {"kind": _KINDS[each["kind"]]}) for each in entries]


def _multiplier(name: Text, when: Text) -> Wording:
    off = Text(f"{name.en} does not apply.", f"{name.ko}: 없음.")
    return unless(1, off, Text(f"{name.en}: ×{{value}} {when.en}.", f"{name.ko}: {when.ko} {{value}}배."))


def _scores(what: Text) -> Wording:
    return Text(f"{what.en}: {{value}} points.", f"{what.ko}: {{value}}점.")


def _paid_at_once(what: Text) -> Wording:
    off = Text(f"{what.en} earns no side payment.", f"{what.ko}에는 즉석 지급이 없습니다.")
    return unless(
        0, off, Text(f"{what.en} is paid {{value}} points at once.", f"{what.ko}에는 {{value}}점을 바로 받습니다.")
    )


_EVERY_SETTING: Sheet = {
    Text("The pack and the deal", "패와 패 돌리기"): {
        "double_jokers": Text("Jokers worth 2 pi in the pack: {value}.", "쌍피 조커는 {value}장 넣습니다."),
        "triple_jokers": Text("Jokers worth 3 pi in the pack: {value}.", "쓰리피 조커는 {value}장 넣습니다."),
        "floor_four": {
            "nagari": Text("Four of a month on the floor is a nagari.", "바닥에 같은 월 네 장이 깔리면 나가리입니다."),
            "dealer_wins": Text(
                "Four of a month on the floor wins for the dealer.", "바닥에 같은 월 네 장이 깔리면 선이 이깁니다."
            ),
            "void": Text("Four of a month on the floor voids the round.", "바닥에 같은 월 네 장이 깔리면 무효입니다."),
        },
        "floor_four_points": Text(
            "Where that wins, it is worth {value} points.", "그렇게 이기는 규칙이라면 {value}점입니다."
        ),
        "chongtong_points": unless(
            0,
            Text("There is no chongtong.", "총통은 없습니다."),
            Text(
                "Four of a month in a hand is a chongtong, and wins {value} points.",
                "같은 월 네 장을 들면 총통으로 {value}점을 받습니다.",
            ),
        ),
        "both_chongtong": {
            "nagari": Text("A chongtong in more than one hand is a nagari.", "둘 이상이 총통이면 나가리입니다."),
            "dealer_wins": Text(
                "Of several chongtongs, only the first from the dealer counts.",
                "둘 이상이 총통이면 선부터 따져 첫 사람만 인정합니다.",
            ),
        },
        "joker_chongtong": {
            "off": Text("Only the deal can make a chongtong.", "총통은 처음 받은 패로만 따집니다."),
            "first_turn": Text(
                "On a first turn, the card drawn for a joker can make a chongtong.",
                "첫 차례에 조커를 내고 가져온 패로도 총통이 됩니다.",
            ),
            "any_turn": Text(
                "On any turn, the card drawn for a joker can make a chongtong.",
                "언제든 조커를 내고 가져온 패로도 총통이 됩니다.",
            ),
        },
        "chongtong_continue": off_or_on(
            Text("A chongtong ends the round at once.", "총통이면 바로 판이 끝납니다."),
            Text("The holder of a chongtong may play on instead.", "총통을 들고도 계속 칠 수 있습니다."),
        ),
    },
    Text("A turn", "차례"): {
        "bombs": off_or_on(
            Text("There are no bombs.", "폭탄은 없습니다."),
            Text(
                "Three of a month in hand may bomb the fourth.", "같은 월 세 장을 한꺼번에 내어 폭탄을 할 수 있습니다."
            ),
        ),
        "two_card_bomb": {
            "off": Text("Two cards make no bomb.", "두 장 폭탄은 없습니다."),
            "plain": Text(
                "Two in hand may bomb two on the floor, with no multiplier.",
                "두 장 폭탄을 할 수 있지만 배수는 없습니다.",
            ),
            "doubled": Text(
                "Two in hand may bomb two on the floor, with a bomb's multiplier.",
                "두 장 폭탄을 할 수 있고 배수도 붙습니다.",
            ),
        },
        "joker_steals": off_or_on(
            Text("A joker steals nothing.", "조커를 먹어도 피를 뺏지 않습니다."),
            Text("Each joker captured steals a pi.", "조커를 먹을 때마다 피를 한 장 뺏습니다."),
        ),
        "joker_buried": off_or_on(
            Text("A joker flipped with a ppeok is captured.", "뻑이 나도 같이 뒤집은 조커는 가져옵니다."),
            Text("A joker flipped with a ppeok is buried with it.", "뻑이 나면 같이 뒤집은 조커도 묻힙니다."),
        ),
        "own_ppeok_steals": Text(
            "Capturing one's own ppeok steals {value} pi.", "자뻑을 먹으면 피를 {value}장 뺏습니다."
        ),
        "steal_by_value": off_or_on(
            Text("A steal takes one card, whatever it is worth.", "피는 값과 상관없이 장수로 뺏습니다."),
            Text(
                "Steals are counted in pi, so a double pi covers two.",
                "피는 값으로 뺏으므로 쌍피 한 장이 두 장 몫입니다.",
            ),
        ),
        "last_turn_steals": off_or_on(
            Text(
                "Jjok, ttadak and sweep do not count on the last turn.",
                "마지막 차례의 쪽, 따닥, 쓸은 인정하지 않습니다.",
            ),
            Text("Jjok, ttadak and sweep count on the last turn too.", "마지막 차례의 쪽, 따닥, 쓸도 인정합니다."),
        ),
        "last_turn_pile_steals": off_or_on(
            Text("Capturing a ppeok on the last turn steals nothing.", "마지막 차례에 뻑을 먹으면 피를 뺏지 않습니다."),
            Text("Capturing a ppeok steals on the last turn too.", "마지막 차례에 뻑을 먹어도 피를 뺏습니다."),
        ),
        "three_ppeok_points": unless(
            0,
            Text("A third ppeok does not end the round.", "뻑을 세 번 해도 판이 끝나지 않습니다."),
            Text("A third ppeok wins {value} points at once.", "뻑을 세 번 하면 바로 {value}점으로 이깁니다."),
        ),
    },
    Text("Side payments", "즉석 지급"): {
        "opening_ppeok_points": _paid_at_once(Text("A ppeok on the first turn", "첫뻑")),
        "opening_ppeok_turns": {
            0: Text("But no ppeok is paid, on any turn.", "다만 어느 차례의 뻑에도 지급하지 않습니다."),
            1: Text("No later ppeok is paid.", "그 뒤의 뻑에는 지급하지 않습니다."),
            ...: Text(
                "In an unbroken series, the ppeok of turn n is paid n times that, up to turn {value}.",
                "뻑이 이어지면 {value}번째 차례까지 그 횟수만큼 곱해서 받습니다.",
            ),
        },
        "opening_ttadak_points": _paid_at_once(Text("A ttadak on the first turn", "첫따닥")),
        "opening_jjok_points": _paid_at_once(Text("A jjok on the first turn", "첫쪽")),
        "opening_bomb_points": _paid_at_once(Text("A bomb on the first turn", "첫폭탄")),
    },
    Text("The score", "점수"): {
        "three_gwang_points": _scores(Text("Three gwang", "3광")),
        "rain_gwang_points": _scores(Text("Three gwang with the rain gwang", "비광이 낀 3광")),
        "four_gwang_points": _scores(Text("Four gwang", "4광")),
        "five_gwang_points": _scores(Text("Five gwang", "5광")),
        "godori_points": _scores(Text("Godori", "고도리")),
        "dan_points": _scores(Text("Hongdan, chodan or cheongdan", "홍단, 초단, 청단")),
        "combinations": _combinations,
        "gukjin": {
            "best": Text(
                "Gukjin counts as an animal or as 2 pi, whichever is better.",
                "국진은 열끗과 쌍피 가운데 유리한 쪽으로 셉니다.",
            ),
            "choose": Text(
                "Whoever captures gukjin chooses: an animal, or 2 pi.",
                "국진은 먹은 사람이 열끗과 쌍피 가운데 고릅니다.",
            ),
            "animal": Text("Gukjin is always an animal.", "국진은 언제나 열끗입니다."),
            "pi": Text("Gukjin is always 2 pi.", "국진은 언제나 쌍피입니다."),
        },
    },
    Text("Missions", "미션"): {
        "mission_rate": unless(
            0,
            Text(
                "There are no missions, so the rest of this section never applies.",
                "미션이 없으므로 아래 내용은 적용되지 않습니다.",
            ),
            Text("{value:.1%} of rounds have a mission.", "판의 {value:.1%}에 미션이 걸립니다."),
        ),
        "mission_unconditional_share": Text(
            "{value:.1%} of missions are unconditional: any stop meets them.",
            "미션의 {value:.1%}는 나기만 하면 되는 무조건 미션입니다.",
        ),
        "mission_cards": {
            "sets": Text(
                "Unless missions are listed, the others name godori or a dan.",
                "미션 목록이 없으면 나머지는 고도리나 단 가운데 하나입니다.",
            ),
            "random": Text(
                "Unless missions are listed, the others name any three cards.",
                "미션 목록이 없으면 나머지는 아무 패 세 장입니다.",
            ),
        },
        "mission_points": Text(
            "A mission adds {value} points to a stop, and one with cards as many to the score.",
            "미션을 채우고 나면 {value}점을 더 받고, 조건 미션은 판단 점수에도 그만큼 더합니다.",
        ),
        "mission_multiplier": _multiplier(
            Text("A mission's multiplier", "미션 배수"), Text("when the winner meets it", "미션을 채우고 나면")
        ),
        "mission_card_multiplier": _multiplier(
            Text("A multiplier for single cards", "각패"),
            Text("for each card of the mission that the winner has", "승자가 먹은 미션 패 한 장마다"),
        ),
        "missions": _missions,
    },
    Text("Go and stop", "고와 스톱"): {
        "target_score": Text("A player may stop with a score of {value}.", "{value}점부터 날 수 있습니다."),
        "go_bonus_limit": Text(
            "Each go adds a point, up to {value}.", "고를 부를 때마다 1점씩, {value}점까지 더합니다."
        ),
        "go_double_from": Text(
            "From go number {value} on, each doubles the points.", "{value}고부터는 고마다 점수가 두 배가 됩니다."
        ),
        "go_bonus_when_doubled": off_or_on(
            Text("Once goes double, they add no points.", "배수가 붙기 시작하면 고 점수는 더하지 않습니다."),
            Text("Goes that double still add their points.", "배수가 붙어도 고 점수는 그대로 더합니다."),
        ),
    },
    Text("Multipliers", "배수"): {
        "shake_multiplier": _multiplier(
            Text("The shake multiplier", "흔들기 배수"), Text("for each of the winner's shakes", "승자가 흔들 때마다")
        ),
        "bomb_multiplier": _multiplier(
            Text("The bomb multiplier", "폭탄 배수"), Text("for each of the winner's bombs", "승자의 폭탄마다")
        ),
        "pibak_multiplier": _multiplier(
            Text("Pi-bak", "피박"),
            Text(
                "when the winner has 10 pi or more, and the loser few", "승자의 피가 10장 이상이고 패자의 피가 적으면"
            ),
        ),
        "pibak_limit": Text("For pi-bak, few is at most {value}.", "피박 기준은 {value}장 이하입니다."),
        "pibak_spares_zero": off_or_on(
            Text("A loser with no pi at all is in pi-bak too.", "피가 한 장도 없어도 피박입니다."),
            Text("A loser with no pi at all is spared pi-bak.", "피가 한 장도 없으면 피박을 면합니다."),
        ),
        "gwangbak_multiplier": _multiplier(
            Text("Gwang-bak", "광박"),
            Text(
                "when the winner has three gwang or more, and the loser none",
                "승자의 광이 3장 이상이고 패자에게 광이 없으면",
            ),
        ),
        "meongbak_multiplier": _multiplier(
            Text("Meong-bak", "멍박"), Text("when the winner has many animals", "승자의 열끗이 많으면")
        ),
        "meongbak_animals": Text("For meong-bak, many is {value} or more.", "멍박 기준은 {value}장 이상입니다."),
        "gobak_multiplier": _multiplier(
            Text("Go-bak", "고박"), Text("against a loser who called go", "고를 불렀다가 지면")
        ),
        "counter_go_multiplier": _multiplier(
            Text("Counter-go", "역고"),
            Text("if the winner called go after an opponent had", "상대가 고를 부른 뒤에 고를 부르고 나면"),
        ),
        "chongtong_continue_multiplier": _multiplier(
            Text("A multiplier for playing on", "총통 계속 배수"),
            Text("for a stop by a player who played on with a chongtong", "총통을 들고 계속 쳐서 나면"),
        ),
        "baks": _baks,
        "bonuses": BONUSES.sentences,
        "dokbak": off_or_on(
            Text("Each loser pays their own share.", "패자는 각자 자기 몫만 냅니다."),
            Text(
                "Dok-bak: of the losers who called go, the last to do so pays both shares.",
                "독박: 고를 불렀다가 진 사람 가운데 마지막에 부른 사람이 두 사람 몫을 냅니다.",
            ),
        ),
        "points_limit": unless(
            0,
            Text("A round's points have no limit.", "한 판의 점수에 상한이 없습니다."),
            Text("A round pays at most {value:,} points.", "한 판은 {value:,}점까지만 칩니다.")
            if SEATS == 2
            else Text(
                "Each loser's own share is at most {value:,} points.", "패자 한 사람의 몫은 {value:,}점까지만 칩니다."
            ),
        ),
    },
    Text("From round to round", "다음 판"): {
        "carry_limit": unless(
            1,
            Text("A nagari does not raise the next round.", "나가리가 나도 배판은 없습니다."),
            Text(
                "A nagari doubles the next round, up to ×{value:,}.",
                "나가리 다음 판은 배판이며 {value:,}배까지 쌓입니다.",
            ),
        ),
        "push": {
            "forfeit": Text(
                "A winner may push: give the win up, to double the next round.",
                "승자는 이긴 점수를 포기하고 다음 판을 배판으로 밀 수 있습니다.",
            ),
            "pot": Text(
                "A winner may push: leave the win in a pot, and double the next round.",
                "승자는 이긴 점수를 묻어 두고 다음 판을 배판으로 밀 수 있습니다.",
            ),
            "off": Text("There is no pushing.", "밀기는 없습니다."),
        },
    },
}
SHEET: Sheet = {
    section: {name: wording for name, wording in wordings.items() if name in Rules.fields}
    for section, wordings in _EVERY_SETTING.items()
}
