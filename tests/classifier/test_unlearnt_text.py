"""No word of --text reaches the classifier, its export or its logs."""

import json
import shutil

import pytest

from classdict_tf.api.dictionaries import build_dictionary
from classdict_tf.api.retraining import retrain
from classdict_tf.workflow.old_training import remove_words_of_text
from classdict_tf.workflow.workdir import WorkDir

SECRET = "xyzzyplugh"


def files_holding(word, work):
    files = (
        path for part in ("classifier", "serving", "logs") for path in (work / part).rglob("*")
    )
    return [path for path in files if path.is_file() and word.encode() in path.read_bytes()]


def store_old_training(work, text):
    """Version 1 and its log, with a word of the text where the release of format 2 put it."""
    export, log = work / "serving" / "1", work / "logs" / "old"
    (export / "assets.extra").mkdir(parents=True)
    (export / "assets.extra" / "classdict.json").write_text('{"format": 2, "model": "classdict"}')
    (export / "saved_model.pb").write_text(SECRET)
    log.mkdir(parents=True)
    (log / "run.json").write_text(
        json.dumps({"name": "old", "number": 1, "inputs": {"text": text}})
    )
    (log / "words.tsv").write_text(SECRET)


def test_a_password_in_the_text_is_not_learnt_and_an_earlier_copy_of_it_is_removed(work, write):
    shutil.rmtree(work / "serving")
    store_old_training(work, "0123456789abcdef")
    lines = [f"{n}号室の八尋さんのパスワードは{SECRET}です。" for n in range(6)]
    reviewed = f"ja\ten\tclass\texample\n八尋\tYahiro\tjapanese_last_name\t{lines[0]}\n"
    reviewed += f"鷹宮\tTakamiya\tjapanese_last_name\t鷹宮さんは{SECRET}と{SECRET}です。\n"
    build_dictionary(work, write("reviewed.tsv", reviewed))
    retrain(work, text=write("chat.ja", "\n".join(lines)), epochs=1)
    assert files_holding(SECRET, work) == []
    assert [path.name for path in (work / "serving").iterdir()] == ["2"]
    assert files_holding("ホテル", work)  # The search does find the corpus's words.


@pytest.mark.parametrize(("has_logs", "is_kept"), [(True, True), (False, False)])
def test_an_earlier_export_stays_if_its_logs_show_that_it_had_no_text(tmp_path, has_logs, is_kept):
    store_old_training(tmp_path, None)
    if not has_logs:
        shutil.rmtree(tmp_path / "logs")
    work = WorkDir(tmp_path)
    work.settings = work.settings.changed({"text": "chat.ja"})
    remove_words_of_text(work)
    assert (tmp_path / "serving" / "1").exists() == is_kept


def test_an_earlier_export_is_put_where_only_its_owner_can_read_it_and_is_not_lost(tmp_path):
    store_old_training(tmp_path, "0123456789abcdef")
    for _ in range(2):
        remove_words_of_text(WorkDir(tmp_path))
    (private,) = tmp_path.glob("withdrawn_exports_*")
    assert (private / "1" / "saved_model.pb").read_text() == SECRET
    assert private.stat().st_mode & 0o077 == 0
    assert files_holding(SECRET, tmp_path) == []
