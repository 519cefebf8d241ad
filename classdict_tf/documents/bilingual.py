"""What files with sources and targets share: their pairs, and the check of their languages."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from classdict_tf.documents.parsed import Parsed, has_prose, text_of
from classdict_tf.documents.passages import Code, Escape, Part, Piece, Role, has_text
from classdict_tf.errors import InputError
from classdict_tf.formats.scripts import side_of


class Pair(NamedTuple):
    id: str
    source: str  # Japanese, without its inline codes.
    target: str  # Its inline codes and line breaks are tags such as <g1>…</g1> and <x2/>.


class Bilingual(Parsed):
    """A file's Japanese sources that have a target. `render` takes new targets by id."""

    def __init__(self) -> None:
        super().__init__()
        self.pairs: list[Pair] = []

    def add_pair(
        self, label: str, source: Iterable[Piece], target: Iterable[Piece], escape: Escape
    ) -> Sequence[Part]:
        """Returns the parts for the target, or none if this is no pair."""
        source, target = list(source), [_fixed(piece) for piece in target]
        if not (has_prose(source) and has_text(text_of(target))):
            return []
        passage = self.add_passage(label, target, escape)
        self.pairs.append(Pair(passage.id, text_of(source), passage.text))
        return [passage]


def _fixed(piece: Piece) -> Piece:
    """A target's codes are already in place, so they must get no new spaces or lines."""
    if isinstance(piece, Code) and piece.role not in (Role.OPEN, Role.CLOSE):
        return piece._replace(role=Role.MARK)
    return piece


def check_target_language(code: str, path: Path) -> None:
    if code.strip() and side_of(code) != "en":
        raise InputError(path, f'has the target language "{code}", and only English is written')
