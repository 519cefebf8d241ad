"""The labels as a TensorFlow Datasets dataset."""

import contextlib
import io
import logging
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import tensorflow_datasets as tfds

from classdict_tf.errors import ClassdictError
from classdict_tf.formats.records import Example
from classdict_tf.labelling.scoring import Labelled, Labeller, examples_per_job
from classdict_tf.runtime.extras import require_extra
from classdict_tf.runtime.files import write_json
from classdict_tf.runtime.parallel import chunks, progress

_CITATION = """@misc{takai,
  title={Automatic Method to Build a Dictionary for Class-based Translation Systems},
  author={Takai, Kohichi and Hattori, Gen and Yasuda, Keiji and Heracleous, Panikos and
          Ishikawa, Akio and Matsumoto, Kazunori and Sugaya, Fumiaki}
}"""
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class LabellingJob:
    """The examples to label, and how to label them."""

    examples: Sequence[Example]
    class_names: Sequence[str]
    open_labeller: Callable[[], contextlib.AbstractContextManager[Labeller]]
    fingerprint: str  # Identifies everything that the labels depend on.
    batch_size: int  # How many sentences the engine takes in one call.
    shared_folder: Path  # A folder that Beam's workers can reach.


class _LocalInfo(tfds.core.DatasetInfo):  # type: ignore[misc]
    def initialize_from_bucket(self) -> None:
        """TFDS would look for this dataset in its own bucket, and leave a folder in /tmp."""


@contextlib.contextmanager
def _no_custom_config_warning() -> Iterator[None]:
    """TFDS warns of any config that the class does not list, and ours are made from the inputs."""

    def is_wanted(entry: logging.LogRecord) -> bool:
        return "custom data configuration" not in entry.getMessage()

    logging.getLogger("absl").addFilter(is_wanted)
    try:
        yield
    finally:
        logging.getLogger("absl").removeFilter(is_wanted)


class LabelsBuilder(tfds.core.GeneratorBasedBuilder, skip_registration=True):  # type: ignore[misc,call-arg]
    """Japanese sentences with one name each, labelled with the word class that translates best."""

    name = "classdict_labels"
    VERSION = tfds.core.Version("1.0.0")

    def __init__(self, job: LabellingJob, **options: Any) -> None:
        self._job = job
        # TFDS reuses any dataset with the same name, config and version, whatever its inputs were.
        options["config"] = tfds.core.BuilderConfig(name=f"inputs_{job.fingerprint}")
        with _no_custom_config_warning():
            super().__init__(**options)

    def download_and_prepare(self, *, download_config: Any = None, **options: Any) -> None:
        config = (download_config or tfds.download.DownloadConfig()).replace(try_download_gcs=False)
        self._beam_options, self._beam_runner = config.beam_options, config.beam_runner
        super().download_and_prepare(download_config=config, **options)
        labelled = self.info.splits["train"].num_examples
        skipped = len(self._job.examples) - labelled
        _log.info("  %d labelled; %d skipped, as every class lost the name", labelled, skipped)
        # `tfds.load("classdict_labels")` must find these labels, not ones that were built earlier.
        default = Path(self.data_dir).parents[1] / ".config" / "metadata.json"
        default.parent.mkdir(exist_ok=True)
        write_json(default, {"default_config_name": self.builder_config.name})

    def _info(self) -> Any:
        features, shape = tfds.features, (len(self._job.class_names),)
        per_class = {
            "best": (np.bool_, "Whether each class ties for the best score."),
            "scores": (np.float32, "Each class's RIBES; 0 where the name was lost."),
            "overlaps": (np.float32, "Each class's F1 over words and pairs of words."),
            "lost": (np.bool_, "Whether each class's hypothesis lost the name."),
            "retried": (np.bool_, "Whether the engine lost each class's first stand-in."),
        }
        described = {
            "sentence": features.Text(doc="The Japanese sentence."),
            "name": features.Text(),
            "name_start": features.Scalar(np.int32, doc="In characters of the sentence."),
            "name_end": features.Scalar(np.int32),
            "name_en": features.Text(),
            "reference": features.Text(),
            "label": features.ClassLabel(names=self._job.class_names, doc="One of the best."),
            "hypotheses": features.Sequence(features.Text(), length=shape[0]),
            **{
                name: features.Tensor(shape=shape, dtype=dtype, doc=doc)
                for name, (dtype, doc) in per_class.items()
            },
        }
        return _LocalInfo(
            builder=self,
            description=LabelsBuilder.__doc__,
            features=features.FeaturesDict(described),
            supervised_keys=("sentence", "label"),
            citation=_CITATION,
            metadata=tfds.core.MetadataDict(examples=len(self._job.examples)),
        )

    def _split_generators(self, dl_manager: Any) -> dict[str, Any]:
        return {"train": self._generate_examples()}

    def _generate_examples(self) -> Iterator[tuple[int, dict[str, Any]]]:
        is_empty = True
        results = (
            self._label_on_beam() if self._beam_options or self._beam_runner else self._label()
        )
        for index, labelled in enumerate(results):
            if labelled:
                is_empty = False
                yield index, record(labelled)
        if is_empty:
            raise ClassdictError("the engine lost the name in every sentence, under every class")

    def _label(self) -> Iterator[Labelled | None]:
        examples = self._job.examples
        with self._job.open_labeller() as labeller:
            yield from progress(labeller.label_all(examples), "labelling", len(examples))

    def _label_on_beam(self) -> Iterator[Labelled | None]:
        from classdict_tf.labelling.beam import label_on_beam

        job = self._job
        batches = list(chunks(job.examples, examples_per_job(job.batch_size, len(job.class_names))))
        return label_on_beam(
            batches, job.open_labeller, job.shared_folder, self._beam_options, self._beam_runner
        )


def record(labelled: Labelled) -> dict[str, Any]:
    """The dataset's features for one labelled example."""
    fields = labelled._asdict()
    example = fields.pop("example")
    return {
        "sentence": example.ja,
        "name": example.name_ja,
        "name_start": example.span.start,
        "name_end": example.span.end,
        "name_en": example.name_en,
        "reference": example.en,
        **fields,
    }


def read_labels(data_dir: Path) -> dict[str, Any]:
    """Every feature of the dataset in `data_dir`, as an array with a row for each record."""
    (folder,) = data_dir.glob(f"{LabelsBuilder.name}/inputs_*/{LabelsBuilder.VERSION}")
    dataset = tfds.builder_from_directory(folder).as_dataset(split="train", batch_size=-1)
    return dict(tfds.as_numpy(dataset))


def prepare_quietly(job: LabellingJob, data_dir: Path, beam_options: str = "") -> None:
    """Builds the dataset without TFDS's own progress bars and its messages on stdout.

    Labelling runs on Beam if `beam_options` are given, in the form that `tfds build` takes.
    """
    config = tfds.download.DownloadConfig()
    if beam_options:
        require_extra("beam", "--beam_pipeline_options")
        from apache_beam.options.pipeline_options import PipelineOptions

        config.beam_options = PipelineOptions([f"--{option}" for option in beam_options.split(",")])
    tfds.disable_progress_bar()
    with contextlib.redirect_stdout(io.StringIO()):
        LabelsBuilder(job, data_dir=data_dir).download_and_prepare(download_config=config)
