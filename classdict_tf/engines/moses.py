"""Translating with a real `moses` or `moses2`, which stays running so that its model loads once."""

import functools
import re
import threading
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from classdict_tf.engines.moses_paths import model_folder
from classdict_tf.engines.processes import LineProcess, split_command
from classdict_tf.engines.tokenized import Decoded, PhraseBasedEngine, Tokens
from classdict_tf.runtime.parallel import thread_count
from classdict_tf.settings import Moses
from classdict_tf.text.casing import Recaser

# Each batch ends with this unknown word, which Moses copies to its output. Its position there shows
# whether as many lines came out as went in. Even -drop-unknown keeps a word that has a digit.
END_OF_BATCH = "classdictend0"
_PHRASE_END = re.compile(r"\|(\d+)-(\d+)(?:,.*)?\|")


class MosesEngine(PhraseBasedEngine):
    # One call prepares its text while the other waits for Moses.
    capabilities = replace(PhraseBasedEngine.capabilities, threads=2)

    def __init__(
        self,
        program: Path,
        ini: Path,
        recaser: Recaser,
        settings: Moses = Moses(),
        threads: int = 0,
    ) -> None:
        super().__init__(recaser, settings)
        # Both programs mark phrases under -t; only `moses` can print the word alignment.
        command = [
            str(program),
            "-f",
            str(ini.absolute()),
            "-t",
            "-threads",
            str(thread_count(threads)),
        ]
        command += split_command(settings.moses_args)
        self._start = functools.partial(
            LineProcess, command, settings.moses_timeout, model_folder(ini)
        )
        self._process = self._start()
        self._lock = threading.Lock()

    def close(self) -> None:
        self._process.close()

    def decode(self, sentences: Sequence[Tokens]) -> list[Decoded]:
        lines: list[str] = []
        with self._lock:
            if self._process.has_ended:  # After a failure, or a kill.
                self._process = self._start()
            self._process.send(
                [*(" ".join(sentence.words) for sentence in sentences), END_OF_BATCH]
            )
            while len(lines) <= len(sentences):
                line = self._process.receive()
                if line is None:
                    raise self._process.failure(
                        f"ended after {len(lines)} of {len(sentences)} lines"
                    )
                ends_batch = line.split()[:1] == [END_OF_BATCH]
                if len(lines) == len(sentences) and ends_batch:
                    return list(map(parse_output, lines))
                if ends_batch and END_OF_BATCH not in sentences[len(lines)].words:
                    raise self._process.failure(f"wrote {len(lines)} lines for {len(sentences)}")
                lines.append(line)
            raise self._process.failure(
                f"wrote more than {len(sentences)} lines for {len(sentences)}"
            )


def parse_output(line: str) -> Decoded:
    """Reads `words |0-1| words |2-2|`, and after ` ||| ` the word alignment, if there is one."""
    text, _, alignment = line.partition("|||")
    words: list[str] = []
    origins: list[tuple[int, int]] = []  # For each word, the source span of its phrase.
    for token in text.split():
        if phrase := _PHRASE_END.fullmatch(token):
            origins += [(int(phrase[1]), int(phrase[2]) + 1)] * (len(words) - len(origins))
        else:
            words.append(token)
    origins += [(0, 0)] * (len(words) - len(origins))
    linked: dict[int, list[int]] = {}
    for source, target in re.findall(r"(\d+)-(\d+)", alignment):
        linked.setdefault(int(target), []).append(int(source))
    exact = {target: (min(sources), max(sources) + 1) for target, sources in linked.items()}
    return Decoded(words, [exact.get(index, origin) for index, origin in enumerate(origins)])
