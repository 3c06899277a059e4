"""`advise`: what each legal move is worth, from what the seat that is asked can see."""

import hashlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from manpan.base import limits
from manpan.base.errors import InputError
from manpan.base.files import Json
from manpan.base.progress import progress_bar, showing
from manpan.base.text import Text, speaking
from manpan.base.values import whole
from manpan.engine.control import Parameters
from manpan.engine.match import Match
from manpan.engine.measures import Unit
from manpan.engine.notation import SEAT
from manpan.engine.state import Moves
from manpan.kernel.record import Stream
from manpan.players.spec import DEFAULT_PLAYER, parse_player
from manpan.replays.scenario import played_through
from manpan.replays.stored import match_range, read_source, stored_matches
from manpan.report.document import Table
from manpan.report.numbers import Amount
from manpan.report.result import Result
from manpan.simulate.runner import PLAYING
from manpan.simulate.workers import Workers
from manpan.stats.decisions import holm
from manpan.stats.estimate import ALPHA
from manpan.stats.moments import Moments, Values
from manpan.stats.ratios import ratio
from manpan.store.folder import RunFolder
from manpan.store.tables import Block, reading

_DEFAULT_ROLLOUTS, _MOST_ROLLOUTS, _TASK_ROLLOUTS = 20_000, 10**6, 2000
Number = int | str | None


def advise(
    source: str | Path | Json,
    match: Number = None,
    *,
    round: Number = None,
    seq: Number = None,
    rollouts: Number = None,
    player: str | None = None,
    seed: Number = None,
    run_code: bool = False,
    lang: str = "en",
    progress: bool = False,
) -> Result:
    """Value each legal move at the end of a scenario, or at the answer `seq` of a run's match and round."""
    size = whole(_DEFAULT_ROLLOUTS if rollouts is None else rollouts, "rollouts", 2, _MOST_ROLLOUTS)
    dice = whole(seed or 0, "seed", 0, limits.SEED)
    with speaking(lang), showing(progress):
        scenario, made = _position(source, match, round, seq, run_code)
        _, position = played_through(scenario)
        if position.round_over:
            raise InputError(
                "The scenario does not end at a question. Remove moves from its end, up to the one in doubt."
            )
        policy = parse_player(position.game, player or DEFAULT_PLAYER)
        if policy.strategy.base != DEFAULT_PLAYER or policy.chart:
            raise InputError(
                f"Moves are played out by {DEFAULT_PLAYER}. Give it, with parameters, "
                "or a file based on it without a chart."
            )
        gains = _appraise(position, position.game.strategies[DEFAULT_PLAYER].packed(policy.parameters), size, dice)
        return _result(position, gains, {"player": policy.label, "seed": dice, "rollouts": size, "played": made})


def _position(source: Any, match: Number, index: Number, seq: Number, run_code: bool) -> tuple[object, str | None]:
    """A scenario that ends at the question, and the answer that was given, if it comes from a run."""
    if match is None or isinstance(source, Mapping) or not Path(source).is_dir():
        found = read_source(source, match, run_code)
        if len(found) > 1 or index is not None or seq is not None:
            raise InputError("advise takes a file with one scenario, or a run folder with --match, --round and --seq.")
        return found[0], None
    folder = RunFolder.open(Path(source))
    matches = match_range(folder, whole(match, "--match", 0, folder.plan.matches - 1))
    with reading(folder):
        block = Block.of_folder(folder, matches)
        at = whole(index or 0, "--round", 0, block.table("rounds").select(pl.col("round").max()).collect().item())
    (stored,) = stored_matches(folder, matches, run_code, range(at, at + 1))
    (log,), answers = stored.logs, folder.plan.game.notation.answers
    given = [place for place in range(len(log)) if len(answers(log[: place + 1])) > len(answers(log[:place]))]
    decisions = block.table("decisions").filter(pl.col("round") == at)
    place = (
        decisions.select(pl.col("seq").min()).collect().item() if seq is None else whole(seq, "--seq", 0, limits.ROUNDS)
    )
    if place not in given:
        listed = (f"\n  {at}: seat {log[at].seat}, {move}" for at, move in zip(given, answers(log), strict=True))
        cause = "This round has no row in the decisions table. " * (seq is None)
        raise InputError(f"{cause}Give --seq for one of this round's answers:{''.join(listed) or ' it has none.'}")
    scenario = stored.scenario()
    moves = scenario["rounds"][-1]["moves"]
    scenario["rounds"][-1]["moves"] = moves[: given.index(place)]
    return scenario, moves[given.index(place)]


def _appraise(position: Match, parameters: Parameters, size: int, seed: int) -> Values:
    """The money that each move makes (columns) in each imagined world (rows)."""
    compiled, view, moves = position.game.compiled, position.view, Moves.new()
    compiled.legal(view, moves)
    gains, appraise = np.zeros((size, moves.length), np.int64), compiled.search.appraise

    def fill(first: int) -> int:
        dice = Stream.new()
        dice.counter = int.from_bytes(hashlib.sha256(f"{seed} {first}".encode()).digest()[:8], signed=True)
        appraise(view, parameters, dice, moves, part := gains[first : first + _TASK_ROLLOUTS])
        return int(part.size)

    with Workers() as workers:
        workers.call(lambda: appraise(view, parameters, Stream.new(), moves, gains[:0]))
        with progress_bar(PLAYING, gains.size) as advance:
            for done in workers.map(fill, ((first,) for first in range(0, size, _TASK_ROLLOUTS))):
                advance(done)
    return gains


def _result(position: Match, gains: Values, stated: Json) -> Result:
    moves, ones, seat = position.moves, np.ones(len(gains), np.int64), position.seat
    money = [ratio(Moments.of((column, ones))) for column in gains.T]
    order = sorted(range(len(moves)), key=lambda place: -(money[place].value or 0))
    behind = [ratio(Moments.of((column - gains[:, order[0]], ones))) for column in gains.T]
    # The best was picked from these very playouts, so every pair of moves counts as a comparison.
    pairs = len(moves) * (len(moves) - 1) // 2
    adjusted = holm([behind[place].p_value for place in order[1:]] + [1.0] * (pairs - len(moves) + 1))
    rivals = [moves[place] for place, p in zip(order[1:], adjusted, strict=False) if p >= ALPHA]
    rows = [
        (
            moves[place],
            Amount(money[place].estimate(), Unit.WON, True),
            Amount(behind[place].estimate(), Unit.WON, True),
        )
        for place in order
    ]

    best = Text(
        "The best move for {seat} is {move}, worth {money}.", "{seat}의 최선은 {move}, 기대 금액은 {money}입니다."
    )
    close = Text(
        "These playouts cannot tell it from: {moves}.", "이 횟수로는 다음 수와 우열을 가릴 수 없습니다: {moves}."
    )
    played = Text("The move made was {played}.", "실제로 둔 수는 {played}입니다.")
    method = Text(
        "Each move was played out {rollouts:,} times by {player} in every seat, "
        "with the unseen cards dealt afresh (seed {seed}). "
        "The intervals cover that sampling alone.",
        "안 보이는 패를 매번 새로 채우고(시드 {seed}) 모든 자리를 {player} 전략으로 두어 수마다 "
        "{rollouts:,}번 확인했습니다. 구간은 이 표집 오차만 반영합니다.",
    )
    findings = [
        best(seat=SEAT(seat=seat), move=rows[0][0], money=rows[0][1]),
        *[close(moves=", ".join(rivals))] * bool(rivals),
        *[played(**stated)] * bool(stated["played"]),
        method(**stated),
    ]
    listed = [
        {"move": move, "money": own.estimate.to_json(), "behind_best": gap.estimate.to_json()}
        for move, own, gap in rows
    ]
    head = (
        Text("Move", "수"),
        Text("Expected money from here", "지금부터의 기대 금액"),
        Text("Against the best", "최선과의 차이"),
    )
    table = Table("moves", Text("Each legal move", "가능한 수"), head, rows)
    return Result(
        {"kind": "advise", "seat": seat, "best": rows[0][0], "moves": listed, **stated}, findings, _tables=[table]
    )
