"""What `audit` must know of Hoola."""

from manpan.base.text import Text
from manpan.engine.metrics.checks import Checks
from manpan.engine.settings.setting import RuleSet
from manpan.games.hoola.cards import ACES, RANKS


def checks(rules: RuleSet) -> Checks:
    return Checks(
        families=[ACES << rank for rank in range(RANKS)], family=Text("rank", "숫자"), face_up=int(rules["upcard"])
    )
