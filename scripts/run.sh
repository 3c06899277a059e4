#!/usr/bin/env bash
# Set up if need be, then run the main job. Flags are passed on to `manpan run`.
set -euo pipefail
extras=
source "$(dirname "$0")/venv.sh"
exec manpan run "$root/configs/main.toml" "$@"
