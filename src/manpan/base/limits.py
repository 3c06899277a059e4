"""Limits on what users can ask for. Each is far above real use; docs/reference/limits.md lists them."""

ROUNDS = 10**11
MATCH_ROUNDS = 10**6
SEED = 2**53 - 1  # The largest integer up to which JSON readers that use floats are exact.
JOBS = 1024
STRATEGIES = 32
VARIANTS = 1000
REPLAYED_ROUNDS = 10**6
SETTINGS_FILE_BYTES = 2**20
WEIGHTS_BYTES = 2**23
SCENARIO_FILE_BYTES = 2**28
TOML_LINE_CHARACTERS = 10_000  # tomllib's time grows with the square of a dotted key's length.
SPEC_CHARACTERS = 10_000
NAME_CHARACTERS = 200
TARGETS = 12
NESTING = 32
MOVE_SECONDS = 86_400
ANSWER_BYTES = 2**16
PASSED_BYTES = 2**28
DRAWN_ROUNDS = 100
CHARTED_VARIANTS = 12
EXPRESSION_CHARACTERS = 1000
GROUPINGS = 4
GROUPS = 1000
QUANTILES = 9
DISTINCT_VALUES = 2 * 10**6
PLAYED_ROUNDS = 10_000
