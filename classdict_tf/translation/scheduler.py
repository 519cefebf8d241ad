"""Batching and concurrency, for everything that calls an engine."""

import itertools
import math
import threading
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from functools import partial
from typing import Any, TypeVar

from classdict_tf.runtime.parallel import chunks, map_threads
from classdict_tf.translation.engine import Engine, Source, Translation
from classdict_tf.translation.optional_methods import translate_variants

_Id = TypeVar("_Id")
_Value = TypeVar("_Value")
_Finished = TypeVar("_Finished")
_Translate = Callable[[Sequence[Source]], list[Translation]]
# A coroutine. In each round it yields sources, and is sent their translations.
Job = Generator[list[Source], list[Translation], _Value]


def together(jobs: Sequence[Job[_Value]]) -> Job[list[_Value]]:
    """Runs the jobs side by side, so that their rounds share a batch. Returns each one's value."""
    values: list[Any] = [None] * len(jobs)
    due: dict[int, Any] = dict.fromkeys(range(len(jobs)))  # Sending None starts a job.
    while due:
        asked = {}
        for index, answers in due.items():
            try:
                asked[index] = jobs[index].send(answers)
            except StopIteration as finished:
                values[index] = finished.value
        sources = list(dict.fromkeys(itertools.chain.from_iterable(asked.values())))
        translations = (yield sources) if sources else []
        known = dict(zip(sources, translations, strict=True))
        due = {index: [known[source] for source in its] for index, its in asked.items()}
    return values


class Scheduler:
    """Runs jobs in groups. Which sources share a batch never depends on timing."""

    def __init__(self, engine: Engine, asks_variants: bool = False) -> None:
        """With `asks_variants`, the engine may share a search among the sources of a batch."""
        self._capabilities, self._asks_variants = engine.capabilities, asks_variants
        self._translate = partial(translate_variants, engine) if asks_variants else engine.translate

    def run(
        self,
        jobs: Iterable[tuple[_Id, Job[_Value]]],
        finish: Callable[[list[_Value]], Iterable[_Finished]],
        group_size: int | None = None,
    ) -> Iterator[tuple[_Id, _Finished]]:
        """Yields each job's id and result, in order. Only a few groups are read ahead.

        `finish` turns the values of a group's jobs into results, on that group's thread.
        """
        threads = self._capabilities.threads
        groups = chunks(jobs, group_size or self._capabilities.batch_size)
        first = list(itertools.islice(groups, threads))
        # Threads that no group would use are shared out among the batches of each round.
        spread = threads // len(first) if first else 1
        ask = partial(self._ask, _limited(self._translate, threads), spread)

        def run_group(group: list[tuple[_Id, Job[_Value]]]) -> list[tuple[_Id, _Finished]]:
            values = _run(together([job for _, job in group]), ask)
            return list(zip((its_id for its_id, _ in group), finish(values), strict=True))

        for results in map_threads(run_group, itertools.chain(first, groups), threads):
            yield from results

    def translate(self, sources: Sequence[Source]) -> list[Translation]:
        """One round, with a translation for each source."""
        return self._ask(self._translate, self._capabilities.threads, sources)

    def _ask(
        self, translate: _Translate, spread: int, sources: Sequence[Source]
    ) -> list[Translation]:
        """Sends the sources in batches side by side, and in `spread` batches if they are enough."""
        size = self._capabilities.batch_size
        if not self._asks_variants:  # Those must stay together, or the threads would affect them.
            share = max(math.ceil(len(sources) / spread), self._capabilities.smallest_batch)
            size = min(size, share)
        batches = map_threads(translate, chunks(sources, size), self._capabilities.threads)
        return [translation for batch in batches for translation in batch]


def _run(job: Job[_Value], translate: _Translate) -> _Value:
    try:
        sources = next(job)
        while True:
            sources = job.send(translate(sources))
    except StopIteration as finished:
        return finished.value


def _limited(translate: _Translate, threads: int) -> _Translate:
    """The same function, of which only so many calls run at once."""
    turns = threading.Semaphore(threads)

    def translate_in_turn(sources: Sequence[Source]) -> list[Translation]:
        with turns:
            return translate(sources)

    return translate_in_turn
