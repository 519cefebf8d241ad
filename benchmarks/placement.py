"""Sentences with several names: how each name was placed, and whether a stand-in leaked."""

import itertools
from collections import Counter
from pathlib import Path

from absl import app, flags

from classdict_tf.api.translating import open_translator, read_dictionary
from classdict_tf.formats.records import read_pairs
from classdict_tf.text.english import find_phrase, without_article
from classdict_tf.translation.results import Method
from classdict_tf.workflow.stages.stand_in_stage import fitted_classes
from classdict_tf.workflow.workdir import WorkDir

WORK_DIR = flags.DEFINE_string("work_dir", None, "After `classdict run`.", required=True)
PAIRS = flags.DEFINE_multi_string("pairs", None, "To take the sentences from.", required=True)
DICTIONARY = flags.DEFINE_string("dictionary", None, "Default: the work directory's.")
COMMAND = flags.DEFINE_string("translate_command", "", "Default: the work directory's engine.")
SENTENCES = 1000


def main(_):
    work, chosen = WorkDir(WORK_DIR.value), DICTIONARY.value or True
    work.settings = work.settings.changed({"translate_command": COMMAND.value})
    dictionary = read_dictionary(work, chosen)
    lines = (pair.ja for path in PAIRS.value for pair in read_pairs(Path(path)))
    lines = list(
        itertools.islice(
            (ja for ja in lines if len(dictionary.look_up(ja).mentions) > 1), SENTENCES
        )
    )
    with open_translator(work.root, False, translate_command=COMMAND.value) as translator:
        plain = list(translator.translate(lines))
        results = list(translator.using(dictionary).translate(lines))

    english = {s.ja: s.en for word_class in fitted_classes(work) for s in word_class.stand_ins}
    methods, placed, leaks = Counter(), 0, 0
    for line, alone, result in zip(lines, plain, results, strict=True):
        explained = " ".join([line, alone.text, *(name.entry.en for name in result.names)])
        for entry, method, sent in result.names:
            methods[str(method)] += 1
            is_there = method is Method.ITSELF or find_phrase(
                without_article(entry.en), result.text
            )
            placed += bool(is_there) and method is not Method.APPENDED
            words = [] if method is Method.ITSELF else [sent, english.get(sent, sent)]
            if any(find_phrase(w, result.text) and not find_phrase(w, explained) for w in words):
                leaks += 1
                print(f"{sent}\t{line}\t{result.text}")
    total = methods.total()
    print(f"{len(lines)} sentences, {total} names: {placed / total:.2%} in place, {leaks} leaks")
    print({method: f"{count / total:.2%}" for method, count in methods.most_common()})


if __name__ == "__main__":
    app.run(main)
