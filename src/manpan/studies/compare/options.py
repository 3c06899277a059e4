"""What `compare` takes besides the shared options."""

from dataclasses import replace

from manpan.base.options import switch
from manpan.base.text import Text
from manpan.simulate.options import PLAYERS

COMPARED = replace(
    PLAYERS, metavar="SPEC SPEC...", help=Text("Two or more strategies.", "전략 둘 이상."), positional=True
)
UNTIL_DECIDED = switch(
    "until_decided",
    Text(
        "Stop once every pair is decided; the size is the cap.",
        "모든 짝의 우열이 가려지면 멈춥니다. 매치 수는 상한이 됩니다.",
    ),
)
ADJUST_LUCK = switch(
    "adjust_luck",
    Text(
        "Take the luck of the cards off each result, which is worth it for slow players.",
        "결과마다 패 운을 덜어 냅니다. 느린 플레이어일 때 쓸 만합니다.",
    ),
)
GAUNTLET = switch(
    "gauntlet",
    Text(
        "Play the first strategy against each of the others, and no other pair.",
        "첫 번째 전략만 나머지와 하나씩 붙입니다.",
    ),
)
