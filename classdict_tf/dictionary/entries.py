"""One entry of a dictionary, and one mention of it in a sentence."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from classdict_tf.corpus.occurrences import Attestation
from classdict_tf.formats.records import Name
from classdict_tf.text.spans import Span

_FAMILIAR_SENTENCES = 1.5  # That translate a name as its entry does; shares are rounded.
_TELLING_SENTENCES = 3  # Fewer say nothing of how the corpus usually translates a name.
_GLOSS = re.compile(r"(?<=\S) \([a-z].* .*\)$")


@dataclass(frozen=True)
class Entry:
    ja: str
    en: str  # With its article, if it takes one: "the Louvre".
    word_class: str
    form: str = ""  # Selects a stand-in: male, female or plural.
    confidence: float = 1.0  # In `word_class`. It is 1 if a person chose the class.
    runner_up: str = ""  # The classifier's second choice.
    corpus: Attestation = Attestation(0, 0.0)
    is_enabled: bool = True
    is_forced: bool = False  # A person switched it on, so it applies even to an ordinary word.
    is_edited: bool = False  # A person wrote its English or its class in the dictionary itself.
    is_extracted: bool = False  # The program found it in the corpus, and no person has touched it.

    @property
    def is_usual(self) -> bool:
        """Whether an engine will probably give this English unasked."""
        return self.corpus.share >= 0.5

    @property
    def is_familiar(self) -> bool:
        """Whether the corpus has it, so that the engine may need no stand-in."""
        is_attested = self.corpus.sentences * self.corpus.share >= _FAMILIAR_SENTENCES
        return is_attested and not (self.is_edited or self.is_forced)

    @property
    def is_disputed(self) -> bool:
        """Whether the corpus mostly translates this Japanese in other ways."""
        return self.corpus.sentences >= _TELLING_SENTENCES and not (self.is_usual or self.is_forced)


class Mention(NamedTuple):
    span: Span
    entry: Entry


def running_english(name: Name) -> str:
    """The English for a sentence, without a closing gloss: "Sasumata (a forked weapon)"."""
    return name.en if name.ja.endswith((")", "）")) else _GLOSS.sub("", name.en)
