#!/usr/bin/env bash
# Set up if need be, then run the tests. Arguments are passed on to pytest:
# -m "not slow" is the quick tier.
set -euo pipefail
extras=dev
source "$(dirname "$0")/venv.sh"
cd "$root"
if ! command -v chromium >/dev/null && ! command -v chromium-browser >/dev/null && [ ! -e "$venv/.browser-tried" ]; then
  touch "$venv/.browser-tried"
  playwright install --only-shell chromium || echo "No Chromium, so the tests that open reports in it are skipped." >&2
fi
exec pytest --numprocesses auto --maxprocesses 4 "$@"
