"""Damages small valid files at random. Each must be refused with a message, or give a sound result.

Prints how many cases were read, refused and faulty, and keeps one file for each kind of fault.
"""

import faulthandler
import gzip
import io
import json
import logging
import random
import re
import tempfile
import traceback
import warnings
import zipfile
from collections import Counter
from pathlib import Path

import numpy as np
import openpyxl
from absl import app, flags

from classdict_tf.engines.phrase_based.arpa import read_arpa
from classdict_tf.engines.phrase_based.decoder import Decoder
from classdict_tf.engines.phrase_based.loading import load_model
from classdict_tf.errors import ClassdictError
from classdict_tf.formats.records import read_names, write_names
from classdict_tf.formats.tbx import tbx_text
from classdict_tf.settings import Search

MODEL = {
    "moses.ini": """[input-factors]\n0\n[mapping]\n0 T 0\n[distortion-limit]\n6\n[feature]
UnknownWordPenalty\nWordPenalty\nPhrasePenalty\nDistortion
PhraseDictionaryMemory name=T num-features=2 path=phrases table-limit=20
LexicalReordering name=R num-features=6 type=wbe-msd-bidirectional-fe-allff path=reordering
KENLM name=L factor=0 path=arpa order=3\n[weight]\nUnknownWordPenalty0= 1\nWordPenalty0= -1
PhrasePenalty0= 0.2\nDistortion0= 0.3\nT= 0.2 0.2\nR= 0.3 0.3 0.3 0.3 0.3 0.3\nL= 0.5\n""",
    "phrases": """a ||| x ||| 0.5 0.2 ||| 0-0 ||| 1 1 1\na ||| y ||| 0.1 1e-3 ||| 0-0
a b ||| y x ||| 1 0.5 ||| 0-1 1-0\nb ||| y ||| 1 1\n""",
    "reordering": "a ||| x ||| 0.6 0.2 0.2 0.6 0.2 0.2\nb ||| y ||| 0.2 0.6 0.2 0.2 0.2 0.6\n",
    "arpa": """\\data\\\nngram 1=5\nngram 2=3\nngram 3=1\n\n\\1-grams:\n-1\t<unk>\t0\n-99\t<s>\t-0.3
-0.7\t</s>\n-0.5\tx\t-0.2\n-0.6\ty\t-0.1\n\n\\2-grams:\n-0.2\t<s> y\t-0.1\n-0.3\ty x\t-0.2
-0.1\tx </s>\n\n\\3-grams:\n-0.1\t<s> y x\n\n\\end\\\n""",
}
ROWS = [("ja", "en", "class"), ("金閣寺", "Kinkaku-ji", "landmark"), ("寿司", "sushi", "food")]
TSV = "".join("\t".join(row) + "\n" for row in ROWS)
TABLES = {
    "json": json.dumps({"terms": [dict(zip(ROWS[0], row, strict=False)) for row in ROWS[1:]]}),
    "object": json.dumps({row[0]: row[1] for row in ROWS[1:]}, ensure_ascii=False, indent=1),
    "tbx": tbx_text(Path(), [dict(zip(ROWS[0], row, strict=False)) for row in ROWS[1:]]),
    "codes": "# names\nid,name,name:en,from,to\n1,猫,cat,JA,EN\n2,犬,dog,JA,EN,a note\n",
    "tsv": TSV + 'はい\t"Yes," he said.\t\n',
    "csv": TSV.replace("\t", ",") + 'はい,"""Yes,"" he\nsaid.",\n',
    "headerless": "1\t猫\t2\tcat\n3\t犬\t4\tdog\n5\t鳥\t6\tbird\n",
    "tmx": """<?xml version="1.0"?>\n<!DOCTYPE tmx SYSTEM "tmx14.dtd">\n<tmx>\n<body>\n<tu>
<tuv xml:lang="ja">\n<seg>猫<ph>x</ph></seg>\n</tuv>\n<tuv lang="en">\n<seg>a &amp; b</seg>\n</tuv>
</tu>\n</body>\n</tmx>\n""",
}
NUMBERS = "nan inf -inf 1e999 -1e999 1e308 -3e38 1e30 1e-999 +1 -1 0 1 2 3 60 0x10 1_0 ² ٣".split()
NUMBERS += ["9" * 30, "9" * 5000]
PIECES = [
    *NUMBERS,
    *". - = #".split(),
    *"""||| | \\ \\data\\ \\2-grams: \\end\\ <s> </s> <unk> 9-9 7-7 [ ] " ' , ; < > &""".split(),
    *"a b x y ja en 猫 😀 &#0; &x; _xD800_ \0 \ufeff \u200b".split(),
    *["", " ", "\t", "\r", "\n", "\u2028", "\xa0", "x " * 300, "x" * 300],
]
TARGETS = flags.DEFINE_list("targets", [*MODEL, *TABLES, "xlsx", "zip"], "What to damage.")
CASES = flags.DEFINE_integer("cases", 2000, "Cases for each target.")
SEED = flags.DEFINE_integer("seed", 1, "The same seed gives the same cases.")
FINDINGS = flags.DEFINE_string("findings", None, "A folder for the faulty files.", required=True)


def damaged_text(text, chance):
    for _ in range(chance.choice([1, 1, 2, 4])):
        if chance.random() < 0.3 and (numbers := list(re.finditer(r"-?\b\d[\d.]*", text))):
            start, end = chance.choice(numbers).span()
            text = text[:start] + chance.choice(NUMBERS) + text[end:]
            continue
        parts = re.split(chance.choice([r"(?<=\n)", r'([\s=,"<>])', r"([\w.]+)"]), text)
        here, there = chance.randrange(len(parts)), chance.randrange(len(parts))
        piece = chance.choice(PIECES)
        parts[here] = chance.choice([piece, piece, parts[here] + piece, parts[there], ""])
        text = "".join(parts)
    return text


def damaged_bytes(data, chance):
    at = chance.randrange(len(data) + 1)
    return data[:at] + chance.choice([b"", *[chance.randbytes(1) + data[at + 1 :]] * 3])


def damaged_file(text, chance, encodings):
    data = damaged_text(text, chance).encode(chance.choice(encodings), "replace")
    if chance.random() < 0.1:
        data = gzip.compress(data, mtime=0)
    return damaged_bytes(data, chance) if chance.random() < 0.15 else data


def damaged_zip(members, chance):
    data = io.BytesIO()
    victim = chance.choice([*members, *[name for name in members if "sheet1" in name] * 8, None])
    with zipfile.ZipFile(data, "w") as archive:
        for name, text in members.items():
            content = damaged_text(text, chance) if name == victim else text
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return data.getvalue() if victim else damaged_bytes(data.getvalue(), chance)


def workbook_members():
    book, data = openpyxl.Workbook(), io.BytesIO()
    for row in [*ROWS, ("ボンド", 7, "=A1")]:
        book.active.append(row)
    book.save(data)
    with zipfile.ZipFile(data) as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


def check_model(path):
    # The compiled code trusts these, so they are checked before it runs.
    ngrams = read_arpa(path.with_name("arpa"))
    assert ngrams.tables[0].words.ravel().tolist() == list(range(len(ngrams.vocabulary)))
    assert [t.words.shape[1] for t in ngrams.tables] == list(range(1, len(ngrams.tables) + 1))
    decoder = Decoder(load_model(path.with_name("moses.ini")), Search(stack_size=10))
    for (best,) in decoder.decode([["a", "b", "c"], ["b", "a"], []]):
        assert np.isfinite(best.score)


def filled(name):
    return name.ja, name.en, {column: cell for column, cell in name.columns.items() if cell}


def check_table(path):
    names = read_names(path)
    assert all(name.ja and name.en for name in names)
    write_names(copy := path.with_name("copy"), names)
    assert list(map(filled, read_names(copy, skip_faulty=False))) == list(map(filled, names))


def fuzz(target, folder):
    chance, counts = random.Random(f"{SEED.value} {target}"), Counter()
    members = workbook_members() if target == "xlsx" else {"c.ja": "猫\n犬\n", "c.en": "a\nb\n"}
    for name, text in MODEL.items():
        (folder / name).write_text(text, encoding="utf-8")
    for _ in range(CASES.value):
        if target in MODEL:
            data = damaged_file(MODEL[target], chance, ["utf-8"])
        elif target in TABLES:
            data = damaged_file(TABLES[target], chance, ["utf-8", "utf-8", "utf-16", "cp932"])
        else:
            data = damaged_zip(members, chance)
        (folder / target).write_bytes(data)
        faulthandler.dump_traceback_later(300, exit=True)  # A hang leaves its file in `folder`.
        try:
            (check_model if target in MODEL else check_table)(folder / target)
            counts["read"] += 1
        except ClassdictError:
            counts["refused"] += 1
        except Exception as error:
            counts["faulty"] += 1
            place = traceback.extract_tb(error.__traceback__)[-1]
            kind = f"{target}-{type(error).__name__}-{place.name}-{place.lineno}"
            if not (kept := Path(FINDINGS.value, kind)).exists():
                kept.write_bytes(data)
                print(f"  {kind}: {str(error)[:100]}")
    return counts


def main(_):
    logging.disable()
    warnings.simplefilter("error", RuntimeWarning)
    faulthandler.enable()
    Path(FINDINGS.value).mkdir(parents=True, exist_ok=True)
    faults = 0
    for target in TARGETS.value:
        with tempfile.TemporaryDirectory(dir=FINDINGS.value) as folder:
            counts = fuzz(target, Path(folder))
        print(target, *(f"{counts[key]} {key}" for key in ("read", "refused", "faulty")), sep="\t")
        faults += counts["faulty"]
    return bool(faults)


if __name__ == "__main__":
    app.run(main)
