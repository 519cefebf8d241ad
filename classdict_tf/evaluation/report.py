"""The figures of an evaluation, as report.json holds them."""

from collections.abc import Iterator, Mapping, Sequence
from statistics import fmean, stdev
from typing import Any

import numpy as np

from classdict_tf.evaluation.conditions import DESCRIPTIONS, Condition, manual_classes
from classdict_tf.evaluation.outputs import Output
from classdict_tf.evaluation.protocol import groups_of
from classdict_tf.evaluation.translations import Translations
from classdict_tf.metrics.bootstrap import mean_interval
from classdict_tf.metrics.references import References
from classdict_tf.runtime.arrays import Array
from classdict_tf.runtime.parallel import progress
from classdict_tf.settings import Ribes

FORMAT = 1
_EXAMPLES_SHOWN = 8  # How many of the most helped sentences are shown, and of the most hurt.
_CONFIDENCE_BANDS = 4  # Agreement is reported for each quarter of the confidences.
_BASELINES = ("inline", "pasted", "best_single_class")  # The methods that need no classifier.


class Scorer:
    def __init__(self, translations: Translations, classes: Sequence[str], settings: Ribes) -> None:
        self._translations, self._classes = translations, classes
        self._references = References([example.en for example in translations.examples], settings)
        self._groups = groups_of(translations.examples)
        self._manual = manual_classes(translations.examples, classes)

    def report(
        self, conditions: Mapping[str, Condition], confidences: Sequence[Sequence[float]]
    ) -> dict[str, Any]:
        """`confidences` are those of each run of `classdict`."""
        names = [name for name in DESCRIPTIONS if name in conditions]
        ribes = {name: self._ribes(conditions[name].runs).mean(axis=0) for name in names}
        compared = [(name, "no_dictionary") for name in names[1:]]
        compared += [("classdict", name) for name in names if name != "classdict"]
        compared += [("paper", name) for name in ("uniform", "prior", "manual") if name in names]
        plain, own = (conditions[name].runs[0] for name in ("no_dictionary", "classdict"))
        chosen = np.array(conditions["classdict"].classes)
        order = np.argsort(ribes["classdict"] - ribes["no_dictionary"], kind="stable").tolist()
        gains = (ribes["classdict"] - ribes["no_dictionary"]).tolist()
        return {
            "format": FORMAT,
            "examples": len(self._groups),
            "names": int(self._groups.max()) + 1,
            "extra_examples": len(self._translations.extras),
            "signatures": self._references.signatures,
            "conditions": {
                name: self._summary(conditions[name]) for name in progress(names, "scoring")
            },
            "differences": {
                f"{a}-{b}": mean_interval(ribes[a] - ribes[b], self._groups)._asdict()
                for a, b in compared
            },
            "classes": list(self._by_class(chosen, ribes["classdict"] - ribes["no_dictionary"])),
            "confusion": self._confusion(chosen[0]),
            "confidence": list(self._by_confidence(chosen, np.array(confidences))),
            "helped": [
                self._sentence(row, chosen[0, row], plain[row], own[row])
                for row in order[::-1][:_EXAMPLES_SHOWN]
                if gains[row] > 0
            ],
            "hurt": [
                self._sentence(row, chosen[0, row], plain[row], own[row])
                for row in order[:_EXAMPLES_SHOWN]
                if gains[row] < 0
            ],
        }

    def _ribes(self, runs: Sequence[Sequence[Output]]) -> Array:
        """float [runs, examples]: each output's RIBES."""
        return np.array([self._references.ribes([output.text for output in run]) for run in runs])

    def _scores(self, runs: Sequence[Sequence[Output]]) -> dict[str, Any]:
        means = self._ribes(runs).mean(axis=1).tolist()
        corpus = [self._references.corpus_scores([output.text for output in run]) for run in runs]
        return {
            "ribes": fmean(means),
            **({"ribes_deviation": stdev(means)} if len(runs) > 1 else {}),
            **{metric: fmean(scores[metric] for scores in corpus) for metric in corpus[0]},
            "name_accuracy": fmean(output.has_name for run in runs for output in run),
            "junk_lines": fmean(sum(output.has_junk for output in run) for run in runs),
            "calls_per_line": fmean(output.calls for run in runs for output in run),
        }

    def _summary(self, condition: Condition) -> dict[str, Any]:
        summary = self._scores(condition.runs)
        if self._manual and condition.classes:
            summary["agreement"] = float(np.equal(condition.classes, self._manual).mean())
        if condition.per_sentence:
            summary["per_sentence"] = self._scores(condition.per_sentence)
        return summary

    def _by_class(self, chosen: Array, gains: Array) -> Iterator[dict[str, Any]]:
        for index, name in enumerate(self._classes):
            texts = [row.hypotheses[index] for row in self._translations.evaluated]
            rows = np.nonzero(chosen == index)[1]
            yield {
                "class": name,
                "share": len(rows) / chosen.size,
                "gain": float(gains[rows].mean()) if len(rows) else None,
                "ribes_for_all": float(self._references.ribes(texts).mean()),
                "stand_in_lost": fmean(row.retried[index] for row in self._translations.evaluated),
            }

    def _confusion(self, chosen: Array) -> dict[str, list[int]]:
        """For each manual class that occurs, how often each class was chosen."""
        confusion = {}
        for index in sorted(set(self._manual or ())):
            rows = np.equal(self._manual or (), index)
            counts = np.bincount(chosen[rows], minlength=len(self._classes))
            confusion[self._classes[index]] = counts.tolist()
        return confusion

    def _by_confidence(self, chosen: Array, confidences: Array) -> Iterator[dict[str, float]]:
        if self._manual:
            agrees = np.equal(chosen, self._manual).ravel()
            for band in np.array_split(np.argsort(confidences, axis=None), _CONFIDENCE_BANDS):
                yield {
                    "confidence": float(confidences.ravel()[band].mean()),
                    "agreement": float(agrees[band].mean()),
                }

    def _sentence(self, row: int, chosen: int, plain: Output, own: Output) -> dict[str, Any]:
        labelled = self._translations.evaluated[row]
        return {
            "ja": labelled.example.ja,
            "name": labelled.example.name_ja,
            "reference": labelled.example.en,
            "no_dictionary": plain.text,
            "classdict": own.text,
            "class": self._classes[chosen],
            "translations": dict(zip(self._classes, labelled.hypotheses, strict=True)),
            "ribes": dict(zip(self._classes, labelled.scores, strict=True)),
        }


def verdicts(report: Mapping[str, Any]) -> Iterator[str]:
    """The report's conclusions, as sentences."""
    lead = {
        name: report["differences"][f"classdict-{name}"]
        for name in report["conditions"]
        if name != "classdict"
    }
    interval = "{mean:+.4f} ({low:+.4f} to {high:+.4f})".format_map
    yield (
        f"In RIBES, the classifier adds {interval(lead['best_single_class'])} to one class for all "
        f"names, and choosing among translations adds {interval(lead['classdict_no_choosing'])}."
    )
    if not_beaten := [name for name in _BASELINES if lead[name]["low"] <= 0]:
        names = ", ".join(not_beaten)
        yield f"A simpler method does as well in RIBES, to within the noise: {names}."
    else:
        yield "classdict leads every simpler method in RIBES, beyond the noise."
    junk = report["conditions"]["classdict"]["junk_lines"]
    yield f"{junk:g} of its {report['examples']} lines hold a stray stand-in or placeholder."
