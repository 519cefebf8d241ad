"""Translating the texts of one request: plain, HTML or XML."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from classdict_tf.documents.pages import parse_html
from classdict_tf.documents.parsed import Parsed
from classdict_tf.documents.passages import has_text
from classdict_tf.documents.tagged import TagOptions, collapsed, parse_xml
from classdict_tf.errors import EngineError, InputError
from classdict_tf.service.deepl_api import Translate
from classdict_tf.service.refusals import Refusal
from classdict_tf.text.languages import language_of
from classdict_tf.translation.results import Problem, Result
from classdict_tf.translation.translator import Translator, fault_of

_NEWLINE = re.compile(r"(\r?\n)")
_TAG_OR_ENTITY = re.compile(r"<[^<>]*>|&#?\w+;")


class Translated(NamedTuple):
    text: str
    language: str
    segments: list[tuple[str, Result]]  # Each with its source.


class _Lines:
    """Plain text. Its line breaks stay as they are."""

    def __init__(self, text: str) -> None:
        pieces = _NEWLINE.split(text)
        self.sources, self._breaks = pieces[::2], [*pieces[1::2], ""]
        self.prose = text

    def finish(self, results: Sequence[Result]) -> tuple[str, Sequence[Result]]:
        lines = zip(results, self._breaks, strict=True)
        return "".join(result.text + end for result, end in lines), results


class _Markup:
    def __init__(self, text: str, parsed: Parsed) -> None:
        self._parsed = parsed
        self.sources = [passage.text for passage in parsed.passages]
        self.prose = "".join(self.sources) or _TAG_OR_ENTITY.sub("", text)

    def finish(self, results: Sequence[Result]) -> tuple[str, Sequence[Result]]:
        english, checked = {}, []
        for passage, result in zip(self._parsed.passages, results, strict=True):
            if not has_text(result.text):
                raise EngineError("a translation is empty")
            english[passage.id] = result.text
            problems = [Problem("markup", *fault) for fault in passage.faults(result.text)]
            checked.append(result._replace(faults=[*result.faults, *problems]))
        return self._parsed.render(english), checked


def translate_texts(asked: Translate, translator: Translator) -> list[Translated]:
    """The texts are one document. A text that is plainly in another language stays as it is."""
    texts = [_read(text, asked) for text in asked.text]
    languages = [language_of(text.prose) for text in texts]
    pairs = zip(texts, languages, strict=True)
    sources = [source for text, language in pairs if language == "JA" for source in text.sources]
    if fault := next(filter(None, map(fault_of, sources)), ""):
        raise Refusal(400, f"A text cannot be translated: {fault}.")
    results = translator.translate(sources, context=asked.context.splitlines())
    translated = []
    for given, text, language in zip(asked.text, texts, languages, strict=True):
        if language != "JA":
            translated.append(Translated(given, language, []))
            continue
        english, own = text.finish([_successful(next(results)) for _ in text.sources])
        translated.append(Translated(english, language, list(zip(text.sources, own, strict=True))))
    return translated


def _read(text: str, asked: Translate) -> _Lines | _Markup:
    joins_lines = asked.split_sentences == "nonewlines"
    if not asked.tag_handling:
        return _Lines(collapsed(text) if joins_lines else text)
    options = TagOptions(
        ignore_tags=frozenset(asked.ignore_tags),
        splitting_tags=frozenset(asked.splitting_tags),
        non_splitting_tags=frozenset(asked.non_splitting_tags),
        outline_detection=asked.outline_detection,
        join_lines=joins_lines,
    )
    parse = parse_html if asked.tag_handling == "html" else parse_xml
    try:
        return _Markup(text, parse(text, options=options))
    except InputError as error:
        raise Refusal(400, f"Tag handling parsing failed: {error}.") from error


def _successful(result: Result) -> Result:
    if result.error:
        raise EngineError(result.error)
    return result
