"""One build of a dictionary: merging names and reviews into it, and classifying what is new."""

import logging
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from classdict_tf.classifier.sightings import rows_that_may_hold
from classdict_tf.corpus.occurrences import Attestation, attest
from classdict_tf.dictionary import rows
from classdict_tf.dictionary.entries import running_english
from classdict_tf.dictionary.policy import is_definition, is_refused
from classdict_tf.editing import importing, merging, reviews
from classdict_tf.editing.edits import some
from classdict_tf.editing.ledger import Record
from classdict_tf.editing.store import Store
from classdict_tf.errors import InputError
from classdict_tf.formats.records import Name, read_examples, read_names
from classdict_tf.formats.skipping import quietly
from classdict_tf.formats.sources import is_zip
from classdict_tf.runtime.files import file_fingerprint
from classdict_tf.settings import Connection
from classdict_tf.text.matching import holding_any
from classdict_tf.text.normalising import normalise
from classdict_tf.text.sentences import Sentences
from classdict_tf.workflow import workdir
from classdict_tf.workflow.classifying import classify
from classdict_tf.workflow.engines import stored_classes, trains_engine
from classdict_tf.workflow.sample import SAMPLE_SETTINGS, is_day_one
from classdict_tf.workflow.suggesting import suggestions
from classdict_tf.workflow.workdir import WorkDir

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Merged:
    """A dictionary's rows, and what a build did to them."""

    rows: list[Name]
    listed: list[int]  # Indices into `rows`.
    added: list[int]
    changed: dict[int, Name]  # With the row as it was.
    repeated: int  # Names that were skipped, as an earlier one is the same.
    conflicts: list[str]


@dataclass(frozen=True)
class Build:
    """What one build did."""

    path: Path
    merged: Merged
    classified: Sequence[int]  # Indices into `merged.rows`.

    def disputed(self) -> list[Name]:
        """The entries classified now that `translate` may leave to the engine."""
        found = (self.merged.rows[index] for index in self.classified)
        return [row for row in found if rows.entry_of(row).is_disputed]

    def refused(self) -> list[Name]:
        """The entries classified now that `translate` will not use."""
        found = (self.merged.rows[index] for index in self.classified)
        return [row for row in found if rows.is_enabled(row) and is_refused(rows.entry_of(row))]

    def least_sure(self) -> list[Name]:
        """The entries classified now that no person has given a class, least confident first."""
        found = (self.merged.rows[index] for index in self.classified)
        unsettled = (row for row in found if not rows.persons_class(row.columns))
        return sorted(unsettled, key=lambda row: rows.number(row.columns, "confidence"))

    def pending(self) -> list[Name]:
        """The new entries whose English is only a suggestion."""
        found = (self.merged.rows[index] for index in self.merged.added)
        return [row for row in found if rows.is_pending(row.columns)]


def read_list(work: WorkDir, path: Path) -> list[Name]:
    """A names file, read with what was given with it."""
    reading = vars(work.reading_of(path))
    names = read_names(path, stored_classes(work), needs_english=False, **reading)
    if not names:
        _log.warning("%s has no names", path)
    return names


class Builder:
    """Makes one build: `take` names and reviews, `classify` what is new, and then `save`."""

    def __init__(
        self, work: WorkDir, path: Path, reclassify: bool, connection: Connection = Connection()
    ) -> None:
        self.work, self.reclassify, self.connection = work, reclassify, connection
        self.store = Store(path, stored_classes(work))
        self.ledger, self.outcome = self.store.ledger, merging.Outcome()
        self.is_dictionary = self.store.has_ledger or "predicted_class" in self.ledger.columns
        self.has_taken_reviews = False
        self._classified: dict[Record, None] = {}
        if self.store.exists and not self.store.has_ledger:
            # `work.root` has the names of the last finished run, which this dictionary came from.
            for earlier in (work.root / workdir.NAMES, SAMPLE_SETTINGS["names"]):
                importing.adopt(self.ledger, _found_names(earlier), rows.CORPUS)

    def take(self, path: Path, names: Sequence[Name]) -> None:
        """Merges the names or the review that were read from `path`."""
        # The sample's names count as the program's own, as the corpus's do.
        source = rows.CORPUS if path == SAMPLE_SETTINGS["names"] else ""
        if reviews.take_list(self.store, path, names, self.outcome, self._suggest, source):
            self.has_taken_reviews = True
            if (copy := str(path.resolve())) in self.ledger.copies:
                self.ledger.copies[copy] = file_fingerprint(path)

    def take_default_names(self) -> None:
        """Merges the remembered --names, or else the names that were found in the corpus."""
        path = self.work.settings.inputs.names
        if self.work.is_gone(path):
            _log.info("  %s is gone, so it adds no names", path)
        elif path:
            self.take(path, read_list(self.work, path))
        elif is_day_one(self.work):
            _log.info("  No --names: all names are guessed; `classdict find_names` lists them")
        elif names := _found_names(self.work / workdir.NAMES):
            merging.merge(self.ledger, names, rows.CORPUS, self.outcome)
        elif not self.ledger.records:
            raise InputError(self.work / workdir.NAMES, "has no names")

    def read_copy(self, path: Path) -> list[Name] | None:
        """A review copy's rows; an empty list if it is unchanged, and None if it is no copy."""
        if self.ledger.copies.get(str(path.resolve())) == file_fingerprint(path):
            return []
        names = read_names(path, stored_classes(self.work), needs_english=False)
        return names if reviews.review_of(self.store, names) else None

    def collect_copies(self, ignored: Path | None = None) -> None:
        """Takes the edits from the review copies that were handed out as tables.

        An xlsx sheet may be an unfinished draft, so it is taken only when it is given as --names.
        """
        for name, content in list(self.ledger.copies.items()):
            if not (path := Path(name)).is_file():
                del self.ledger.copies[name]
            elif file_fingerprint(path) == content or ignored and path == ignored.resolve():
                continue
            elif is_zip(path):
                _log.warning("%s has changed; to take its edits, give it as --names", path)
            elif names := self.read_copy(path):
                self.take(path, names)
            else:
                _log.warning("%s is no longer a copy of the dictionary, so it is left alone", path)
                del self.ledger.copies[name]

    def drop_stale_findings(self) -> None:
        """Drops the unedited rows that came from a corpus or a sample that is no longer in use."""
        work, current = self.work, []
        if not is_day_one(work) or trains_engine(work):
            current = _found_names(work / workdir.NAMES)
            inputs = work.settings.inputs
            if (
                inputs.corpus == SAMPLE_SETTINGS["corpus"]
                or inputs.names == SAMPLE_SETTINGS["names"]
            ):
                current += _found_names(SAMPLE_SETTINGS["names"])
        pairs = {merging.pair_of(name.ja, name.en) for name in current}
        merging.drop_extracted(self.ledger, pairs, self.outcome)

    def classify(self, attests_all: bool = False) -> None:
        """Classifies the rows that need it, and counts their sentences in the corpus.

        `reclassify` covers only the names that this build listed, because the others may have no
        sentence in this text. With `attests_all`, every row's corpus sentences are counted again.
        """
        known = {word_class.name for word_class in stored_classes(self.work)}
        present = [record for record in self.ledger.present() if record["en"]]
        relisted = set(self.outcome.listed) - set(self._classified) if self.reclassify else set()
        due = dict.fromkeys(
            record
            for record in present
            if record.is_due or record in relisted or record["predicted_class"] not in known
        )
        attested = [r for r in present if attests_all or r in due or not r["corpus_sentences"]]
        if not attested:
            return
        longer = holding_any((r["ja"] for r in attested), (r["ja"] for r in present))
        if due:
            verdicts = classify(self.work, [r.name for r in due], longer, self.connection)
            for record, verdict in zip(due, verdicts, strict=True):
                merging.take_verdict(record, verdict)
        found = _attestations(self.work, [record.name for record in attested], longer)
        for record, attestation in zip(attested, found, strict=True):
            merging.take_attestation(record, attestation)
        self._classified |= due

    def save(self, delimiter: str = "") -> Build:
        self.store.save(delimiter)
        build, outcome = self.result(self.store.path), self.outcome
        if dropped := outcome.dropped:
            cause = "that the corpus no longer gives, and that nobody had edited"
            _log.warning("  Dropped %d rows %s: %s", len(dropped), cause, some(dropped))
            _log.warning("  They are all listed in %s", self.store.note_removal(dropped, "dropped"))
        if outcome.withheld:
            cure = "to have one again, type it into the dictionary"
            _log.info("  Left out, as they were deleted: %s; %s", some(outcome.withheld), cure)
        _warn_of_unused(build)
        unchanged = set(outcome.listed) - set(outcome.added) - set(outcome.changed)
        _log.info(
            "  %d entries: %d added, %d changed, %d listed ones unchanged, %d repeats skipped",
            *(len(build.merged.rows), len(outcome.added), len(outcome.changed)),
            *(len(unchanged), outcome.repeated),
        )
        return build

    def result(self, path: Path) -> Build:
        outcome = self.outcome
        index = {record: number for number, record in enumerate(self.ledger.present())}

        def indices(records: Sequence[Record]) -> list[int]:
            return [index[record] for record in dict.fromkeys(records) if record in index]

        changed = {index[record]: old for record, old in outcome.changed.items() if record in index}
        merged = Merged(
            self.ledger.names(),
            indices(outcome.listed),
            indices(outcome.added),
            changed,
            outcome.repeated,
            outcome.conflicts,
        )
        return Build(path, merged, sorted(indices(list(self._classified))))

    def _suggest(self, names: Sequence[str]) -> list[str]:
        return suggestions(self.work, names)


def _warn_of_unused(build: Build) -> None:
    if refused := some([row.ja for row in build.refused()]):
        cure = "teach them with `classdict word_train`: see docs/word_translation.md"
        _log.warning("  Not used, as they are verbs or common words: %s; %s", refused, cure)
    enabled = filter(rows.is_enabled, (build.merged.rows[index] for index in build.classified))
    if defined := some([row.ja for row in enabled if is_definition(rows.entry_of(row))]):
        cure = "shorten it, or write yes under enabled"
        _log.warning("  Not used, as their English is a definition: %s; %s", defined, cure)


def _found_names(path: Path) -> list[Name]:
    with quietly():
        return read_names(path) if path.exists() else []


def _attestations(work: WorkDir, names: Sequence[Name], longer: Sequence[str]) -> list[Attestation]:
    """How the corpus translates each name.

    The labelled examples are not counted, because the built-in engine was trained without them.
    """
    if is_day_one(work):  # The sample says nothing about the user's engine.
        return [Attestation(0, 0.0)] * len(names)
    ja, en = (Sentences.load(work / workdir.TOKENS / side) for side in ("ja", "en"))
    examples = read_examples(work / workdir.EXAMPLES) if trains_engine(work) else []
    withheld = Counter(normalise(example.name_ja) for example in examples)
    searched = rows_that_may_hold(ja, (normalise(name.ja) for name in names))
    if len(searched) < len(ja) / 2:  # Otherwise copying them would save no time.
        ja, en = ja.take(searched), en.take(searched)
    found = attest(ja, en, [(name.ja, running_english(name)) for name in names], longer)
    return [
        seen._replace(sentences=max(seen.sentences - withheld[normalise(name.ja)], 0))
        for name, seen in zip(names, found, strict=True)
    ]
