"""How many of wmt22's labelled names a dictionary's entries apply to. No engine is called.

listed.py --real_text=FOLDER --work_dir=WORK [--part=odd|even|all]

The work directory's dictionary must be built from wmt22/list.tsv.
"""

from pathlib import Path

from absl import app
from unlisted import PART, REAL_TEXT, WORK_DIR, mean, wmt22

from classdict_tf.api.translating import read_dictionary
from classdict_tf.workflow.workdir import WorkDir


def main(_):
    dictionary, applied = read_dictionary(WorkDir(WORK_DIR.value), True), []
    for _, ja, _, names in wmt22(Path(REAL_TEXT.value, "wmt22"), PART.value):
        entries = [mention.entry for mention in dictionary.look_up(ja).mentions]
        applied += [any(name["ja"] in entry.ja for entry in entries) for name in names]
    print(f"An entry applies to {mean(applied):.1%} of {len(applied)} names")


if __name__ == "__main__":
    app.run(main)
