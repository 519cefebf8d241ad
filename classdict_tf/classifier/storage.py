"""A stored classifier, as far as it can be used without importing TensorFlow."""

from collections.abc import Sequence
from pathlib import Path

from classdict_tf.classifier.batching import run_in_batches
from classdict_tf.classifier.c_session import Session, library_path
from classdict_tf.classifier.contexts import Case, Judgement, judgements
from classdict_tf.engines.consent import are_own
from classdict_tf.errors import InputError
from classdict_tf.runtime.arrays import Array
from classdict_tf.runtime.files import read_json

FORMAT = 3
ABOUT = "classifier.json"
GRAPH = "graph"  # A SavedModel of `Classifier.answer_pooled`.
_FIRST_FORMAT_WITH_GRAPH = 2


def is_outdated(folder: Path) -> bool:
    """Whether an earlier release stored it, so that `Classifier.load` cannot read it."""
    return _format_of(folder) < FORMAT


def _format_of(folder: Path) -> int:
    found: int = read_json(folder / ABOUT).get("format", 1)
    if found > FORMAT:
        raise InputError(folder, f"has format {found}; this release of classdict reads {FORMAT}")
    return found


def graph_files(folder: Path) -> list[Path]:
    """The files that decide which ops a `StoredGraph` runs."""
    return [folder / GRAPH / "saved_model.pb", folder / ABOUT]


class StoredGraph:
    """Gives the answers of `Classifier.judge`, from the graph that `Classifier.save` wrote."""

    def __init__(self, folder: Path) -> None:
        tensors = read_json(folder / ABOUT)["tensors"]
        self._inputs = [tensors["inputs"][field] for field in Case._fields]
        self._outputs: dict[str, str] = tensors["outputs"]
        self._session = Session(folder / GRAPH)

    @staticmethod
    def is_available(folder: Path) -> bool:
        """A graph can hold any op, such as one that writes a file, so only the user's own runs."""
        has_graph = _format_of(folder) >= _FIRST_FORMAT_WITH_GRAPH
        return has_graph and are_own(graph_files(folder)) and bool(library_path())

    def judge(self, cases: Sequence[Case]) -> list[Judgement]:
        return judgements(run_in_batches(self._run, cases, threads=1)) if cases else []

    def close(self) -> None:
        self._session.close()

    def _run(self, columns: Sequence[Sequence[str]]) -> dict[str, Array]:
        feeds = dict(zip(self._inputs, columns, strict=True))
        values = self._session.run(feeds, list(self._outputs.values()))
        return dict(zip(self._outputs, values, strict=True))
