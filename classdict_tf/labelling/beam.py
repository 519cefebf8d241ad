"""Labelling on Apache Beam, with the same function that labels on one machine."""

import atexit
import contextlib
import threading
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import apache_beam as beam

from classdict_tf.formats.records import Example
from classdict_tf.labelling.scoring import Labelled, Labeller
from classdict_tf.parallel import chunks

OpenLabeller = Callable[[], contextlib.AbstractContextManager[Labeller]]

# A worker process loads its engine once, however many bundles and threads it runs.
_labellers: dict[str, Labeller] = {}
_engines = contextlib.ExitStack()
_lock = threading.Lock()
atexit.register(_engines.close)


def label_on_beam(
    examples: Sequence[Example],
    examples_per_job: int,
    open_labeller: OpenLabeller,
    fingerprint: str,
    record: Callable[[Labelled], Any],
) -> Any:
    """A PTransform that gives each example's index and record. The callables must pickle."""
    jobs = beam.Create(list(chunks(enumerate(examples), examples_per_job)))
    return jobs | "Label" >> beam.FlatMap(_label, open_labeller, fingerprint, record)


def _label(
    job: list[tuple[int, Example]],
    open_labeller: OpenLabeller,
    fingerprint: str,
    record: Callable[[Labelled], Any],
) -> Iterator[tuple[int, Any]]:
    with _lock:
        if fingerprint not in _labellers:
            _engines.close()
            _labellers.clear()
            _labellers[fingerprint] = _engines.enter_context(open_labeller())
        labeller = _labellers[fingerprint]
    results = labeller.label([example for _, example in job])
    for (index, _), labelled in zip(job, results, strict=True):
        if labelled:
            yield index, record(labelled)
