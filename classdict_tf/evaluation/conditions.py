"""The ways of giving each example a class, or none: the paper's four, and a sceptic's."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from classdict_tf.arrays import Array
from classdict_tf.classifier.pooling import pool
from classdict_tf.evaluation.translations import Output, Translations
from classdict_tf.formats.records import Example
from classdict_tf.text.normalising import normalise

DRAWS = 10
DESCRIPTIONS = {
    "no_dictionary": "The engine alone",
    "pasted": "The name's English pasted over an unknown word",
    "uniform": "A random class",
    "prior": "A random class, as often as each one occurs",
    "manual": "The class that the examples give",
    "best_single_class": "One class for all names, chosen on the training folds",
    "paper": "Takai et al.'s classifier",
    "classdict": "The default classifier",
    "classdict_own_stand_ins": "The same, with stand-ins chosen for this engine",
    "oracle": "The best class in hindsight: a ceiling, and partly luck",
}


class Predictions(NamedTuple):
    """One cross-validation's. Each list has an item for each example."""

    per_name: Sequence[int]
    per_sentence: Sequence[int]
    confidences: Sequence[float]  # Of `per_name`.


class Condition(NamedTuple):
    """Its scores are the means over its runs: draws, or seeds."""

    runs: Sequence[Sequence[Output]]  # With one class for each name.
    classes: Sequence[Sequence[int]] = ()  # Behind each run.
    per_sentence: Sequence[Sequence[Output]] = ()


def name_numbers(examples: Sequence[Example]) -> Array:
    """Numbers the distinct names from 0."""
    keys = [f"{normalise(e.name_ja)}\t{e.name_en.casefold()}" for e in examples]
    numbers: Array = np.unique(keys, return_inverse=True)[1]
    return numbers


def manual_classes(examples: Sequence[Example], classes: Sequence[str]) -> list[int] | None:
    """None unless every example has one of the classes."""
    index = {normalise(name).casefold(): number for number, name in enumerate(classes)}
    given = [normalise(example.manual_class).casefold() for example in examples]
    return [index[name] for name in given] if index.keys() >= set(given) else None


def conditions(
    translations: Translations,
    classes: Sequence[str],
    folds: Sequence[Array],
    learned: Mapping[str, Sequence[Predictions]],
    seed: int,
) -> dict[str, Condition]:
    """`folds` and each model of `learned` have an item for each seed."""
    names, manual = (
        name_numbers(translations.examples),
        manual_classes(translations.examples, classes),
    )
    scores = np.array([row.scores for row in translations.evaluated])
    counts = np.bincount(
        manual or [row.label for row in translations.evaluated], minlength=len(classes)
    )
    random = np.random.default_rng(seed)

    def given(
        runs: Sequence[Sequence[int]], per_sentence: Sequence[Sequence[int]] = ()
    ) -> Condition:
        return Condition(
            list(map(translations.under, runs)), runs, list(map(translations.under, per_sentence))
        )

    def drawn(shares: Array | None) -> Condition:
        return given(
            random.choice(len(classes), (DRAWS, names.max() + 1), p=shares)[:, names].tolist()
        )

    def best_single(fold_of: Array) -> list[int]:
        best = [int(scores[fold_of != f].mean(axis=0).argmax()) for f in range(fold_of.max() + 1)]
        return [best[fold] for fold in fold_of]

    return {
        "no_dictionary": Condition([translations.no_dictionary]),
        "pasted": Condition([translations.pasted]),
        "uniform": drawn(None),
        "prior": drawn(counts / counts.sum()),
        **({"manual": given([manual])} if manual else {}),
        "best_single_class": given(list(map(best_single, folds))),
        **{
            model: given([run.per_name for run in runs], [run.per_sentence for run in runs])
            for model, runs in learned.items()
        },
        "oracle": given(
            [pool(scores, names).argmax(axis=1)[names].tolist()], [scores.argmax(axis=1).tolist()]
        ),
    }
