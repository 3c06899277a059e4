"""`manpan.train`, from which the command is made, and its options. It loads without numba or Polars."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Unpack

from manpan.base.options import Spec, player, switch, word
from manpan.base.text import Text
from manpan.jobs.call import conducted
from manpan.jobs.parameters import Config, Resume
from manpan.simulate.options import RUN_CODE, LocalOptions

if TYPE_CHECKING:
    from manpan.report.result import Result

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


def train(
    *,
    start: Annotated[str | Path | None, START] = None,
    opponent: Annotated[Spec | None, RIVAL] = None,
    any_rules: Annotated[bool | None, ANY_RULES] = None,
    config: Config = None,
    resume: Resume = None,
    run_code: Annotated[bool | None, RUN_CODE] = None,
    **options: Unpack[LocalOptions],
) -> "Result":
    """Teach a neural net to play under these rules, and write a strategy file (1,000,000 rounds).

    `start` is the command's `--from`.
    """
    return conducted(train, locals())
