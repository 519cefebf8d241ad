"""The conditions of the experiment: the paper's four, and stronger baselines."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from classdict_tf.dictionary.entries import Entry
from classdict_tf.evaluation.outputs import Output, Outputs
from classdict_tf.evaluation.translations import Translations
from classdict_tf.formats.records import Example
from classdict_tf.runtime.arrays import Array
from classdict_tf.settings.translating import AS_WRITTEN
from classdict_tf.text.normalising import normalise
from classdict_tf.translation.budget import Budget
from classdict_tf.translation.results import Method
from classdict_tf.translation.strategy import Strategy

DRAWS = 10  # A random condition is averaged over this many draws.
DESCRIPTIONS = {
    "no_dictionary": "The engine alone",
    "inline": "The name's English written into the Japanese",
    "pasted": "The name's English pasted over the placeholders that this engine keeps best",
    "uniform": "A random class",
    "prior": "A random class, drawn in proportion to its frequency",
    "manual": "The class that is given with each example",
    "best_single_class": "One class for all names, chosen on the training folds",
    "paper": "Takai et al.'s classifier",
    "as_written": "The sentence sent unchanged and repaired, with stand-ins only as a fallback",
    "classdict_one_call": "The default classifier, with one engine call for each sentence",
    "classdict_no_choosing": "The same with fallbacks, taking the first that has the name",
    "classdict": "The default classifier, as `translate` uses it",
    "oracle": "The best class in hindsight: a ceiling, and partly luck",
}


class Predictions(NamedTuple):
    """The classes that one run assigns. Each list has an item for each example."""

    # Class indices, when all of a name's sentences are classified together.
    per_name: Sequence[int]
    per_sentence: Sequence[int]  # Class indices, when each sentence is classified alone.
    confidences: Sequence[float]  # The probabilities of `per_name`.
    runner_ups: Sequence[int] = ()


class Condition(NamedTuple):
    """A condition's translations. It has a run for each draw or seed, and scores are averaged."""

    runs: Sequence[Sequence[Output]]  # With one class for each name.
    classes: Sequence[Sequence[int]] = ()  # The classes that each run used.
    per_sentence: Sequence[Sequence[Output]] = ()  # Runs with one class for each sentence.


def name_numbers(examples: Sequence[Example]) -> Array:
    """Numbers the distinct names from 0."""
    keys = [f"{normalise(e.name_ja)}\t{e.name_en.casefold()}" for e in examples]
    numbers: Array = np.unique(keys, return_inverse=True)[1]
    return numbers


def manual_classes(examples: Sequence[Example], classes: Sequence[str]) -> list[int] | None:
    """The index of each example's given class, or None unless every example has a known one."""
    index = {normalise(name).casefold(): number for number, name in enumerate(classes)}
    given = [normalise(example.manual_class).casefold() for example in examples]
    return [index[name] for name in given] if index.keys() >= set(given) else None


def choices(
    translations: Translations,
    classes: Sequence[str],
    folds: Sequence[Array],
    learned: Mapping[str, Sequence[Predictions]],
    seed: int,
) -> dict[str, Sequence[Predictions]]:
    """The classes that each condition gives. `folds` and `learned` have an item for each seed."""
    names = name_numbers(translations.examples)
    manual = manual_classes(translations.examples, classes)
    scores = np.array([row.scores for row in translations.evaluated])
    counts = np.bincount(
        manual or [row.label for row in translations.evaluated], minlength=len(classes)
    )
    random = np.random.default_rng(seed)

    def certain(per_name: Sequence[int], per_sentence: Sequence[int] = ()) -> Predictions:
        return Predictions(per_name, per_sentence, [1.0] * len(per_name))

    def drawn(shares: Array | None) -> list[Predictions]:
        draws = random.choice(len(classes), (DRAWS, names.max() + 1), p=shares)
        return list(map(certain, draws[:, names].tolist()))

    def best_single(fold_of: Array) -> Predictions:
        best = [int(scores[fold_of != f].mean(axis=0).argmax()) for f in range(fold_of.max() + 1)]
        return certain([best[fold] for fold in fold_of])

    totals = np.zeros((names.max() + 1, len(classes)))
    np.add.at(totals, names, scores)
    return {
        "uniform": drawn(None),
        "prior": drawn(counts / counts.sum()),
        **({"manual": [certain(manual)]} if manual else {}),
        "best_single_class": list(map(best_single, folds)),
        **learned,
        "oracle": [certain(totals.argmax(axis=1)[names].tolist(), scores.argmax(axis=1).tolist())],
    }


def translated(
    chosen: Mapping[str, Sequence[Predictions]],
    examples: Sequence[Example],
    classes: Sequence[str],
    outputs: Outputs,
    strategy: Strategy,
) -> dict[str, Condition]:
    """Translates under each condition, all with the same stand-ins, fallbacks and `strategy`."""

    def entries(run: Predictions) -> list[Entry]:
        others = [classes[index] for index in run.runner_ups] or [""] * len(examples)
        rows = zip(examples, run.per_name, run.confidences, others, strict=True)
        return [Entry(e.name_ja, e.name_en, classes[c], "", p, other) for e, c, p, other in rows]

    def condition(runs: Sequence[Predictions], strategy: Strategy) -> Condition:
        sentences = [
            Predictions(run.per_sentence, (), [1.0] * len(examples))
            for run in runs
            if run.per_sentence
        ]
        return Condition(
            outputs.under(strategy, list(map(entries, runs))),
            [run.per_name for run in runs],
            outputs.under(strategy, list(map(entries, sentences))),
        )

    # The oracle's class was chosen by the score of its first translation, so it must use that one.
    first = replace(strategy, budget=replace(strategy.budget, compared=1))
    own = [run._replace(per_sentence=()) for run in chosen["classdict"]]
    # These baselines use no class to translate, but need one to tell a name from an ordinary word.
    baselines = {
        method.value: condition(own[:1], replace(strategy, first_method=method))._replace(
            classes=()
        )
        for method in (Method.INLINE, Method.PASTED)
    }
    return {
        "no_dictionary": Condition(outputs.under(strategy, [[None] * len(examples)])),
        **baselines,
        **{
            name: condition(runs, first if name == "oracle" else strategy)
            for name, runs in chosen.items()
        },
        "as_written": condition(own[:1], replace(strategy, plan=AS_WRITTEN)),
        "classdict_one_call": condition(own, replace(first, budget=Budget(limit=1))),
        "classdict_no_choosing": condition(own, first),
    }
