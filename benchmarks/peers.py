"""Running Moses and Moses2 beside the built-in decoder, on the same model."""

import os
import re
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from classdict_tf.engines.phrase_based.moses_ini import read_ini
from classdict_tf.runtime.files import open_bytes


@dataclass(frozen=True)
class Finished:
    output: str
    cpu_seconds: float
    peak_mb: float


def measure(command: list, lines: list[str] = (), folder: Path | None = None) -> Finished:
    with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as errors:
        given.write("".join(f"{line}\n" for line in lines).encode())
        given.seek(0)
        # GNU time starts the program, whose peak memory would otherwise begin at this process's.
        with tempfile.NamedTemporaryFile() as report:
            timed = ["time", "-f", "%U %S %M", "-o", report.name, *map(os.fspath, command)]
            done = subprocess.run(
                timed, stdin=given, stdout=subprocess.PIPE, stderr=errors, cwd=folder
            )
            if done.returncode:
                errors.seek(0)
                raise RuntimeError(f"{command} failed:\n{errors.read().decode()[-2000:]}")
            user, system, peak = map(float, report.read().split())
    return Finished(done.stdout.decode(), user + system, peak / 1024)


def prepare_models(ini_path: Path, sentences: list[list[str]], tools: Path, folder: Path) -> None:
    """Writes moses.ini and moses2.ini, the latter in Moses2's fast form.

    Both keep only the phrases of `sentences`, which changes no result and spares the peers' caches.
    """
    ini = read_ini(ini_path)
    wanted = {
        " ".join(words[start : start + length]).encode()
        for words in sentences
        for start in range(len(words))
        for length in range(1, 8)
    }
    tables = []
    for name, path in (("phrases", ini.phrase_table), ("reordering", ini.reordering_table)):
        with open_bytes(path) as stream:
            tables.append([line for line in stream if line[: line.index(b" |||")] in wanted])
        (folder / name).write_bytes(b"".join(tables[-1]))
    (folder / "joined").write_bytes(
        b"".join(
            b"%s ||| ||| {{LexRO %s}}\n" % (row.strip(), scores.rpartition(b"|||")[2].strip())
            for row, scores in zip(*tables, strict=True)
        )
    )
    options = "--num-scores 4 --num-lex-scores 6 --log-prob --input-pt joined --output-dir probing"
    measure([tools / "CreateProbingPT", *options.split()], folder=folder)
    measure([tools / "build_binary", ini.language_model.absolute(), "lm"], folder=folder)

    text = ini_path.read_text().replace(ini.language_model.name, "lm")
    text = text.replace(ini.phrase_table.name, "phrases").replace(
        ini.reordering_table.name, "reordering"
    )
    (folder / "moses.ini").write_text(text)
    text = text.replace("PhraseDictionaryMemory", "ProbingPT").replace("=phrases", "=probing")
    (folder / "moses2.ini").write_text(text.replace("path=reordering", "property-index=0"))


def decode(
    program: Path, folder: Path, sentences: list[list[str]], *options: str
) -> tuple[list[float], Finished]:
    """Each sentence's model score, and the cost on one thread with that of loading taken off."""
    command = [
        program,
        "-f",
        f"{program.name}.ini",
        "-threads",
        "1",
        "-output-hypo-score",
        *options,
    ]
    loading = measure(command, [], folder)
    done = measure(command, [" ".join(words) for words in sentences], folder)
    scores = [float(re.match(r"\S+", line)[0]) for line in done.output.splitlines()]
    return scores, Finished(done.output, done.cpu_seconds - loading.cpu_seconds, done.peak_mb)
