"""Suggesting the English of names that have none. A person has to accept a suggestion."""

from collections.abc import Sequence

from classdict_tf.formats.records import read_names
from classdict_tf.names.unlisted import open_guesser
from classdict_tf.text.normalising import normalise
from classdict_tf.workflow import workdir
from classdict_tf.workflow.workdir import WorkDir


def suggestions(work: WorkDir, names: Sequence[str]) -> list[str]:
    """The corpus's English for each name, or else a guess; empty if it has none."""
    path = work / workdir.NAMES
    extracted = read_names(path) if names and path.exists() else []
    attested = {normalise(name.ja): name.en for name in reversed(extracted)}
    writer = open_guesser(work.settings.naming.gazetteer, work.settings.naming.name_order).writer
    return [attested.get(normalise(name)) or writer.english(normalise(name)) for name in names]
