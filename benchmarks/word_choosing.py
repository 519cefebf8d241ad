"""What a work directory's word model does to its translations, and what it costs.

Neither the engine nor the word model may have been trained on the sentences given here.
"""

import time
from collections import Counter
from pathlib import Path

import numpy as np
from absl import app, flags
from sacrebleu.metrics import CHRF

from classdict_tf.api.translating import open_translator
from classdict_tf.formats.records import read_pairs
from classdict_tf.metrics.bootstrap import mean_interval
from classdict_tf.metrics.ribes import ribes
from classdict_tf.text.english import scoring_tokens
from classdict_tf.word_translation.base_forms import Phrases, base_words
from classdict_tf.word_translation.examples import read_items

WORK_DIR = flags.DEFINE_string("work_dir", None, "With an engine and a word model.", required=True)
TEST = flags.DEFINE_multi_string("test", [], "Labelled sentences; en gives RIBES and chrF too.")
PAIRS = flags.DEFINE_string("pairs", "", "Random held-out pairs.")
OUTPUT = flags.DEFINE_string("output", "", "A file for the translations that changed.")
TIMED_LINES = {False: 2000, True: 400}  # By whether they have a headword.
TIMED_AT_ONCE = 100


def compare(name, references, before, after):
    def scores(texts):
        pairs = zip(references, texts, strict=True)
        return np.array([ribes(scoring_tokens(a), scoring_tokens(b)) for a, b in pairs])

    old, new = scores(before), scores(after)
    _, low, high = mean_interval(new - old, np.arange(len(old)))
    chrf = (CHRF().corpus_score(texts, [references]).score for texts in (before, after))
    changed = sum(map(str.__ne__, before, after))
    print(
        f"{name}: {len(old)} lines, {changed} changed; RIBES {old.mean():.4f} to {new.mean():.4f} "
        f"({low:+.4f} to {high:+.4f}); chrF {next(chrf):.2f} to {next(chrf):.2f}"
    )


def timed(translators, lines):
    """CPU seconds of each translator. They take turns, and take turns at going first."""
    seconds = np.zeros(len(translators))
    for turn, start in enumerate(range(0, len(lines), TIMED_AT_ONCE)):
        for index in np.roll(np.arange(len(translators)), turn):
            began = time.process_time()
            list(translators[index].translate(lines[start : start + TIMED_AT_ONCE]))
            seconds[index] += time.process_time() - began
    return seconds


def main(_):
    with (
        open_translator(WORK_DIR.value, False, 1, word_model=False) as plain,
        open_translator(WORK_DIR.value, False, 1) as choosing,
    ):
        changes = []

        def translate(lines, references):
            before, results = [r.text for r in plain.translate(lines)], [*choosing.translate(lines)]
            after = [result.text for result in results]
            rows = zip(lines, references, before, after, strict=True)
            changes.extend("\t".join(row) + "\n" for row in rows if row[2] != row[3])
            print(dict(Counter(str(word.outcome) for r in results for word in r.words)))
            return before, after, [bool(result.words) for result in results]

        for path in TEST.value:
            items = list(read_items(Path(path)))
            references = [item.en for item in items]
            *sides, _ = translate([item.question.sentence for item in items], references)
            finders = [Phrases(item.answers) for item in items]
            old, new = (
                np.mean([bool(f.find(base_words(t))) for f, t in zip(finders, texts, strict=True)])
                for texts in sides
            )
            print(f"Holds the reference's word: {old:.1%} to {new:.1%}")
            if all(references):
                compare("Labelled sentences", references, *sides)
        if PAIRS.value:
            lines, references = map(list, zip(*read_pairs(Path(PAIRS.value)), strict=True))
            *sides, has_headword = translate(lines, references)
            compare("Random pairs", references, *sides)
            columns = (np.array(column, object)[has_headword] for column in (references, *sides))
            compare("Those with a headword", *map(list, columns))
            for wanted, most in TIMED_LINES.items():
                chosen = [s for s, has in zip(lines, has_headword, strict=True) if has == wanted]
                old, new = timed([plain, choosing], chosen[:most])
                name = "a headword" if wanted else "no headword"
                print(f"CPU time of lines with {name}: {old:.2f} s to {new:.2f} s, {new / old:.3f}")
    if OUTPUT.value:
        Path(OUTPUT.value).write_text("".join(changes), "utf-8")


if __name__ == "__main__":
    app.run(main)
