import os
import subprocess
import sys

import pytest

from classdict_tf.cli.commands import COMMANDS
from classdict_tf.cli.main import run_command


def test_run_ends_with_the_demonstration_and_the_results(classdict, work):
    done = classdict("run", f"--work_dir={work}", "--epochs=12")
    assert (
        "without: Where can I eat ひつまぶし?\n  with:    Where can I eat hitsumabushi?"
        in done.stdout
    )
    assert f"{work}/dictionary.tsv" in done.stdout
    assert all(
        line.startswith(("train", "dictionary", "export", "plan", "  "))
        for line in done.stderr.splitlines()
    )


@pytest.mark.parametrize("is_someone_elses", [False, True])
def test_a_name_is_added_without_tensorflows_chatter(classdict, work, write, is_someone_elses):
    if is_someone_elses:  # Such a graph is not run, so it does no harm that this one cannot be.
        (work / "classifier" / "graph" / "saved_model.pb").write_bytes(b"another graph")
    names = write("names.csv", "ja,en\nペルー,Peru\n")
    done = classdict("build_dictionary", f"--work_dir={work}", f"--names={names}")
    assert "Peru  country" in done.stdout + done.stderr
    assert all(line.startswith(("  ", "Least sure")) for line in done.stderr.splitlines())


def test_translate_keeps_the_line_count(classdict, sample):
    lines = "\ufeffフィリピンから来ました。\r\n\nこんにちは。\u2028\rさようなら。"
    output = classdict("translate", f"--work_dir={sample}", stdin=lines).stdout.split("\n")
    assert output[:2] == ["I am from the Philippines.", ""] and len(output) == 4
    bare = "--dictionary=", "--nounlisted_names"
    plain = classdict("translate", f"--work_dir={sample}", *bare, stdin=lines).stdout
    assert "フィリピン" in plain


def test_translate_answers_a_pipe_line_by_line(sample):
    command = [sys.executable, "-m", "classdict_tf", "translate", f"--work_dir={sample}"]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0
    ) as process:
        for _ in range(2):
            process.stdin.write("ポルトガルから来ました。\n".encode())
            assert process.stdout.readline() == b"I am from Portugal.\n"


def test_ribes_with_a_flagfile(classdict, write):
    files = write("reference", "a b c d\na b\n"), write("hypothesis", "a c b d\nA b\n")
    flagfile = write("flags", "--reference={}\n--hypothesis={}\n".format(*files))
    assert classdict("ribes", f"--flagfile={flagfile}").stdout == "0.916667\n"
    assert (
        classdict("ribes", f"--flagfile={flagfile}", "--per_sentence").stdout
        == "0.833333\n1.000000\n"
    )


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["fly"], 2, "there is no command 'fly'"),
        (["translat"], 2, "did you mean 'translate'?"),
        (["run", "--colour=red"], 2, "colour"),
        (["decode"], 2, "moses_ini"),
        (["run", "--work_dir={}", "--dropout=2"], 1, "dropout must be 0.99 or less"),
        (["run", "--work_dir={}", "--corpus=missing.tsv"], 1, "missing.tsv: no such file"),
        (["translate", "--work_dir={}"], 1, "not a work directory yet; check --work_dir"),
        (["build_dictionary", "--work_dir={}"], 1, "make it with `classdict run`"),
        (["decode", "--moses_ini={}/moses.ini"], 1, "moses.ini: No such file"),
    ],
)
def test_a_mistake_gets_one_line(classdict, tmp_path, arguments, status, message):
    done = classdict(*(argument.format(tmp_path) for argument in arguments), status=status)
    assert message in done.stderr and done.stderr.count("\n") == 1
    assert done.stdout == ""


@pytest.mark.parametrize("command", COMMANDS)
def test_help_is_short_and_helpfull_has_the_rest(command, capsys):
    def flags_shown(*arguments):
        assert run_command(list(arguments)) == 0
        lines = capsys.readouterr().out.splitlines()
        assert max(map(len, lines)) <= 100
        return [line.split()[0] for line in lines if line.startswith("  --")]

    few, every = flags_shown(command, "--help"), flags_shown(command, "--helpfull")
    assert 1 <= len(few) <= 7 and few == flags_shown("help", command)
    assert every[: len(few)] == few and len(set(every)) == len(every) > len(few)


@pytest.mark.parametrize("arguments", [["--help"], ["--version"], ["run", "--helpfull"], ["fly"]])
def test_a_closed_pipe_gets_no_traceback(arguments):
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-m", "classdict_tf", *arguments]
    assert subprocess.run(command, stdout=writer, stderr=writer).returncode == 141
    if arguments != ["fly"]:
        assert subprocess.run(command, stdout=writer, stderr=subprocess.PIPE).stderr == b""
    os.close(writer)


def test_help_prints_japanese_in_any_locale():
    command = [sys.executable, "-m", "classdict_tf", "translate", "--help"]
    done = subprocess.run(
        command, capture_output=True, env={**os.environ, "PYTHONIOENCODING": "ascii"}
    )
    assert "さん" in done.stdout.decode()
