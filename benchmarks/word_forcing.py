"""Word accuracy and RIBES when the built-in engine is made to use the chosen word.

A fifth of each headword's labelled sentences is held out. The engine and the word translator are
both trained here, on no pair that shares a side with those.
"""

import random
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
from absl import app, flags
from scipy.stats import bootstrap

from classdict_tf.corpus.parallel_corpus import ParallelCorpus
from classdict_tf.engines.phrase_based.engine import BuiltinEngine
from classdict_tf.engines.phrase_based.loading import load_model
from classdict_tf.engines.phrase_based.training import train_model
from classdict_tf.formats.records import Pair, read_pairs
from classdict_tf.metrics.ribes import ribes
from classdict_tf.text.english import scoring_tokens
from classdict_tf.translation.engine import Mark, Source
from classdict_tf.word_translation.base_forms import Phrases, base_form, base_words
from classdict_tf.word_translation.examples import read_items, read_labelled
from classdict_tf.word_translation.gathering import Material
from classdict_tf.word_translation.memory import read_memory
from classdict_tf.word_translation.morphemes import find
from classdict_tf.word_translation.training import train_translator

CORPUS = flags.DEFINE_string("corpus", None, "Parallel corpus.", required=True)
EXAMPLES = flags.DEFINE_string("examples", None, "With start, end and en.", required=True)
MEMORY = flags.DEFINE_string("memory", None, "Translation memory.", required=True)
ENGINE = flags.DEFINE_string("engine", None, "Folder to keep the engine in.", required=True)
THREADS = flags.DEFINE_integer("threads", 0, "0 for all cores.")
MOST_HELD = 50  # For a headword.
CONFIDENT = 0.7


def hold_out(items):
    groups = defaultdict(list)
    for item in items:
        groups[item.question.headword].append(item)
    sample = random.Random(1).sample
    return [i for group in groups.values() for i in sample(group, min(len(group) // 5, MOST_HELD))]


def endings(occurrence):
    """The three morphemes after the word, then two, one and none."""
    after = tuple(word.bare_lemma for word in occurrence.words[occurrence.end :])
    return [after[:count] for count in (3, 2, 1, 0)]


def inflector(examples):
    """Gives an English headword the form that it has most often before the same morphemes."""
    forms = defaultdict(Counter)
    for example in examples:
        for token in scoring_tokens(example.en):
            if base_form(token) == example.english:
                for ending in endings(example.occurrence):
                    forms[example.english, ending][token] += 1

    def inflect(english, question):
        seen = (forms[english, ending] for ending in endings(find(*question)))
        return next((counts.most_common(1)[0][0] for counts in seen if counts), english)

    return inflect


def holds(text, english):
    return bool(Phrases([english]).find(base_words(text)))


def main(_):
    items = hold_out(read_items(Path(EXAMPLES.value)))
    held = [Pair(item.question.sentence, item.en) for item in items]
    corpus = ParallelCorpus.of(read_pairs(Path(CORPUS.value)))
    withheld, folder = corpus.sharing_a_side_with(held), Path(ENGINE.value)
    if not folder.exists():
        train_model(corpus, withheld, folder, threads=THREADS.value)
    engine = BuiltinEngine(load_model(folder / "moses.ini"), corpus.recaser, threads=1)

    taken = {find(*item.question).text for item in items} | {item.en for item in items}
    labelled = {
        headword: [e for e in examples if taken.isdisjoint([e.occurrence.text, e.en])]
        for headword, examples in read_labelled(Path(EXAMPLES.value)).items()
    }
    pairs = [pair for pair, is_held in zip(corpus.pairs, withheld, strict=True) if not is_held]
    material = Material(read_memory(Path(MEMORY.value)), labelled, pairs)
    translator, _ = train_translator(material, threads=THREADS.value)
    answers = list(translator.translate_all(item.question for item in items))
    inflect = inflector(example for examples in labelled.values() for example in examples)

    def translate(words):
        sources = [
            Source(item.question.sentence, [Mark(item.question.span, word)] if word else [])
            for item, word in zip(items, words, strict=True)
        ]
        return np.array([translation.text for translation in engine.translate(sources)], object)

    def inflected(words):
        return translate(map(inflect, words, (item.question for item in items)))

    def scores(texts):
        references = (scoring_tokens(item.en) for item in items)
        return np.array(list(map(ribes, references, map(scoring_tokens, texts))))

    chosen, right = [answer.english for answer in answers], [item.answers[0] for item in items]
    alone = translate([""] * len(items))
    forced, lacks = inflected(chosen), ~np.array(list(map(holds, alone, chosen)))
    is_sure = np.array([answer.confidence >= CONFIDENT for answer in answers])
    lacks_right = ~np.array(list(map(holds, alone, right)))
    conditions = {
        "The engine alone": alone,
        "Always forced, in its base form": translate(chosen),
        "Always forced, inflected": forced,
        "Inflected, where the engine's output lacks it": np.where(lacks, forced, alone),
        f"The same, at confidence {CONFIDENT} or more": np.where(lacks & is_sure, forced, alone),
        "The reference's word, where it lacks": np.where(lacks_right, inflected(right), alone),
    }
    print(f"{len(items)} sentences; word translation gets {np.mean(np.array(chosen) == right):.1%}")
    for name, texts in conditions.items():
        change = scores(texts) - scores(alone)
        interval = bootstrap([change], np.mean, method="percentile", rng=1).confidence_interval
        print(
            f"| {name} | {np.mean(list(map(holds, texts, right))):.1%} | {scores(texts).mean():.4f}"
            f" | {change.mean():+.4f} ({interval.low:+.4f} to {interval.high:+.4f}) |"
        )


if __name__ == "__main__":
    app.run(main)
