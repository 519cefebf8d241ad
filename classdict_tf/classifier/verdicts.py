"""One class for each name, from all its sentences."""

from collections.abc import Callable, Iterable, Sequence

import numpy as np
from scipy.special import softmax

from classdict_tf.arrays import Array, offsets_of
from classdict_tf.classifier.classifier import Classifier
from classdict_tf.classifier.contexts import Context, plain_english
from classdict_tf.classifier.meaning import guess_form
from classdict_tf.classifier.pooling import log_odds, pool
from classdict_tf.classifier.sightings import Sightings
from classdict_tf.dictionary.entries import running_english
from classdict_tf.dictionary.verdict import Verdict
from classdict_tf.formats.records import Name
from classdict_tf.parallel import chunks, progress

Predict = Callable[[Sequence[Context]], Array]
_NAMES_PER_JOB = 4096


def classify_names(
    classifier: Classifier,
    names: Sequence[Name],
    sightings: Sequence[Sightings],
    predict: Predict | None = None,
) -> Iterable[Verdict]:
    """A name with no sentence is judged on its own.

    `predict` takes the place of the classifier's own, to ask a server.
    """
    jobs = chunks(
        zip(progress(names, "classifying", len(names)), sightings, strict=True), _NAMES_PER_JOB
    )
    for job in jobs:
        groups = [_contexts(name, seen) for name, seen in job]
        contexts = [context for group in groups for context in group]
        odds = log_odds(
            predict(contexts) if predict else classifier.predict(contexts, standalone=False)
        )
        firsts = offsets_of([len(group) for group in groups])
        pooled = pool(odds, np.repeat(np.arange(len(job)), np.diff(firsts)))
        pooled += classifier.meaning_odds([(name.ja, running_english(name)) for name, _ in job])
        ranks = np.argsort(-pooled, axis=1, kind="stable")[:, :2].tolist()
        confidences = softmax(pooled / classifier.temperature, axis=1).max(axis=1).tolist()
        for index, ((name, seen), (best, second)) in enumerate(zip(job, ranks, strict=True)):
            example = groups[index][odds[firsts[index] : firsts[index + 1], best].argmax()]
            yield Verdict(
                word_class=classifier.classes[best].name,
                confidence=confidences[index],
                runner_up=classifier.classes[second].name,
                sentences=seen.count,
                example=example.sentence if seen.sample else "",
                form=guess_form(name.ja),
            )


def _contexts(name: Name, seen: Sightings) -> list[Context]:
    english = plain_english(running_english(name))
    return [Context(*parts, english) for parts in seen.sample] or Context.neutral(name.ja, english)
