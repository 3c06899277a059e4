"""The public functions that look at single rounds and positions."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from manpan.base import limits
from manpan.base.commands import Example, Purpose, command
from manpan.base.errors import InputError
from manpan.base.language import speaking
from manpan.base.options import word
from manpan.base.progress import showing
from manpan.base.text import Text
from manpan.base.values import whole
from manpan.jobs.parameters import (
    Html,
    Lang,
    Number,
    PlayersAgain,
    Progress,
    RunCode,
    Source,
)
from manpan.studies.advise.options import DICE, MATCH, POLICY, ROLLOUTS, ROUND, SEQ

if TYPE_CHECKING:
    from manpan.base.files import Json
    from manpan.replays.scenario import Replay
    from manpan.report.result import Result


def scenarios(
    folder: str | Path,
    match: int | str,
    *,
    run_code: bool = False,
    players: PlayersAgain = None,
    progress: bool = False,
) -> "list[Json]":
    """Return matches of a run as scenarios. `match` is one match's number, or a range such as "0-4".

    A scenario is a dict that holds a match's rules, deals and moves. You can edit one, and pass it to `replay` or
    `advise`.

    >>> run = manpan.run(players="greedy", rounds=10, seed=1, no_report=True)
    >>> [scenario["name"] for scenario in manpan.scenarios(run.folder, "0-1")]
    ['match 0', 'match 1']
    """
    from manpan.replays.stored import scenarios_of

    with speaking(None), showing(progress):
        return scenarios_of(Path(folder), match, run_code, players)


@command(
    Purpose.PLAY,
    Text("Show a stored match or a scenario turn by turn.", "저장된 매치나 시나리오를 한 차례씩 다시 봅니다."),
    Example("runs/first --match 3 --round 0", Text("Show the first round of match 3.", "3번 매치의 첫 판을 봅니다.")),
    Example(
        "runs/first --match 3 --round 0 --html round.html",
        Text("Draw the same round as a page with the cards.", "같은 판을 패 그림이 있는 페이지로 만듭니다."),
    ),
)
def replay(
    source: Source,
    match: Annotated[
        Number,
        word(
            "match",
            "N[-M]",
            Text("Which matches of a run folder, counted from 0.", "실행 폴더에서 볼 매치. 0부터 셉니다."),
        ),
    ] = None,
    *,
    round: Annotated[
        Number, word("round", "N", Text("Only this round, counted from 0.", "이 판만 봅니다. 0부터 셉니다."))
    ] = None,
    story: bool = True,
    html: Html = None,
    run_code: RunCode = False,
    players: PlayersAgain = None,
    lang: Lang = None,
    progress: Progress = False,
) -> "list[Replay]":
    """Replay scenarios, or matches of a run, and tell them turn by turn.

    `source` is a run folder, a scenario file, or a scenario as a dict. The result has one `Replay` for each match. A
    faulty scenario raises no error, but sets the `error` of its `Replay`, and then no `html` page is written.

    >>> run = manpan.run(players="greedy", rounds=10, seed=1, no_report=True)
    >>> (replay,) = manpan.replay(run.folder, match=0)
    >>> replay.story[1]
    'Round 0. Seat 0 deals.'
    >>> replay.rounds[0]["outcome"]
    'stop'
    """
    from manpan.replays.scenario import play_scenario
    from manpan.replays.stored import read_source

    with speaking(lang), showing(progress):
        only = None if round is None else whole(round, "--round", 0, 10**6)
        if html is None:
            return [play_scenario(data, story, only) for data in read_source(source, match, run_code, only, players)]
        from manpan.report.stepping import Album, check_drawable
        from manpan.report.write import page_file, write_page

        file, album = page_file(html), Album()
        written = read_source(source, match, run_code, only, players, limits.DRAWN_ROUNDS)
        check_drawable(written, only is not None)
        played = [play_scenario(data, True, only, album) for data in written]
        if not any(each.error for each in played):
            write_page(file, album.page())
        return played


@command(
    Purpose.MOVES,
    Text("Estimate what each legal move in a position is worth.", "주어진 상황에서 수마다 기대 금액을 구합니다."),
    Example(
        "runs/first --match 0 --round 1",
        Text("Weigh the moves in one round of a stored run.", "저장된 실행의 한 판에서 수를 따져 봅니다."),
    ),
    Example(
        'matgo --hand "1g 2a 3r 5p1 8g 9a 10r 11g 12g 12a"\n--floor "1r 2p1 3g 4a 6r 7a 8a 11d"',
        Text("Choose a card to play in Matgo.", "맞고에서 낼 패를 고릅니다."),
    ),
    Example(
        'gostop --hand "1g 2a 3r 5p1 8g 9a 10r"\n--floor "1r 2p1 3g 4a 6r 8a"',
        Text("Choose a card to play in Go-Stop.", "고스톱에서 낼 패를 고릅니다."),
    ),
    Example(
        'hoola --hand "As 2s 3s 7h 9d 9c Kd Qh" --discards Kh',
        Text("Choose what to lay or discard in Hoola.", "훌라에서 내려놓거나 버릴 카드를 고릅니다."),
    ),
    details=Text(
        "The position comes from a run or from the end of a scenario. To type one in, see `manpan advise GAME --help`.",
        "상황은 실행이나 시나리오의 끝에서 가져옵니다. 직접 입력하려면 `manpan advise GAME --help` 명령을 보세요.",
    ),
)
def advise(
    source: Source,
    match: Annotated[Number, MATCH] = None,
    *,
    round: Annotated[Number, ROUND] = None,
    seq: Annotated[Number, SEQ] = None,
    rollouts: Annotated[Number, ROLLOUTS] = None,
    player: Annotated[str | None, POLICY] = None,
    seed: Annotated[Number, DICE] = None,
    html: Html = None,
    run_code: RunCode = False,
    lang: Lang = None,
    progress: Progress = False,
    **position: object,
) -> "Result":
    """Estimate the money that each legal move in a position is worth.

    Each move is played out `rollouts` times, with the unseen cards dealt afresh each time, so the advice uses only what
    the seat can see. The position can be given in three ways.

    - `source` is a scenario, and the position is where its moves end.
    - `source` is a run folder, and `match`, `round` and `seq` choose a decision.
    - `source` names a game, and the flags of `manpan advise GAME` are passed as keyword arguments.

    >>> advice = manpan.advise(
    ...     "matgo", hand="1g 2a 3r 5p1 8g 9a 10r 11g 12g 12a", floor="1r 2p1 3g 4a 6r 7a 8a 11d",
    ...     player="heuristic", rollouts=20,
    ... )
    >>> len(advice.data["moves"])
    10
    """
    from manpan.report.result import with_page
    from manpan.studies.advise.study import advise_on, find_question, typed_question

    with speaking(lang), showing(progress):
        playouts = None if rollouts is None else ROLLOUTS.parse(rollouts, ROLLOUTS.name)
        dice = DICE.parse(seed or 0, DICE.name)
        if position and (not isinstance(source, str) or (match, round, seq, run_code) != (None, None, None, False)):
            raise InputError(
                Text(
                    "A typed position needs a game's name as its source, and no match, round or seq.",
                    "상황을 직접 입력할 때는 source에 게임 이름을 주고 match, round, seq는 빼세요.",
                )
            )
        question = (
            typed_question(str(source), position) if position else find_question(source, match, round, seq, run_code)
        )
        return with_page(html, lambda: advise_on(question, player, playouts, dice))
