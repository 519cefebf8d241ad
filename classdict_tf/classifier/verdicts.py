"""One class for each name, from all its sentences."""

import random
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np
from scipy.special import softmax

from classdict_tf.arrays import Array, offsets_of
from classdict_tf.classifier.classifier import Classifier
from classdict_tf.classifier.contexts import Context
from classdict_tf.classifier.meaning import Meaning, guess_form
from classdict_tf.corpus.records import Name
from classdict_tf.dictionary.merging import Verdict
from classdict_tf.parallel import progress
from classdict_tf.text.japanese import MAX_CHARACTERS
from classdict_tf.text.matching import NameMatcher
from classdict_tf.text.normalising import normalise
from classdict_tf.text.spans import Span

Predict = Callable[[Sequence[Context]], Array]
_MAX_SENTENCES = 50  # Read for one name: a random sample, if it has more.
_REACH = 200  # Characters kept on each side of a name.


@dataclass
class _Sightings:
    count: int = 0
    sample: list[tuple[str, Span]] = field(default_factory=list)
    chance: random.Random | None = None

    def add(self, line: str, span: Span) -> None:
        self.count += 1
        start = max(span.start - _REACH, 0)
        sighting = line[start : span.end + _REACH], Span(span.start - start, span.end - start)
        if self.count <= _MAX_SENTENCES:
            self.sample.append(sighting)
            return
        self.chance = self.chance or random.Random(0)
        if (place := self.chance.randrange(self.count)) < _MAX_SENTENCES:
            self.sample[place] = sighting


def classify_names(
    classifier: Classifier,
    names: Sequence[Name],
    text: Iterable[str],
    predict: Predict | None = None,
) -> list[Verdict]:
    """Reads `text` once. A name that it lacks is judged on its own.

    `predict` takes the place of the classifier's own, to ask a server.
    """
    sightings = {normalise(name.ja): _Sightings() for name in names}
    matcher = NameMatcher(sightings)
    for line in progress(text, "reading text"):
        for start in range(0, len(line), MAX_CHARACTERS // 20):
            part = line[start : start + MAX_CHARACTERS // 20]
            for spelling, span in {match.name: match.span for match in matcher.find(part)}.items():
                sightings[spelling].add(part, span)

    found = [sightings[normalise(name.ja)] for name in names]
    groups = [
        [Context.of(line, span, name.en) for line, span in seen.sample]
        or [Context.alone(name.ja, name.en)]
        for name, seen in zip(progress(names, "classifying", len(names)), found, strict=True)
    ]
    probabilities = (predict or classifier.predict)(
        [context for group in groups for context in group]
    )
    odds = np.log(np.maximum(probabilities, 1e-9))
    firsts = offsets_of([len(group) for group in groups])
    meaning = Meaning(classifier.classes, classifier.embeddings)
    verdicts = []
    for name, seen, start, end in zip(names, found, firsts, firsts[1:], strict=False):
        pooled = odds[start:end].mean(axis=0)
        if classifier.settings.model != "paper":
            pooled = pooled + meaning.log_odds(name.ja, name.en)
        best, second = np.argsort(-pooled, kind="stable")[:2]
        example = seen.sample[odds[start:end, best].argmax()][0] if seen.sample else ""
        verdicts.append(
            Verdict(
                word_class=classifier.classes[best].name,
                confidence=float(softmax(pooled)[best]),
                runner_up=classifier.classes[second].name,
                sentences=seen.count,
                example=" ".join(example.split()),
                form=guess_form(name.ja),
            )
        )
    return verdicts
