"""The names whose class a person gave or confirmed, for the classifier to learn from."""

from classdict_tf.dictionary import rows
from classdict_tf.editing.merging import Outcome
from classdict_tf.editing.reviews import take_list
from classdict_tf.editing.store import Store
from classdict_tf.errors import InputError
from classdict_tf.formats.records import Name, read_names
from classdict_tf.formats.skipping import quietly
from classdict_tf.workflow import workdir
from classdict_tf.workflow.workdir import WorkDir


def reviewed_names(work: WorkDir) -> list[Name]:
    """The names with a person's class in the dictionary or --names, as the next build merges them.

    Each has only `class`, in lower case. The order is fixed, so training again does not change the
    list. A faulty file gives no names here, and is reported by the build.
    """
    path = work.settings.inputs.names
    try:
        with quietly():
            store = Store(work / workdir.DICTIONARY, None)
            if path and path.is_file():
                names = read_names(path, needs_english=False, **vars(work.reading_of(path)))
                take_list(store, path, names, Outcome())
    except InputError:
        return []
    found = []
    for record in store.ledger.present():
        if (chosen := rows.persons_class(record.cells)) and rows.is_enabled(record.name):
            found.append(Name(record["ja"], record["en"], {"class": chosen.casefold()}))
    return sorted(found, key=lambda name: (name.ja, name.en, name.columns["class"]))
