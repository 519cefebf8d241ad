"""Rebuilding a dictionary file without losing what a person changed in it.

`source_en` and `source_class` record what the names file said. A cell that differs from what the
last build wrote is a person's, and stays.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from classdict_tf.corpus.occurrences import Attestation
from classdict_tf.dictionary.verdict import Verdict
from classdict_tf.formats.records import Name
from classdict_tf.text.normalising import normalise

COLUMNS = (
    *("class", "predicted_class", "confidence", "runner_up", "sentences", "example"),
    *("form", "locked", "enabled", "corpus_sentences", "corpus_share", "corpus_word_share"),
    *("source", "source_en", "source_class"),
)
_WRITTEN = set(COLUMNS) - {"form", "enabled"}  # By a build; the others are people's.
CORPUS = "(corpus)"  # The `source` of a row that nobody listed.
_NO = ("no", "n", "false", "0", "off", "×", "いいえ")


@dataclass
class Merged:
    """A dictionary's rows, and what a list of names did to them."""

    rows: list[Name] = field(default_factory=list)
    listed: list[int] = field(default_factory=list)  # Indices into `rows`.
    added: list[int] = field(default_factory=list)
    changed: dict[int, Name] = field(default_factory=dict)  # With the row as it was.
    repeated: int = 0  # Names that were skipped, as an earlier one is the same.
    conflicts: list[str] = field(default_factory=list)


def merge(
    old: Sequence[Name], names: Sequence[Name], source: str, replace_extracted: bool = False
) -> Merged:
    """The rows of `old` updated from `names`, read from the file `source`; then the new names.

    With `replace_extracted`, a row from the corpus that `names` lacks stays only if a person has
    touched it.
    """
    merged = Merged()
    listed = _by_spelling(names, merged)
    known: defaultdict[str, set[str]] = defaultdict(set)
    for row in old:
        known[normalise(row.ja)].add(_listed_english(row))

    for row in old:
        ja, en = normalise(row.ja), _listed_english(row)
        is_replaceable = row.columns.get("source") in (source, CORPUS) or source == CORPUS
        if row.en in listed[ja] and row.en not in known[ja]:  # Both files got one correction.
            en = row.en
        elif len(listed[ja]) == len(known[ja]) == 1 and is_replaceable:  # A corrected translation.
            en = next(iter(listed[ja]))
        if en in listed[ja]:
            _update(row, _new_row(listed[ja].pop(en), source), merged)
        elif not (replace_extracted and is_extracted(row)):
            merged.rows.append(row)
    kept = len(merged.rows)
    merged.rows += [_new_row(name, source) for group in listed.values() for name in group.values()]
    merged.added = list(range(kept, len(merged.rows)))
    merged.listed += merged.added
    _report_homographs(merged)
    return merged


def with_verdict(row: Name, verdict: Verdict, attestation: Attestation) -> Name:
    is_new = not row.columns.get("predicted_class")
    chosen = persons_class(row)
    columns = {
        **row.columns,
        "class": chosen or verdict.word_class,
        "predicted_class": verdict.word_class,
        "confidence": f"{verdict.confidence:.3f}",
        "runner_up": verdict.runner_up,
        "sentences": str(verdict.sentences),
        "example": verdict.example,
        "form": row.columns.get("form") or verdict.form * is_new,
        # Without the mark, a person's class would be lost once the classifier agrees with it.
        "locked": "yes" if chosen else "",
        "corpus_sentences": str(attestation.sentences),
        "corpus_share": f"{attestation.share:.2f}",
        "corpus_word_share": f"{attestation.word_share:.2f}",
    }
    return Name(row.ja, row.en, columns)


def persons_class(row: Name) -> str:
    """The row's class if a person set it, here or in the names file."""
    given = row.columns.get("class", "")
    locked = row.columns.get("locked", "").lower() not in ("", *_NO)
    return given if locked or given != row.columns.get("predicted_class") else ""


def has_edited_class(row: Name) -> bool:
    """Whether a person set the class in the dictionary itself."""
    return persons_class(row) not in ("", row.columns.get("source_class"))


def is_enabled(row: Name) -> bool:
    return row.columns.get("enabled", "").lower() not in _NO


def is_forced(row: Name) -> bool:
    """Whether a person switched the row on, so that it applies even to an ordinary word."""
    return bool(row.columns.get("enabled")) and is_enabled(row)


def is_extracted(row: Name) -> bool:
    """Whether the row is the program's own finding in the corpus, and no person has touched it."""
    notes = (value for key, value in row.columns.items() if key not in COLUMNS or key == "enabled")
    is_edited = any(notes) or persons_class(row) or row.en != row.columns.get("source_en")
    return row.columns.get("source") == CORPUS and not is_edited


def _listed_english(row: Name) -> str:
    return row.columns.get("source_en") or row.en


def _by_spelling(names: Sequence[Name], merged: Merged) -> defaultdict[str, dict[str, Name]]:
    """The first name with each Japanese and English. A later one that differs is a conflict."""
    listed: defaultdict[str, dict[str, Name]] = defaultdict(dict)
    for name in names:
        first = listed[normalise(name.ja)].setdefault(_listed_english(name), name)
        if first is name:
            continue
        merged.repeated += 1
        merged.conflicts += [
            f"{name.ja} ({name.en}) is listed again with {key} {value!r}; "
            f"{first.columns.get(key, '')!r} is kept"
            for key, value in name.columns.items()
            if value and value != first.columns.get(key)
        ]
    return listed


def _new_row(name: Name, source: str) -> Name:
    sources = {"source": source, "source_en": name.en, "source_class": persons_class(name)}
    return Name(name.ja, name.en, {**sources, **name.columns})


def _update(row: Name, new: Name, merged: Merged) -> None:
    index = len(merged.rows)
    merged.listed.append(index)
    if new.columns["source"] == CORPUS != row.columns.get("source"):
        merged.rows.append(row)  # What a person listed outranks what the program found.
        return
    columns = {**new.columns, **{key: value for key, value in row.columns.items() if value}}
    given = persons_class(new)
    if not has_edited_class(row):
        predicted = columns.get("predicted_class", "")
        columns |= {"class": given or predicted, "locked": "yes" if given else ""}
    columns |= {key: new.columns[key] for key in ("source", "source_en", "source_class")}
    updated = Name(row.ja, new.en if row.en == row.columns.get("source_en") else row.en, columns)
    merged.rows.append(updated)
    if (updated.en, columns.get("class")) != (row.en, row.columns.get("class")):
        merged.changed[index] = row
    for what, theirs, earlier, ours in (
        ("English", new.en, row.columns.get("source_en"), updated.en),
        ("class", given, row.columns.get("source_class"), columns.get("class")),
        *(
            (key, cell, "", columns[key])
            for key, cell in new.columns.items()
            if key not in _WRITTEN
        ),
    ):
        if theirs not in ("", earlier, ours):
            merged.conflicts.append(
                f"{row.ja} is now listed with the {what} {theirs!r}; "
                f"the dictionary's own {ours!r} is kept"
            )


def _report_homographs(merged: Merged) -> None:
    english: defaultdict[str, list[str]] = defaultdict(list)
    for row in filter(is_enabled, merged.rows):
        english[normalise(row.ja)].append(row.en)
    for ja in dict.fromkeys(normalise(merged.rows[index].ja) for index in merged.added):
        if len(english[ja]) > 1:
            merged.conflicts.append(
                f"{ja} has several entries; the sentence decides: {' | '.join(english[ja])}"
            )
