"""Removing the words that the release of format 2 copied from --text into exports and logs."""

import logging
import shutil
import tempfile
from pathlib import Path

from classdict_tf.classifier.summaries import PROJECTOR_FILES, RUN_FILE
from classdict_tf.runtime.files import file_fingerprint, read_json
from classdict_tf.serving import protocol
from classdict_tf.workflow import workdir
from classdict_tf.workflow.sample import SAMPLE_SETTINGS
from classdict_tf.workflow.workdir import WorkDir

_FORMAT_WITH_TEXT = 2
_log = logging.getLogger(__name__)


def remove_words_of_text(work: WorkDir) -> None:
    """Call it once a new export is in place, so that a server still has a version to load."""
    runs = {p.parent: read_json(p)["inputs"] for p in (work / workdir.LOGS).glob(f"*/{RUN_FILE}")}
    texts = {folder: inputs["text"] for folder, inputs in runs.items() if "text" in inputs}
    public = None, file_fingerprint(SAMPLE_SETTINGS["text"])
    private_runs = [folder for folder, text in texts.items() if text not in public]
    for folder in private_runs:
        for name in PROJECTOR_FILES:
            (folder / name).unlink(missing_ok=True)
    # Only that release's logs say whether it was given a text. Without them, the settings do.
    has_text = work.settings.inputs.text not in (None, SAMPLE_SETTINGS["text"])
    if private_runs or (has_text and not texts):
        _withdraw_exports(work)


def _withdraw_exports(work: WorkDir) -> None:
    """An export does not say what it learnt from, so it is moved out of reach and not deleted."""
    versions = protocol.versions(work / workdir.SERVING).values()
    if not (old := sorted(filter(_may_hold_text, versions))):
        return
    private = tempfile.mkdtemp(prefix="withdrawn_exports_", dir=work.root)  # Only its owner's.
    for folder in old:
        shutil.move(folder, private)
    _log.warning(
        "  moved version %s to %s, as it may hold words of --text; delete it, and any copies",
        ", ".join(folder.name for folder in old),
        private,
    )


def _may_hold_text(export: Path) -> bool:
    path = export / protocol.ABOUT_FILE
    about = read_json(path) if path.is_file() else {}
    return about.get("format") == _FORMAT_WITH_TEXT and about["model"] != "paper"
