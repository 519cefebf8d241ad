"""The stand-ins that carry each word class, and each kind of protected span, through an engine."""

import functools
import itertools
from collections.abc import Iterator, Sequence

from classdict_tf.corpus.cues import classes_of_kinds
from classdict_tf.dictionary.entries import Entry
from classdict_tf.lexicon import read_lexicon
from classdict_tf.lexicon.word_classes import StandIn, WordClass
from classdict_tf.text.english import without_article
from classdict_tf.text.families import DEFAULT_FAMILIES, THINGS, family_of

# Classes with no dictionary. A placeholder is a made-up word that the engine copies through.
PLACEHOLDER, NUMBER, YEAR, TIME, DATE = "(placeholder)", "(number)", "(year)", "(time)", "(date)"
ALWAYS_CARRIED = (PLACEHOLDER, NUMBER, YEAR, TIME, DATE)
# The class of a place whose English has this head word. English says "on" an island and "at" a
# station, and a stand-in of the same kind brings the right word.
HEAD_CLASSES = {
    **{head: f"({head})" for head in ("station", "mountain", "island", "line", "river", "lake")},
    **dict.fromkeys(("mt.", "mount"), "(mountain)"),
}
# Each carries a span whose kind is known without the classifier.
SPAN_CLASSES = (*ALWAYS_CARRIED, *dict.fromkeys(HEAD_CLASSES.values()))
_SPARE_PLACEHOLDERS = ["".join(letters) for letters in itertools.permutations("BFHJKNVW", 3)]


@functools.cache
def candidate_pool() -> dict[str, tuple[StandIn, ...]]:
    """The shipped candidates for each default class, and for each of SPAN_CLASSES."""
    pool: dict[str, tuple[StandIn, ...]] = {}
    for row in read_lexicon("stand_ins.tsv"):
        stand_in = StandIn(row["ja"], row["en"], row["form"])
        pool[row["class"]] = (*pool.get(row["class"], ()), stand_in)
    return pool


def grammatical_form(form: str) -> str:
    """The form that selects a stand-in. Male and unknown both give the default, an empty string."""
    return form if form in ("female", "plural") else ""


class StandIns:
    def __init__(self, classes: Sequence[WordClass]) -> None:
        """Those of SPAN_CLASSES that `classes` lack get the shipped candidates.

        Those of HEAD_CLASSES do not, as they are used only where the engine is known to keep them.
        """
        self._by_class = {name: candidate_pool()[name] for name in ALWAYS_CARRIED}
        self._by_class |= {word_class.name: word_class.stand_ins for word_class in classes}
        self._classes = [c for c in classes if c.name not in SPAN_CLASSES]
        self._families = {c.name: family_of(c) for c in self._classes}

    def family(self, word_class: str) -> str:
        return self._families.get(word_class) or DEFAULT_FAMILIES.get(word_class, THINGS)

    def class_of(self, entry: Entry) -> str:
        """An entry's class. A guess has a default class, which a user's own classes may lack."""
        if entry.is_listed or entry.word_class in self._families:
            return entry.word_class
        return self._classes_of_kinds.get(entry.kind, entry.word_class)

    @functools.cached_property
    def _classes_of_kinds(self) -> dict[str, str]:
        indices = classes_of_kinds(self._classes) if self._classes else {}
        return {kind: self._classes[own[0]].name for kind, own in indices.items() if own}

    def of(self, word_class: str, form: str = "") -> list[StandIn]:
        """The class's stand-ins of this form, best first; other classes', if it has none."""
        own = self._by_class.get(word_class, ())
        fitting = _of_form(own, form)
        if not fitting and grammatical_form(form):
            fitting = [s for name in self._nearest(word_class) for s in self._of(name, form)]
        return fitting or _of_form(own, "") or list(own)

    def of_head(self, english: str) -> Sequence[StandIn]:
        """The stand-ins of a place's own kind, if its English shows one: Mt. Hiei, Awaji Island."""
        words = without_article(english).lower().split()
        heads = [HEAD_CLASSES[word] for word in words[-1:] + words[:1] if word in HEAD_CLASSES]
        return self._by_class.get(heads[0], ()) if heads and len(words) > 1 else ()

    def of_other_classes(self, word_class: str, form: str = "") -> Iterator[StandIn]:
        """Each other class's best stand-in, those of the same family first."""
        for name in self._nearest(word_class):
            yield from self._of(name, form)[:1]

    def of_family(self, family: str) -> list[StandIn]:
        names = (name for name, its_family in self._families.items() if its_family == family)
        return list(dict.fromkeys(s for name in names for s in self._of(name, "")))

    def placeholders(self) -> Iterator[StandIn]:
        """The fitted placeholders, and then more spare ones than any sentence needs."""
        yield from self._by_class[PLACEHOLDER]
        yield from (StandIn(word, word) for word in _SPARE_PLACEHOLDERS)

    def _of(self, word_class: str, form: str) -> list[StandIn]:
        return _of_form(self._by_class[word_class], form)

    def _nearest(self, word_class: str) -> list[str]:
        others = (name for name in self._families if name != word_class)
        return sorted(others, key=lambda name: self._families[name] != self.family(word_class))


def _of_form(stand_ins: Sequence[StandIn], form: str) -> list[StandIn]:
    return [s for s in stand_ins if grammatical_form(s.form) == grammatical_form(form)]
