"""Each headword's classes, memory and training examples, from all the sources given."""

import logging
import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from classdict_tf.errors import ClassdictError
from classdict_tf.formats.encodings import read_lines
from classdict_tf.formats.records import Pair, read_pairs
from classdict_tf.settings.words import WordInputs, WordSettings
from classdict_tf.text.english import find_phrase
from classdict_tf.text.japanese import analyse
from classdict_tf.text.normalising import normalise
from classdict_tf.word_translation import collecting
from classdict_tf.word_translation.background import Background
from classdict_tf.word_translation.base_forms import Phrases
from classdict_tf.word_translation.english_headwords import with_english_headwords
from classdict_tf.word_translation.examples import (
    Example,
    Source,
    read_labelled,
    validation_indices,
)
from classdict_tf.word_translation.lexicon import Lexicon, read_lexicon
from classdict_tf.word_translation.memory import Memory, Sense, read_memory
from classdict_tf.word_translation.morphemes import find_loosely

# At most this many classes are added that only the dictionary or the corpus suggests.
_MOST_NEW_CLASSES = 10
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Material:
    """The inputs of training, read into memory."""

    memory: Memory = field(default_factory=dict)
    labelled: dict[str, list[Example]] = field(default_factory=dict)
    corpus: Sequence[Pair] = ()
    lexicon: Lexicon = Lexicon()
    words: Sequence[str] = ()
    ja_text: Sequence[str] = ()
    en_text: Sequence[str] = ()
    held_out: Sequence[Pair] = ()  # Only for measuring an engine.

    @classmethod
    def read(cls, inputs: WordInputs) -> "Material":
        if not (inputs.memory or inputs.examples or inputs.words):
            raise ClassdictError("there are no headwords: give --memory, --examples or --words")
        encoding = inputs.encoding
        words, ja_text, en_text = (
            list(read_lines(path, encoding)) if path else []
            for path in (inputs.words, inputs.ja_text, inputs.en_text)
        )
        return cls(
            memory=read_memory(inputs.memory, encoding) if inputs.memory else {},
            labelled=read_labelled(inputs.examples, encoding) if inputs.examples else {},
            corpus=read_pairs(inputs.corpus, inputs.corpus_en, encoding) if inputs.corpus else [],
            lexicon=read_lexicon(inputs.lexicon, encoding) if inputs.lexicon else Lexicon(),
            words=[word for line in words for word in normalise(line).split()],
            ja_text=ja_text,
            en_text=en_text,
            held_out=read_pairs(inputs.held_out, None, encoding) if inputs.held_out else [],
        )


class Gathered(NamedTuple):
    senses: list[Sense]
    examples: list[Example]

    @property
    def classes(self) -> list[str]:
        """The classes, most frequent first. Those of labelled sentences come before the rest."""
        counts = Counter(
            self.examples[index].english for index in validation_indices(self.examples)
        )
        others = (example.english for example in self.examples)
        return list(dict.fromkeys([*(english for english, _ in counts.most_common()), *others]))


def gather(
    material: Material, settings: WordSettings, threads: int = 0
) -> tuple[dict[str, Gathered], Background]:
    """A headword that no source has an example of is left out, with a warning."""
    headwords = list(dict.fromkeys([*material.memory, *material.labelled, *material.words]))
    labelled = [example for examples in material.labelled.values() for example in examples]
    text = Background.of(headwords, material.corpus, labelled, material.ja_text, material.en_text)
    aligned = collecting.align_headwords(text, settings.seed, threads)
    found = {
        headword: _gather(headword, entry, material, aligned[headword], settings)
        for entry, headword in enumerate(headwords, 1)
    }
    gathered = {headword: value for headword, value in found.items() if value.examples}
    missing = ", ".join(headword for headword in headwords if headword not in gathered)
    if not gathered:
        cure = "give --memory or --examples, or a --corpus that has each word several times"
        raise ClassdictError(f"found no example of {missing or 'any headword'}; {cure}")
    if missing:
        _log.warning("found no example of %s, which will be unknown", missing)
    return gathered, text


def _gather(
    headword: str,
    entry: int,
    material: Material,
    aligned: Sequence[collecting.Aligned],
    settings: WordSettings,
) -> Gathered:
    given = material.memory.get(headword, [])
    labelled = material.labelled.get(headword, [])
    if len(labelled) > settings.max_labelled:
        labelled = random.Random(settings.seed).sample(labelled, settings.max_labelled)
    ids = {sense.id for sense in given}
    spelling = _spellings(headword, given, [e for e in labelled if e.english not in ids])
    given = [replace(sense, english=spelling.get(sense.english, "")) for sense in given]
    labelled = [e._replace(english=spelling.get(e.english, e.english)) for e in labelled]
    labels = list(dict.fromkeys(e.english for e in labelled if e.english not in ids))
    glosses = material.lexicon.translations(headword)
    frequent = collecting.aligned_translations(aligned)
    senses = with_english_headwords(headword, given, [labels, glosses, frequent], material.lexicon)
    by_id = {sense.id: sense.english for sense in senses}
    examples = [e._replace(english=by_id.get(e.english, e.english)) for e in labelled]
    examples += _memory_examples(headword, senses)

    # The paper always adds the dictionary's translations as classes. The default model does so only
    # if there are no labelled sentences.
    own = dict.fromkeys([*labels, *by_id.values()])
    offered = glosses if settings.model == "paper" or not labelled else []
    classes = Phrases([*own, *offered, *([] if own else frequent)])
    pairs = collecting.from_corpus(aligned, classes)
    collected = [example for _, example in pairs]
    phrases = collecting.from_lexicon(headword, material.lexicon, classes)
    collected += random.Random(settings.seed).sample(phrases, len(phrases))
    # These examples are noisy, so they are used only next to labelled ones.
    if labelled and settings.model != "paper":
        collected += collecting.unaligned(aligned, classes)
    counts = Counter(example.english for example in collected if example.english not in own)
    kept = {*own, *(english for english, _ in counts.most_common(_MOST_NEW_CLASSES))}
    seen = {example.occurrence.text: example for example in examples}
    fresh = [
        e for e in collected if e.english in kept and seen.setdefault(e.occurrence.text, e) is e
    ]
    if not senses:
        senses = collecting.build_senses([p for p in pairs if p[1].english in kept], entry)
    return Gathered(senses, [*_distinct(examples), *fresh[: settings.max_collected]])


def _spellings(
    headword: str, senses: Sequence[Sense], labelled: Sequence[Example]
) -> dict[str, str]:
    """One spelling for the labels that differ only in case.

    A spreadsheet may have capitalised any of them. A label keeps its capital, as Diet does for
    国会, only if its headword does not inflect and no label or sentence has it in lower case.
    """
    labels = dict.fromkeys(item.english for items in (senses, labelled) for item in items)
    texts = [*labels, *(item.en for items in (senses, labelled) for item in items)]
    inflects = any(word.conjugation for word in analyse(headword)[-1:])
    chosen: dict[str, str] = {}
    for label in filter(None, labels):
        lower = label.lower()
        seen = (span.of(text) for text in texts for span in find_phrase(lower, text))
        chosen.setdefault(lower, lower if inflects or lower in seen else label)
    return {label: chosen[label.lower()] for label in labels if label}


def _distinct(examples: Sequence[Example]) -> list[Example]:
    """Removes duplicates, which would leak into each other's features and cross-validation."""
    first: dict[tuple[str, int, str], Example] = {}
    for example in examples:
        key = example.occurrence.text, example.occurrence.start, example.english
        first.setdefault(key, example)
    return list(first.values())


def _memory_examples(headword: str, senses: Sequence[Sense]) -> list[Example]:
    examples = []
    for sense in senses:
        if found := find_loosely(headword, sense.ja):
            examples.append(Example(found, sense.english, sense.en, Source.MEMORY))
        else:
            _log.warning("sense %s, %s, lacks its headword %s", sense.id, sense.ja, headword)
    return examples
