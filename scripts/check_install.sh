#!/usr/bin/env bash
# Install the last commit as a wheel and from a git URL, each into a new environment outside the checkout, and run
# the main job from both: once as usual, and once with the install, the home folder and the cache read-only.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'chmod -R u+w "$scratch"; rm -rf "$scratch"' EXIT
cd "$scratch"
git clone --quiet "$root" clone
cp clone/configs/main.toml .

python3 -m venv from-wheel
from-wheel/bin/pip wheel --quiet --no-deps --wheel-dir dist ./clone
from-wheel/bin/pip install --quiet dist/*.whl
python3 -m venv from-git
from-git/bin/pip install --quiet "git+file://$scratch/clone"
rm -rf clone

XDG_CACHE_HOME=$scratch/cache from-wheel/bin/manpan run main.toml --out wheel

mkdir home
chmod -R a-w from-git home
unprivileged=()
if [ "$(id -u)" = 0 ]; then # root ignores permissions, unless it gives that power up.
  unprivileged=(setpriv --bounding-set -dac_override)
fi
env -u XDG_CACHE_HOME HOME="$scratch/home" "${unprivileged[@]}" from-git/bin/manpan run main.toml --out git --lang ko

test -z "$(ls -A home)"
test -s wheel/report/index.html -a -s git/report/index.html
echo "Both installs ran the main job."
