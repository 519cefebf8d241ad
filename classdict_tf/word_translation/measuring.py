"""Measuring an engine against the word model, on sentences that the model has not learnt."""

import random
from collections.abc import Collection, Sequence
from dataclasses import replace
from statistics import fmean
from typing import NamedTuple

from classdict_tf.formats.records import Pair
from classdict_tf.text.japanese import analyse
from classdict_tf.translation.budget import Budget
from classdict_tf.translation.engine import Engine, Source, Translation
from classdict_tf.translation.results import Result
from classdict_tf.translation.wording import Settled, Version
from classdict_tf.word_translation.background import comparison_key
from classdict_tf.word_translation.chooser import UNLISTED_SHARE, Chooser, is_built_in
from classdict_tf.word_translation.evidence import Measurement, Observation, Weights, likeliest
from classdict_tf.word_translation.gathering import Material
from classdict_tf.word_translation.morphemes import MAX_CHARACTERS, Finder, Use
from classdict_tf.word_translation.translator import WordTranslator

FEWEST_USES = 30  # Fewer held-out headwords say too little about an engine.
_SPARE_SHARE = 0.2  # At most this much of the training data is held out.
_DEVIATIONS = 2  # The wins must exceed the losses by this many standard deviations of a sign test.


class HeldOut(NamedTuple):
    use: Use
    reference: str  # A translation of the sentence, or only of the headword.


def spare_sentences(material: Material, seen: Collection[str], seed: int) -> list[Pair]:
    """A random part of the corpus, or else of the labelled sentences, without those in `seen`."""
    labelled = (example for examples in material.labelled.values() for example in examples)
    pairs = material.corpus or [Pair(e.occurrence.text, e.en or e.english) for e in labelled]
    keys = set(map(comparison_key, seen))
    unseen = [pair for pair in pairs if not keys or comparison_key(pair.ja) not in keys]
    return random.Random(seed).sample(unseen, min(len(unseen), int(_SPARE_SHARE * len(pairs))))


def held_out_uses(pairs: Sequence[Pair], headwords: Sequence[str], most: int) -> list[HeldOut]:
    """The first `most` uses of a headword in the pairs. A sentence gives each headword once."""
    finder, found = Finder(headwords), list[HeldOut]()
    for ja, en in dict(pairs).items():
        if len(found) >= most:
            break
        words = analyse(ja) if len(ja) <= MAX_CHARACTERS else []
        found += [HeldOut(Use(h, o, ja), en) for h, o in dict(finder.find(words)).items()]
    return found[:most]


def without(material: Material, held: Sequence[HeldOut]) -> Material:
    """The material, less every pair and labelled sentence that shares a side with `held`."""
    taken = {comparison_key(text) for use, en in held for text in (use.sentence, en) if text}

    def is_free(*sides: str) -> bool:
        return taken.isdisjoint(map(comparison_key, sides))

    labelled = {
        headword: [example for example in examples if is_free(example.occurrence.text, example.en)]
        for headword, examples in material.labelled.items()
    }
    return replace(material, labelled=labelled, corpus=[p for p in material.corpus if is_free(*p)])


def measure(model: WordTranslator, engine: Engine, held: Sequence[HeldOut]) -> Measurement | None:
    """Weighs the engine's evidence, and tries overruling it. None if too few uses can be judged."""
    held = [one for one in held if one.use.headword in model.headwords]
    uses = [one.use for one in held]
    observed = [
        (use, Observation(probabilities, evidence, model.classes_in(use.headword, reference)))
        for (use, reference), probabilities, evidence in zip(
            held, model.probabilities(uses), model.evidence(engine, uses), strict=True
        )
        if evidence
    ]
    judged = [seen for _, seen in observed if seen.right]
    if len(judged) < FEWEST_USES:
        return None
    trial = Measurement(
        engine.identity, Weights.fit(judged), list(model.headwords), is_built_in=is_built_in(engine)
    )
    model = replace(model, measurement=trial)
    written = _revised_classes(model, engine, observed)
    overruled = _winners(model.headwords, observed, written)
    final = [
        (new if use.headword in overruled else seen.evidence.written) & seen.right
        for (use, seen), new in zip(observed, written, strict=True)
        if seen.right
    ]
    shares = {
        "the engine alone": fmean(1 if o.evidence.written & o.right else 0 for o in judged),
        "translate": fmean(1 if right else 0 for right in final),
        "the word model alone": _accuracy(Weights(), judged),
    }
    if model.engine_weights:
        shares["word_translate"] = _accuracy(model.engine_weights, judged)
    return replace(trial, overruled=overruled, uses=len(judged), shares=shares)


def _accuracy(weights: Weights, judged: Sequence[Observation]) -> float:
    choices = ((likeliest(weights.combine(o.probabilities, o.evidence)), o.right) for o in judged)
    return fmean(1 if choice in right else 0 for choice, right in choices)


def _revised_classes(
    model: WordTranslator, engine: Engine, observed: Sequence[tuple[Use, Observation]]
) -> list[set[str]]:
    """The classes that each translation has after `translate` has revised it."""

    def finish(translation: Translation) -> Result:
        return Result(translation.text, error=translation.error)

    firsts = {use.sentence: seen.evidence.translation for use, seen in observed}
    settled = [
        Settled(
            finish(first), [Version(Source(ja), t, finish) for t in (first, *first.alternatives)]
        )
        for ja, first in firsts.items()
    ]
    results = dict(zip(firsts, Chooser(model).revise(engine, settled, Budget()), strict=True))
    return [model.classes_in(use.headword, results[use.sentence].text) for use, _ in observed]


def _winners(
    headwords: Collection[str],
    observed: Sequence[tuple[Use, Observation]],
    written: Sequence[set[str]],
) -> list[str]:
    """If revising wins beyond chance, the headwords for which it does not lose; otherwise none."""
    gains, variance = dict.fromkeys(headwords, 0.0), 0.0
    for (use, seen), new in zip(observed, written, strict=True):
        gain = _credit(new, seen.right) - _credit(seen.evidence.written, seen.right)
        gains[use.headword] += gain
        variance += gain**2
    if sum(gains.values()) <= _DEVIATIONS * variance**0.5:
        return []
    return [headword for headword, gain in gains.items() if gain >= 0]


def _credit(written: set[str], right: set[str]) -> float:
    """Where the reference has no class, a translation that has none either may be right."""
    if right:
        return 1.0 if written & right else 0.0
    return 0.0 if written else UNLISTED_SHARE
