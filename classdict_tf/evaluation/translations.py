"""Every example's translation under every class, from which labels and the oracle are taken."""

from dataclasses import dataclass
from pathlib import Path

from classdict_tf.formats.records import Example
from classdict_tf.labelling.scoring import Labelled
from classdict_tf.runtime.files import read_json, write_json
from classdict_tf.text.spans import Span


@dataclass(frozen=True)
class Translations:
    evaluated: list[Labelled]
    extras: list[Labelled]  # For training only.

    @property
    def examples(self) -> list[Example]:
        return [labelled.example for labelled in self.evaluated]

    def save(self, path: Path) -> None:
        parts = self.evaluated, self.extras
        write_json(path, [[(vars(row.example), *row[1:]) for row in part] for part in parts])

    @classmethod
    def load(cls, path: Path) -> "Translations":
        evaluated, extras = (
            [Labelled(Example(**e | {"span": Span(*e["span"])}), *rest) for e, *rest in part]
            for part in read_json(path)[:2]
        )
        return cls(evaluated, extras)
