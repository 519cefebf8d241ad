"""The shipped seeds as training examples, for any list of word classes."""

import random
import string
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from classdict_tf.classifier import unidic
from classdict_tf.classifier.contexts import Context, plain_english
from classdict_tf.corpus.cues import classes_of_kinds
from classdict_tf.lexicon.kinds import Cue, final_cue, kinds, seed_names, seed_sentences
from classdict_tf.lexicon.word_classes import WordClass
from classdict_tf.names.romanising import romanise
from classdict_tf.text.japanese import analyse
from classdict_tf.text.normalising import normalise
from classdict_tf.text.spans import Span

_NAMES_PER_CUE = 4  # Made-up names. With fewer, the model learns their stems instead of the cue.
_NAMES_PER_OWN_CUE = 25  # A cue that the user adds has no real seed names, so it needs more.
_PLACEHOLDER = "田中"  # It fills a seed sentence's gap, so that MeCab sees a whole sentence.
# How many names of each kind are drawn from UniDic, or put together from its words.
_DRAWN = {
    "surname": (unidic.SURNAME, 300),
    "given_name": (unidic.GIVEN_NAME, 200),
    # UniDic has one tag for both.
    "foreign_surname": (unidic.FOREIGN_NAME, 200),
    "foreign_given_name": (unidic.FOREIGN_NAME, 100),
    "town": (unidic.PLACE, 400),
    "country": (unidic.COUNTRY, 100),
}
# The seeds list few full names and addresses, and real text has many, so these are put together.
_FULL_NAMES = 1400
_ADDRESSES = 120
_MODEL_NUMBERS = 60
# People's English varies: they often leave a cue untranslated, and write a dish with no capital.
_ROMANISED_SHARE = 0.25
_LOWER_CASE_SHARE_OF_COMMON_WORDS, _LOWER_CASE_SHARE = 0.6, 0.02
_DIVISIONS = [("県", "市"), ("郡", "町"), ("市", "区"), ("市", ""), ("区", ""), ("州", "")]


class NameExample(NamedTuple):
    ja: str
    en: str
    classes: tuple[int, ...]  # The name belongs to one of these.
    form: str | None = ""  # None if it is not known.
    is_real: bool = False  # A listed name, and not a made-up one: only such names calibrate.


class SentenceExample(NamedTuple):
    context: Context
    word_class: int
    group: str  # Near-duplicates share it, and are held out together.


class Seeds(NamedTuple):
    names: list[NameExample]
    sentences: list[SentenceExample]

    def without(self, names: Iterable[str]) -> "Seeds":
        """The seeds without these names, so that they can be evaluated as unseen."""
        hidden = {normalise(name).replace(" ", "") for name in names}
        return self._replace(names=[n for n in self.names if n.ja.replace(" ", "") not in hidden])


def seeds_for(classes: Sequence[WordClass], seed: int) -> Seeds:
    kind_classes = {kind: tuple(found) for kind, found in classes_of_kinds(classes).items()}
    names = _Names(classes, kind_classes, random.Random(seed))
    examples = [*names.listed(), *names.drawn(), *names.with_cues()]
    examples += [*names.model_numbers(), *names.stand_ins()]
    sentences = []
    for sentence in seed_sentences():
        span = Span(len(sentence.before), len(sentence.before) + len(_PLACEHOLDER))
        context = Context.of(sentence.before + _PLACEHOLDER + sentence.after, span, "")
        suited = sorted({index for kind in sentence.kinds for index in kind_classes[kind]})
        sentences += [SentenceExample(context, index, sentence.group) for index in suited]
    return Seeds([example for example in examples if example.classes], sentences)


class _Names:
    """Makes the examples of names. `kind_classes` has the classes that learn from each kind."""

    def __init__(
        self,
        classes: Sequence[WordClass],
        kind_classes: dict[str, tuple[int, ...]],
        generator: random.Random,
    ) -> None:
        self._classes, self._kind_classes, self._random = classes, kind_classes, generator
        self._cue_classes: dict[str, tuple[int, ...]] = {}  # The classes that list each cue.
        for index, word_class in enumerate(classes):
            for cue in word_class.cues:
                self._cue_classes[cue] = (*self._cue_classes.get(cue, ()), index)
        self._listed: dict[str, list[str]] = {}
        for name in seed_names():
            self._listed.setdefault(name.kind, []).append(name.ja)

    def listed(self) -> Iterator[NameExample]:
        """The seed names. Each has its kind's class, unless another class lists its final cue."""
        own_cues = {kind.name: {cue.ja for cue in kind.cues} for kind in kinds().values()}
        for ja, kind, form in seed_names():
            cue, of_kind = final_cue(ja), self._kind_classes[kind]
            classes = self._cue_classes.get(cue, of_kind) if cue in own_cues[kind] else of_kind
            english = self._cased(_romanised(ja), kind)
            yield NameExample(normalise(ja), english, classes, form, is_real=True)

    def drawn(self) -> Iterator[NameExample]:
        """People and places from UniDic, which knows many more than the seeds, but no genders."""
        for kind, (tag, count) in _DRAWN.items():
            for ja in self._random.sample(unidic.nouns_likeliest(tag), count):
                yield self._example(ja, kind, None if kind.endswith("given_name") else "")
        given = [name for name in seed_names() if name.kind.endswith("given_name")]
        for number in range(_FULL_NAMES):
            ja, kind, form = self._random.choice(given)
            is_rare = number % 2  # Half have a given name that is no seed.
            if kind == "given_name":
                first = self._noun(unidic.GIVEN_NAME) if is_rare else ja
                surname = self._any("surname") if number % 3 else self._noun(unidic.SURNAME)
                yield self._example(surname + first, "full_name", None if is_rare else form)
            else:
                first = self._noun(unidic.FOREIGN_NAME) if is_rare else ja
                full = f"{first}・{self._noun(unidic.FOREIGN_NAME)}"
                yield self._example(full, "foreign_full_name", None if is_rare else form)

        for _ in range(_ADDRESSES):
            larger, smaller = self._random.choice(_DIVISIONS)
            ja = f"{self._any('town')}{larger}{self._noun(unidic.PLACE)}{smaller}"
            yield self._example(ja, "town", "")

    def model_numbers(self) -> Iterator[NameExample]:
        """Made-up products such as KX-250. Without them, any capitals would be an organisation."""
        choice, capitals = self._random.choice, string.ascii_uppercase
        for _ in range(_MODEL_NUMBERS):
            letters = "".join(self._random.choices(capitals, k=choice([1, 2, 3])))
            number = self._random.randrange(choice([100, 1000, 10_000]))
            name = f"{letters}{choice(['', '-'])}{number}{choice(['', '', choice(capitals)])}"
            yield NameExample(name, name, self._kind_classes["product"])

    def with_cues(self) -> Iterator[NameExample]:
        """Made-up names that hold each cue, after stems that say nothing of the class."""
        known = set()
        for kind in kinds().values():
            for cue in kind.cues:
                known.add(cue.ja)
                classes = self._cue_classes.get(cue.ja, self._kind_classes[kind.name])
                for _ in range(_NAMES_PER_CUE):
                    ja, en = self._around(cue)
                    form = None if kind.family == "person" or kind.name == "family" else ""
                    yield NameExample(ja, self._english(ja, en, kind.name), classes, form)
        for word, classes in self._cue_classes.items():
            cue = Cue("", word.title(), False) if word.isascii() else Cue(word, "", False)
            if word not in known:
                for _ in range(_NAMES_PER_CUE if word.isascii() else _NAMES_PER_OWN_CUE):
                    yield NameExample(*self._around(cue), classes)

    def stand_ins(self) -> Iterator[NameExample]:
        for index, word_class in enumerate(self._classes):
            for stand_in in word_class.stand_ins:
                names = normalise(stand_in.ja), plain_english(stand_in.en)
                form = "" if stand_in.form == "male" else stand_in.form
                yield NameExample(*names, (index,), form)

    def _example(self, ja: str, kind: str, form: str | None) -> NameExample:
        english = self._cased(_romanised(ja), kind)
        return NameExample(normalise(ja), english, self._kind_classes[kind], form)

    def _around(self, cue: Cue) -> tuple[str, str]:
        stem = self._stem()
        ja = cue.ja + stem if cue.is_prefix else stem + cue.ja
        rest = romanise(analyse(stem))
        return normalise(ja), cue.around(rest) if cue.en else romanise(analyse(ja))

    def _stem(self) -> str:
        tags = [unidic.PLACE, unidic.SURNAME, unidic.FOREIGN_NAME, *[unidic.COMMON_NOUN] * 2]
        stem = self._noun(self._random.choice(tags))
        return self._random.choice(["", "", "", self._any("town"), self._any("country")]) + stem

    def _noun(self, tag: int) -> str:
        return self._random.choice(unidic.nouns_likeliest(tag))

    def _any(self, kind: str) -> str:
        return self._random.choice(self._listed[kind])

    def _english(self, ja: str, english: str, kind: str) -> str:
        """The English of a name with a cue, varied at random as people vary it."""
        is_romanised = self._random.random() < _ROMANISED_SHARE
        return self._cased(_romanised(ja) if is_romanised else english, kind)

    def _cased(self, english: str, kind: str) -> str:
        is_common_word = kinds()[kind].is_lower_case
        lower_share = _LOWER_CASE_SHARE_OF_COMMON_WORDS if is_common_word else _LOWER_CASE_SHARE
        return english.lower() if self._random.random() < lower_share else english


def _romanised(ja: str) -> str:
    # Without spaces, MeCab leaves ・ inside an unknown word.
    return romanise(analyse(ja.replace("・", " ・ ")))
