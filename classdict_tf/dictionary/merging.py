"""Merging a list of names into a dictionary, three ways.

What the list says now is compared with what it said last. A change reaches the row unless a person
has written that cell.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from pathlib import Path

from classdict_tf.corpus.occurrences import Attestation
from classdict_tf.dictionary import rows
from classdict_tf.dictionary.edits import KEY, unconfirmed
from classdict_tf.dictionary.entries import running_english
from classdict_tf.dictionary.ledger import DELETED, DROPPED, Ledger, Record
from classdict_tf.dictionary.rows import COMPUTED, CORPUS
from classdict_tf.dictionary.verdict import Verdict
from classdict_tf.formats.cell_words import PENDING, YES
from classdict_tf.formats.records import Name
from classdict_tf.text.normalising import normalise

Pair = tuple[str, str]
Suggester = Callable[[Sequence[str]], Sequence[str]]  # English for some Japanese names.
_SUGGESTION = "suggested_en"
_WORDS = {"ja": "Japanese", "en": "English"}


@dataclass
class Outcome:
    """What a build's merges did."""

    listed: list[Record] = field(default_factory=list)
    added: list[Record] = field(default_factory=list)
    changed: dict[Record, Name] = field(default_factory=dict)  # With the row as it was.
    repeated: int = 0  # Names that were skipped, as an earlier one is the same.
    conflicts: list[str] = field(default_factory=list)
    deleted: list[Record] = field(default_factory=list)  # By a person, since the last build.
    withheld: list[Record] = field(default_factory=list)  # Listed, but deleted by a person.
    dropped: list[Record] = field(default_factory=list)


@dataclass(eq=False)
class _Listing:
    """One row of a list."""

    name: Name
    cells: dict[str, str]  # What a person says in it.
    origin: str  # Its English before a person changed it, if the list is a dictionary's copy.

    @classmethod
    def of(cls, name: Name) -> "_Listing":
        cells = {"ja": name.ja, "en": name.en, "class": rows.persons_class(name.columns)}
        is_programs = "predicted_class" in name.columns
        for column, value in name.columns.items():
            if column in COMPUTED and column != "example" and not is_programs:
                cells[f"your_{column}"] = value
            elif not (column in COMPUTED and is_programs or column in ("class", "locked", KEY)):
                cells[column] = value
        cells.pop(_SUGGESTION, None)
        return cls(name, cells, is_programs and name.columns.get("source_en") or name.en)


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
    """`source` is the absolute path of the file that lists `names`, or CORPUS."""
    listings = _distinct(names, outcome)
    found = _find(ledger, listings, source)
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
            added += [record] * bool(record.absence)
            record.absence = ""
            _update(record, listing, source, outcome)
        outcome.listed.append(record)
    outcome.added += added
    _report_homographs(ledger, added, outcome)


def confirm_extracted(ledger: Ledger, names: Sequence[Name]) -> None:
    """For a dictionary that had no ledger: notes which rows are still as the corpus gave them."""
    pairs = {pair_of(name.ja, name.en) for name in names}
    for record in ledger.records:
        said = record.listed.get(unconfirmed(CORPUS))
        if said and pair_of(said["ja"], said["en"]) in pairs:
            record.listed[CORPUS] = record.listed.pop(unconfirmed(CORPUS))


def drop_extracted(ledger: Ledger, current: Collection[Pair], outcome: Outcome) -> None:
    """Drops the corpus's findings that it no longer gives, and that no person has touched."""
    for record in ledger.present():
        is_finding = list(record.listed) == [CORPUS] and not record.edited and not record.remark
        if is_finding and pair_of(record["ja"], record["en"]) not in current:
            record.absence = DROPPED
            outcome.dropped.append(record)


def take_verdict(record: Record, verdict: Verdict) -> None:
    chosen = record["class"] if "class" in record.edited else rows.persons_class(record.cells)
    is_new, record.is_due = not record["predicted_class"], False
    has_example = any(said.get("example") for said in record.listed.values())
    record.fill(
        {
            "class": chosen or verdict.word_class,
            "predicted_class": verdict.word_class,
            "confidence": f"{verdict.confidence:.3f}",
            "runner_up": verdict.runner_up,
            "sentences": str(verdict.sentences),
            "example": record["example"] if has_example else " ".join(verdict.example.split()),
            "form": record["form"] or verdict.form * is_new,
            # Without the mark, a person's class would be lost once the classifier agrees with it.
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
    """The first name with each Japanese and English. A later one that differs is a conflict."""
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


def _find(ledger: Ledger, listings: Sequence[_Listing], source: str) -> dict[_Listing, Record]:
    """The row that each listing means, by the surest sign first."""
    found: dict[_Listing, Record] = {}
    label = unconfirmed(_label(source))

    def said(record: Record, *sources: str) -> list[Pair]:
        cells = (record.listed[key] for key in sources if key in record.listed)
        return [(c["ja"], c["en"]) for c in cells]

    signs: list[Callable[[Record], Sequence[Sequence[str]]]] = [
        lambda record: said(record, source, label) * (not record.absence),
        lambda record: [(record["ja"], record["en"])] * (not record.absence),
        lambda record: [(record["ja"], record["en"]), *said(record, *record.listed)],
        lambda record: [*record.earlier, (record["ja"], running_english(record.name))],
    ]
    spell = cache(normalise)
    for sign in signs:
        left = [listing for listing in listings if listing not in found]
        index: defaultdict[Pair, list[Record]] = defaultdict(list)
        used = set(found.values())
        for record in ledger.records if left else ():
            for ja, en in sign(record):
                index[spell(ja), en].append(record)
        for listing in left:
            pairs = ((spell(listing.name.ja), en) for en in (listing.name.en, listing.origin))
            records = [record for pair in pairs for record in index.get(pair, ())]
            if free := [record for record in records if record not in used]:
                used.add(found.setdefault(listing, free[0]))
    # A file of the same name is the same file only if it shares a row with the earlier one.
    is_same_file = any(label in record.listed for record in found.values())
    own = {source, label} if is_same_file else {source}
    if is_same_file or source == CORPUS:
        # A row whose Japanese was corrected before there was a ledger is known by its English.
        used = set(found.values())
        strays = {
            r["source_en"]: r for r in ledger.present() if label in r.listed and r not in used
        }
        for listing in listings:
            if listing not in found and (stray := strays.pop(listing.name.en, None)):
                found[listing] = stray
                stray.edit({"ja": stray["ja"]})
    return found | _corrected(ledger, [x for x in listings if x not in found], found, source, own)


def _corrected(
    ledger: Ledger,
    listings: Sequence[_Listing],
    found: dict[_Listing, Record],
    source: str,
    own: set[str],
) -> dict[_Listing, Record]:
    """New English corrects a row if the same list, or only the program, gave the row's own."""
    spellings: defaultdict[str, list[_Listing]] = defaultdict(list)
    for listing in listings:
        spellings[normalise(listing.name.ja)].append(listing)
    rivals: defaultdict[str, list[Record]] = defaultdict(list)
    for record in ledger.records if spellings else ():
        spelt = {record["ja"], *(said["ja"] for said in record.listed.values())}
        for ja in set(map(normalise, spelt)) & spellings.keys():
            rivals[ja] += [record] * (record.absence != DROPPED)

    used = set(found.values())
    corrected: dict[_Listing, Record] = {}
    for ja, (listing, *others) in spellings.items():
        free = [record for record in rivals[ja] if record not in used]
        open_to_it = [r for r in free if own & r.listed.keys()] or [
            r for r in free if not r.absence and (_is_found(r) or rows.is_pending(r.cells))
        ]
        if source == CORPUS or not listing.name.en:  # It adds nothing to a name that is there.
            open_to_it = open_to_it or free[:1]
        if len(open_to_it) == 1 and not others:
            used.add(corrected.setdefault(listing, open_to_it[0]))
    return corrected


def _is_found(record: Record) -> bool:
    return bool(record.listed) and set(record.listed) <= {CORPUS, unconfirmed(CORPUS)}


@lru_cache(maxsize=16)
def _label(source: str) -> str:
    return source if source == CORPUS else Path(source).name


def _add(ledger: Ledger, listing: _Listing, source: str, suggested: dict[str, str]) -> Record:
    name, cells = listing.name, dict(listing.cells)
    if (
        name.columns.get("class")
        and name.columns.get("confidence")
        and "your_confidence" not in cells
    ):
        # It comes from a dictionary, and keeps the verdict that it had there.
        cells |= {c: v for c, v in name.columns.items() if c in COMPUTED or c == "class"}
    if not name.en:
        english = name.columns.get(_SUGGESTION) or suggested[name.ja]
        cells |= {"en": " ".join(english.split()), "enabled": PENDING}
    given = listing.cells["class"]
    cells |= {"source": _label(source), "source_en": cells["en"], "source_class": given}
    record = ledger.add(cells | {"locked": YES if given else ""})
    record.listed[source] = _filled(listing.cells)
    return record


def _filled(cells: dict[str, str]) -> dict[str, str]:
    return {column: value for column, value in cells.items() if value or column == "en"}


def _update(record: Record, listing: _Listing, source: str, outcome: Outcome) -> None:
    if source == CORPUS and not _is_found(record):
        return  # What a person listed outranks what the program found.
    earlier = record.listed.pop(unconfirmed(_label(source)), None)
    earlier = record.listed.get(source, earlier)
    record.listed[source] = said = _filled(listing.cells)
    if said == earlier:
        return
    before = record.name
    if earlier is None:  # English that the row has had is no news.
        had = {running_english(before), *(en for _, en in record.earlier)}
        earlier = {
            "en": said["en"]
            if said["en"] in had
            else listing.origin * (listing.origin != said["en"])
        }
    for column, value in listing.cells.items():
        last = earlier.get(column, "")
        if column == "ja" or value == last or column == "en" and not value:
            continue
        is_own = column in ("en", "class") or record[column] in (last, "") or column in rows.COLUMNS
        if column not in record.edited and is_own:
            _follow(record, column, value)
        elif value not in ("", record[column]):
            outcome.conflicts.append(
                f"{record['ja']} is now listed with the {_WORDS.get(column, column)} {value!r}; "
                f"the dictionary's own {record[column]!r} is kept"
            )
        if column in ("en", "class"):
            record.cells[f"source_{column}"] = value
    if source != CORPUS:
        record.cells["source"] = _label(source)
    if (record["en"], record["class"]) != (before.en, before.columns.get("class", "")):
        outcome.changed.setdefault(record, before)


def _follow(record: Record, column: str, value: str) -> None:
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
