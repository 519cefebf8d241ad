import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from edit_steps import reviewing, row_of, table


def test_the_how_to_runs_as_written(sample, tmp_path, write):
    page = (Path(__file__).parents[2] / "docs" / "week.md").read_text(encoding="utf-8")
    shutil.copytree(sample, tmp_path / "work" / "week")  # So that `run` has little left to do.
    program = write(
        "classdict", f'#!/bin/sh\nexec {shlex.quote(sys.executable)} -m classdict_tf "$@"\n'
    )
    program.chmod(0o755)
    start = f"""PATH={shlex.quote(str(tmp_path))}:$PATH; export no_proxy=127.0.0.1
        trap '[ -z "$service" ] || kill $service' EXIT\n"""
    blocks = re.findall(r"(?s)```sh\n(.*?)```", page)
    handed_out = 1 + next(n for n, block in enumerate(blocks) if "--format=xlsx" in block)

    def run(part):
        script = start + "".join(part)
        done = subprocess.run(["bash", "-ec", script], cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done

    assert "2 added, 0 changed" in run(blocks[:handed_out]).stderr
    with reviewing(tmp_path / "review.xlsx") as rows:
        row_of(rows, "星のや").update(English="HOSHINOYA", Class="shop")
        row_of(rows, "フィリピン")["Enabled"] = "no"
    done = run(blocks[handed_out:])
    assert re.search(r"(?s)```text\n(.*?)```", page)[1] in done.stdout
    assert "I am from Kenya." in done.stdout and "2 of 2 names were placed" in done.stdout
    assert row_of(table(tmp_path / "work/week/dictionary.tsv"), "チリ")["class"] == "country"
    assert "1 of 2 lines change" in done.stderr
    assert re.search(r"accommodation +I am staying at Sakura Inn\.", done.stdout)
    assert '"ja": "クロアチア", "en": "Croatia", "class": "country"' in done.stdout
    assert row_of(table(tmp_path / "work/week/dictionary.tsv"), "クロアチア")["memo"] == "new route"
    for name in ("glossary.tsv", "names.tmx", "names.tbx"):
        export = (tmp_path / name).read_text(encoding="utf-8")
        assert "HOSHINOYA" in export and "Kenya" in export and "フィリピン" not in export
    assert re.search("SHOP .* 星 の や", (tmp_path / "names.classes").read_text("utf-8"))
