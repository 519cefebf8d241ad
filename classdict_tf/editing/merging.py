"""The three-way merge of a list of names into a dictionary.

Each row of the list is compared with what the same list gave last time. A change reaches the
dictionary unless a person has edited that cell there.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path

from classdict_tf.corpus.occurrences import Attestation
from classdict_tf.dictionary import rows
from classdict_tf.dictionary.entries import running_english
from classdict_tf.dictionary.rows import COMPUTED, CORPUS
from classdict_tf.editing.edits import KEY
from classdict_tf.editing.importing import IMPORTED_FROM_CORPUS, adopt
from classdict_tf.editing.ledger import DELETED, DROPPED, Ledger, Record
from classdict_tf.editing.old_examples import mask_example
from classdict_tf.editing.verdict import Verdict
from classdict_tf.formats.cell_words import PENDING, YES
from classdict_tf.formats.records import Name
from classdict_tf.text.normalising import normalise

Pair = tuple[str, str]
Suggester = Callable[[Sequence[str]], Sequence[str]]  # It suggests English for each Japanese name.
_SUGGESTION = "suggested_en"
_COLUMN_WORDS = {"ja": "Japanese", "en": "English"}


@dataclass
class Outcome:
    """What the merges of one build did, for its summary."""

    listed: list[Record] = field(default_factory=list)
    added: list[Record] = field(default_factory=list)
    # Each with its row before the change.
    changed: dict[Record, Name] = field(default_factory=dict)
    repeated: int = 0  # How many rows of the list were skipped as duplicates.
    conflicts: list[str] = field(default_factory=list)
    # Listed names that were not added, because a person had deleted them.
    withheld: list[Record] = field(default_factory=list)
    # Extracted names that the corpus no longer has.
    dropped: list[Record] = field(default_factory=list)


@dataclass(eq=False)
class _Listing:
    """One row of a list."""

    name: Name
    cells: dict[str, str]  # The cells that a person wrote, without those that a build computed.
    origin: str  # If the list is a copy of a dictionary, the row's English before it was edited.

    @classmethod
    def of(cls, name: Name) -> "_Listing":
        if name.columns.get("example"):
            name = replace(name, columns=mask_example(dict(name.columns), name.ja))
        cells = {"ja": name.ja, "en": name.en, "class": rows.persons_class(name.columns)}
        is_from_build = "predicted_class" in name.columns
        for column, value in name.columns.items():
            if column in COMPUTED and column != "example" and not is_from_build:
                cells[f"your_{column}"] = value
            elif not (column in COMPUTED and is_from_build or column in ("class", "locked", KEY)):
                cells[column] = value
        cells.pop(_SUGGESTION, None)
        return cls(name, cells, is_from_build and name.columns.get("source_en") or name.en)


def pair_of(ja: str, en: str) -> Pair:
    return normalise(ja), en


def no_suggestions(names: Sequence[str]) -> list[str]:
    return [""] * len(names)


def merge(
    ledger: Ledger,
    names: Sequence[Name],
    source: str,
    outcome: Outcome,
    suggest: Suggester = no_suggestions,
) -> None:
    """Merges `names` into the ledger. `source` is the absolute path of their file, or CORPUS."""
    adopt(ledger, names, source)
    listings = _distinct(names, outcome)
    found = _match_records(ledger, listings, source)
    lacking = [x.name for x in listings if x not in found and not x.name.en]
    asked = [name.ja for name in lacking if not name.columns.get(_SUGGESTION)]
    suggested = dict(zip(asked, suggest(asked) if asked else (), strict=True))
    given = [column for listing in listings[:1] for column in listing.cells]
    ledger.columns = list(dict.fromkeys([*ledger.header(), *given]))
    added = []
    for listing in listings:
        record = found.get(listing)
        if record is None:
            record = _add(ledger, listing, source, suggested)
            added.append(record)
        elif record.absence == DELETED:
            outcome.withheld.append(record)
            continue
        else:
            if record.absence:
                added.append(record)
            record.absence = ""
            _update(record, listing, source, outcome)
        outcome.listed.append(record)
    outcome.added += added
    _report_homographs(ledger, added, outcome)


def drop_extracted(ledger: Ledger, current: Collection[Pair], outcome: Outcome) -> None:
    """Drops the extracted rows that are not in `current`, unless a person has edited them."""
    for record in ledger.present():
        is_extracted = list(record.listed) == [CORPUS] and not record.edited and not record.remark
        if is_extracted and pair_of(record["ja"], record["en"]) not in current:
            record.absence = DROPPED
            outcome.dropped.append(record)


def take_verdict(record: Record, verdict: Verdict) -> None:
    """Writes the classifier's result into the record. A class that a person chose stays."""
    chosen = record["class"] if "class" in record.edited else rows.persons_class(record.cells)
    is_new, record.is_due = not record["predicted_class"], False
    has_example = any(cells.get("example") for cells in record.listed.values())
    record.fill(
        {
            "class": chosen or verdict.word_class,
            "predicted_class": verdict.word_class,
            "confidence": f"{verdict.confidence:.3f}",
            "runner_up": verdict.runner_up,
            "sentences": str(verdict.sentences),
            "example": record["example"] if has_example else " ".join(verdict.example.split()),
            "form": record["form"] or (verdict.form if is_new else ""),
            # Without `locked`, a person's class would look predicted once the classifier agrees.
            "locked": YES if chosen else "",
        }
    )


def take_attestation(record: Record, attestation: Attestation) -> None:
    record.fill(
        {
            "corpus_sentences": str(attestation.sentences),
            "corpus_share": f"{attestation.share:.2f}",
            "corpus_word_share": f"{attestation.word_share:.2f}",
        }
    )


def _distinct(names: Sequence[Name], outcome: Outcome) -> list[_Listing]:
    """Keeps the first row for each pair. A repeat with other cells is reported as a conflict."""
    firsts: dict[Pair, _Listing] = {}
    for listing in map(_Listing.of, names):
        name = listing.name
        first = firsts.setdefault(pair_of(name.ja, name.en), listing)
        if first is not listing:
            outcome.repeated += 1
            outcome.conflicts += [
                f"{name.ja} ({name.en}) is listed again with {key} {value!r}; "
                f"{first.cells.get(key, '')!r} is kept"
                for key, value in listing.cells.items()
                if value and key != "ja" and value != first.cells.get(key)
            ]
    translated = {ja for ja, en in firsts if en}
    return [listing for (ja, en), listing in firsts.items() if en or ja not in translated]


def _match_records(
    ledger: Ledger, listings: Sequence[_Listing], source: str
) -> dict[_Listing, Record]:
    """The record that each row of the list refers to. The most reliable keys are tried first."""
    found: dict[_Listing, Record] = {}

    def listed_pairs(record: Record, *sources: str) -> list[Pair]:
        cells = (record.listed[key] for key in sources if key in record.listed)
        return [(c["ja"], c["en"]) for c in cells]

    key_functions: list[Callable[[Record], Sequence[Sequence[str]]]] = [
        # What this list gave last time; the row as it is; any list's pair; any former pair.
        lambda record: [] if record.absence else listed_pairs(record, source),
        lambda record: [] if record.absence else [(record["ja"], record["en"])],
        lambda record: [(record["ja"], record["en"]), *listed_pairs(record, *record.listed)],
        lambda record: [*record.earlier, (record["ja"], running_english(record.name))],
    ]
    spell = cache(normalise)
    for keys_of in key_functions:
        left = [listing for listing in listings if listing not in found]
        index: defaultdict[Pair, list[Record]] = defaultdict(list)
        used = set(found.values())
        for record in ledger.records if left else ():
            for ja, en in keys_of(record):
                index[spell(ja), en].append(record)
        for listing in left:
            pairs = ((spell(listing.name.ja), en) for en in (listing.name.en, listing.origin))
            records = [record for pair in pairs for record in index.get(pair, ())]
            if free := [record for record in records if record not in used]:
                used.add(found.setdefault(listing, free[0]))
    left = [listing for listing in listings if listing not in found]
    return found | _match_corrections(ledger, left, set(found.values()), source)


def _match_corrections(
    ledger: Ledger, listings: Sequence[_Listing], used: set[Record], source: str
) -> dict[_Listing, Record]:
    """Matches rows whose English is new to the records that they correct.

    A record is corrected only if its English came from the same list, the corpus or a suggestion.
    Otherwise the row is a second entry with the same spelling.
    """
    spellings: defaultdict[str, list[_Listing]] = defaultdict(list)
    for listing in listings:
        spellings[normalise(listing.name.ja)].append(listing)
    same_spelling: defaultdict[str, list[Record]] = defaultdict(list)
    for record in ledger.records if spellings else ():
        spelt = {record["ja"], *(cells["ja"] for cells in record.listed.values())}
        for ja in set(map(normalise, spelt)) & spellings.keys():
            if record.absence != DROPPED:
                same_spelling[ja].append(record)

    corrected: dict[_Listing, Record] = {}
    for ja, (listing, *others) in spellings.items():
        free = [record for record in same_spelling[ja] if record not in used]
        correctable = [r for r in free if source in r.listed] or [
            r for r in free if not r.absence and (_is_only_extracted(r) or rows.is_pending(r.cells))
        ]
        if source == CORPUS or not listing.name.en:  # Such a row never becomes a second entry.
            correctable = correctable or free[:1]
        if len(correctable) == 1 and not others:
            used.add(corrected.setdefault(listing, correctable[0]))
    return corrected


def _is_only_extracted(record: Record) -> bool:
    return bool(record.listed) and set(record.listed) <= {CORPUS, IMPORTED_FROM_CORPUS}


def _add(ledger: Ledger, listing: _Listing, source: str, suggested: dict[str, str]) -> Record:
    name, cells = listing.name, dict(listing.cells)
    if (
        name.columns.get("class")
        and name.columns.get("confidence")
        and "your_confidence" not in cells
    ):
        # The row comes from another dictionary, and keeps the classifier's result from there.
        cells |= {c: v for c, v in name.columns.items() if c in COMPUTED or c == "class"}
    if not name.en:
        english = name.columns.get(_SUGGESTION) or suggested[name.ja]
        cells |= {"en": " ".join(english.split()), "enabled": PENDING}
    given = listing.cells["class"]
    cells |= {"source": Path(source).name, "source_en": cells["en"], "source_class": given}
    record = ledger.add(cells | {"locked": YES if given else ""})
    record.listed[source] = _without_blanks(listing.cells)
    return record


def _without_blanks(cells: dict[str, str]) -> dict[str, str]:
    return {column: value for column, value in cells.items() if value or column == "en"}


def _update(record: Record, listing: _Listing, source: str, outcome: Outcome) -> None:
    """Applies to a record whatever the list has changed since it was last merged."""
    if source == CORPUS and not _is_only_extracted(record):
        return  # A person's list outranks the corpus.
    earlier = record.listed.get(source)
    record.listed[source] = now = _without_blanks(listing.cells)
    if now == earlier:
        return
    before = record.name
    if earlier is None:  # A new list does not bring back English that the row has had before.
        had = {running_english(before), *(en for _, en in record.earlier)}
        origin = listing.origin if listing.origin != now["en"] else ""
        earlier = {"en": now["en"] if now["en"] in had else origin}
    for column, value in listing.cells.items():
        last = earlier.get(column, "")
        if column == "ja" or value == last or column == "en" and not value:
            continue
        is_standard = column == "en" or column in rows.COLUMNS
        may_overwrite = is_standard or record[column] in (last, "")
        if column not in record.edited and may_overwrite:
            _apply_listed_value(record, column, value)
        elif value not in ("", record[column]):
            what = _COLUMN_WORDS.get(column, column)
            outcome.conflicts.append(
                f"{record['ja']} is now listed with the {what} {value!r}; "
                f"the dictionary's own {record[column]!r} is kept"
            )
        if column in ("en", "class"):
            record.cells[f"source_{column}"] = value
    if source != CORPUS:
        record.cells["source"] = Path(source).name
    if (record["en"], record["class"]) != (before.en, before.columns.get("class", "")):
        outcome.changed.setdefault(record, before)


def _apply_listed_value(record: Record, column: str, value: str) -> None:
    if column == "class":
        record.fill({"class": value or record["predicted_class"], "locked": YES if value else ""})
    elif column == "en":
        if value != record["en"]:
            record.rename("en", value)
            record.is_due = True
        if rows.is_pending(record.cells):
            record.cells["enabled"] = ""
    else:
        record.cells[column] = value


def _report_homographs(ledger: Ledger, added: Sequence[Record], outcome: Outcome) -> None:
    english: defaultdict[str, list[str]] = defaultdict(list)
    for record in ledger.present() if added else ():
        if not record["enabled"] or rows.is_enabled(record.name):
            english[normalise(record["ja"])].append(record["en"])
    for ja in dict.fromkeys(normalise(record["ja"]) for record in added):
        if len(english[ja]) > 1:
            outcome.conflicts.append(
                f"{ja} has several entries; the sentence decides: {' | '.join(english[ja])}"
            )
