"""Compounds that do not mean what their parts do: 伊勢海老 is a spiny lobster, and not Ise."""

import functools
from collections.abc import Sequence

from classdict_tf.names.gazetteer import open_gazetteer, without_note
from classdict_tf.text.english import without_article
from classdict_tf.text.japanese import Morpheme
from classdict_tf.text.matching import Words
from classdict_tf.text.name_words import ADJECTIVES
from classdict_tf.text.sounds import spelling
from classdict_tf.text.spans import Span

_STEM = 4  # Words that start with so many of the same letters are taken to be related.


def is_in_unrelated_compound(english: str, words: Words, span: Span) -> bool:
    """Whether the spelling and a noun beside it make a word that JMdict glosses without it."""
    written = span.of(words.text)
    compounds = [noun + written for noun in _common_nouns(words.before(span)[-1:])]
    compounds += [written + noun for noun in _common_nouns(words.after(span)[:1])]
    touching = (compound for compound in compounds if compound in words.text)
    return any(_is_unrelated(compound, written, english) for compound in touching)


def _common_nouns(words: Sequence[Morpheme]) -> list[str]:
    return [word.surface for word in words if word.tag.startswith("名詞-普通名詞")]


@functools.lru_cache(maxsize=1 << 16)
def _is_unrelated(compound: str, part: str, english: str) -> bool:
    """The part's usual English counts as well as the entry's, which may be a house style."""
    gazetteer = open_gazetteer()
    if not (senses := gazetteer.words(compound)):
        return False
    meaning = spelling(" ".join(gloss for sense in senses for gloss in sense.glosses))
    own = [without_article(english)]
    own += [without_note(gloss) for sense in gazetteer.words(part)[:1] for gloss in sense.glosses]
    own += [adjective for name in own for adjective in ADJECTIVES.get(name, ())]
    return not any(spelling(word)[:_STEM] in meaning for name in own for word in name.split())
