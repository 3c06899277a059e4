#!/usr/bin/env bash
# Run the tests marked `soak` at their full size: the strength of the built-in players under every preset, the longer
# fuzzing and sampling, every combination of cases, and every chart of every page in both languages.
# Arguments are passed on to pytest.
set -euo pipefail
MANPAN_SOAK=1 exec "$(dirname "$0")/test.sh" -m soak "$@"
