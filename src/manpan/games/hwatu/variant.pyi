from manpan.base.text import Text
from manpan.engine.settings.setting import Value

NAME: str
TITLE: Text
SEATS: int
HAND_SIZE: int
FLOOR_SIZE: int
PUSHES: bool
# Where a setting differs from its declaration in `rules.py`, as keywords of `Setting`.
SETTINGS: dict[str, dict[str, object]]
PRESETS: dict[str, dict[str, Value]]
PRESET_HELP: dict[str, Text]
# Where the heuristic's defaults differ from those in `strategies/parameters.py`.
HEURISTIC: dict[str, float]
STYLES: dict[str, dict[str, Value]]
# The go chart's bands of the opponent's score, and of one's own.
SCORE_BANDS: tuple[tuple[int, ...], tuple[int, ...]]
