"""Translating with any program that reads and writes a line for each sentence."""

import logging
from collections.abc import Iterator, Sequence
from pathlib import Path

from classdict_tf.engines.cache import TranslationCache
from classdict_tf.engines.processes import LineProcess, MiscountError, split_command
from classdict_tf.errors import EngineError
from classdict_tf.files import fingerprint
from classdict_tf.parallel import progress
from classdict_tf.settings import Command
from classdict_tf.translation.engine import PROBES, Source, Translation

_ANNOUNCED = 20  # A larger batch is announced before it is sent.
_log = logging.getLogger(__name__)


class CommandEngine:
    """Sends no sentence twice, unless the program has started to answer differently."""

    threads = 1
    batch_size = 1_000_000  # The program may load a model each time that it starts.

    def __init__(self, settings: Command, cache: Path) -> None:
        self._settings, self._command = settings, split_command(settings.translate_command)
        self._process: LineProcess | None = None
        self._cache = TranslationCache(cache)
        try:
            self.identity = self._identify()
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        if self._process:
            self._process.close()
        self._cache.close()

    def translate(self, sources: Sequence[Source]) -> list[Translation]:
        lines = [" ".join(source.text.replace("\0", " ").split()) for source in sources]
        known = {"": "", **self._cache.find(self.identity, set(lines))}
        missing = [line for line in dict.fromkeys(lines) if line not in known]
        if len(lines) > _ANNOUNCED:
            _log.info(
                "  %d sentences to send to the engine; %d are cached", len(missing), len(known) - 1
            )
        try:
            for index, answer in enumerate(
                progress(self._ask(missing), "translating", len(missing))
            ):
                known[missing[index]] = answer
                self._cache.add(self.identity, missing[index], answer)
        except MiscountError:  # Any answer may belong to another line.
            self._cache.remove(self.identity, missing)
            raise
        return [Translation(known[line]) for line in lines]

    def _identify(self) -> str:
        """Asks the probes, and some cached sentences again, to see if this is the same engine."""
        command = self._settings.translate_command
        samples = self._cache.samples(command)
        asked = list(dict.fromkeys([*PROBES, *(source for _, source, _ in samples)]))
        answers = dict(zip(asked, list(self._ask(asked)), strict=True))
        if not any(answers.values()):
            raise EngineError(f"`{command}` gave only empty lines")
        probed = fingerprint(command, [answers[probe] for probe in PROBES])
        identity = self._cache.identity(probed) or probed
        if any(engine == identity and answers[source] != text for engine, source, text in samples):
            identity = fingerprint(identity, answers)
        if samples and identity != samples[0][0]:
            _log.warning("The engine answers differently now, so its last answers are not reused")
        self._cache.set_identity(command, probed, identity)
        return identity

    def _ask(self, lines: Sequence[str]) -> Iterator[str]:
        if not lines:
            return
        stays = self._settings.keep_command_running
        process = self._process or LineProcess(self._command, self._settings.command_timeout)
        self._process = process
        for answer in process.exchange(lines, stays):
            yield " ".join(answer.split())
        if not stays:
            process.close()
            self._process = None
