"""Choosing a headword's English: by method 1 if an example matches, and else by method 2."""

import reprlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from classdict_tf.errors import ArgumentError, ClassdictError
from classdict_tf.runtime.arguments import require_list
from classdict_tf.runtime.arrays import Array
from classdict_tf.runtime.parallel import chunks
from classdict_tf.text.japanese import analyse
from classdict_tf.text.normalising import normalise
from classdict_tf.text.spans import Span
from classdict_tf.word_translation.agreement import Agreement
from classdict_tf.word_translation.examples import Question
from classdict_tf.word_translation.morphemes import Occurrence, find, stem
from classdict_tf.word_translation.paper import PaperClassifier
from classdict_tf.word_translation.ridge import RidgeClassifier
from classdict_tf.word_translation.usage import Usage
from classdict_tf.word_translation.vectors import WordVectors

_BATCH = 8192  # Questions are classified this many at a time, which bounds the memory.
_HEADWORDS_SHOWN = 8  # The error for an unknown headword lists this many known ones.


class Answer(NamedTuple):
    english: str  # The English headword.
    sense: str  # The id of the memory's example, if one decided.
    method: int  # 1 if an example of the memory matched, and 2 if the classifier decided.
    learner: str  # The learner that method 2 used.
    confidence: float
    evidence: list[str]  # The example, or the features that counted most.


@dataclass(frozen=True)
class HeadwordModel:
    agreement: Agreement
    classifier: PaperClassifier | RidgeClassifier
    senses: dict[str, str]  # The English headword of each sense id.
    most_frequent: str
    sources: dict[str, int]  # How many training examples each source gave.
    accuracies: dict[str, float]  # Each learner's accuracy in cross-validation.
    usage: Usage = Usage()  # Format 1 has none.

    def discounted(self, probabilities: Array) -> Array:
        """Applies Laplace's rule of succession, leaving some probability for an unseen class."""
        examples = sum(self.sources.values())
        return (examples * probabilities + 1) / (examples + len(self.classifier.classes) + 1)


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
        self,
        questions: Iterable[Question | tuple[str, str]],
        method_1: bool = True,
        abstain: bool = False,
    ) -> Iterator[Answer | ClassdictError]:
        """Answers in order.

        A question that cannot be answered yields its error, and the rest go on.

        With `abstain`, the English is empty where the likeliest outcome is that no class is right,
        and each confidence allows for that outcome.
        """
        require_list(questions, "questions", "(headword, sentence) pairs")
        return self._answer_all(map(_as_question, questions), method_1, abstain)

    def _answer_all(
        self, questions: Iterable[Question], method_1: bool, abstain: bool
    ) -> Iterator[Answer | ClassdictError]:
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
                waiting.setdefault(headword, {})[number] = occurrence
            for headword, found in waiting.items():
                own = self._answers(headword, [*found.values()], method_1)
                if abstain:
                    own = self._with_abstentions(headword, [*found.values()], own)
                answers |= zip(found, own, strict=True)
            yield from map(answers.__getitem__, range(len(batch)))

    def class_probabilities(self, headword: str, occurrences: Sequence[Occurrence]) -> Array:
        """[sentences, classes]: each class's probability in ordinary text.

        A row sums to less than 1. The rest is the probability that no class is right.
        """
        model = self.headwords[headword]
        classifier, usage = model.classifier, model.usage
        coverage = usage.coverage(occurrences, self.vectors)
        if isinstance(classifier, PaperClassifier):
            # The paper's model is overconfident, so its cross-validated accuracy is used instead.
            best = classifier.choose(occurrences, self.candidates).classes
            count, accuracy = len(classifier.classes), model.accuracies.get(classifier.learner, 0.0)
            within = accuracy * np.eye(count)[best] + (1 - accuracy) / count
            return model.discounted(within) * coverage[:, None]
        within = model.discounted(classifier.probabilities(occurrences, self.vectors))
        probabilities = within * coverage[:, None]
        for row, occurrence in enumerate(occurrences):
            answer = self._method_1(headword, occurrence)
            if answer and answer.english in classifier.classes:
                # A corpus may show that even this phrase often takes none of the classes.
                share = answer.confidence * (coverage[row] if usage.classifier else 1)
                column = classifier.classes.index(answer.english)
                if share > probabilities[row, column]:
                    probabilities[row] *= (1 - share) / (1 - probabilities[row, column])
                    probabilities[row, column] = share
        return probabilities

    @property
    def cues(self) -> list[str]:
        """Strings of which a sentence must contain one to be searched for headwords."""
        cues = {stem(words, len(words)) for words in map(analyse, self.headwords)}
        cues.update(s for model in self.headwords.values() for s in model.usage.spellings)
        return sorted(filter(None, cues))

    def known(self, headword: str) -> str:
        """The headword as the model spells it."""
        if headword in self.headwords or (headword := normalise(headword)) in self.headwords:
            return headword
        shown = ", ".join(list(self.headwords)[:_HEADWORDS_SHOWN])
        count = len(self.headwords)
        more = f", … ({count} in all)" if count > _HEADWORDS_SHOWN else ""
        raise ClassdictError(f"the headword {headword[:30]!r} is unknown; known: {shown}{more}")

    def _answers(
        self, headword: str, occurrences: Sequence[Occurrence], method_1: bool
    ) -> list[Answer]:
        first = [self._method_1(headword, found) if method_1 else None for found in occurrences]
        rest = [found for found, answer in zip(occurrences, first, strict=True) if not answer]
        second = iter(self._method_2(headword, rest) if rest else ())
        return [answer or next(second) for answer in first]

    def _with_abstentions(
        self, headword: str, occurrences: Sequence[Occurrence], answers: Sequence[Answer]
    ) -> list[Answer]:
        classes, checked = self.headwords[headword].classifier.classes, []
        for answer, row in zip(
            answers, self.class_probabilities(headword, occurrences).tolist(), strict=True
        ):
            probability, none = (
                dict(zip(classes, row, strict=True)).get(answer.english, 0),
                1 - sum(row),
            )
            abstention = Answer("", "", 2, "none", none, [])
            checked.append(
                abstention if none > probability else answer._replace(confidence=probability)
            )
        return checked

    def _method_1(self, headword: str, occurrence: Occurrence) -> Answer | None:
        if not (found := self.headwords[headword].agreement.best(occurrence)):
            return None
        pattern, similarity = found
        sense, confidence = pattern.sense, similarity * pattern.precision
        note = [sense.transmemo] if sense.transmemo else []
        return Answer(sense.english, sense.id, 1, "", confidence, [sense.ja, sense.en, *note])

    def _method_2(self, headword: str, occurrences: Sequence[Occurrence]) -> list[Answer]:
        model = self.headwords[headword]
        classifier = model.classifier
        if isinstance(classifier, RidgeClassifier):
            classes, confidences, evidence = classifier.choose(occurrences, self.vectors)
        else:
            classes, confidences, evidence = classifier.choose(occurrences, self.candidates)
        return [
            Answer(classifier.classes[index], "", 2, classifier.learner, confidence, features)
            for index, confidence, features in zip(
                classes.tolist(), model.discounted(confidences).tolist(), evidence, strict=True
            )
        ]


def _as_question(given: Any) -> Question:
    match given:
        case (str(headword), str(sentence)) | (str(headword), str(sentence), None):
            return Question(headword, sentence)
        case (str(headword), str(sentence), (start, end)):
            return Question(headword, sentence, Span(start, end))
    raise ArgumentError(f"a question must be a headword and a sentence, not {reprlib.repr(given)}")
