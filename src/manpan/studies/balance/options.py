"""What `balance` takes besides the shared options."""

from manpan.base.options import Option, Shape, player, switch, table, word, words
from manpan.base.text import Text

STUDY = word(
    "config",
    "STUDY.toml",
    Text("A file of the same settings, and named variants.", "같은 설정과 이름 붙인 변형을 적은 파일."),
    positional=True,
)
VARY = Option(
    "vary",
    table,
    "KEY=V1,V2,...",
    Text(
        "Try these values of one setting. Repeatable.", "설정 하나를 이 값들로 바꾸어 봅니다. 여러 번 줄 수 있습니다."
    ),
    Shape.PAIRS,
)
GRID = switch("grid", Text("Try every combination of the --vary values.", "--vary 값의 모든 조합을 시험합니다."))
AGAINST = words(
    "against",
    "NAME|FILE",
    Text("Try a whole preset. Repeatable.", "프리셋 하나를 통째로 시험합니다. 여러 번 줄 수 있습니다."),
)
VARIANTS = Option("variants", table, shape=Shape.PAIRS)
TARGET = words(
    "target",
    "METRIC<=X",
    Text(
        "A bound on a figure; METRIC[2] is the second player's. Repeatable.",
        "지표가 지켜야 할 한계. METRIC[2]는 두 번째 플레이어의 지표입니다. 여러 번 줄 수 있습니다.",
    ),
)
SOLVE = word(
    "solve",
    "KEY=LOW..HIGH",
    Text("Find the value of one setting at the boundary of the targets.", "목표를 겨우 만족하는 설정 값을 찾습니다."),
)
ROBUST = switch(
    "robust",
    Text(
        "Repeat with the cautious, the bold, the heuristic and the expert player.",
        "신중한 플레이어, 과감한 플레이어, heuristic, expert로도 되풀이합니다.",
    ),
)
RETUNE = switch(
    "retune",
    Text(
        "Repeat with the player tuned, or if learned trained on, for each variant.",
        "변형마다 플레이어를 다시 조정해서(학습한 플레이어는 더 학습시켜서) 되풀이합니다.",
    ),
)
STRONGER = player(
    "stronger",
    Text("The player whose edge measures skill (expert).", "실력의 효과를 잴 때 강한 쪽 플레이어 (expert)."),
)
WEAKER = player("weaker", Text("Its opponent (greedy).", "그 상대 (greedy)."))
