"""The two sets of names with known classes, each in a development part and a test part."""

import csv
from pathlib import Path
from typing import NamedTuple

import numpy as np

from classdict_tf.classifier.contexts import Case, Context
from classdict_tf.classifier.sightings import gather_sightings
from classdict_tf.classifier.verdicts import contexts_of
from classdict_tf.formats.records import Name
from classdict_tf.lexicon.kinds import cue_table, final_cue
from classdict_tf.text.families import DEFAULT_FAMILIES
from classdict_tf.text.matching import locate
from classdict_tf.text.normalising import normalise

# The default classes that fit each kind of name_types.
FITTING = {
    "person": {name for name, family in DEFAULT_FAMILIES.items() if family == "person"},
    "organisation": {"organization", "shop"},
    "place": {"country", "landmark"},
    "facility": {"building", "attraction", "accommodation", "shop", "landmark"},
    "product": {"other", "souvenir", "food"},
    "event": {"other", "attraction"},
}


class Labelled(NamedTuple):
    contexts: list[Context]
    kind: str
    fitting: set[str]
    form: str = ""

    @property
    def ja(self):
        return self.contexts[0].names[0]

    @property
    def has_cue(self):
        return bool(final_cue(self.ja)) or self.ja.startswith(tuple(cue_table(is_prefix=True)))


def rows_of(path):
    with path.open(encoding="utf-8") as stream:
        return list(csv.DictReader(stream, delimiter="\t", quoting=csv.QUOTE_NONE))


def name_types_rows(folder, part):
    """The rows and the lines of a part: `development`, `test` or `all`.

    Every other line is for development, with each name that it holds. The test names are the rest.
    """
    lines = list(map(normalise, Path(folder, "text.ja").read_text(encoding="utf-8").splitlines()))
    rows, seen = rows_of(Path(folder, "names.tsv")), "\n".join(lines[::2])
    if part == "all":
        return rows, lines
    is_test = part == "test"
    return [row for row in rows if (normalise(row["ja"]) in seen) != is_test], lines[is_test::2]


def name_types(folder, part):
    rows, lines = name_types_rows(folder, part)
    rows = [row for row in rows if row["kind"]]
    sightings = gather_sightings([row["ja"] for row in rows], lines)
    names = [
        Labelled(contexts_of(Name(row["ja"], row["en"]), seen), row["kind"], FITTING[row["kind"]])
        for row, seen in zip(rows, sightings, strict=True)
    ]
    return names, lines


def travel_names(part):
    """Model-written: travel_names.tsv to test on, and the rest of travel.tsv to develop on."""
    rows = rows_of(Path(__file__).with_name("travel_names.tsv"))
    if part == "development":
        tested = {row["name_ja"] for row in rows}
        others = rows_of(Path(__file__).with_name("travel.tsv"))
        rows = [row for row in others if row["name_ja"] not in tested]
    return [
        Labelled(
            [Context.of(row["ja"], locate(row["name_ja"], row["ja"]), row["name_en"])],
            row["class"],
            {row["class"]},
            row["form"] or "",
        )
        for row in rows
    ]


def judged(classifier, names, with_sentences=True):
    """The answers, and whether each fits."""
    cases = [Case.of(name.contexts) for name in names]
    answers = classifier.judge([c if with_sentences else c._replace(contexts="") for c in cases])
    return answers, np.array(
        [a.word_class in n.fitting for a, n in zip(answers, names, strict=True)]
    )
