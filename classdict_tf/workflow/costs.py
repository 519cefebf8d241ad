"""Saying how much a hosted engine will be sent, before it is sent."""

import logging

from classdict_tf.formats.records import read_examples
from classdict_tf.workflow import workdir
from classdict_tf.workflow.engines import stored_classes
from classdict_tf.workflow.workdir import WorkDir

_FRAME_CHARACTERS = 16  # The mean length of a sentence that fitting sends.
_STAND_IN_CHARACTERS = 4
_log = logging.getLogger(__name__)


def announce_fitting(work: WorkDir, most_sentences: int) -> None:
    """Fitting is the first stage that translates, so this tells of labelling too."""
    if work.settings.hosted.engine_url:
        _announce(work, "Fitting", "at most", most_sentences, most_sentences * _FRAME_CHARACTERS)
        if work.key_of("extract"):
            announce_labelling(work)


def announce_labelling(work: WorkDir) -> None:
    if work.settings.hosted.engine_url:
        examples, classes = read_examples(work / workdir.EXAMPLES), len(stored_classes(work))
        # Examples that differ only in their name become the same sentences.
        frames = {e.ja[: e.span.start] + e.ja[e.span.end :] for e in examples}
        characters = sum(len(frame) + _STAND_IN_CHARACTERS for frame in frames)
        _announce(work, "Labelling", "about", classes * len(frames), classes * characters)


def _announce(work: WorkDir, task: str, bound: str, sentences: int, characters: int) -> None:
    url = work.settings.hosted.engine_url
    amount = f"{bound} {sentences:,} sentences (about {characters:,} characters)"
    _log.info("  %s will send %s to %s, less any that are cached", task, amount, url)
