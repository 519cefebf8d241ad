import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path


def test_the_how_to_runs_as_written(sample, tmp_path):
    page = (Path(__file__).parents[1] / "docs" / "week.md").read_text(encoding="utf-8")
    shutil.copytree(sample, tmp_path / "work" / "week")  # So that `run` has little left to do.
    command = f'classdict() {{ {shlex.quote(sys.executable)} -m classdict_tf "$@"; }}\n'
    script = command + "".join(re.findall(r"(?s)```sh\n(.*?)```", page))
    done = subprocess.run(["bash", "-ec", script], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert re.search(r"(?s)```text\n(.*?)```", page)[1] in done.stdout
    assert "2 added, 0 changed" in done.stderr and "1 of 2 lines change" in done.stderr
    assert re.search(r"accommodation +I am staying at Sakura Inn\.", done.stdout)
    assert '"ja": "クロアチア", "en": "Croatia", "class": "country"' in done.stdout
    assert "new route" in (tmp_path / "review.csv").read_text(encoding="utf-8")
    assert "<term>Sakura Inn</term>" in (tmp_path / "names.tbx").read_text(encoding="utf-8")
    assert re.search("COUNTRY .* クロアチア", (tmp_path / "names.classes").read_text("utf-8"))
