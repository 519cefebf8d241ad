"""Choosing a headword's English: by method 1 if an example matches, and else by method 2."""

import reprlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple, TypeVar

import numpy as np

from classdict_tf.errors import ArgumentError, ClassdictError
from classdict_tf.runtime.arguments import require_list
from classdict_tf.runtime.arrays import Array
from classdict_tf.runtime.parallel import chunks
from classdict_tf.text.japanese import analyse
from classdict_tf.text.normalising import normalise
from classdict_tf.text.spans import Span
from classdict_tf.translation.engine import Engine, Source, Translation
from classdict_tf.translation.scheduler import Scheduler
from classdict_tf.word_translation.agreement import Agreement
from classdict_tf.word_translation.base_forms import Phrases, base_words
from classdict_tf.word_translation.evidence import (
    Evidence,
    Measurement,
    Probabilities,
    Weights,
    likeliest,
)
from classdict_tf.word_translation.examples import Question
from classdict_tf.word_translation.morphemes import MAX_CHARACTERS, Occurrence, Use, find, stem
from classdict_tf.word_translation.paper import PaperClassifier
from classdict_tf.word_translation.ridge import RidgeClassifier
from classdict_tf.word_translation.usage import Usage
from classdict_tf.word_translation.vectors import WordVectors

_Value = TypeVar("_Value")
_BATCH = 8192  # Questions are classified this many at a time, which bounds the memory.
_HEADWORDS_SHOWN = 8  # The error for an unknown headword lists this many known ones.


class Answer(NamedTuple):
    english: str  # The English headword.
    sense: str  # The id of the memory's example, if one decided.
    method: int  # 1 if an example of the memory matched, and 2 if the classifier decided.
    learner: str  # The learner that method 2 used, or "engine" if its evidence changed the answer.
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

    @cached_property
    def phrases(self) -> Phrases:
        return Phrases(self.classifier.classes)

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
    measurement: Measurement | None = None  # Of the user's engine.

    @property
    def engine_weights(self) -> Weights | None:
        """How an answer weighs the measured engine. The paper's model answers alone."""
        return self.measurement.weights if self.measurement and self.model != "paper" else None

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
        engine: Engine | None = None,
    ) -> Iterator[Answer | ClassdictError]:
        """Answers in order.

        A question that cannot be answered yields its error, and the rest go on.

        With `abstain`, the English is empty where the likeliest outcome is that no class is right,
        and each confidence allows for that outcome. If `engine` is the one that was measured, its
        translations are evidence for method 2.
        """
        require_list(questions, "questions", "(headword, sentence) pairs")

        def answer(batch: Sequence[Question]) -> list[Answer | ClassdictError]:
            found = list(map(self._find, batch))
            uses = [use for use in found if isinstance(use, Use)]
            answers = iter(self._answers(uses, method_1, abstain, engine))
            return [next(answers) if isinstance(use, Use) else use for use in found]

        return chain.from_iterable(map(answer, chunks(map(_as_question, questions), _BATCH)))

    def probabilities(self, uses: Sequence[Use]) -> list[Probabilities]:
        """Each class's probability in ordinary text, where often no class is right."""
        return [
            dict(zip(self.headwords[use.headword].classifier.classes, row.tolist(), strict=True))
            for use, row in zip(uses, _by_headword(self._probabilities, uses), strict=True)
        ]

    def classes_in(self, headword: str, text: str) -> set[str]:
        """The headword's classes that an English text has."""
        return {english for _, english in self.headwords[headword].phrases.find(base_words(text))}

    def evidence_in(self, headword: str, translation: Translation) -> Evidence:
        model = self.headwords[headword]
        counts = list(map(model.usage.count_of, model.classifier.classes))
        return Evidence(translation, self.classes_in(headword, translation.text), counts)

    def evidence(self, engine: Engine, uses: Sequence[Use]) -> list[Evidence | None]:
        """Asks the engine. There is no evidence for a sentence that it does not translate."""
        sources = [*{Source(u.sentence): 0 for u in uses if len(u.sentence) <= MAX_CHARACTERS}]
        translations = dict(zip(sources, Scheduler(engine).translate(sources), strict=True))
        found = ((use.headword, translations.get(Source(use.sentence))) for use in uses)
        return [
            self.evidence_in(headword, t) if t and t.text and not t.error else None
            for headword, t in found
        ]

    def _probabilities(self, headword: str, occurrences: Sequence[Occurrence]) -> Array:
        """[sentences, classes]."""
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

    def _find(self, question: Question) -> Use | ClassdictError:
        try:
            headword = self.known(question.headword)
            return Use(
                headword, find(headword, question.sentence, question.span), question.sentence
            )
        except ClassdictError as error:
            return error

    def _answers(
        self, uses: Sequence[Use], method_1: bool, abstain: bool, engine: Engine | None
    ) -> list[Answer]:
        first = [self._method_1(u.headword, u.occurrence) if method_1 else None for u in uses]
        rest = {row: uses[row] for row, answer in enumerate(first) if not answer}
        second = iter(_by_headword(self._method_2, [*rest.values()]))
        answers = [answer or next(second) for answer in first]
        weights = self.engine_weights
        table = self.probabilities(uses) if abstain or (engine and weights) else []
        if engine and weights:
            for row, evidence in zip(rest, self.evidence(engine, [*rest.values()]), strict=True):
                if evidence:
                    table[row] = weights.combine(table[row], evidence)
                    answers[row] = _advised(answers[row], table[row], evidence)
        return list(map(_or_abstention, answers, table)) if abstain else answers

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


def _by_headword(
    function: Callable[[str, list[Occurrence]], Iterable[_Value]], uses: Sequence[Use]
) -> list[_Value]:
    """Calls a function once for each headword, and returns its values in the order of the uses."""
    groups = defaultdict(list)
    for use in uses:
        groups[use.headword].append(use.occurrence)
    values = {headword: iter(function(headword, group)) for headword, group in groups.items()}
    return [next(values[use.headword]) for use in uses]


def _advised(answer: Answer, probabilities: Probabilities, evidence: Evidence) -> Answer:
    english = likeliest(probabilities)
    confidence = probabilities[english] / sum(probabilities.values())
    if english == answer.english:
        return answer._replace(confidence=confidence)
    return Answer(
        english, "", 2, "engine", confidence, [" ".join(evidence.translation.text.split())]
    )


def _or_abstention(answer: Answer, probabilities: Probabilities) -> Answer:
    own, none = probabilities.get(answer.english, 0), 1 - sum(probabilities.values())
    return Answer("", "", 2, "none", none, []) if none > own else answer._replace(confidence=own)


def _as_question(given: Any) -> Question:
    match given:
        case (str(headword), str(sentence)) | (str(headword), str(sentence), None):
            return Question(headword, sentence)
        case (str(headword), str(sentence), (start, end)):
            return Question(headword, sentence, Span(start, end))
    raise ArgumentError(f"a question must be a headword and a sentence, not {reprlib.repr(given)}")
