#!/usr/bin/env bash
# ./run.sh               sets up a private environment, and runs the sample
# ./run.sh test [ARGS]   runs the tests
# ./run.sh install       only sets the environment up
# ./run.sh COMMAND ...   is `classdict COMMAND ...` in that environment
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
venv=${CLASSDICT_VENV:-$root/.venv}

find_python() {
  for candidate in ${PYTHON:-python3.11 python3 python}; do
    if "$candidate" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
      echo "$candidate"
      return
    fi
  done
  echo "run.sh: Python 3.11 or newer is needed; name it in PYTHON" >&2
  return 1
}

# The stamp is written last, so an install that was cut short is done again.
wanted="$root $(cat "$root/constraints.txt" "$root/setup.cfg" | cksum)"
if [ "$(cat "$venv/installed" 2>/dev/null)" != "$wanted" ]; then
  echo "Installing into $venv; this takes a few minutes, once." >&2
  python=$(find_python)
  "$python" -m venv "$venv"
  (cd "$root" && "$venv/bin/python" -m pip install --quiet -c constraints.txt -e '.[dev]') >&2 </dev/null
  echo "$wanted" >"$venv/installed"
fi

case "${1-}" in
  "") exec "$venv/bin/python" -m classdict_tf run --work_dir="$root/work/sample" ;;
  install) ;;
  test) shift && cd "$root" && exec "$venv/bin/python" -m pytest "$@" ;;
  *) exec "$venv/bin/python" -m classdict_tf "$@" ;;
esac
