"""One class for each name, from all its sentences."""

from collections.abc import Callable, Iterator, Sequence

from classdict_tf.classifier.contexts import Case, Context, Judgement, plain_english
from classdict_tf.classifier.sightings import Sightings
from classdict_tf.dictionary.entries import running_english
from classdict_tf.editing.verdict import Verdict
from classdict_tf.formats.records import Name
from classdict_tf.runtime.parallel import chunks, progress
from classdict_tf.text.masking import masked

Judge = Callable[[Sequence[Case]], Sequence[Judgement]]  # Runs the model, here or on a server.
_NAMES_PER_JOB = 4096  # Enough to keep all cores busy, with only these names' contexts in memory.


def classify_names(
    judge: Judge, names: Sequence[Name], sightings: Sequence[Sightings]
) -> Iterator[Verdict]:
    """A name with no sentence is judged on its own."""
    rows = zip(progress(names, "classifying", len(names)), sightings, strict=True)
    for job in chunks(rows, _NAMES_PER_JOB):
        groups = [contexts_of(name, seen) for name, seen in job]
        answers = judge([Case.of(group) for group in groups])
        for (name, seen), group, answer in zip(job, groups, answers, strict=True):
            example = group[answer.example].sentence if seen.sample else ""
            yield Verdict(
                word_class=answer.word_class,
                confidence=answer.confidence,
                runner_up=answer.runner_up,
                sentences=seen.count,
                example=masked(example, name.ja),
                form=answer.form,
            )


def contexts_of(name: Name, seen: Sightings) -> list[Context]:
    english = plain_english(running_english(name))
    return [Context(*parts, english) for parts in seen.sample] or [Context.alone(name.ja, english)]
