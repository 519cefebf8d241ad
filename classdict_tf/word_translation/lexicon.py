"""A Japanese-English dictionary, from EDICT or from a table."""

import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from classdict_tf.errors import InputError
from classdict_tf.formats.encodings import read_lines
from classdict_tf.formats.skipping import Skipped
from classdict_tf.formats.tables import read_table
from classdict_tf.runtime.files import open_bytes
from classdict_tf.text.normalising import normalise

_ENTRY = re.compile(r"\s*([^\s\[/]+)\s+(?:\[([^\]]*)\]\s*)?/(.*)")
_LOOKS_LIKE_EDICT = re.compile(rb"[^\t,/]* /[^\t]*/\s*")
_NOTE = re.compile(r"\([^()]*\)|\{[^{}]*\}")
_NOTE_DEPTH = 3  # EDICT's notes in parentheses may be nested.
_SNIFFED_BYTES, _SNIFFED_LINES = 1 << 16, 20  # This much of a file decides whether it is EDICT.
_SEQUENCE_NUMBER = re.compile(r"EntL\d+X?")
_LEAD = re.compile(r"^(?:to be|to|an?|the) ")


@dataclass(frozen=True)
class Lexicon:
    entries: dict[str, str] = field(default_factory=dict)  # Glosses and notes, between slashes.

    def glosses(self, word: str) -> list[str]:
        """In the dictionary's order, without notes: `to answer`."""
        text = self.entries.get(word, "")
        for _ in range(_NOTE_DEPTH):
            text = _NOTE.sub("", text)
        glosses = map(str.strip, normalise(text).split("/"))
        return list(dict.fromkeys(g for g in glosses if g and not _SEQUENCE_NUMBER.fullmatch(g)))

    def translations(self, word: str, longest: int = 2) -> list[str]:
        """The glosses that are short enough to be English headwords: `answer`."""
        bare = (_LEAD.sub("", gloss.lower()) for gloss in self.glosses(word))
        return list(dict.fromkeys(b for b in bare if b.count(" ") < longest and b[0].isalpha()))


def read_lexicon(path: Path, encoding: str = "") -> Lexicon:
    """Reads EDICT, EDICT2 or a table. The content tells which, whatever the file is called."""
    entries: dict[str, list[str]] = {}
    for word, glosses in (_edict if _is_edict(path) else _table)(path, encoding):
        if word := normalise(word):
            entries.setdefault(word, []).append(glosses)
    if not entries:
        raise InputError(path, "has no dictionary entries")
    return Lexicon({word: "/".join(glosses) for word, glosses in entries.items()})


def _is_edict(path: Path) -> bool:
    with open_bytes(path) as stream:
        # Without its zero bytes, UTF-16 matches too.
        head = stream.read(_SNIFFED_BYTES).replace(b"\0", b"")
    lines = itertools.islice(filter(bytes.strip, head.splitlines()), _SNIFFED_LINES)
    return any(map(_LOOKS_LIKE_EDICT.fullmatch, lines))


def _table(path: Path, encoding: str) -> Iterator[tuple[str, str]]:
    for _, cells in read_table(path, ["ja", "en"], encoding=encoding):
        yield cells["ja"], normalise(cells["en"]).replace(";", "/")


def _edict(path: Path, encoding: str) -> Iterator[tuple[str, str]]:
    """Yields each spelling with its glosses, and the reading too if the word is usually in kana."""
    with Skipped(path) as skipped:
        for number, line in enumerate(read_lines(path, encoding), 1):
            if not (found := _ENTRY.match(line)):
                if line.strip():
                    skipped.add(number, "is not WORD [READING] /gloss/")
                continue
            words, readings, glosses = found.groups()
            if words == "？？？":  # The file's version.
                continue
            if readings and "(uk)" in glosses:
                words += f";{readings}"
            for word in filter(None, (_NOTE.sub("", words) if "(" in words else words).split(";")):
                yield word, glosses
