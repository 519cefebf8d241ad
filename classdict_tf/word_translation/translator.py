"""Answering questions: method 1 first, then method 2."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from classdict_tf.errors import ClassdictError
from classdict_tf.parallel import chunks
from classdict_tf.text.normalising import normalise
from classdict_tf.text.spans import Span
from classdict_tf.word_translation.agreement import Agreement
from classdict_tf.word_translation.examples import Question
from classdict_tf.word_translation.morphemes import Occurrence, find
from classdict_tf.word_translation.paper import PaperClassifier
from classdict_tf.word_translation.ridge import RidgeClassifier
from classdict_tf.word_translation.vectors import WordVectors

_BATCH = 8192
_HEADWORDS_SHOWN = 8


class Answer(NamedTuple):
    english: str  # The English headword.
    sense: str  # The id of the memory's example, if one decided.
    method: int
    learner: str  # Of method 2.
    confidence: float
    evidence: list[str]  # The example, or the features that counted most.


@dataclass(frozen=True)
class HeadwordModel:
    agreement: Agreement
    classifier: PaperClassifier | RidgeClassifier
    senses: dict[str, str]  # The English headword of each sense id.
    most_frequent: str
    sources: dict[str, int]  # How many training examples each source gave.
    accuracies: dict[str, float]  # Each learner's, in cross-validation.


@dataclass(frozen=True)
class WordTranslator:
    model: str
    headwords: dict[str, HeadwordModel]
    vectors: WordVectors  # The default model's.
    candidates: dict[str, list[str]]  # The paper's: translation candidates by Japanese word.

    def translate(self, headword: str, sentence: str, span: Span | None = None) -> Answer:
        """Raises if the headword is unknown, or is not in the sentence."""
        [answer] = self.translate_all([Question(headword, sentence, span)])
        if isinstance(answer, ClassdictError):
            raise answer
        return answer

    def translate_all(
        self, questions: Iterable[Question], method_1: bool = True
    ) -> Iterator[Answer | ClassdictError]:
        """In order. A question that has no answer gets its error, and the rest go on."""
        for batch in chunks(questions, _BATCH):
            answers: dict[int, Answer | ClassdictError] = {}
            waiting: dict[str, dict[int, Occurrence]] = {}
            for number, (headword, sentence, span) in enumerate(batch):
                try:
                    headword = self.known(headword)
                    occurrence = find(headword, sentence, span)
                except ClassdictError as error:
                    answers[number] = error
                    continue
                if method_1 and (answer := self._method_1(headword, occurrence)):
                    answers[number] = answer
                else:
                    waiting.setdefault(headword, {})[number] = occurrence
            for headword, found in waiting.items():
                answers |= zip(found, self._method_2(headword, [*found.values()]), strict=True)
            yield from map(answers.__getitem__, range(len(batch)))

    def known(self, headword: str) -> str:
        """The headword as the model spells it."""
        if headword in self.headwords or (headword := normalise(headword)) in self.headwords:
            return headword
        shown = ", ".join(list(self.headwords)[:_HEADWORDS_SHOWN])
        more = f", … ({len(self.headwords)} in all)" * (len(self.headwords) > _HEADWORDS_SHOWN)
        raise ClassdictError(f"the headword {headword[:30]!r} is unknown; known: {shown}{more}")

    def _method_1(self, headword: str, occurrence: Occurrence) -> Answer | None:
        if not (found := self.headwords[headword].agreement.best(occurrence)):
            return None
        pattern, similarity = found
        sense, confidence = pattern.sense, similarity * pattern.precision
        note = [sense.transmemo] if sense.transmemo else []
        return Answer(sense.english, sense.id, 1, "", confidence, [sense.ja, sense.en, *note])

    def _method_2(self, headword: str, occurrences: Sequence[Occurrence]) -> list[Answer]:
        classifier = self.headwords[headword].classifier
        if isinstance(classifier, RidgeClassifier):
            classes, confidences, evidence = classifier.choose(occurrences, self.vectors)
        else:
            classes, confidences, evidence = classifier.choose(occurrences, self.candidates)
        return [
            Answer(classifier.classes[index], "", 2, classifier.learner, confidence, features)
            for index, confidence, features in zip(
                classes.tolist(), confidences.tolist(), evidence, strict=True
            )
        ]
