"""The options of `advise`, apart from the source of the position."""

from manpan.base import limits
from manpan.base.options import count, word
from manpan.base.text import Text

MATCH = word("match", "N", Text("In a run folder: the match.", "실행 폴더에서 볼 매치."))
ROUND = word("round", "N", Text("In a run folder: the round (0).", "실행 폴더에서 볼 판 (0)."))
SEQ = word(
    "seq",
    "N",
    Text(
        "In a run folder: the answer's seq in the decisions or events table.",
        "실행 폴더에서 볼 선택의 seq 값. decisions 표나 events 표에 있습니다.",
    ),
)
ROLLOUTS = count(
    "rollouts", "N", Text("Playouts for each move (20,000).", "수마다 끝까지 쳐 보는 횟수 (20,000)."), 2, 10**6
)
POLICY = word(
    "player",
    "SPEC",
    Text(
        "Who plays them out: expert (the default), another learned player, or heuristic.",
        "끝까지 쳐 볼 플레이어: expert(기본값), 그 밖의 학습한 플레이어, 또는 heuristic.",
    ),
)
DICE = count(
    "seed", "S", Text("For dealing the hidden cards (0).", "안 보이는 패를 돌릴 때 쓰는 시드 (0)."), 0, limits.SEED
)
