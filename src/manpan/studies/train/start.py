"""The player that a training goes on from."""

from manpan.base.errors import InputError
from manpan.base.text import Text
from manpan.engine.game import EXPERT, Game
from manpan.jobs.request import Request
from manpan.jobs.resolve import player_for
from manpan.players.player import Player
from manpan.studies.train.command import IMITATE, START


def start_of(request: Request, game: Game) -> Player | None:
    if request[START] is None:
        return None
    player = player_for(request, game, START)
    if not player.weights:
        raise InputError(
            Text(
                "--from takes a learned player, and {label} is not one. Give {expert}, or a file that train wrote.",
                "--from 옵션에는 학습한 플레이어가 필요한데, {label} 전략은 그렇지 않습니다. {expert} 전략이나 train "
                "명령이 만든 파일을 주세요.",
            ),
            label=player.label,
            expert=EXPERT,
        )
    if player.strategy.imitates and not request[IMITATE]:
        raise InputError(
            Text(
                "{label} is an imitation, and practice would undo all that it has copied. Go on from {expert}, or add "
                "--imitate DIR.",
                "{label} 전략은 흉내 낸 전략이어서 연습하면 본뜬 것이 모두 사라집니다. {expert} 전략에서 시작하거나 "
                "--imitate DIR 옵션을 더하세요.",
            ),
            label=player.label,
            expert=EXPERT,
        )
    if player.chart or player.parameters != game.strategies[EXPERT].parameters.defaults():
        raise InputError(
            Text(
                "Training goes on from weights alone, and would drop the dials or chart of {label}. Leave them out.",
                "학습은 가중치만 이어받으므로 {label} 전략의 조절 값과 차트는 사라집니다. 그것들을 빼세요.",
            ),
            label=player.label,
        )
    return player
