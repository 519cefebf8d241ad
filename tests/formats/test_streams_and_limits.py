"""Reading text as a stream, and the limits on files."""

import gzip
import os
import subprocess
import sys
import threading
import tracemalloc
import zipfile

import pytest

from classdict_tf.cli.streams import input_batches
from classdict_tf.errors import ClassdictError, InputError
from classdict_tf.formats.encodings import MAX_LINE, decode, line_batches, read_lines
from classdict_tf.formats.records import read_pairs
from classdict_tf.runtime import files

LINES = ["京都へ行きます。", "", "金閣寺は\rどこですか。", "ホテルを探しています。"]
TEXT = "\r\n".join(LINES) + "\r\n"
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp932", "euc-jp"]
CAPPED = """
import resource, sys
from pathlib import Path
resource.setrlimit(resource.RLIMIT_AS, (3 << 29, 3 << 29))
resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
from classdict_tf.formats.records import read_pairs
from classdict_tf.errors import InputError
from classdict_tf.formats.encodings import read_lines
try:
    list({"read_pairs": read_pairs, "read_lines": read_lines}[sys.argv[1]](Path(sys.argv[2])))
except InputError as error:
    print(error)
"""


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_text_in_any_encoding(write, encoding):
    assert list(read_lines(write("text", (TEXT * 30_000).encode(encoding)))) == LINES * 30_000
    assert list(read_lines(write("text", TEXT.encode(encoding)))) == LINES


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_a_character_may_arrive_in_pieces(encoding):
    chunks = (bytes([byte]) for byte in TEXT.encode(encoding))
    assert list(line_batches(decode(chunks, "x", encoding), "x")) == [[line] for line in LINES]


@pytest.mark.parametrize("line", ["café", "Kyōto", "a ° b", "ｶﾀｶﾅ", "😀"])
def test_a_little_utf8_is_not_taken_for_something_else(write, line):
    assert list(read_lines(write("text", line))) == [line]


def test_a_stream_is_not_held_in_memory(write):
    path = write("text.gz", gzip.compress((("京都" * 500 + "\n") * 1000).encode()) * 20)
    list(read_lines(write("warm-up", TEXT)))
    tracemalloc.start()
    assert sum(1 for _ in read_lines(path)) == 20_000  # 60 MB.
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 15e6


def test_a_table_may_come_from_a_pipe(tmp_path):
    os.mkfifo(path := tmp_path / "pipe")
    threading.Thread(target=path.write_bytes, args=["猫\tcat\n".encode()], daemon=True).start()
    assert read_pairs(path) == [("猫", "cat")]


def test_a_bad_byte_is_located(write):
    with pytest.raises(InputError, match="text:120001: is not text in UTF-8.*--encoding"):
        list(read_lines(write("text", (TEXT * 30_000).encode() + b"\xff\n")))
    with pytest.raises(InputError, match="text:5: is not text in UTF-8"):
        list(read_lines(write("text", (TEXT + "京").encode()[:-1]), "utf-8"))


def test_naming_an_encoding(write):
    assert list(read_lines(write("text", "①髙".encode("cp932")), "Shift_JIS")) == ["①髙"]
    for name in ("klingon", "base64"):
        with pytest.raises(ClassdictError, match=f"the encoding must be .* not '{name}'"):
            list(read_lines(write("text", "a"), name))


def test_standard_input(monkeypatch, tmp_path):
    for encoding in ("", "cp932"):
        (path := tmp_path / "input").write_bytes((TEXT + "a\rb").encode(encoding or "utf-8-sig"))
        with path.open() as stream:
            monkeypatch.setattr(sys, "stdin", stream)
            assert list(input_batches(encoding)) == [LINES, ["a\rb"]]


def test_the_longest_line(write):
    assert len(read_pairs(write("c.csv", f'ja,en\n猫,"{"a" * (MAX_LINE - 4)}"'))) == 1
    with pytest.raises(InputError, match="c.csv:2: has a line of over 1,000,000 characters"):
        read_pairs(write("c.csv", f"ja,en\n猫,{'a' * (MAX_LINE - 1)}\n"))


def test_the_most_lines(write, monkeypatch):
    monkeypatch.setattr("classdict_tf.formats.sources.MAX_LINES", 3)
    assert len(read_pairs(write("c", "猫\tcat\n" * 3))) == 3
    with pytest.raises(InputError, match="has over 3 lines"):
        read_pairs(write("c", "猫\tcat\n" * 4))


@pytest.mark.parametrize("name", ["corpus.tsv", "[Content_Types].xml"])
def test_the_size_limit_holds_for_what_a_zip_unpacks_to(tmp_path, monkeypatch, name):
    monkeypatch.setattr(files, "MAX_BYTES", 1 << 20)
    with zipfile.ZipFile(path := tmp_path / "corpus", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, "猫\tcat\n" * 200_000)
    with pytest.raises(InputError, match="holds over 1 MiB once unpacked"):
        read_pairs(path)


@pytest.mark.skipif(sys.platform != "linux", reason="other systems ignore a cap on memory")
@pytest.mark.parametrize(
    ("reader", "piece", "message"),
    [
        ("read_pairs", "猫\tcat\n", "holds over 1,024 MiB once unpacked"),
        ("read_lines", "no break", ":1: has a line of over 1,000,000 characters"),
    ],
)
def test_sixteen_gigabytes_are_refused_under_a_cap(write, reader, piece, message):
    path = write("huge.gz", gzip.compress(piece.encode() * (1 << 20)) * 2048)
    command = [sys.executable, "-c", CAPPED, reader, path]
    done = subprocess.run(command, capture_output=True, text=True, timeout=300)
    assert message in done.stdout, done.stderr
