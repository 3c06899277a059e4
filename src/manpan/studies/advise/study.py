"""`advise`: estimating what each legal move is worth, using only what the seat to move can see."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl

from manpan.analysis.playouts import move_gains, solved_gains
from manpan.base import limits
from manpan.base.errors import InputError
from manpan.base.files import Json
from manpan.base.options import check_keywords
from manpan.base.text import Text, joined
from manpan.base.values import whole
from manpan.engine.game import HEURISTIC
from manpan.engine.notation.typed import Assumed
from manpan.engine.stepper import Stepper
from manpan.games.registry import find_game
from manpan.games.rulebook import asked_rules
from manpan.players.player import Player
from manpan.players.spec import DEFAULT_PLAYER, parse_player
from manpan.replays.scenario import played_through
from manpan.replays.stored import Source, block_of, match_range, read_source, stored_matches
from manpan.report.about import adapted_caution
from manpan.report.document import Document
from manpan.report.result import Result
from manpan.store.folder import RunFolder
from manpan.store.tables import reading
from manpan.studies.advise.findings import advice
from manpan.training.soundness import sound

_DEFAULT_ROLLOUTS = 20_000
Number = int | str | None


class Question(NamedTuple):
    position: Stepper
    played: str | None = None
    """The move that was actually made, if the position comes from a run."""
    assumed: Assumed | None = None
    """The defaults that filled in whatever the user left out, if the position was typed in."""
    players: Sequence[Player] = ()
    """The run's players, if the position comes from a run."""


def advise_on(
    question: Question, player: str | None, rollouts: int | None, seed: int
) -> tuple[Result, Callable[[], Document]]:
    position = question.position
    policy, size = parse_player(position.game, player or DEFAULT_PLAYER), rollouts or _DEFAULT_ROLLOUTS
    learned = policy.is_learned and not policy.parameters["rollouts"]
    if policy.chart or not (learned or policy.strategy.base == HEURISTIC):
        raise InputError(
            Text(
                "Moves are played out by {player}, or by a learned player such as expert. Give one of them, or a file "
                "based on one, with no chart and no rollouts of its own. An imitation cannot value moves.",
                "끝까지 쳐 보는 것은 {player} 전략이나 expert 같은 학습한 플레이어만 할 수 있습니다. 그 가운데 하나나 "
                "그것을 바탕으로 한 파일을 차트와 rollouts 없이 주세요. 흉내 낸 전략은 수의 가치를 매기지 못합니다.",
            ),
            player=HEURISTIC,
        )
    sound(position.game, position.rules, policy, question.players)
    is_incomplete = question.assumed and question.assumed.warning  # No amount is exact if cards were left out.
    solved = None if is_incomplete else solved_gains(position, policy)
    gains = np.array([solved]) if solved else move_gains(position, policy, size, seed, position.codes)
    stated: Json = {"player": policy.label, "seed": seed, "played": question.played}
    stated |= {"rollouts": 0 if solved else size, "solved": bool(solved)}
    if question.assumed is not None:
        stated |= {
            "position": position.game.notation.seen(position.view),
            "assumed": question.assumed.defaults,
            "warning": question.assumed.warning,
        }
    return advice(position, gains, stated, adapted_caution(position.game, [policy]))


def typed_question(name: str, typed: Mapping[str, object]) -> Question:
    game, given = find_game(name), dict(typed)
    rules = asked_rules(game, given.pop("preset", None), given.pop("rules", None))
    check_keywords(game.parts.position, given, Text("A position in {game}", "{game} 상황 입력").filled(game=game.name))
    position = Stepper.opened(game, rules, 1)
    assumed = game.parts.position(position.state, rules, **given)
    position.look()
    return Question(position, assumed=assumed)


def _at_the_end(scenario: object, played: str | None) -> Question:
    _, position = played_through(scenario)
    if position.round_over:
        raise InputError(
            Text(
                "The scenario does not end at a question. Remove moves from its end, up to the one in doubt.",
                "시나리오가 고를 차례에서 끝나지 않습니다. 궁금한 수부터 끝까지를 지우세요.",
            )
        )
    return Question(position, played)


def find_question(source: Source, match: Number, index: Number, seq: Number, run_code: bool) -> Question:
    """Find the position to advise on: the end of a scenario, or one decision in a run folder."""
    if match is None or isinstance(source, Mapping) or not Path(source).is_dir():
        scenarios = read_source(source, match, run_code)
        if len(scenarios) > 1 or index is not None or seq is not None:
            raise InputError(
                Text(
                    "advise takes a file with one scenario, or a run folder with --match, --round and --seq.",
                    "advise 명령에는 시나리오가 하나인 파일을 주거나, 실행 폴더를 --match, --round, --seq 옵션과 함께 "
                    "주세요.",
                )
            )
        return _at_the_end(scenarios[0], None)
    folder = RunFolder.open(Path(source))
    matches = match_range(folder, whole(match, "--match", 0, folder.plan.matches - 1))
    at = whole(index or 0, "--round", 0, folder.plan.match_rounds - 1)
    with reading(folder):
        block = block_of(folder, matches, run_code, range(at, at + 1))
        whole(at, "--round", 0, block.table("rounds").select(pl.col("round").max()).collect().item())
    (stored,) = stored_matches(folder, matches, run_code, range(at, at + 1))
    (log,), answers = stored.logs, folder.plan.game.notation.answers
    answered_at = [place for place in range(len(log)) if len(answers(log[: place + 1])) > len(answers(log[:place]))]
    decisions = block.table("decisions").filter(pl.col("round") == at)
    place = (
        decisions.select(pl.col("seq").min()).collect().item() if seq is None else whole(seq, "--seq", 0, limits.ROUNDS)
    )
    if place not in answered_at:
        line = Text("\n  {at}: seat {seat}, {move}", "\n  {at}: {seat}번 자리, {move}")
        listed = [
            line.filled(at=at, seat=log[at].seat, move=Text.of(partial(folder.plan.game.said, move)))
            for at, move in zip(answered_at, answers(log), strict=True)
        ]
        no_row = Text("This round has no row in the decisions table. ", "이 판은 decisions 표에 행이 없습니다. ")
        raise InputError(
            Text(
                "{cause}Give --seq for one of this round's answers:{listed}",
                "{cause}이 판의 선택 가운데 하나를 --seq 옵션으로 고르세요:{listed}",
            ),
            cause=no_row if seq is None else "",
            listed=joined(listed) if listed else Text(" it has none.", " 하나도 없습니다."),
        )
    scenario = stored.scenario()
    moves = scenario["rounds"][-1]["moves"]
    scenario["rounds"][-1]["moves"] = moves[: answered_at.index(place)]
    return _at_the_end(scenario, moves[answered_at.index(place)])._replace(players=folder.plan.players)
