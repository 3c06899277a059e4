"""First guesses at the time and the disk space that a plan needs."""

from collections.abc import Iterable

from manpan.base.text import Text, disk_size, duration
from manpan.simulate.plan import Plan

_SUMMARY_BYTES = 30_000


def guessed_seconds(plan: Plan) -> float:
    """Guess the CPU time of one round, before any round has been played."""
    return sum(player.strategy.guessed_seconds(plan.game, player.parameters) for player in plan.players)


def guessed_bytes(plan: Plan, matches: Iterable[range]) -> int:
    if not plan.tables:
        return _SUMMARY_BYTES
    tables, events = plan.game.bytes_per_round
    logged = range(plan.logged_matches)
    return plan.match_rounds * sum(
        tables * len(span) + events * len(logged[span.start : span.stop]) for span in matches
    )


def forecast_in_words(seconds: float, size: float) -> str:
    text = Text(
        "Expected time: about {time}. Expected disk use: about {size}.",
        "예상 시간: 약 {time}. 예상 디스크 사용량: 약 {size}.",
    )
    return text(time=duration(seconds), size=disk_size(size))
