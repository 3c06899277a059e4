# Sourced by run.sh and test.sh, with $extras set. Makes .venv if it is missing or stale, and puts it on the PATH.
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
venv=$root/.venv
# An environment is stale once the dependencies change, the checkout moves or its Python goes.
wanted="$(cksum <"$root/pyproject.toml") $root"

is_fresh() { [ "$(cat "$venv/.installed-$1" 2>/dev/null)" = "$wanted" ] && "$venv/bin/python" -c '' 2>/dev/null; }

find_python() {
  for python in ${PYTHON:-} python3 python3.13 python3.12 python3.11 python; do
    "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null && return
  done
  echo "manpan needs Python 3.11 or later. Install it, or name it: PYTHON=/path/to/python3" >&2
  exit 1
}

if ! is_fresh dev && ! is_fresh "${extras:-plain}"; then
  echo "Setting up .venv. This takes about a minute." >&2
  if ! is_fresh plain; then
    find_python
    "$python" -m venv --clear "$venv"
  fi
  (cd "$root" && "$venv/bin/python" -m pip install --quiet --disable-pip-version-check --editable ".${extras:+[$extras]}" >&2)
  echo "$wanted" >"$venv/.installed-${extras:-plain}"
fi
export PATH=$venv/bin:$PATH
# An editable install has no bytecode, and under PYTHONDONTWRITEBYTECODE every worker process would compile it again.
python -m compileall -q "$root/src" || true
