"""`preview`: how one entry translates under each of its likeliest classes."""

import itertools
from dataclasses import replace
from typing import NamedTuple, Unpack

from classdict_tf.api.translating import (
    DictionaryChoice,
    configured,
    dictionary_path,
    translator_for,
)
from classdict_tf.dictionary.entries import Entry, running_english
from classdict_tf.dictionary.lookup import Dictionary
from classdict_tf.errors import InputError
from classdict_tf.formats.records import read_names
from classdict_tf.runtime.arguments import PathLike
from classdict_tf.settings.commands import GROUPS
from classdict_tf.settings.groups import takes_settings
from classdict_tf.settings.keywords import TranslationKeywords
from classdict_tf.text.masking import masked
from classdict_tf.text.matching import NameMatcher
from classdict_tf.text.normalising import normalise
from classdict_tf.translation.engine import SupportsTranslate
from classdict_tf.workflow.classifying import japanese_text
from classdict_tf.workflow.engines import stored_classes

_SENTENCES = 3  # How many are shown for each entry.
_MAX_SENTENCE_CHARACTERS = 80  # Longer lines are hard to compare by eye.
_GENERIC_SENTENCES = ("{}はどこですか。", "私は{}が好きです。", "{}について教えてください。")


class Preview(NamedTuple):
    sentence: str
    english: str  # The entry's English.
    translations: dict[str, str]  # By class: the entry's own, the predicted one and the runner-up.


@takes_settings(*GROUPS["Translation"])
def preview(
    work_dir: PathLike,
    name: str,
    dictionary: DictionaryChoice = True,
    threads: int = 0,
    engine: SupportsTranslate | None = None,
    *,
    text: PathLike | None = None,
    **settings: Unpack[TranslationKeywords],
) -> list[Preview]:
    """Translates a few sentences that contain `name`, under each of its likeliest classes.

    The entry's own example comes first, then lines of `text`, then generic sentences. Their
    numbers, codes and addresses are masked.
    """
    given = {**settings, "text": text} if text is not None else settings
    work, spelling = configured(work_dir, engine, given), normalise(name)
    work.note_given(given)
    path, known = dictionary_path(work, dictionary), {c.name for c in stored_classes(work)}
    rows = [
        row
        for row in read_names(path, stored_classes(work), skip_faulty=False)
        if normalise(row.ja) == spelling
    ]
    if not rows:
        raise InputError(path, f"has no entry for {name}")
    matcher = NameMatcher([spelling])
    # The test for a substring is much quicker than the matcher, and rules out most lines.
    short = (line for line in japanese_text(work) if len(line) <= _MAX_SENTENCE_CHARACTERS)
    found = (line for line in short if spelling in normalise(line) and matcher.find(line))
    lines = [
        *itertools.islice(found, _SENTENCES),
        *(pattern.format(name) for pattern in _GENERIC_SENTENCES),
    ]

    previews = []
    with translator_for(work, False, threads) as translator:
        for row in rows:
            examples = map(normalise, [row.columns.get("example", ""), *lines])
            distinct = dict.fromkeys(masked(example, spelling) for example in examples)
            sentences = list(filter(None, distinct))[:_SENTENCES]
            best = (row.columns.get(key, "") for key in ("class", "predicted_class", "runner_up"))
            columns = {}
            for word_class in filter(known.__contains__, best):
                entry = Entry(row.ja, running_english(row), word_class, row.columns.get("form", ""))
                results = translator.using(Dictionary([replace(entry, is_forced=True)])).translate(
                    sentences
                )
                columns[word_class] = [result.text for result in results]
            previews += [
                Preview(sentence, row.en, {key: texts[index] for key, texts in columns.items()})
                for index, sentence in enumerate(sentences)
            ]
    return previews
