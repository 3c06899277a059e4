"""The sizes, defaults and presets that make the hwatu engine play Matgo. `hwatu/variant.pyi` explains each name."""

from manpan.base.text import Text
from manpan.engine.settings.setting import Value

NAME, TITLE = "matgo", Text("Matgo", "맞고")
SEATS, HAND_SIZE, FLOOR_SIZE = 2, 10, 8
PUSHES = True
SETTINGS: dict[str, dict[str, object]] = {}

_NO_SIDE_PAYMENTS: dict[str, Value] = {"opening_ppeok_points": 0, "opening_ttadak_points": 0}
_DOUBLING_MISSIONS: dict[str, Value] = {"mission_points": 0, "mission_multiplier": 2}
PRESETS: dict[str, dict[str, Value]] = {
    "standard": {},
    "basic": {"chongtong_points": 0, "bombs": False, **_NO_SIDE_PAYMENTS, "three_ppeok_points": 0},
    "plain": {"mission_rate": 0.0, "push": "off", **_NO_SIDE_PAYMENTS},
    "hangame-like": {
        "joker_steals": True,
        "two_card_bomb": "plain",
        "floor_four": "dealer_wins",
        "gukjin": "choose",
        "pibak_spares_zero": False,
        "carry_limit": 4,
        **_DOUBLING_MISSIONS,
        "both_chongtong": "dealer_wins",
        "joker_chongtong": "any_turn",
    },
    "netmarble-like": {
        "joker_steals": True,
        "steal_by_value": True,
        "chongtong_continue": True,
        "chongtong_continue_multiplier": 2,
        "joker_chongtong": "first_turn",
        "three_ppeok_points": 10,
        "opening_jjok_points": 7,
        "opening_bomb_points": 7,
        "pibak_spares_zero": False,
        "push": "off",
        **_DOUBLING_MISSIONS,
    },
    "pmang-like": {
        "joker_steals": True,
        "two_card_bomb": "doubled",
        "chongtong_points": 7,
        "chongtong_continue": True,
        "steal_by_value": True,
        "opening_ttadak_points": 0,
        "push": "off",
        **_DOUBLING_MISSIONS,
    },
}

PRESET_HELP = {
    "standard": Text("The defaults", "기본값"),
    "basic": Text("The game of a beginner's guide", "입문서에 나오는 규칙"),
    "plain": Text("No missions, pushes or side payments", "미션, 밀기, 즉석 지급이 없는 규칙"),
    "hangame-like": Text(
        "Approximates Hangame's published guide; not endorsed", "한게임의 공개 안내에 가깝게 맞춘 비공식 규칙"
    ),
    "netmarble-like": Text(
        "Approximates Netmarble's guide of 2008; not endorsed", "넷마블의 2008년 안내에 가깝게 맞춘 비공식 규칙"
    ),
    "pmang-like": Text(
        "Approximates Pmang's published guide; not endorsed", "피망의 공개 안내에 가깝게 맞춘 비공식 규칙"
    ),
}

HEURISTIC: dict[str, float] = {}
STYLES: dict[str, dict[str, Value]] = {
    "cautious": {"go_risk": 2.0, "go_distance": 2.0, "go_loss": 100.0, "go_growth": 0.15},
    "bold": {"go_risk": 0.3, "go_loss": 15.0, "go_growth": 1.0, "push_edge": 12.0},
}
SCORE_BANDS = (0, 1, 3, 5), (1, 4, 7, 8, 9, 10, 12, 15, 20)
