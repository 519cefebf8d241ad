import json
import stat

import pytest

from classdict_tf.api.documents import translate_file
from classdict_tf.errors import EngineError, InputError
from classdict_tf.translation.engine import Translation

STRINGS = '{"full": "部屋は満室です。", "cat": "猫です。", "ok": "OK"}'


class Engine:
    def __init__(self, cat):
        self._cat = cat

    def translate(self, sources):
        return [Translation(self._cat() if "猫" in s.text else "It is full.") for s in sources]


def test_a_segment_that_fails_stays_and_is_reported(sample, write, tmp_path):
    source, output = write("a.json", STRINGS), tmp_path / "b.json"
    source.chmod(0o600)
    segments = translate_file(sample, source, output, engine=Engine(lambda: ""))
    assert [(s.id, bool(s.result.error)) for s in segments] == [("/full", False), ("/cat", True)]
    assert output.read_text() == STRINGS.replace("部屋は満室です。", "It is full.")
    assert stat.S_IMODE(output.stat().st_mode) == 0o600


def test_an_engine_that_dies_leaves_the_old_output(sample, write, tmp_path):
    def die():
        raise EngineError("it died")

    source, output = write("a.json", STRINGS), write("b.json", "old")
    with pytest.raises(EngineError):
        translate_file(sample, source, output, engine=Engine(die))
    assert output.read_text() == "old"
    assert set(tmp_path.iterdir()) == {source, output}


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("a.json", "is the input"),
        ("link.json", "is the input"),
        ("b.po", "not converted"),
        ("none/b.json", "does not exist"),
        (".", "not an ordinary file"),
    ],
)
def test_a_bad_output_is_refused_before_any_work(write, tmp_path, name, cause):
    source = write("a.json", STRINGS)
    (tmp_path / "link.json").symlink_to(source)
    with pytest.raises(InputError, match=cause):
        translate_file(tmp_path / "no work", source, tmp_path / name)


def test_the_command(classdict, sample, write, tmp_path):
    source = write("a.html", f"<p>部屋は満室です。</p>\n<p>{'猫' * 100_001}</p>")
    command = "translate", f"--work_dir={sample}"
    files = f"--input={source}", f"--output={tmp_path / 'b.html'}"
    done = classdict(*command, *files, "--explain", status=1)
    first, second = map(json.loads, done.stdout.splitlines())
    assert (first["id"], second["id"]) == ("line 1", "line 2")
    assert "a.html, line 2: " in done.stderr and "1 of 2 segments" in done.stderr
    expected = source.read_text().replace("部屋は満室です。", first["translation"])
    assert (tmp_path / "b.html").read_text() == expected
    refused = classdict(*command, stdin=STRINGS, status=1)
    assert "is JSON" in refused.stderr and not refused.stdout
    assert "go together" in classdict(*command, files[0], status=2).stderr
