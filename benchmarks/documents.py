"""Whether files survive `translate --input`, and what they cost.

    documents.py --work_dir=WORK --files=FOLDER [--echo]
    documents.py --work_dir=WORK --text=lines.ja

With --files, each file and its translation are read by another library than the adapter's, where
there is one, and all that is not prose must be equal. With --echo the engine returns its input,
so the prose is compared too. With --text, a subtitle file and a page are made of those lines.
"""

import html
import itertools
import json
import re
import resource
import subprocess
import sys
import tempfile
import unicodedata
from collections import Counter, defaultdict
from pathlib import Path

import lxml.etree
import lxml.html
import polib
import pysubs2
import webvtt
from absl import app, flags

from classdict_tf.api.documents import translate_file
from classdict_tf.documents.file_types import file_type
from classdict_tf.errors import InputError
from classdict_tf.formats.encodings import read_lines
from classdict_tf.translation.engine import Translation

WORK_DIR = flags.DEFINE_string("work_dir", None, "After `classdict run`.", required=True)
FILES = flags.DEFINE_string("files", None, "A folder of files to translate.")
ECHO = flags.DEFINE_bool("echo", False, "Uses an engine that returns its input, and no names.")
TEXT = flags.DEFINE_string("text", None, "Japanese lines, to measure the cost on.")
ROUNDS = flags.DEFINE_integer("rounds", 2, "A file and its lines take turns so many times.")

CUES, PAGE_BYTES = 2000, 5_000_000
CODES = re.compile(r"\{\\[^{}]*\}|</?(?:[biuvc]|font)\b[^<>]*>")
PLACEHOLDERS = re.compile(r"\{\{?\w+\}\}?|%(?:\d\$)?[sd]", re.ASCII)
CHANGING_ATTRIBUTES = {"alt", "title", "content", "lang", "xml:lang", "summary", "charset"}
# A paragraph among the navigation, attributes and scripts that make up most of a real page.
ARTICLE = """<article class="card card--news" id="item-{0}" data-track='{{"position": {0}}}'>
  <a class="card__link" href="/news/{0}.html"><img src="/images/{0}.jpg" loading="lazy" alt=""></a>
  <div class="card__body"><p class="card__text">{1}</p></div>
  <script>window.items.push({{id: {0}, seen: false}});</script>
</article>
"""


class Echo:
    def translate(self, sources):
        return [Translation(source.text) for source in sources]


def text_of(path):
    return "\n".join(read_lines(path))


def subtitles(path):
    if path.suffix == ".vtt":
        captions = webvtt.from_string(text_of(path))
        cues = [((c.identifier, c.start, c.end, str(c.settings)), c.raw_text) for c in captions]
    else:
        events = pysubs2.SSAFile.from_string(text_of(path), keep_html_tags=True)
        cues = [({**event.as_dict(), "text": ""}, event.text) for event in events]
    frame = [(fields, sorted(CODES.findall(text))) for fields, text in cues]
    return frame, [text.replace("\\N", "") for _, text in cues]


def page(path):
    root = lxml.html.fromstring(path.read_bytes())
    frame = Counter(
        (str(node.tag), *(item for item in node.items() if item[0] not in CHANGING_ATTRIBUTES))
        for node in root.iter()
    )
    kept = sorted(node.text_content() for node in root.iter("script", "style", "code", "pre"))
    return (frame, kept), [node.text_content() for node in root.iter("p", "td", "dt", "title")]


def xliff(path):
    """Where there is no target, the source stands for it."""
    frame, prose = [], []
    for unit in lxml.etree.parse(path).iter("{*}trans-unit", "{*}segment"):
        source, segmented, target = (
            unit.find(f"{{*}}{n}") for n in ("source", "seg-source", "target")
        )
        choices = [node for node in (target, segmented, source) if node is not None]
        shown = next((node for node in choices if "".join(node.itertext()).strip()), choices[-1])
        codes = Counter((node.tag, *node.items()) for node in shown.iterdescendants())
        frame.append((unit.get("id"), lxml.etree.tostring(source, with_tail=False), codes))
        prose.append("".join(shown.itertext()))
    return frame, prose


def catalog(path):
    entries = polib.pofile(str(path))
    prose = [entry.msgstr or entry.msgid for entry in entries]
    frame = [(entry.msgid, entry.msgctxt, entry.occurrences, entry.comment) for entry in entries]
    return (frame, [sorted(PLACEHOLDERS.findall(text)) for text in prose]), prose


def strings(path):
    prose = []

    def frame(value):
        if isinstance(value, str):
            prose.append(value)
            return sorted(PLACEHOLDERS.findall(value))
        if isinstance(value, dict):
            return [(key, frame(item)) for key, item in value.items()]
        return list(map(frame, value)) if isinstance(value, list) else value

    return frame(json.loads(text_of(path))), prose


def plain_text(path):
    paragraphs = re.split(r"\n\s*\n", text_of(path))
    return len(paragraphs), paragraphs


READERS = {
    **dict.fromkeys(["SRT", "WebVTT", "ASS"], subtitles),
    **{"HTML": page, "XLIFF": xliff, "PO": catalog, "JSON": strings, "plain text": plain_text},
}


def letters(text):
    return "".join(unicodedata.normalize("NFKC", text).split())


def check_files(scratch):
    totals = defaultdict(Counter)
    options = {"engine": Echo(), "dictionary": False, "unlisted_names": False} if ECHO.value else {}
    for path in sorted(Path(FILES.value).iterdir()):
        name, output = file_type(path).name, scratch / path.name
        try:
            segments = translate_file(WORK_DIR.value, path, output, **options)
        except InputError as error:
            print(error)
            totals[name]["refused"] += 1
            continue
        (frame, prose), (new_frame, new_prose) = map(READERS[name], (path, output))
        totals[name].update(files=1, intact=int(frame == new_frame), segments=len(segments))
        totals[name]["failed"] += sum(bool(segment.result.error) for segment in segments)
        if frame != new_frame:
            print(f"{path.name}: more than its prose has changed")
        if ECHO.value:
            same = sum(letters(a) == letters(b) for a, b in zip(prose, new_prose, strict=False))
            totals[name].update(texts=len(prose), same_texts=same)
    for name, counts in totals.items():
        print(name, dict(counts))


def cpu_seconds(*arguments, stdin=b""):
    command = [sys.executable, "-m", "classdict_tf", "translate", f"--work_dir={WORK_DIR.value}"]
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run([*command, *arguments], input=stdin, capture_output=True, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def measure_cost(scratch):
    lines = [line for line in read_lines(Path(TEXT.value)) if line.strip()]
    cues = list(itertools.islice(itertools.cycle(lines), CUES))
    film = pysubs2.SSAFile()
    film.events = [pysubs2.SSAEvent(n * 1000, n * 1000 + 900, cue) for n, cue in enumerate(cues)]
    paragraphs, articles, size = [], [], 0
    for number, line in enumerate(itertools.cycle(lines)):
        if size >= PAGE_BYTES:
            break
        paragraphs.append(line)
        articles.append(ARTICLE.format(number, html.escape(line)))
        size += len(articles[-1].encode())
    files = {"a.srt": (film.to_string("srt"), cues), "a.html": ("".join(articles), paragraphs)}
    for name, (content, sentences) in files.items():
        (scratch / name).write_text(content, encoding="utf-8")
        for _ in range(ROUNDS.value):
            as_lines = cpu_seconds(stdin="\n".join(sentences).encode())
            as_file = cpu_seconds(f"--input={scratch / name}", f"--output={scratch / 'output'}")
            print(
                f"{name}, {len(sentences):,} lines: {as_lines:.1f} CPU-s as lines, "
                f"{as_file:.1f} as a file: {as_file / as_lines:.2f} times",
                flush=True,
            )


def main(arguments):
    with tempfile.TemporaryDirectory() as scratch:
        (check_files if FILES.value else measure_cost)(Path(scratch))


if __name__ == "__main__":
    app.run(main)
