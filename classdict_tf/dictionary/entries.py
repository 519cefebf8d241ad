"""One entry of a dictionary, and one mention of it in a sentence."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from classdict_tf.corpus.occurrences import Attestation
from classdict_tf.formats.records import Name
from classdict_tf.names.plausible import find_plausible
from classdict_tf.text.spans import Span

# A name is familiar if two sentences of the corpus translate it as its entry does. The count is
# recovered from a rounded share, so the threshold lies below 2.
_FAMILIAR_SENTENCES = 1.5
_MIN_SENTENCES_TO_DISPUTE = 3  # Fewer do not show how the corpus usually translates a name.
MAJORITY = 0.5  # A translation is the corpus's usual one if it has this share of the sentences.
_ONE_WORD = re.compile(r"\w{1,3}")
_GLOSS = re.compile(r"(?<=\S) \([a-z][^()]*\)$")
_ALTERNATIVES = re.compile(r"(?:, | ?/ ?|; )(?=[a-z]{3})")


@dataclass(frozen=True)
class Entry:
    ja: str
    en: str  # With its article, if it takes one: "the Louvre".
    word_class: str
    form: str = ""  # Selects a stand-in: male, female or plural.
    confidence: float = 1.0  # The probability of `word_class`; 1 if a person chose the class.
    runner_up: str = ""  # The classifier's second choice.
    corpus: Attestation = Attestation(0, 0.0)  # How often the corpus translates `ja` as `en`.
    is_enabled: bool = True
    # A person set `enabled` to yes, so it applies even to an ordinary word.
    is_forced: bool = False
    is_edited: bool = False  # A person wrote its English or its class in the dictionary itself.
    is_extracted: bool = False  # It was found in the corpus, and no person has edited it.
    is_pending: bool = False  # Its English is only a suggestion, so it is not enabled yet.
    is_listed: bool = True  # If not, its English is a guess, and it has the fields below.
    kind: str = ""  # One of kinds.tsv.
    certainty: float = 1.0  # The probability that a translator would write this English.
    variants: frozenset[str] = frozenset()  # Other English that would do; see `variants_of`.
    _used: list[str] = field(default_factory=list, compare=False, repr=False)

    def settle(self, english: str) -> str:
        """A guessed name's English for the rest of its document: the first that is offered."""
        if not self._used:
            self._used.append(english)
        return self._used[0]

    def find_plausible(self, text: str) -> Span | None:
        """Where a translation has a guessed name, in any form that it may take."""
        return find_plausible(self.ja, self.en, self.variants, text)

    @property
    def is_usual(self) -> bool:
        """Whether this is the corpus's usual English, which an engine trained on it would give."""
        return self.corpus.share >= MAJORITY

    @property
    def is_familiar(self) -> bool:
        """Whether the corpus has this translation, so that the engine may need no stand-in."""
        is_attested = self.corpus.sentences * self.corpus.share >= _FAMILIAR_SENTENCES
        return is_attested and not (self.is_edited or self.is_forced)

    @property
    def is_disputed(self) -> bool:
        """Whether the corpus mostly translates this Japanese in other ways."""
        return self.corpus.sentences >= _MIN_SENTENCES_TO_DISPUTE and not (
            self.is_usual or self.is_forced
        )


class Mention(NamedTuple):
    span: Span
    entry: Entry


def running_english(name: Name) -> str:
    """The English to put in a sentence.

    A gloss at the end is dropped, as in "Sasumata (a forked weapon)". Of a term's alternatives, as
    in "pattern, design", the first is taken.
    """
    english = name.en if name.ja.endswith((")", "）")) else _GLOSS.sub("", name.en)
    is_list = english.islower() and _ONE_WORD.fullmatch(name.ja) and len(english.split()) <= 4
    return _ALTERNATIVES.split(english)[0] if is_list else english
