"""Checking a dictionary on the user's own traffic."""

import itertools
from collections.abc import Iterable
from typing import Any, Unpack

from classdict_tf.api.discovering import count_new_names
from classdict_tf.api.translating import DictionaryChoice, configured, translator_for
from classdict_tf.errors import InputError
from classdict_tf.evaluation.check_report import check_page
from classdict_tf.evaluation.checking import Tally, scores
from classdict_tf.formats.encodings import read_lines
from classdict_tf.runtime.arguments import PathLike, as_path
from classdict_tf.runtime.files import write_json, write_text
from classdict_tf.runtime.parallel import progress
from classdict_tf.settings.commands import GROUPS
from classdict_tf.settings.groups import takes_settings
from classdict_tf.settings.keywords import CheckKeywords
from classdict_tf.text.markup import strip_markup
from classdict_tf.text.protected import Kind
from classdict_tf.text.spans import splice
from classdict_tf.text.variants import spelling_key
from classdict_tf.translation.engine import SupportsTranslate
from classdict_tf.translation.translator import fault_of
from classdict_tf.workflow.engines import stored_classes
from classdict_tf.workflow.suggesting import suggestions
from classdict_tf.workflow.workdir import WorkDir

CHECK_REPORT, CHECK_PAGE = "check.json", "check.html"
_MOST_MISSING = 50  # The report lists this many missing names; `find_names` lists them all.


@takes_settings(*GROUPS["Check"])
def check(
    work_dir: PathLike,
    text: PathLike,
    reference: PathLike | None = None,
    dictionary: DictionaryChoice = True,
    threads: int = 0,
    engine: SupportsTranslate | None = None,
    **settings: Unpack[CheckKeywords],
) -> dict[str, Any]:
    """Translates `text` and reports how the dictionary did.

    `text` is a file of Japanese lines, and `reference` has their English, line for line. This
    writes check.json and check.html, which only their owner may read, and returns the former.
    """
    work, encoding = configured(work_dir, engine, settings), settings.get("encoding", "")
    path = as_path(text, "text")
    references = list(read_lines(as_path(reference, "reference"), encoding)) if reference else None
    count = sum(1 for _ in read_lines(path, encoding))
    if not count:
        raise InputError(path, "is empty")
    if reference and references is not None and len(references) != count:
        raise InputError(reference, f"has {len(references)} lines, but {path} has {count}")

    tally, hypotheses = Tally(), []
    with translator_for(work, dictionary, threads) as translator:
        lines, again = itertools.tee(read_lines(path, encoding))
        results = progress(translator.translate(again), "translating", count)
        lines_with_names: dict[int, str] = {}
        for row, (line, result) in enumerate(zip(lines, results, strict=True)):
            tally.add(line, result)
            if references:
                hypotheses.append(result.text)
                if result.names:
                    lines_with_names[row] = line
        report = tally.report(translator, stored_classes(work) if work.key_of("classes") else [])
        if references:
            plain = translator.without_names().translate(lines_with_names.values())
            changed = {
                row: result.text for row, result in zip(lines_with_names, plain, strict=True)
            }
            rows = [row for row, english in enumerate(references) if english.strip()]
            report["scores"] = scores(
                [references[row] for row in rows],
                [changed.get(row, hypotheses[row]) for row in rows],
                [hypotheses[row] for row in rows],
                work.settings.ribes,
            )
        known = [*(entry.ja for entry in translator.dictionary.entries), *tally.guessed_names]
        report["missing"] = _missing(work, read_lines(path, encoding), known)

    with work.locked():
        work.claim([CHECK_REPORT, CHECK_PAGE])
        for name in (CHECK_REPORT, CHECK_PAGE):
            (work / name).touch(0o600)  # They quote the user's text. Writing keeps a file's mode.
        write_json(work / CHECK_REPORT, report)
        write_text(work / CHECK_PAGE, check_page(report))
    return report


def _missing(work: WorkDir, lines: Iterable[str], known: list[str]) -> list[dict[str, Any]]:
    """The most frequent names that are not `known`, not even in a variant spelling."""
    keys = set(map(spelling_key, known))
    found = count_new_names((_prose(line) for line in lines if not fault_of(line)), known)
    found = [(ja, count) for ja, count in found if spelling_key(ja) not in keys][:_MOST_MISSING]
    english = suggestions(work, [ja for ja, _ in found])
    return [{"ja": ja, "en": en, "count": n} for (ja, n), en in zip(found, english, strict=True)]


def _prose(line: str) -> str:
    """The line without its markup and codes, whose letters would be mistaken for names."""
    text, _, protected = strip_markup(line)
    return splice(
        text,
        [
            (item.span, "、")
            for item in protected
            if item.kind in (Kind.CODE, Kind.VARIABLE, Kind.LABEL)
        ],
    )[0]
