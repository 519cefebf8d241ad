"""What run.sh installs for each command, and how a command asks for an extra."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from classdict_tf.errors import ClassdictError
from classdict_tf.runtime import extras

ROOT = Path(__file__).parents[1]
# Stands in for the environment's Python. It logs pip's and classdict's calls, and runs neither.
FAKE_PYTHON = f"""#!/bin/sh
case "$1 $2 $3" in
  "-m pip install")
    [ ! -e "$CLASSDICT_VENV/offline" ] || exit 1
    echo "$*" | grep -q -- " -r " && cat "$CLASSDICT_VENV/requirements.txt"
    true ;;
  "-m "* | "-c "*) [ "$1" = -m ] ;;
  *) exec "{sys.executable}" "$@" ;;
esac
"""
needs_bash = pytest.mark.skipif(not shutil.which("bash"), reason="run.sh needs bash")


def script(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    path.chmod(0o755)
    return path


def run_sh(venv, *arguments, **variables):
    environment = {**os.environ, "CLASSDICT_VENV": str(venv), **variables}
    command = [ROOT / "run.sh", *arguments]
    return subprocess.run(command, env=environment, capture_output=True, text=True)


@pytest.fixture
def venv(tmp_path):
    script(tmp_path / "my env" / "bin" / "pip", "")
    return script(tmp_path / "my env" / "bin" / "python", FAKE_PYTHON).parents[1]


def installed_by(venv, *arguments):
    done = run_sh(venv, *arguments)
    assert done.returncode == 0 and not done.stdout, done.stderr
    names = {line.partition(">")[0] for line in done.stderr.splitlines()}
    return {name.removesuffix("-cpu") for name in names}


@needs_bash
def test_each_command_adds_only_what_it_needs(venv):
    core = installed_by(venv, "translate")
    assert "numba" in core and not core & {"tensorflow", "keras", "gensim", "ctranslate2"}
    assert not installed_by(venv, "run", "--help")
    sample = installed_by(venv)
    assert "tensorflow" in sample and not sample & {"numba", "apache-beam", "pytest", "ruff"}
    assert not installed_by(venv, "evaluate")
    tests = installed_by(venv, "test")
    assert {"pytest", "apache-beam", "fastapi"} <= tests and not tests & {"ruff", "mypy"}


@needs_bash
def test_a_failed_install_is_tried_again(venv):
    (venv / "offline").touch()
    assert run_sh(venv, "translate").returncode == 1
    (venv / "offline").unlink()
    assert "numba" in installed_by(venv, "translate")


@needs_bash
def test_new_requirements_update_the_extras_too(venv):
    installed_by(venv, "install", "service")
    stamp = venv / "installed"
    stamp.write_text(f"older {stamp.read_text()}")
    assert {"numba", "fastapi"} <= installed_by(venv, "translate")


@needs_bash
def test_an_unknown_extra_is_named(venv):
    done = run_sh(venv, "install", "baem")
    assert done.returncode == 1 and "no extra 'baem'" in done.stderr and "beam" in done.stderr


@needs_bash
@pytest.mark.parametrize("minor, cause", [(10, "too old"), (14, "gensim has no wheels")])
def test_a_python_without_wheels_is_refused_by_name(tmp_path, minor, cause):
    pretence = (
        f"import platform, sys, sysconfig; sys.version_info = (3, {minor}, 0); "
        f"platform.python_version = lambda: '3.{minor}.0'; exec(sys.stdin.read())"
    )
    python = script(tmp_path / "python", f'#!/bin/sh\nexec "{sys.executable}" -c "{pretence}"\n')
    done = run_sh(tmp_path / "venv", PYTHON=str(python))
    assert done.returncode == 1 and f"CPython 3.{minor}.0" in done.stderr and cause in done.stderr


@pytest.fixture
def absent_extra(tmp_path, monkeypatch):
    monkeypatch.setitem(extras._MODULES, "beam", ("absent_module",))
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delenv("CLASSDICT_INSTALLER", raising=False)


def test_outside_run_sh_a_missing_extra_is_named(absent_extra):
    with pytest.raises(ClassdictError, match=r'--x needs absent_module.*pip install "\.\[beam\]"'):
        extras.require_extra("beam", "--x")


def test_under_run_sh_a_missing_extra_is_installed_once(absent_extra, tmp_path, monkeypatch):
    module = tmp_path / "absent_module.py"
    installer = script(tmp_path / "installer", f'#!/bin/sh\necho "# $*" >> "{module}"\n')
    monkeypatch.setenv("CLASSDICT_INSTALLER", str(installer))
    extras.require_extra("beam", "--x")
    extras.require_extra("beam", "--x")
    assert module.read_text() == "# install beam\n"
