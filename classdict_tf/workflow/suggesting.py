"""Suggesting the English of names that have none. A person has to accept a suggestion."""

from collections.abc import Iterable, Sequence

from classdict_tf.dictionary.guessing import UnlistedNames
from classdict_tf.formats.records import read_names
from classdict_tf.names.unlisted import open_guesser
from classdict_tf.text.normalising import normalise
from classdict_tf.workflow import workdir
from classdict_tf.workflow.workdir import WorkDir

_LONGEST_LINE = 5000  # The rest of a longer one is not searched for readings.


def suggestions(work: WorkDir, names: Sequence[str], text: Iterable[str] = ()) -> list[str]:
    """The corpus's English for each name, or else a guess; empty if it has none.

    A name that `text` holds gets the guess that `translate` would make there.
    """
    path = work / workdir.NAMES
    extracted = read_names(path) if names and path.exists() else []
    attested = {normalise(name.ja): name.en for name in reversed(extracted)}
    unlisted = UnlistedNames(work.settings.naming)
    mentions = (mention for line in text for mention in unlisted.find(line[:_LONGEST_LINE]))
    attested = {mention.entry.ja: mention.entry.en for mention in mentions} | attested
    writer = open_guesser(work.settings.naming.gazetteer, work.settings.naming.name_order).writer
    return [attested.get(normalise(name)) or writer.english(normalise(name)) for name in names]
