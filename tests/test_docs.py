"""Each command, flag, file and link that the manual names exists."""

import functools
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]
PAGES.append(ROOT / "datasets" / "README.md")
CODE_BLOCK = re.compile(r"(?ms)^```(\w*)\n(.*?)^```")
FLAG = re.compile(r"(?<![\w-])--([a-z][a-z0-9_]*)")
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


def help_text(*arguments):
    command = [sys.executable, "-m", "classdict_tf", *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


@functools.cache
def commands():
    return re.findall(r"(?m)^  ([a-z_]+)  ", help_text("--help"))


@functools.cache
def flags_of(command):
    listed = re.findall(r"(?m)^ +--(?:\[no\])?(\w+)", help_text(command, "--helpfull"))
    return with_negations([*listed, "help", "helpfull"])


def flags_of_script(path):
    """Its own flags, and those of the scripts beside it that it imports."""
    code = path.read_text(encoding="utf-8")
    imported = (
        path.with_name(f"{name}.py") for name in re.findall(r"(?m)^from (\w+) import", code)
    )
    own = with_negations(re.findall(r'DEFINE_\w+\(\s*"(\w+)"', code))
    return own.union(*(flags_of_script(script) for script in imported if script.is_file()))


def with_negations(flags):
    return {*flags, *(f"no{flag}" for flag in flags)}


def prose(page):
    return CODE_BLOCK.sub("", page.read_text(encoding="utf-8"))


def shell_commands(page):
    for language, code in CODE_BLOCK.findall(page.read_text(encoding="utf-8")):
        if language == "sh":
            yield from re.split(r"\n|&&|\|", code.replace("\\\n", " "))


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", prose(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@each_page
def test_each_link_leads_somewhere(page):
    for link in re.findall(r"\]\((?!https?:)([^)]+)\)", prose(page)):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link


@each_page
def test_each_command_line_has_only_flags_of_its_command(page):
    for line in shell_commands(page):
        if found := re.match(r"\s*(?:classdict|\./run\.sh) (\w+)", line):
            if found[1] == "install":  # run.sh's own command.
                continue
            assert found[1] in commands(), line
            assert set(FLAG.findall(line)) <= flags_of(found[1]), line
        elif found := re.match(r"\s*python (\S+\.py)", line):
            assert set(FLAG.findall(line)) <= flags_of_script(ROOT / found[1]), line


@each_page
def test_each_flag_in_the_text_exists(page):
    known = set().union(*map(flags_of, commands()))
    if "benchmarks/" in page.read_text(encoding="utf-8"):
        known = known.union(*map(flags_of_script, ROOT.glob("benchmarks/*.py")))
    assert set(FLAG.findall(prose(page))) - known == set()


@each_page
def test_each_module_in_the_text_exists(page):
    for path in set(re.findall(r"`([\w/]+\.py)`", prose(page))) - {"translate.py"}:
        folders = (ROOT, ROOT / "classdict_tf", ROOT / "benchmarks")
        assert any((folder / path).is_file() for folder in folders), path


def test_the_manual_lists_every_command_and_every_page():
    listed = set(re.findall(r"`(\w+)`", prose(ROOT / "docs" / "usage.md")))
    assert "build_dictionary" in commands() and set(commands()) <= listed
    readme = prose(ROOT / "README.md")
    assert [page.name for page in ROOT.glob("docs/*.md") if f"docs/{page.name}" not in readme] == []
