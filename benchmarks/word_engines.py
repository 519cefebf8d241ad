"""A word model against the recorded output of large engines.

Each engine is measured on the odd documents of a WMT test set, and scored on the even ones. A
recording cannot be asked for a word, so it is made to obey: the word replaces its rivals.
"""

from dataclasses import replace
from pathlib import Path

import numpy as np
from absl import app, flags

from classdict_tf.formats.encodings import read_lines
from classdict_tf.formats.records import Pair
from classdict_tf.translation.budget import Budget
from classdict_tf.translation.engine import Capabilities, Engine, Source, Translation
from classdict_tf.translation.results import Result
from classdict_tf.translation.wording import Settled, Version
from classdict_tf.word_translation.base_forms import base_words
from classdict_tf.word_translation.chooser import Chooser
from classdict_tf.word_translation.evidence import Measurement, Weights, likeliest
from classdict_tf.word_translation.measuring import held_out_uses, measure
from classdict_tf.word_translation.storage import open_word_translator

WORK_DIR = flags.DEFINE_string("work_dir", None, "With a word model.", required=True)
WMT = flags.DEFINE_string(
    "wmt", None, "A folder of source.ja, reference.en, documents.tsv and systems/.", required=True
)


class Recording(Engine):
    capabilities = Capabilities(enforces_marks=True)
    identity = "recording"

    def __init__(self, answers, model):
        self.answers, self.model = answers, model

    def translate(self, sources):
        return [Translation(self.obey(source)) for source in sources]

    def obey(self, source):
        words = list(base_words(self.answers[source.text]))
        for mark in source.marks:
            for headword, own in self.model.headwords.items():
                if headword[0] in mark.span.of(source.text):
                    for (start, end), _ in reversed(own.phrases.find(words)):
                        del words[start:end]
            words.append(mark.english)
        return " ".join(words)


def revised(model, engine, sentences):
    def finish(translation):
        return Result(translation.text)

    sources = list(map(Source, sentences))
    pairs = zip(sources, engine.translate(sources), strict=True)
    settled = [Settled(finish(first), [Version(source, first, finish)]) for source, first in pairs]
    return [result.text for result in Chooser(model).revise(engine, settled, Budget())]


def shares(model, engine, measured, held):
    """Each method's share of the uses whose reference has a known translation."""
    uses = [one.use for one in held]
    table, evidence = model.probabilities(uses), model.evidence(engine, uses)
    combined = map(measured.weights.combine, table, evidence)
    unchecked = Measurement(engine.identity, Weights(), list(model.headwords))
    sentences = [use.sentence for use in uses]
    texts = {
        "engine": [found.translation.text for found in evidence],
        "translate": revised(replace(model, measurement=measured), engine, sentences),
        "unchecked": revised(replace(model, measurement=unchecked), engine, sentences),
        "model": list(map(likeliest, table)),
        "word_translate": list(map(likeliest, combined)),
    }
    for name, column in texts.items():
        right = [
            bool(model.classes_in(use.headword, text) & model.classes_in(use.headword, reference))
            for (use, reference), text in zip(held, column, strict=True)
        ]
        yield f"{name} {np.mean(right):.1%}"


def main(_):
    model, folder = open_word_translator(WORK_DIR.value), Path(WMT.value)
    sources = list(read_lines(folder / "source.ja"))
    pairs = list(map(Pair, sources, read_lines(folder / "reference.en")))
    documents = [int(row.split()[0]) for row in list(read_lines(folder / "documents.tsv"))[1:]]
    even, odd = (
        held_out_uses(
            [pair for pair, number in zip(pairs, documents, strict=True) if number % 2 == parity],
            list(model.headwords),
            1000,
        )
        for parity in (0, 1)
    )
    even = [one for one in even if model.classes_in(one.use.headword, one.reference)]
    print(f"{len(even)} uses are scored")
    for path in sorted((folder / "systems").iterdir()):
        engine = Recording(dict(zip(sources, read_lines(path), strict=True)), model)
        measured = measure(model, engine, odd)
        overruled = f"{len(measured.overruled)} headwords overruled"
        print(path.stem, overruled, *shares(model, engine, measured, even), sep="; ", flush=True)


if __name__ == "__main__":
    app.run(main)
