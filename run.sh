#!/usr/bin/env bash
# ./run.sh                      runs the sample
# ./run.sh COMMAND ...          is `classdict COMMAND ...`
# ./run.sh test [ARGUMENTS]     runs the tests
# ./run.sh install [EXTRA ...]  only installs: what the sample needs, or these extras of setup.cfg
#
# Each first adds what it needs to a private environment. BUILD.md has the details.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
venv=${CLASSDICT_VENV:-$root/.venv}
[[ $venv = /* ]] || venv=$PWD/$venv
python=$venv/bin/python

fail() {
  echo "run.sh: $1" >&2
  exit 1
}

# Prints why classdict cannot be installed for this interpreter, or nothing if it can.
objection_to() {
  "$1" - 2>/dev/null <<'END' || echo "$1 cannot be run"
import platform, sys, sysconfig
name = "%s is %s %s" % (sys.executable, platform.python_implementation(), platform.python_version())
if sys.version_info < (3, 11):
    print(name + ", which is too old")
elif platform.python_implementation() != "CPython" or sysconfig.get_config_var("Py_GIL_DISABLED"):
    print(name + ", a build for which TensorFlow has no wheels")
elif sys.version_info >= (3, 14):
    print(name + ", for which gensim has no wheels")
END
}

create_environment() {
  local candidate candidates=(python3.11 python3.12 python3.13 python python3) objection
  [ -z "${PYTHON-}" ] || candidates=("$PYTHON")
  for candidate in "${candidates[@]}"; do
    objection=$(objection_to "$candidate")
    if [ -z "$objection" ]; then
      "$candidate" -m venv "$venv"
      return
    fi
  done
  fail "$objection. Install Python 3.11, 3.12 or 3.13, and name it in PYTHON."
}

# Prints the requirements of the given parts, one a line. A part is an extra of setup.cfg, or one
# half of its install_requires: "classifier" is what only the classifier needs, "core" the rest.
requirements_of() {
  "$python" - "$root/setup.cfg" "$@" <<'END'
import configparser, sys
config = configparser.ConfigParser()
config.read(sys.argv[1], encoding="utf-8")
parts = {name: text.split("\n") for name, text in config["options.extras_require"].items()}
if unknown := set(sys.argv[2:]) - {"core", "classifier", *parts}:
    sys.exit(f"run.sh: there is no extra {min(unknown)!r}; the extras are {', '.join(parts)}")
for_classifier = ("gensim", "grpcio", "importlib_resources", "keras", "tensor")
for line in config["options"]["install_requires"].split("\n"):
    parts.setdefault("classifier" if line.startswith(for_classifier) else "core", []).append(line)
print(*(line for name in sys.argv[2:] for line in parts[name] if line), sep="\n")
END
}

# Most modules are never imported, so Python is left to compile those that are, if it may.
pip_install() {
  "$python" -m pip install --quiet --no-warn-conflicts -c "$root/constraints.txt" \
    --no-compile ${PYTHONDONTWRITEBYTECODE:+--compile} "$@"
}

is_installed() {
  "$python" -c 'import importlib.metadata as m, sys; m.version(sys.argv[1])' "$1" 2>/dev/null
}

# TensorFlow's CPU build is less than half the download. It exists for Linux x86-64 only.
takes_cpu_build() {
  [[ $(uname -sm) = "Linux x86_64" && " $* " != *" gpu "* ]] && ! is_installed tensorflow &&
    { is_installed tensorflow-cpu || ! command -v nvidia-smi >/dev/null; }
}

install_parts() {
  local wanted
  wanted=$(requirements_of "$@")
  echo "Installing into $venv: $*. This is done once, and may take a few minutes." >&2
  if takes_cpu_build "$@"; then
    wanted=$(sed 's/^tensorflow>/tensorflow-cpu>/' <<<"$wanted")
  elif [[ " $* " = *" classifier "* ]] && is_installed tensorflow-cpu; then
    # The two builds have the same file names, so removing one would break the other.
    "$python" -m pip uninstall --quiet --yes tensorflow-cpu tensorflow
  fi
  # tensorflow-serving-api and classdict both require "tensorflow", which would add the GPU build.
  grep -v '^tensorflow-serving-api' <<<"$wanted" >"$venv/requirements.txt"
  pip_install -r "$venv/requirements.txt"
  if [[ " $* " = *" classifier "* ]]; then
    pip_install --no-deps tensorflow-serving-api
    rm -rf "$venv"/lib/python*/site-packages/tensorflow/include # 280 MB of headers for custom ops.
  fi
  if [[ " $* " = *" core "* ]]; then
    pip_install --no-deps --editable "$root"
    "$python" -m compileall -q "$root/classdict_tf"
  fi
}

# $venv/installed has a stamp of the requirements on its first line, and then the installed parts.
# It is written last, so an install that was cut short is done again.
missing_parts() {
  local part recorded
  recorded=$(cat "$venv/installed" 2>/dev/null) || true
  if [ "${recorded%%$'\n'*}" != "$stamp" ]; then # Every part must be brought up to date.
    { printf '%s\n' "$@" && sed 1d <<<"$recorded"; } | sort -u
  else
    for part; do grep -qxF -- "$part" <<<"$recorded" || echo "$part"; done
  fi
}

require() {
  stamp="$root $(cat "$root/constraints.txt" "$root/setup.cfg" | cksum)"
  [ -n "$(missing_parts core "$@")" ] || return 0
  mkdir -p "$venv"
  ( # In a pipeline, two commands may both want to install. The second waits for the first.
    if command -v flock >/dev/null; then flock 9; fi
    parts=$(missing_parts core "$@")
    [ -n "$parts" ] || exit 0
    if [ ! -x "$venv/bin/pip" ]; then
      create_environment
    elif objection=$(objection_to "$python") && [ -n "$objection" ]; then
      fail "$objection. Remove $venv, and it will be made again."
    fi
    # These extras are of no use without TensorFlow, or replace it.
    [[ ! $parts =~ dev|gpu|test|tfds || $parts = *classifier* ]] || parts+=" classifier"
    install_parts $parts
    recorded=$({ sed 1d "$venv/installed" 2>/dev/null || true; printf '%s\n' $parts; } | sort -u)
    printf '%s\n' "$stamp" "$recorded" >"$venv/installed"
  ) 9>"$venv/install.lock" >&2 </dev/null
}

[ $# -gt 0 ] || set -- run --work_dir="$root/work/sample"
case $1 in
  install)
    shift
    require "${@:-classifier}"
    exit
    ;;
  test)
    require test
    cd "$root"
    # A file's tests share fixtures, so they stay together. Each process needs about 3 GB.
    exec "$python" -m pytest --numprocesses=auto --maxprocesses=4 --dist=loadfile "${@:2}"
    ;;
  translate | repair | serve_translation | word_* | decode | ribes | help | -*) require ;;
  *) if [[ " $* " = *" --help"* ]]; then require; else require classifier; fi ;;
esac
# Only the command can tell which extras its flags and its work directory need. It installs them
# by calling `run.sh install EXTRA`; see classdict_tf/runtime/extras.py.
CLASSDICT_VENV=$venv CLASSDICT_INSTALLER=$root/run.sh exec "$python" -m classdict_tf "$@"
