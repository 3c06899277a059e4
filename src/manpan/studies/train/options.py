"""What `train` takes besides the shared options."""

from manpan.base.options import player, switch, word
from manpan.base.text import Text

START = word(
    "from",
    "SPEC",
    Text("A learned player to go on from, such as expert (nothing).", "이어서 학습시킬 플레이어. 예: expert (없음)."),
)
RIVAL = player(
    "opponent",
    Text(
        "Learn to beat this player, in place of self-play.", "자기 자신과 치는 대신 이 플레이어를 이기는 법을 배웁니다."
    ),
)
ANY_RULES = switch(
    "any_rules",
    Text(
        "Also practise under the presets and under settings drawn at random.",
        "프리셋과 무작위로 뽑은 설정에서도 연습합니다.",
    ),
)
