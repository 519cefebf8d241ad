"""Work is linear in the length of users' text. It is counted, never timed."""

import ast
import functools
import importlib
import random
import re
import string
import sys
from pathlib import Path
from re import _constants as op
from re import _parser

import pytest

import classdict_tf
from classdict_tf.dictionary.entries import Entry
from classdict_tf.dictionary.lookup import Dictionary
from classdict_tf.formats.records import read_classes
from classdict_tf.text.faults import find_faults
from classdict_tf.text.opaque import syntax
from classdict_tf.translation.engine import Translation
from classdict_tf.translation.translator import Translator

PACKAGE = Path(classdict_tf.__file__).parent
FOLDERS = ["text", "translation", "dictionary", "documents", "service"]
MARKS = [*string.punctuation, *" 1aあア一、。・〜ー（「《【"]
BOUND = 3  # A repeat with any upper bound is linear, so the model lowers each bound to this.
CATEGORIES = {op.CATEGORY_DIGIT: r"\d", op.CATEGORY_SPACE: r"\s", op.CATEGORY_WORD: r"\w"}
CATEGORIES |= {op.CATEGORY_NOT_DIGIT: r"\D", op.CATEGORY_NOT_SPACE: r"\S"}
CATEGORIES |= {op.CATEGORY_NOT_WORD: r"\W"}
POSITIONS = {op.AT_BEGINNING: "^", op.AT_END: "$", op.AT_BOUNDARY: r"\b", op.AT_NON_BOUNDARY: r"\B"}
POSITIONS |= {op.AT_BEGINNING_STRING: r"\A", op.AT_END_STRING: r"\Z"}


class Backtracker:
    """A model of `re` that counts its steps, which `re` itself cannot be asked for."""

    def __init__(self, text):
        self.text, self.steps = text, 0

    def scan(self, nodes):
        at = 0
        while at <= len(self.text):
            at = max(next(self.ends(nodes, at), at), at + 1)
        return self.steps

    def ends(self, nodes, at, index=0):
        """Each offset at which a match of the nodes can end, in the order of backtracking."""
        if index == len(nodes):
            yield at
            return
        self.steps += 1
        for end in self._node(*nodes[index], at):
            yield from self.ends(nodes, end, index + 1)

    def _node(self, kind, value, at):
        if kind in (op.LITERAL, op.NOT_LITERAL, op.ANY, op.IN):
            return [at + 1] if at < len(self.text) and accepts(kind, value, self.text[at]) else []
        if kind is op.BRANCH:
            return (end for nodes in value[1] for end in self.ends(nodes, at))
        if kind in (op.SUBPATTERN, op.GROUPREF_EXISTS):
            return self.ends(value[-1] or [], at)
        if kind is op.ATOMIC_GROUP:
            return first(self.ends(value, at))
        if kind in (op.ASSERT, op.ASSERT_NOT):
            start = at if value[0] > 0 else at - value[1].getwidth()[0]
            holds = start >= 0 and bool(first(self.ends(value[1], start)))
            return [at] if holds == (kind is op.ASSERT) else []
        if kind is op.AT:
            return [at] if re.compile(POSITIONS[value]).match(self.text, at) else []
        if kind in (op.GROUPREF, op.FAILURE):
            return []
        low, high, nodes = value
        high = high if high is op.MAXREPEAT else max(low, min(high, BOUND))
        ends = self._repeat(nodes, at, low, high, kind is op.MIN_REPEAT)
        return first(ends) if kind is op.POSSESSIVE_REPEAT else ends

    def _repeat(self, nodes, at, low, high, is_lazy):
        if is_lazy and low <= 0:
            yield at
        for end in self.ends(nodes, at) if high else ():
            if end > at or low > 0:
                yield from self._repeat(nodes, end, low - 1, high - 1, is_lazy)
        if not is_lazy and low <= 0:
            yield at


def first(ends):
    return [end for end in [next(ends, None)] if end is not None]


def accepts(kind, value, character):
    if kind is op.IN:
        return any(accepts(*item, character) for item in value) != (value[0][0] is op.NEGATE)
    if kind is op.RANGE:
        return value[0] <= ord(character) <= value[1]
    if kind is op.CATEGORY:
        return bool(re.match(CATEGORIES[value], character))
    if kind in (op.LITERAL, op.NOT_LITERAL):
        return (ord(character) == value) == (kind is op.LITERAL)
    return kind is op.ANY


@functools.cache
def parsed(pattern):
    return _parser.parse(pattern.pattern, pattern.flags)


@functools.cache
def repeated_leaves(pattern):
    """The tests for one character that stand in a repeat with no upper bound."""

    def leaves(tree, is_repeated):
        kind = tree[0] if isinstance(tree, tuple) and tree else None
        if any(kind is leaf for leaf in (op.LITERAL, op.NOT_LITERAL, op.ANY, op.IN)):
            yield from [tree] if is_repeated else []
        elif isinstance(tree, tuple | list | _parser.SubPattern):
            is_repeated = is_repeated or any(item is op.MAXREPEAT for item in tree)
            for item in tree:
                yield from leaves(item, is_repeated)

    return list(leaves(parsed(pattern), False))


def is_linear(pattern, run):
    """Whether each further stretch of the run costs what the last one did."""
    nodes = parsed(pattern)
    if not all(any(accepts(*leaf, mark) for leaf in repeated_leaves(pattern)) for mark in run):
        return True
    a, b, c = (Backtracker(f"は{run * times}です").scan(nodes) for times in (6, 12, 18))
    return c - b <= b - a


def scanning_patterns():
    """The patterns that are searched for in a whole text, rather than near a position."""
    for path in (path for folder in FOLDERS for path in (PACKAGE / folder).rglob("*.py")):
        source = path.read_text(encoding="utf-8")
        if "re.compile" not in source:
            continue
        name = ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts)
        names = vars(importlib.import_module(name))
        for call in (node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Call)):
            method, owner = getattr(call.func, "attr", ""), getattr(call.func, "value", None)
            pattern = names.get(getattr(owner, "id", ""))
            is_whole = method in ("sub", "split") or len(call.args) == 1
            scans = method in ("search", "finditer", "findall", "sub", "split")
            if isinstance(pattern, re.Pattern) and scans and is_whole:
                yield f"{name}.{owner.id}", pattern
    for index, finder in enumerate(syntax.FINDERS):
        for cell in finder.__closure__ or ():
            if isinstance(cell.cell_contents, re.Pattern):
                yield f"FINDERS[{index}]", cell.cell_contents


def test_the_model_tells_quadratic_from_linear():
    assert not is_linear(re.compile(r"[~.]*/\w"), "~")
    assert is_linear(re.compile(r"(?<![~.])[~.]*/\w"), "~")


def test_every_pattern_is_linear_on_a_run_of_each_mark():
    patterns = {
        name: pattern
        for name, pattern in scanning_patterns()
        if isinstance(pattern.pattern, str) and re.search(r"[*+]|,\}", pattern.pattern)
    }
    assert len(patterns) > 30
    chance = random.Random(1)
    runs = [*MARKS, *("".join(chance.sample(MARKS, 2)) for _ in range(5)), "<a ", "1,"]
    slow = {name: [r for r in runs if not is_linear(p, r)] for name, p in patterns.items()}
    assert {name: found for name, found in slow.items() if found} == {}


class Same:
    def translate(self, sources):
        return [Translation(source.text) for source in sources]


def calls_made(run, times):
    """The number of function calls in translating and checking a line."""
    count, line = 0, f"鷹宮は{run * times}です"
    names = Dictionary([Entry("鷹宮", "Takamiya", "japanese_last_name")])
    translator = Translator(Same(), read_classes(), names)

    def trace(frame, event, argument):
        nonlocal count
        count += 1

    sys.setprofile(trace)
    try:
        list(translator.translate([line]))
        find_faults(line, line)
    finally:
        sys.setprofile(None)
    return count


@pytest.mark.parametrize("run", [*"~.【&", "[a]", "<code>", "鷹宮が来る、", "料金は1円、"])
def test_the_calls_for_a_line_grow_with_its_length(run):
    times = 450 // len(run)  # Longer than a sentence may be.
    calls_made(run, 1)
    assert calls_made(run, 3 * times) < 3.6 * calls_made(run, times)
