"""The sizes, defaults and presets that make the hwatu engine play Go-Stop. `hwatu/variant.pyi` explains each name."""

from manpan.base.text import Text
from manpan.engine.settings.setting import Value

NAME, TITLE = "gostop", Text("Go-Stop", "고스톱")
SEATS, HAND_SIZE, FLOOR_SIZE = 3, 7, 6
PUSHES = False
SETTINGS: dict[str, dict[str, object]] = {
    "target_score": {"default": 3, "instead": 5},
    "pibak_limit": {"default": 5, "instead": 7},
    "gobak_multiplier": {"default": 1, "instead": 2, "assumed": True},
    "double_jokers": {"default": 2},
    "chongtong_points": {"default": 5, "assumed": True},
    "floor_four_points": {"default": 5, "assumed": True},
    "three_ppeok_points": {"default": 3},
    "opening_ppeok_points": {"default": 3, "assumed": True},
    "opening_ttadak_points": {"default": 3, "assumed": True},
    "opening_jjok_points": {"instead": 3},
    "opening_bomb_points": {"instead": 3},
    "mission_rate": {"default": 0.0, "instead": 0.5, "assumed": False},
    "points_limit": {
        "help": Text("The most points that one loser owes; 0 is no limit", "패자 한 사람의 점수 상한. 0이면 없음")
    },
    "carry_limit": {"help": Text("The highest carry from nagari", "나가리로 쌓이는 배수의 상한")},
}

PRESETS: dict[str, dict[str, Value]] = {
    "standard": {},
    "plain": {"opening_ppeok_points": 0, "opening_ttadak_points": 0},
    "hangame-like": {"own_ppeok_steals": 1, "carry_limit": 2, "pibak_spares_zero": False, "gukjin": "choose"},
}
PRESET_HELP = {
    "standard": Text("The defaults", "기본값"),
    "plain": Text("No side payments", "즉석 지급이 없는 규칙"),
    "hangame-like": Text(
        "Approximates Hangame's published guide; not endorsed", "한게임의 공개 안내에 가깝게 맞춘 비공식 규칙"
    ),
}

# From `manpan tune heuristic --game gostop --preset plain`.
# fmt: off
HEURISTIC: dict[str, float] = {
    "gwang": 1.79, "animal": 1.22, "ribbon": 0.276, "pi": 2.15, "combination": 0.279, "progress": 2.95,
    "block": 0.811, "block_last": 0.246, "feed_last": 0.919, "pibak": 2.86, "gwangbak": 3.58, "finish": 5.8,
    "patience": 0.47, "urgency": 0.912, "capture": 1.42, "ppeok": 9.52, "pair": 8.19, "feed": 1.71, "wait": 0.853,
    "bait": 3.22, "safe": 0.777, "shake": 5.62, "bomb": 9.84, "flip": -2.99, "go_chance": 0.805, "go_growth": 0.499,
    "go_risk": 1.24, "go_distance": 2.19, "go_loss": 4.95, "chongtong_edge": 5.0,
}
# fmt: on
STYLES: dict[str, dict[str, Value]] = {
    "cautious": {"go_risk": 2.0, "go_distance": 3.0, "go_loss": 20.0, "go_growth": 0.15},
    "bold": {"go_risk": 0.4, "go_loss": 2.0, "go_growth": 1.0},
}
SCORE_BANDS = (0, 1, 2, 3), (1, 3, 4, 5, 6, 7, 9, 12)
