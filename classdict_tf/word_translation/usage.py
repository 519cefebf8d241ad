"""How a headword is used in ordinary text, where often none of its classes is right.

For example, 持つ is mostly "have", and 見る is often the auxiliary in 食べてみる. Labelled
sentences all have a class, so this must be learnt from a corpus.
"""

import random
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from scipy.sparse import csr_array

from classdict_tf.runtime.arrays import Array
from classdict_tf.text.english import scoring_tokens
from classdict_tf.word_translation.base_forms import Phrases, base_form, base_words, inflections
from classdict_tf.word_translation.examples import Example, Source
from classdict_tf.word_translation.morphemes import Occurrence, spell
from classdict_tf.word_translation.ridge import RidgeClassifier, train_ridge
from classdict_tf.word_translation.vectors import WordVectors

_MOST_PAIRS = 1500  # For one headword. Training time grows with the cube of this number.
# Pseudo-counts that pull the coverage towards 1/2, which is the estimate with no corpus.
_PRIOR_PAIRS = 4
# This many function words after a headword affect its English form: て いる た.
_LONGEST_ENDING = 3
_ENOUGH_SEEN = 10  # A class that was seen this often is offered only in the forms that were seen.
_MOST_FORMS = 5  # The engine is offered only the likeliest forms.


@dataclass(frozen=True)
class Usage:
    classifier: RidgeClassifier | None = None  # Its two classes are "listed" and "none".
    pairs: int = 0  # How many sentence pairs the classifier learnt from.
    # How often each form was seen, by class and by Japanese ending.
    forms: dict[str, dict[str, dict[str, int]]] = field(default_factory=dict)
    spellings: list[str] = field(default_factory=list)  # Of the headword, as `_spelling` gives.

    def coverage(self, occurrences: Sequence[Occurrence], vectors: WordVectors) -> Array:
        """The probability that each occurrence's English is one of the classes."""
        if not self.classifier:
            return np.full(len(occurrences), 0.5)
        estimates = self.classifier.probabilities(occurrences, vectors)[:, 0]
        return (self.pairs * estimates + _PRIOR_PAIRS / 2) / (self.pairs + _PRIOR_PAIRS)

    def count_of(self, english: str) -> int:
        return sum(self.forms.get(english, {}).get("", {}).values())

    def forms_of(self, english: str, occurrence: Occurrence) -> dict[str, float]:
        """A class's forms with their probabilities, the likeliest first.

        Each longer ending refines the estimate from the shorter one, as in an n-gram model.
        """
        by_ending = self.forms.get(english, {})
        seen = by_ending.get("", {})
        forms = dict.fromkeys(seen)
        if sum(seen.values()) < _ENOUGH_SEEN:
            is_verb = occurrence.words[occurrence.end - 1].major == "動詞"
            inflected = inflections(english, "VERB" if is_verb else "NOUN")
            forms |= dict.fromkeys([english, *(inflected or inflections(english, "VERB"))])
        probabilities = dict.fromkeys(forms, 1 / len(forms))
        for counts in filter(None, map(by_ending.get, _endings(occurrence))):
            total = sum(counts.values()) + len(counts)
            probabilities = {
                f: (counts.get(f, 0) + len(counts) * p) / total for f, p in probabilities.items()
            }
        return dict(sorted(probabilities.items(), key=lambda item: -item[1])[:_MOST_FORMS])


def train_usage(
    pairs: Sequence[tuple[Occurrence, str]],
    examples: Sequence[Example],
    classes: Sequence[str],
    vectors: WordVectors,
    seed: int,
) -> Usage:
    """`pairs` are all the headword's occurrences in the corpus, each with its English."""
    occurrences = [o for o, _ in pairs] + [example.occurrence for example in examples]
    spellings = sorted(set(map(_spelling, occurrences)))
    sample = random.Random(seed).sample(pairs, min(len(pairs), _MOST_PAIRS))
    phrases, outcomes = Phrases(classes), ["listed", "none"]
    # Only whole sentences show a form: a memory or a dictionary gives the infinitive.
    sentences = [(e.occurrence, e.en) for e in examples if e.source is Source.LABELLED]
    forms = _count_forms([*sample, *sentences], phrases)
    if not sample:
        return Usage(forms=forms, spellings=spellings)
    labelled = [
        Example(occurrence, "listed" if phrases.find(base_words(en)) else "none", en, Source.CORPUS)
        for occurrence, en in sample
    ]
    no_associations = csr_array((len(vectors.words), 2), dtype=np.float32), np.zeros(2, np.float32)
    classifier, _ = train_ridge(labelled, outcomes, vectors, no_associations)
    return Usage(classifier, len(sample), forms, spellings)


def _spelling(occurrence: Occurrence) -> str:
    """The headword as it is written. A single kana is too common, so the next is added: でた."""
    words, start, end = occurrence
    word = spell(words[start:end])
    return word + spell(words[end:])[:1] if len(word) == 1 and "ぁ" <= word <= "ゖ" else word


def _endings(occurrence: Occurrence) -> list[str]:
    """The function words after the headword: none of them, then one, and so on."""
    endings = [""]
    for word in occurrence.words[occurrence.end : occurrence.end + _LONGEST_ENDING]:
        is_content = word.is_content and word.minor != "非自立可能"
        endings.append(endings[-1] + (word.major if is_content else word.bare_lemma) + " ")
        if is_content:
            break
    return endings


def _count_forms(
    pairs: Sequence[tuple[Occurrence, str]], classes: Phrases
) -> dict[str, dict[str, dict[str, int]]]:
    counts: dict[str, dict[str, Counter[str]]] = defaultdict(lambda: defaultdict(Counter))
    for occurrence, en in pairs:
        tokens = scoring_tokens(en)
        for (start, end), english in classes.find(list(map(base_form, tokens))):
            form = " ".join(tokens[start:end]) if english.islower() else english
            for ending in _endings(occurrence):
                counts[english][ending][form] += 1
    return {english: {e: dict(c) for e, c in table.items()} for english, table in counts.items()}
