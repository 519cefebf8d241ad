"""Measuring how a dictionary does on the user's own text, with no reference translations."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from classdict_tf.dictionary.entries import Entry
from classdict_tf.dictionary.lookup import Dictionary
from classdict_tf.dictionary.policy import Reason
from classdict_tf.lexicon.word_classes import WordClass
from classdict_tf.metrics.bootstrap import mean_interval
from classdict_tf.metrics.references import References
from classdict_tf.settings import Ribes
from classdict_tf.translation.budget import Budget
from classdict_tf.translation.results import Method, Result
from classdict_tf.translation.strategy import Strategy
from classdict_tf.translation.translator import Translator

_MOST_LISTED = 200  # Each list in the report is cut to this many rows, to keep the page readable.
_QUOTED_CHARACTERS = 1000  # A longer line is cut short in the report.
# Other classes are tried for this many entries, in this many lines each. The numbers are small
# because each line costs an engine call for every class.
_TRIED_ENTRIES, _TRIED_LINES = 20, 8
# An entry is tried under other classes if this share of its mentions needed a fallback.
_MIN_FALLBACK_SHARE = 1 / 3
_CLEAR_GAIN = 2  # A better class must keep the name in this many more lines. One may be chance.
_BY_ITS_CLASS = (Method.ITSELF, Method.REPAIRED, Method.STAND_IN, Method.OTHER_STAND_IN)


@dataclass
class _Usage:
    mentions: int = 0
    fallbacks: int = 0
    lines: list[str] = field(default_factory=list)


class Tally:
    """Collects the results line by line, in memory that does not grow with the text."""

    def __init__(self) -> None:
        self._counts: Counter[str] = Counter()
        self._names: Counter[str] = Counter()
        self._spans: Counter[str] = Counter()
        self._failures: dict[tuple[str, str], dict[str, Any]] = {}
        self._guessed: Counter[tuple[str, str]] = Counter()
        self._guess_examples: dict[tuple[str, str], str] = {}
        self._usages: defaultdict[Entry, _Usage] = defaultdict(_Usage)
        self._passed_over: Counter[tuple[Entry, str]] = Counter()
        self._examples: dict[tuple[Entry, str], str] = {}

    def add(self, line: str, result: Result) -> None:
        self._counts.update(lines=1, engine_calls=result.calls)
        if result.names or result.protected or result.faults or result.error:
            self._counts["lines_at_stake"] += 1
        self._names.update(name.method for name in result.names)
        self._spans.update(span.method for span in result.protected)
        if result.error or result.problems:
            self._add_failure(line, result)
        for entry in {name.entry for name in result.names if not name.entry.is_listed}:
            self._guessed[entry.ja, entry.en] += 1
            self._guess_examples.setdefault((entry.ja, entry.en), line[:_QUOTED_CHARACTERS])
        for entry, method, _ in (name for name in result.names if name.entry.is_listed):
            usage = self._usages[entry]
            usage.mentions += 1
            if method not in _BY_ITS_CLASS:
                usage.fallbacks += 1
            if len(usage.lines) < _TRIED_LINES and line not in usage.lines:
                usage.lines.append(line)
        for passed in result.passed_over:
            self._passed_over[passed] += 1
            self._examples.setdefault(passed, line[:_QUOTED_CHARACTERS])

    def _add_failure(self, line: str, result: Result) -> None:
        """A line that fails again in the same way is listed once, with a count."""
        self._counts["failed_lines"] += 1
        source, cause = (
            line[:_QUOTED_CHARACTERS],
            result.error or "; ".join(map(str, result.problems)),
        )
        if failure := self._failures.get((source, cause)):
            failure["count"] += 1
        elif len(self._failures) < _MOST_LISTED:
            about = {"source": source, "translation": result.text, "cause": cause}
            self._failures[source, cause] = {"line": self._counts["lines"], "count": 1, **about}

    @property
    def guessed_names(self) -> list[str]:
        return [ja for ja, _ in self._guessed]

    def report(self, translator: Translator, classes: Sequence[WordClass]) -> dict[str, Any]:
        counts, entries = self._counts, translator.dictionary.entries
        seen = {entry for entry, _ in self._passed_over}
        unused = [entry for entry in entries if entry.is_enabled and entry not in self._usages]
        # A short name is often part of longer words. That is not reported if it applies elsewhere.
        notable = [
            (entry, reason, count)
            for (entry, reason), count in self._passed_over.most_common()
            if reason is not Reason.LONGER_ENTRY
            and (entry not in self._usages or reason is not Reason.PART_OF_WORD)
        ]
        passed_over = [
            {
                **_about(entry),
                "reason": reason,
                "count": count,
                "applied": self._usages.get(entry, _Usage()).mentions,
                "example": self._examples[entry, reason],
            }
            for entry, reason, count in sorted(notable, key=lambda row: row[0] in self._usages)
        ]
        absent = [entry for entry in unused if entry not in seen]
        return {
            **{key: counts[key] for key in ("lines", "lines_at_stake", "failed_lines")},
            "engine_calls": counts["engine_calls"],
            "failure_share": counts["failed_lines"] / max(counts["lines_at_stake"], 1),
            "names": {method: self._names[method] for method in Method},
            "protected": {method: self._spans[method] for method in Method},
            "failures": list(self._failures.values()),
            "guessed_count": len(self._guessed),
            "guessed": [
                {"ja": ja, "en": en, "count": count, "example": self._guess_examples[ja, en]}
                for (ja, en), count in self._guessed.most_common(_MOST_LISTED)
            ],
            "entries": len(entries),
            "never_applied": len(unused),
            "passed_over": passed_over[:_MOST_LISTED],
            "absent_count": len(absent),
            "absent": list(map(_about, absent[:_MOST_LISTED])),
            "better_classes": list(self._better_classes(translator, classes)),
        }

    def _better_classes(
        self, translator: Translator, classes: Sequence[WordClass]
    ) -> Iterator[dict[str, Any]]:
        """Yields the entries that often need a fallback, and that another class carries better."""
        if translator.engine.capabilities.is_hosted:  # It seldom needs a class, and trials cost.
            return
        often = [
            (e, u)
            for e, u in self._usages.items()
            if u.fallbacks >= max(_MIN_FALLBACK_SHARE * u.mentions, _CLEAR_GAIN)
        ]
        often.sort(key=lambda item: -item[1].fallbacks)
        trials = [
            (entry, word_class.name, line)
            for entry, usage in often[:_TRIED_ENTRIES]
            for word_class in classes
            for line in usage.lines
        ]
        results = translator.under(Strategy(Budget(limit=1))).translate_each(
            (line, Dictionary([replace(entry, word_class=name, is_forced=True)], classes))
            for entry, name, line in trials
        )
        kept: defaultdict[Entry, Counter[str]] = defaultdict(Counter)
        for (entry, name, _), result in zip(trials, results, strict=True):
            if result.names and not result.lost_a_name:
                kept[entry][name] += 1
        for entry, by_class in kept.items():
            usage = self._usages[entry]
            best = max(by_class, key=lambda name: (by_class[name], name == entry.runner_up))
            own, better = (by_class[n] / len(usage.lines) for n in (entry.word_class, best))
            if by_class[best] - by_class[entry.word_class] >= _CLEAR_GAIN:
                figures = {"kept": own, "better_kept": better, "lines": len(usage.lines)}
                yield {**_about(entry), "better_class": best, **figures}


def scores(
    references: Sequence[str],
    without: Sequence[str],
    with_dictionary: Sequence[str],
    settings: Ribes,
) -> dict[str, Any]:
    """RIBES, BLEU and chrF without and with the dictionary, and the gain's 95% interval."""
    scorer = References(references, settings)
    before, after = scorer.ribes(without), scorer.ribes(with_dictionary)
    gains = {"ribes": mean_interval(after - before, np.arange(len(references)))}
    gains |= scorer.corpus_gains(without, with_dictionary)
    sides = [
        {"ribes": float(ribes.mean()), **scorer.corpus_scores(texts)}
        for ribes, texts in ((before, without), (after, with_dictionary))
    ]
    return {
        metric: {"without": sides[0][metric], "with": sides[1][metric], "gain": gain._asdict()}
        for metric, gain in gains.items()
    }


def _about(entry: Entry) -> dict[str, str]:
    return {"ja": entry.ja, "en": entry.en, "class": entry.word_class}
