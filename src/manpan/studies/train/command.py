"""The function `manpan.train` and its options. The help loads this module, so it must not import numba or Polars."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Unpack

from manpan.base.commands import Example, Purpose, command
from manpan.base.options import Option, Spec, path, player, switch, word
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
IMITATE = Option(
    "imitate",
    path,
    "DIR",
    Text(
        "Learn to answer as the players in this run or imported log did.",
        "이 실행이나 가져온 로그의 플레이어처럼 치는 법을 배웁니다.",
    ),
)
WHERE = word(
    "where",
    "EXPR",
    Text(
        "With --imitate: learn only from the seats where this holds, as in 'skill < 33'.",
        "--imitate 옵션과 함께 쓰며, 이 조건에 맞는 자리에서만 배웁니다. 예: 'skill < 33'.",
    ),
)
ANY_RULES = switch(
    "any_rules",
    Text(
        "Also practise under the presets and under settings drawn at random.",
        "프리셋과 무작위로 뽑은 설정에서도 연습합니다.",
    ),
)


@command(
    Purpose.STRATEGIES,
    Text(
        "Train a neural network to play your rules, or to play like your people.",
        "원하는 규칙에 맞게, 또는 실제 이용자처럼 치도록 신경망을 학습시킵니다.",
    ),
    Example(
        "--from expert --rule target_score=3 --seed 1",
        Text(
            "Adapt expert to a game in which 3 points are enough to stop.",
            "3점이면 나는 규칙에 맞게 expert를 더 학습시킵니다.",
        ),
    ),
    Example(
        "--imitate runs/first --seed 1",
        Text(
            "Learn to play as the players in a run or a log did.", "실행이나 로그 속 플레이어처럼 치는 법을 배웁니다."
        ),
    ),
    details=Text(
        "The result is a strategy file, which --player accepts. By default the network practises for 1,000,000 rounds, "
        "or imitates up to 200,000.",
        "결과는 --player 옵션에 줄 수 있는 전략 파일입니다. 기본으로 1,000,000판을 연습하며, 흉내 낼 때는 최대 "
        "200,000판을 봅니다.",
    ),
)
def train(
    *,
    start: Annotated[str | Path | None, START] = None,
    opponent: Annotated[Spec | None, RIVAL] = None,
    any_rules: Annotated[bool | None, ANY_RULES] = None,
    imitate: Annotated[str | Path | None, IMITATE] = None,
    where: Annotated[str | None, WHERE] = None,
    config: Config = None,
    resume: Resume = None,
    run_code: Annotated[bool | None, RUN_CODE] = None,
    **options: Unpack[LocalOptions],
) -> "Result":
    """Train a neural network to play under the given rules, and write it to a strategy file.

    The network learns by playing itself, or `opponent` if you give one. `start`, which is the command's --from, names a
    learned player to go on from. The default is 1,000,000 rounds of practice, far more than in this example. Pass the
    file's path wherever a player is wanted.

    With `imitate`, it instead learns to answer as the players in that run folder did, or those for whom `where` holds.

    >>> result = manpan.train(start="expert", rules={"target_score": 3}, rounds=64, seed=1, out="trained")
    >>> (result.folder / "strategy.toml").exists()
    True
    """
    return conducted(train, locals())
