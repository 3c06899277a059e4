from manpan.base.text import Text
from manpan.engine.settings.setting import Value

NAME: str
TITLE: Text
SEATS: int
HAND_SIZE: int
FLOOR_SIZE: int
PUSHES: bool
# The settings that differ from their declarations in `settings/rules.py`, with the keywords of `Setting` that change.
SETTINGS: dict[str, dict[str, object]]
PRESETS: dict[str, dict[str, Value]]
PRESET_HELP: dict[str, Text]
# The heuristic's defaults that differ from those in `strategies/parameters.py`.
HEURISTIC: dict[str, float]
STYLES: dict[str, dict[str, Value]]
# Where the go chart's bands start: for the opponent's score, and for the player's own.
SCORE_BANDS: tuple[tuple[int, ...], tuple[int, ...]]
