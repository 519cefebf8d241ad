"""Engines that are known only by their answers: a command, or a caller's object."""

import json
import os
import select
import shlex
import sqlite3
import stat
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest
from served import eventually

from classdict_tf.api.evaluating import evaluate
from classdict_tf.api.running import run
from classdict_tf.api.translating import open_translator
from classdict_tf.engines import consent
from classdict_tf.engines.cache import CachedEngine
from classdict_tf.engines.check_lines import CHECK_LINES
from classdict_tf.engines.command import CommandEngine
from classdict_tf.engines.processes import LineProcess
from classdict_tf.errors import ClassdictError, EngineError, InputError
from classdict_tf.settings import Command
from classdict_tf.text.spans import Span
from classdict_tf.translation.engine import PROBES, Mark, Source, Translation
from classdict_tf.translation.wrappers import complete

LINES = [f"カナダ<{number}>" for number in range(10)]
RIGHT = [f"Canada <{number}>" for number in range(10)]

# How a program may read and write, as orders to line_engine.py.
KINDS = {
    "takes turns": {"flush": ""},
    "reads all first": {"seconds": "0"},
    "reads ahead": {"flush": "", "ahead": ""},
    "buffers": {},
}
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="turns are seen through /proc")


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "engine").mkdir()
    return tmp_path / "engine"


def command(folder):
    return shlex.join(
        [sys.executable, "-S", str(Path(__file__).parents[1] / "line_engine.py"), str(folder)]
    )


def order(folder, **orders):
    for name, text in orders.items():
        (folder / name.replace("_", "-")).write_text(text, encoding="utf-8")


def translate(folder, lines, times=1, **settings):
    with (
        closing(CommandEngine(Command(command(folder), **settings))) as program,
        closing(CachedEngine(program, folder.parent / "cache")) as engine,
    ):
        return [t.text for _ in range(times) for t in engine.translate(list(map(Source, lines)))]


def calls(folder, ignored=("START", *CHECK_LINES, *PROBES)):
    """The sentences sent since the last look."""
    lines = (folder / "calls").read_text(encoding="utf-8").splitlines()
    (folder / "calls").unlink()
    return [line for line in lines if line not in ignored]


def test_text_reaches_the_command_as_text_and_only_once(folder):
    odd = "$(touch x) `id` | ||| [x] <b> &amp; 😀 \x1b"
    lines = [odd, "", "カナダ\u2028\rへ", odd]
    assert translate(folder, lines, times=2)[:3] == [odd, "", "Canada へ"]
    assert calls(folder) == [odd, "カナダ へ"]


def test_a_dropped_line_before_a_crash_shifts_no_answer(folder):
    order(folder, skip="<1>", crash="<4>")
    assert translate(folder, LINES) == [RIGHT[0], "", *RIGHT[2:4], "", *RIGHT[5:]]
    (folder / "skip").unlink(), (folder / "crash").unlink(), calls(folder)
    assert translate(folder, LINES) == RIGHT
    assert calls(folder) == [LINES[1], LINES[4]]


def test_an_engine_that_is_down_is_an_error_with_its_stderr(folder):
    order(folder, crash="")
    with pytest.raises(EngineError, match="(?s)ended with status 1.*out of memory"):
        translate(folder, LINES)
    assert calls(folder, ignored=()) == ["START"] * 2


@pytest.mark.parametrize("stays", [False, True])
@pytest.mark.parametrize("fault", ["chatter_once", "skip_once", "crash_once"])
def test_a_passing_fault_changes_no_answer(folder, fault, stays):
    order(folder, flush="", **{fault: "<3>"})
    assert translate(folder, LINES, keep_command_running=stays) == RIGHT
    assert translate(folder, LINES) == RIGHT


def test_a_line_that_always_brings_a_note_shifts_no_later_line(folder):
    order(folder, flush="", chatter="<3>")
    with closing(CommandEngine(Command(command(folder), keep_command_running=True))) as engine:
        results = [engine.translate([Source(line)])[0] for line in LINES]
    assert [result.text for result in results] == [*RIGHT[:3], "", *RIGHT[4:]]
    assert "wrote" in results[3].error


@pytest.mark.parametrize("stays", [False, True])
def test_empty_answers_are_an_outage_and_are_never_stored(folder, stays):
    assert translate(folder, LINES[:2]) == RIGHT[:2]
    order(folder, flush="", empty="")
    assert translate(folder, LINES[:4], keep_command_running=stays) == [*RIGHT[:2], "", ""]
    with pytest.raises(EngineError, match="seems down.*gave an empty line"):
        translate(folder, LINES, keep_command_running=stays)
    (folder / "empty").unlink()
    assert translate(folder, LINES) == RIGHT


def test_a_few_bad_lines_in_a_row_are_no_outage(folder):
    order(folder, empty="毒")
    assert translate(folder, [f"毒{n}" for n in range(7)] + LINES[:1]) == [""] * 7 + RIGHT[:1]


def test_a_slow_engine_that_reads_everything_first_gets_smaller_batches(folder):
    order(folder, seconds="0.05")
    lines = [f"カナダ{number}" for number in range(36)]
    assert translate(folder, lines, command_timeout=1.5) == [f"Canada {n}" for n in range(36)]


def test_one_extra_line_costs_few_answers(folder):
    order(folder, chatter_once="<4991>")
    lines = [f"カナダ<{number}>" for number in range(5000)]
    assert translate(folder, lines) == [f"Canada <{number}>" for number in range(5000)]
    assert len(calls(folder)) <= 5200


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(("skipped", "added"), [(1, 2), (2, 1), (0, 9)])
def test_a_skipped_line_and_an_added_one_shift_nothing(folder, kind, skipped, added):
    order(folder, **KINDS[kind], skip=f"<{skipped}>", chatter=f"<{added}>")
    expected = ["" if number in (skipped, added) else RIGHT[number] for number in range(10)]
    assert translate(folder, LINES) == expected


@pytest.mark.parametrize("repeated", [1, 2, 3, 4, 8, 16])
@pytest.mark.parametrize(("size", "after"), [(1, 22), (1, 23), (2, 13), (10, 16), (10, 24)])
def test_output_that_is_written_again_shifts_no_answer(folder, size, after, repeated):
    order(folder, **KINDS["reads ahead"], replay_after=str(after), replay_lines=str(repeated))
    with closing(CommandEngine(Command(command(folder), keep_command_running=True))) as engine:
        batches = [LINES[start : start + size] for start in range(0, len(LINES), size)]
        answers = [t.text for batch in batches for t in engine.translate(list(map(Source, batch)))]
    assert answers == RIGHT
    assert not (folder / "replay-after").exists()


def test_a_program_that_wrote_while_idle_is_not_used_again(folder):
    order(folder, **KINDS["reads ahead"], replay_after="20", replay_lines="12")
    with closing(CommandEngine(Command(command(folder), keep_command_running=True))) as engine:
        for line in LINES[:4]:
            engine.translate([Source(line)])
        eventually(lambda: engine._idle.is_spoilt)
        assert engine.translate([Source(LINES[4])])[0].text == RIGHT[4]


@pytest.mark.parametrize("check", CHECK_LINES)
@pytest.mark.parametrize("ending", ["", "だ"])
def test_a_line_that_looks_like_a_check_line_shifts_no_answer(folder, check, ending):
    order(folder, **KINDS["reads ahead"])
    lookalike = check + ending
    with closing(CommandEngine(Command(command(folder), keep_command_running=True))) as engine:
        for count in (0, 4, 5, 10):
            answers = engine.translate(list(map(Source, [lookalike, *LINES[:count]])))
            assert [answer.text for answer in answers] == [lookalike, *RIGHT[:count]]


@on_linux
def test_a_program_that_takes_turns_is_sent_one_check_line_in_all(folder):
    order(folder, flush="")
    with closing(CommandEngine(Command(command(folder)))) as engine:
        for lines in (LINES[:5], *([line] for line in LINES[5:])):
            engine.translate(list(map(Source, lines)))
    assert calls(folder, ignored=()) == ["START", CHECK_LINES[0], *LINES]
    assert engine.sentences_sent == 11


@on_linux
def test_a_hung_program_is_stopped_with_the_script_that_started_it(folder):
    order(folder, flush="", hang="止")
    os.mkfifo(held := folder.parent / "held")  # It ends once the script and the program have.
    script = f"exec 3> {shlex.quote(str(held))}; {command(folder)}; true"
    engine = CommandEngine(Command(shlex.join(["sh", "-c", script])))
    with ThreadPoolExecutor(1) as pool:
        call = pool.submit(engine.translate, [Source("止"), Source("あ")])
        with held.open() as pipe:
            log = folder / "calls"
            eventually(lambda: log.exists() and "止" in log.read_text(encoding="utf-8"))
            engine.close()
            assert select.select([pipe], [], [], 30)[0]
        with pytest.raises(EngineError, match="was stopped"):
            call.result(30)


@on_linux
def test_no_stage_of_a_killed_pipeline_starts_its_work(tmp_path):
    ready, work = (shlex.quote(str(tmp_path / name)) for name in ("ready", "work"))
    for _ in range(10):
        script = f"cat | (read line; : > {ready}; read line; : > {work})"
        process = LineProcess(["sh", "-c", script], 5)
        process.send(["あ"])
        eventually((tmp_path / "ready").exists)
        (tmp_path / "ready").unlink()
        process.close()
    assert not (tmp_path / "work").exists()


def test_check_lines_add_little_to_the_characters(folder):
    order(folder, **KINDS["reads all first"])
    lines = [f"{probe}{number}" for probe in PROBES for number in range(100)]
    translate(folder, lines)
    assert len("".join(calls(folder, ignored=["START"]))) < 1.12 * len("".join(lines))


def test_a_program_that_words_everything_alike(tmp_path):
    script = "import sys; print(*['Yes.' for _ in sys.stdin.readlines()], sep=chr(10))"
    with closing(CommandEngine(Command(shlex.join([sys.executable, "-c", script])))) as engine:
        assert engine.translate(list(map(Source, LINES))) == [Translation("Yes.")] * 10
    assert engine.sentences_sent < 30


def test_a_command_that_flushes_can_stay_running(folder):
    order(folder, flush="")
    with closing(CommandEngine(Command(command(folder), keep_command_running=True))) as engine:
        assert [engine.translate([Source(line)])[0].text for line in LINES] == RIGHT
    assert calls(folder, ignored=()).count("START") == 1


def test_another_file_is_not_taken_for_the_cache(folder, write):
    path = write("cache", "my notes " * 100)
    with pytest.raises(InputError, match="cache: file is not a database"):
        translate(folder, LINES)
    assert path.read_text() == "my notes " * 100


def test_a_cache_of_format_1_keeps_its_answers(folder):
    with closing(sqlite3.connect(folder.parent / "cache")) as old, old:
        old.executescript(
            """PRAGMA journal_mode = WAL; PRAGMA user_version = 1;
            CREATE TABLE engines (probed TEXT PRIMARY KEY, command TEXT, engine TEXT);
            CREATE TABLE answers (engine, source, text, UNIQUE (engine, source));"""
        )
        old.executemany(
            "INSERT INTO engines VALUES (?, ?, ?)", [(e, command(folder), e) for e in "ab"]
        )
        rows = [("a", LINES[0], "Older"), ("b", LINES[0], "Paid for"), ("b", LINES[1], "")]
        old.executemany("INSERT INTO answers VALUES (?, ?, ?)", rows)
    assert translate(folder, LINES[:2]) == ["Paid for", RIGHT[1]]
    assert stat.S_IMODE((folder.parent / "cache").stat().st_mode) == 0o600


def test_the_cache_wraps_any_engine(tmp_path):
    class Counting:
        identity, asked = "one", 0

        def translate(self, sources):
            Counting.asked += len(sources)
            other = Translation("b", None, -2.0)
            return [
                Translation("a", [[Span(0, 1)]] * len(s.marks), -1.0, (other,)) for s in sources
            ]

    sources = [Source("あ"), Source("あ", [Mark(Span(0, 1), "a")])]
    for _ in range(2):
        with closing(CachedEngine(complete(Counting()), tmp_path / "cache")) as engine:
            answers = engine.translate(sources)
    assert Counting.asked == 2 and answers == Counting().translate(sources)


def test_a_varying_engine_is_the_same_engine_until_the_user_says_otherwise(
    folder, tmp_path, messages
):
    order(folder, vary="")
    work = run(tmp_path / "work", ["label"], translate_command=command(folder))
    sent = calls(folder)
    assert "train_mt" not in messages.text and len(sent) == len(set(sent))

    order(folder, suffix="!")
    messages.clear()
    run(work.root, ["label"])
    assert "label: up to date" in messages.text and calls(folder) == []
    assert "answers differently" in messages.text and "--engine_version" in messages.text

    run(work.root, ["label"], engine_version="2")
    assert "label: redoing" in messages.text and len(calls(folder)) > 1000


def test_translate_stores_no_text_unless_asked(folder, tmp_path, write, classdict):
    order(folder, drop="スーパー")
    work = run(tmp_path / "work", ["stand_ins"], translate_command=command(folder))
    dictionary = write("d.tsv", "ja\ten\tclass\nダイソー\tDaiso\tshop\n")
    flags = f"--work_dir={work.root}", f"--dictionary={dictionary}", "--explain"
    calls(folder)
    done = classdict("translate", *flags, "--calls_per_line=1", stdin="ダイソーで秘密\n\n")
    first, second = map(json.loads, done.stdout.splitlines())
    assert first["translation"] == "Daiso で秘密" and second["entries"] == []
    assert calls(folder, ignored=["START"]) == ["レストランで秘密"]

    def stored():
        return any("秘密".encode() in p.read_bytes() for p in work.root.rglob("*") if p.is_file())

    assert not stored()
    classdict("translate", *flags, "--cache_translations", stdin="ダイソーで秘密\n")
    assert stored() and stat.S_IMODE(work.cache.stat().st_mode) == 0o600


def test_a_line_that_the_engine_cannot_take_keeps_its_place(folder, sample, classdict):
    order(folder, crash="毒")
    flags = f"--work_dir={sample}", f"--translate_command={command(folder)}"
    done = classdict("translate", *flags, stdin="カナダへ\n毒へ\nドイツへ\n", status=1)
    assert done.stdout == "Canada へ\n\nGermany へ\n" and "line 2: " in done.stderr


def test_beam_starts_the_command_for_whole_batches(folder, tmp_path):
    pytest.importorskip("apache_beam")
    settings = {"translate_command": command(folder), "fit_stand_ins": False}
    run(tmp_path / "work", ["label"], **settings, beam_pipeline_options="job_name=labels")
    assert calls(folder, ignored=()).count("START") < 10


def test_someone_elses_command_runs_only_once_it_is_given(folder, tmp_path, monkeypatch):
    work = run(tmp_path / "work", ["stand_ins"], translate_command=command(folder)).root
    calls(folder)
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "another user"))
    monkeypatch.setattr(consent, "_given", set())
    for attempt in (
        open_translator(work, False).__enter__,
        lambda: run(work),
        lambda: evaluate(work),
    ):
        with pytest.raises(
            ClassdictError, match="give it once yourself: --translate_command=.*line_engine"
        ):
            attempt()
    assert not (folder / "calls").exists()
    with open_translator(work, False, translate_command=command(folder)):
        monkeypatch.setattr(consent, "_given", set())
    with open_translator(work, False) as translator:
        assert next(translator.translate(["カナダへ"])).text == "Canada へ"


def test_a_callers_own_engine(tmp_path, write):
    class Copying:
        threads = 1

        def translate(self, sources):
            return [Translation(source.text.replace("カナダ", " Canada ")) for source in sources]

    work = run(tmp_path / "work", ["label"], engine=Copying())
    assert (work / "tfds").is_dir() and not (work / "mt").exists()
    dictionary = write("d", "ja,en,class\nタイ,Thailand,country\n")
    with open_translator(work.root, dictionary, engine=Copying()) as translator:
        assert next(translator.translate(["タイへ"])).text.replace(" ", "") == "Thailandへ"
    for attempt in (open_translator(work.root, False).__enter__, lambda: run(work.root)):
        with pytest.raises(ClassdictError, match="made with your own engine, Copying"):
            attempt()


def test_evaluating_a_command_on_examples_alone(folder, sample, tmp_path):
    settings = {"translate_command": command(folder), "folds": 2, "epochs": 1, "filters": 8}
    report = evaluate(tmp_path / "work", examples=sample / "examples.tsv", **settings)
    assert report["extra_examples"] == 0 and report["conditions"]["pasted"]["name_accuracy"] > 0.95
    assert "cannot know what your engine was trained on" in report["notes"][0]
