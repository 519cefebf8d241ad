"""Every translation that the conditions choose from, made once."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from classdict_tf.files import read_json, write_json
from classdict_tf.formats.records import Example
from classdict_tf.labelling.scoring import Labelled, Labeller, request
from classdict_tf.parallel import progress
from classdict_tf.settings import Ribes
from classdict_tf.text.english import find_phrase, without_article
from classdict_tf.text.spans import Span
from classdict_tf.translation.engine import Engine
from classdict_tf.translation.substitution import ClassTranslator, Request
from classdict_tf.word_classes import WordClass

_NO_STAND_IN = WordClass("pasted", ())


class Output(NamedTuple):
    text: str
    has_name: bool  # In a place of its own, not appended.

    @classmethod
    def of(cls, example: Example, text: str, is_lost: bool) -> "Output":
        return cls(text, not is_lost and bool(find_phrase(without_article(example.name_en), text)))


@dataclass(frozen=True)
class Translations:
    evaluated: list[Labelled]
    extras: list[Labelled]  # For training only.
    no_dictionary: list[Output]
    pasted: list[Output]

    @classmethod
    def make(
        cls,
        engine: Engine,
        classes: Sequence[WordClass],
        evaluated: Sequence[Example],
        extras: Sequence[Example],
        settings: Ribes = Ribes(),
        seed: int = 1,
    ) -> "Translations":
        examples = [*evaluated, *extras]
        labelled = list(
            progress(
                Labeller(engine, classes, settings, seed).judge_all(examples),
                "translating",
                len(examples),
            )
        )
        translator = ClassTranslator(engine, [_NO_STAND_IN])
        return cls(
            labelled[: len(evaluated)],
            labelled[len(evaluated) :],
            outputs(translator, evaluated, [Request(e.ja, []) for e in evaluated]),
            outputs(translator, evaluated, [request(e, _NO_STAND_IN.name) for e in evaluated]),
        )

    @property
    def examples(self) -> list[Example]:
        return [labelled.example for labelled in self.evaluated]

    def under(self, classes: Sequence[int]) -> list[Output]:
        """Each evaluated example's translation under the class that it is given."""
        return [
            Output.of(row.example, row.hypotheses[index], row.lost[index])
            for row, index in zip(self.evaluated, classes, strict=True)
        ]

    def save(self, path: Path) -> None:
        rows = ([(vars(r.example), *r[1:]) for r in part] for part in (self.evaluated, self.extras))
        write_json(path, [*rows, self.no_dictionary, self.pasted])

    @classmethod
    def load(cls, path: Path) -> "Translations":
        stored = read_json(path)
        evaluated, extras = (
            [Labelled(Example(**e | {"span": Span(*e["span"])}), *rest) for e, *rest in part]
            for part in stored[:2]
        )
        return cls(evaluated, extras, *(list(map(Output._make, part)) for part in stored[2:]))


def outputs(
    translator: ClassTranslator, examples: Sequence[Example], requests: Sequence[Request]
) -> list[Output]:
    results = progress(translator.translate_all(requests), "translating", len(requests))
    return [Output.of(e, r.text, r.lost_a_name) for e, r in zip(examples, results, strict=True)]
