"""Suggesting the English of names that have none. A person has to accept a suggestion."""

from collections.abc import Sequence

from classdict_tf.formats.records import read_names
from classdict_tf.names.romanising import suggest_english
from classdict_tf.text.normalising import normalise
from classdict_tf.workflow import workdir
from classdict_tf.workflow.workdir import WorkDir


def suggestions(work: WorkDir, names: Sequence[str]) -> list[str]:
    """The corpus's English for each name, or else one from its reading; empty if it has none."""
    path = work / workdir.NAMES
    extracted = read_names(path) if names and path.exists() else []
    attested = {normalise(name.ja): name.en for name in reversed(extracted)}
    return [attested.get(normalise(name)) or suggest_english(name) for name in names]
