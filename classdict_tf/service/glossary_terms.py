"""Reading a glossary's entries in DeepL's two formats, and giving them classes."""

import csv
import io
import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from classdict_tf.dictionary.entries import Entry
from classdict_tf.editing.verdict import Verdict
from classdict_tf.formats.records import Name
from classdict_tf.service.deepl_api import Entries
from classdict_tf.service.refusals import Refusal
from classdict_tf.text.families import DEFAULT_FAMILIES, PEOPLE
from classdict_tf.text.japanese import JAPANESE, analyse
from classdict_tf.text.normalising import normalise

MAX_ENTRIES = 20_000
MAX_BYTES = 4 << 20  # Of a glossary's entries as TSV, and of a request that sends them.
_MAX_TERM_BYTES = 1024  # DeepL's limit.
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029]")
_LANGUAGE = re.compile("([A-Za-z]{2}(-[A-Za-z]+)?)?")
_NOUN_TAGS = ("名詞", "接尾辞-名詞的")

Classify = Callable[[Sequence[Name]], Sequence[Verdict]]


class Term(NamedTuple):
    """One entry, as it is stored."""

    ja: str
    en: str
    word_class: str
    form: str
    confidence: float
    runner_up: str
    is_forced: bool

    @property
    def entry(self) -> Entry:
        return Entry(**self._asdict(), is_edited=True)


def read_pairs(given: Entries) -> dict[str, str]:
    """The English of each Japanese term. Any row that cannot be used refuses them all."""
    pairs: dict[str, str] = {}
    for line, cells in _rows(given):
        ja, en = (cell.strip() for cell in cells)
        if not (ja and en):
            raise _invalid(line, "has an empty term")
        if _CONTROL.search(ja + en):
            raise _invalid(line, "has a control character")
        if max(len(ja.encode()), len(en.encode())) > _MAX_TERM_BYTES:
            raise _invalid(line, f"has a term of over {_MAX_TERM_BYTES:,} bytes")
        if pairs.setdefault(ja, en) != en:
            raise _invalid(line, "repeats a source term with another translation")
        if len(pairs) > MAX_ENTRIES:
            break
    if not pairs:
        raise Refusal(400, "The glossary has no entries from ja to en.")
    if JAPANESE.search("".join(pairs.values())) and not JAPANESE.search("".join(pairs)):
        raise Refusal(400, "The glossary's Japanese must be in its first column.")
    return pairs


def as_tsv(pairs: dict[str, str]) -> str:
    return "\n".join(f"{ja}\t{en}" for ja, en in pairs.items())


def with_classes(pairs: dict[str, str], known: Sequence[Term], classify: Classify) -> list[Term]:
    """A term for each pair. Only those that are not among the `known` ones are classified."""
    if len(pairs) > MAX_ENTRIES or len(as_tsv(pairs).encode()) > MAX_BYTES:
        limits = f"{MAX_ENTRIES:,} entries and {MAX_BYTES >> 20} MiB"
        raise Refusal(413, f"A glossary may have {limits}.")
    terms = {(term.ja, term.en): term for term in known}
    names = [Name(*pair) for pair in pairs.items() if pair not in terms]
    for name, verdict in zip(names, classify(names) if names else (), strict=True):
        terms[name.ja, name.en] = Term(
            name.ja,
            name.en,
            verdict.word_class,
            verdict.form,
            round(float(verdict.confidence), 3),
            verdict.runner_up,
            _applies_to_ordinary_words(name, verdict.word_class),
        )
    return [terms[pair] for pair in pairs.items()]


def _applies_to_ordinary_words(name: Name, word_class: str) -> bool:
    """A glossary's noun is meant for every use, as 予約 for Booking. A person such as 光 is not."""
    words = analyse(normalise(name.ja))
    is_noun = bool(words) and words[-1].tag.startswith(_NOUN_TAGS)
    return is_noun and (name.en.islower() or DEFAULT_FAMILIES.get(word_class) != PEOPLE)


def _rows(given: Entries) -> Iterator[tuple[int, list[str]]]:
    """Each line's number and its two terms. A row of CSV may go on with its two languages."""
    text, is_csv = given.entries.removeprefix("\ufeff"), given.entries_format == "csv"
    lines = io.StringIO(text, newline="")
    rows = (
        csv.reader(lines, strict=True)
        if is_csv
        else csv.reader(lines, "excel-tab", quoting=csv.QUOTE_NONE)
    )
    try:
        for cells in rows:
            if not "".join(cells).strip():
                continue
            languages = [cell.strip().lower()[:2] for cell in cells[2:] if cell.strip()]
            if len(cells) < 2 or len(languages) not in ((0, 2) if is_csv else (0,)):
                raise _invalid(rows.line_num, "does not have two terms")
            if not all(_LANGUAGE.fullmatch(cell.strip()) for cell in cells[2:]):
                raise _invalid(rows.line_num, "has more than two terms; quote a term with a comma")
            if languages in ([], ["ja", "en"]):
                yield rows.line_num, cells[:2]
    except csv.Error as error:
        raise _invalid(rows.line_num, f"cannot be read: {error}") from error


def _invalid(line: int, cause: str) -> Refusal:
    return Refusal(400, f"Invalid glossary entries provided: line {line} {cause}.")
