#!/usr/bin/env bash
# Run the tests with every dependency at the oldest version that pyproject.toml allows. Needs Python 3.11, since the
# oldest have no wheels for later ones. Arguments are passed on to pytest.
set -euo pipefail
cd "$(dirname "$0")/.."
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
"${PYTHON:-python3.11}" -m venv "$scratch/venv"
export PATH=$scratch/venv/bin:$PATH MANPAN_CACHE_DIR=$scratch/cache
python - >"$scratch/floors.txt" <<'PYTHON'
import re, tomllib

with open("pyproject.toml", "rb") as file:
    project = tomllib.load(file)["project"]
for requirement in project["dependencies"] + project["optional-dependencies"]["cluster"]:
    print("{}=={}".format(*re.match(r"([\w-]+).*?>=([\d.]+)", requirement).groups()))
PYTHON
cat "$scratch/floors.txt"
pip install --quiet --disable-pip-version-check --constraint "$scratch/floors.txt" ".[dev]"
pytest --numprocesses auto "$@"
