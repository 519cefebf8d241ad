"""The stages of a run, and all that each one's result depends on."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from classdict_tf import workdir
from classdict_tf.corpus.records import DEFAULT_CLASSES
from classdict_tf.pipeline import steps
from classdict_tf.pipeline.engines import (
    black_box_identity,
    engine_stages,
    is_black_box,
    trains_engine,
)
from classdict_tf.settings import plain_values
from classdict_tf.text.japanese import TOKENIZER
from classdict_tf.translation.moses_paths import model_files
from classdict_tf.workdir import WorkDir


@dataclass(frozen=True)
class Stage:
    step: Callable[[steps.Step], None]
    artefacts: Sequence[str]
    sources: Sequence[str] = ()  # Earlier stages.
    files: Sequence[Path | None] = ()  # Whose content it reads.
    values: dict[str, Any] = field(default_factory=dict)  # Settings.
    probe: Callable[[WorkDir], str] | None = None  # Identifies what has no file to fingerprint.
    revision: int = 1  # Goes up when the same inputs start to give another result.


def labelling(work: WorkDir, stage: Stage) -> Stage:
    """The stage, made to depend on the classes, the engine and the scoring as well."""
    s, moses = work.settings, work.settings.moses
    ini = moses.moses_ini or work / workdir.MT / "moses.ini"
    files = [ini, moses.moses_bin, *(model_files(ini) if moses.moses_ini else ())]
    values = {
        **({"arguments": moses.moses_args} if moses.moses_bin else plain_values(s.search)),
        "tokenizer": moses.moses_tokenizer,
        "casing": moses.moses_casing,
    }
    if is_black_box(work):
        files, values = [], {}
    return replace(
        stage,
        sources=["classes", *stage.sources, *engine_stages(work)],
        files=[*stage.files, *files],
        values={**values, **plain_values(s.ribes, s.run)},
        probe=black_box_identity if is_black_box(work) else None,
        revision=2,
    )


def stages(work: WorkDir) -> dict[str, Stage]:
    """The stages under the work directory's present settings."""
    s = work.settings
    inputs, examples = s.inputs, work / workdir.EXAMPLES
    corpus = inputs.corpus or inputs.examples
    own_text = inputs.vectors or inputs.embedding_text
    finding = {**plain_values(s.extraction, s.run), "withheld": trains_engine(work)}

    def read(*paths: Path | None) -> dict[str, Any]:
        return plain_values(s.reading) if any(paths) and s.reading.encoding else {}

    return {
        "classes": Stage(
            steps.classes,
            [workdir.CLASSES],
            [],
            [inputs.classes or DEFAULT_CLASSES],
            read(inputs.classes),
        ),
        "tokenize": Stage(
            steps.tokenize,
            [workdir.TOKENS],
            [],
            [corpus, inputs.corpus_en],
            {"by": TOKENIZER, **read(corpus)},
        ),
        "extract": Stage(
            steps.extract,
            [workdir.EXAMPLES, workdir.NAMES],
            [] if inputs.examples else ["tokenize"],
            [inputs.examples, None if inputs.examples else inputs.known_names],
            {**({} if inputs.examples else finding), **read(inputs.examples, inputs.known_names)},
        ),
        "train_mt": Stage(
            steps.train_mt,
            [workdir.MT],
            ["tokenize", "extract"],
            [examples],
            plain_values(s.mt, s.run),
            revision=2,
        ),
        "label": labelling(work, Stage(steps.label, [workdir.LABELS], ["extract"], [examples])),
        "embed": Stage(
            steps.embed,
            [workdir.EMBEDDINGS],
            [] if own_text else ["tokenize"],
            [inputs.vectors, None if inputs.vectors else inputs.embedding_text],
            {**plain_values(s.embedding, s.run), "by": TOKENIZER, **read(inputs.embedding_text)},
        ),
        "train": Stage(
            steps.train,
            [workdir.CLASSIFIER],
            ["classes", "tokenize", "label", "embed"],
            values=plain_values(s.network, s.objective, s.training, s.run),
        ),
        "dictionary": Stage(
            steps.dictionary,
            [workdir.DICTIONARY],
            ["train", "extract", "tokenize"],
            [inputs.names or work / workdir.NAMES, inputs.text],
            read(inputs.names, inputs.text),
        ),
        "export": Stage(steps.export, [workdir.SERVING], ["train"]),
    }
