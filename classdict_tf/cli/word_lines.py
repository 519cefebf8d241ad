"""The input and output of the `word_translate` command: one tab-separated line for each."""

from collections.abc import Sequence

from classdict_tf.errors import ClassdictError
from classdict_tf.translation.engine import Engine
from classdict_tf.word_translation.examples import Question
from classdict_tf.word_translation.translator import Answer, WordTranslator

_HEADER = "english\tsense\tmethod\tconfidence\tevidence"
_COLUMNS = ("headword", "ja", "start", "end")


class LineTranslator:
    """A line is a headword, a sentence, and optionally start and end. A header may reorder them."""

    def __init__(
        self, translator: WordTranslator, headword: str, abstain: bool, engine: Engine | None
    ) -> None:
        """If `headword` is given, the lines have no column for it."""
        self._translator, self._abstain, self._engine = translator, abstain, engine
        self._headword = headword and translator.known(headword)
        self._columns: Sequence[str] = _COLUMNS[1:] if headword else _COLUMNS

    def translate(self, lines: Sequence[str]) -> list[str | ClassdictError]:
        parsed = list(map(self._parse, lines))
        questions = (p for p in parsed if isinstance(p, Question))
        answers = self._translator.translate_all(
            questions, abstain=self._abstain, engine=self._engine
        )
        return [_line(next(answers)) if isinstance(p, Question) else p for p in parsed]

    def _parse(self, line: str) -> Question | str | ClassdictError:
        """A question; or the output itself, for a blank line or a header; or an error."""
        if not line.strip():
            return ""
        cells = line.split("\t")
        if "ja" in cells and (self._headword or "headword" in cells):
            self._columns = cells
            return _HEADER
        row = dict(zip(self._columns, cells, strict=False))
        headword = self._headword or row.get("headword")
        if not headword or "ja" not in row:
            return ClassdictError("give a headword, a tab and a sentence, or use --headword")
        try:
            return Question.parse(headword, row["ja"], row.get("start", ""), row.get("end", ""))
        except ClassdictError as error:
            return error


def _line(answer: Answer | ClassdictError) -> str | ClassdictError:
    if isinstance(answer, ClassdictError):
        return answer
    english, sense, method, learner, confidence, evidence = answer
    how = f"{method} ({learner})" if learner else method
    return f"{english}\t{sense}\t{how}\t{confidence:.2f}\t{'; '.join(evidence)}"
