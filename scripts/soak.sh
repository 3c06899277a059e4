#!/usr/bin/env bash
# Run all the tests at their full size: the strength of the built-in players under every preset, longer fuzzing and
# training, more kills, every combination of cases, every picture of every page, and real worker processes throughout.
# Arguments are passed on to pytest.
set -euo pipefail
MANPAN_SOAK=1 exec "$(dirname "$0")/test.sh" "$@"
