"""The translation options of each span of a sentence, and the spans' future costs."""

from typing import NamedTuple

import numpy as np

from classdict_tf.engines.phrase_based import moses_ini as feature
from classdict_tf.engines.phrase_based.language_model import LanguageModel, lm_step, word_bit
from classdict_tf.engines.phrase_based.model import Limits, Table, find_phrase, row_score, row_words
from classdict_tf.engines.phrase_based.phrase_table import DISCONTINUOUS, LINK_WIDTH
from classdict_tf.runtime.arrays import Array
from classdict_tf.runtime.compiled import inline

UNKNOWN_COST = -100.0  # The value of Moses' unknown word penalty, for each word that is copied.
# These replace the table row of an option that copies an unknown word, or gives required words.
COPIED, REQUIRED = -1, -2

SHARED = -1  # In place of a variant's number, for an option that every variant has.

# The Requirement that covers a source token, if any: its source span, and the `first` and `count`
# of its words among the batch's extra words.
TOKEN = np.dtype([(name, "i4") for name in ("span_start", "span_end", "first", "count", "is_bare")])
_OPTION = np.dtype(
    [
        ("score", "f8"),  # The part of its score that no context changes.
        ("first_bit", "i8"),  # The `word_bit` of its first word. With no word, every bit is set.
        ("estimates", "f4", 3),  # For each orientation, an estimate of its whole score.
        ("later_estimates", "f4", 3),  # The highest among this and the span's later options.
        ("backward", "f4", 3),  # Weighted reordering scores towards the previous phrase,
        ("forward", "f4", 3),  # and towards the next one, for each orientation.
        ("first", "i4"),  # Its words, in `Options.words`.
        ("count", "i4"),
        ("last_state", "i4"),  # The language model's state after these words alone.
        ("row", "i4"),  # In the phrase table.
        ("start", "i2"),  # Its source span.
        ("end", "i2"),
        ("variant", "i4"),  # The one variant that has it, or SHARED.
    ],
    align=True,
)
# `rest` is the language model's score of the option's later words, given its earlier ones only.
_WORD = np.dtype([("lm_word", "u4"), ("rest", "f4"), ("output", "i4")])
_SPAN = np.dtype([("first", "i4"), ("end", "i4"), ("estimates", "f4", 3), ("best_estimate", "f4")])


class Scorer(NamedTuple):
    """What the kernels need of a Model."""

    table: Table
    lm: LanguageModel
    weights: Array
    limits: Limits


class Batch(NamedTuple):
    """Sentences to decode.

    Extra words are output words that the phrase table may lack. Extra word i is written as ~i,
    which is negative.
    """

    words: Array  # int32 [tokens]: their ids in the phrase table, or -1.
    tokens: Array  # TOKEN [tokens]. `count` is 0 unless words are required.
    offsets: Array  # [sentences + 1]: where each sentence's tokens start.
    bonuses: Array  # float64 [sentences]: added to each option that is a variant's own.
    extra_lm_words: Array  # int32: the source tokens, which may be copied, then required words.
    extra_targets: Array  # int32: their ids in the phrase table, or -1.
    lead_ins: Array  # int32: the ids of the articles and titles.


class Variants(NamedTuple):
    """Consecutive sentences of a Batch that differ only in one span, the slot.

    The slot must be translated within one phrase.
    """

    first: int  # The range of their sentence numbers.
    end: int
    slot_start: int  # The slot's range of tokens. A lone sentence has an empty slot at 0.
    slot_end: int


class Options(NamedTuple):
    """The options of the sentence that is being decoded."""

    options: Array  # _OPTION
    words: Array  # _WORD
    spans: Array  # _SPAN [start, length - 1]
    starts: Array  # int64 [gap, length - 1]: bit i is set if a span at `gap + i` may be taken.
    future: Array  # float64 [start, length]: the future cost of an uncovered span, as a score.
    future_to_end: Array  # float64 [start]: the same, from there to the end of the sentence.
    used: Array  # [2]: how many of `options` and of `words` are filled.
    cache: Array  # The language model's.


def new_options(
    limits: Limits, longest: int, extra_words: int, variants: int, cache: Array
) -> Options:
    # A span that holds the slot has options of each variant. It starts near the slot.
    starts = longest + (variants - 1) * limits.source_length
    count = starts * limits.source_length * (limits.options + 1)
    return Options(
        np.empty(count + 1, _OPTION),
        np.empty(count * max(limits.target_length, 1) + extra_words, _WORD),
        np.empty((longest, limits.source_length), _SPAN),
        np.empty((longest + 1, limits.source_length), np.int64),
        np.empty((longest + 1, limits.distortion + 1)),
        np.empty(longest + 1),
        np.zeros(2, np.int64),
        cache,
    )


@inline
def _add_word(found: Options, lm_word: int, output: int) -> None:
    word = found.words[found.used[1]]
    word.lm_word, word.output = lm_word, output
    found.used[1] += 1


@inline
def _add_option(scorer: Scorer, found: Options, row: int, count: int, score: float) -> None:
    """Makes an option of the last `count` words, and estimates it out of context."""
    option = found.options[found.used[0]]
    found.used[0] += 1
    option.row, option.score, option.first, option.count = row, score, found.used[1] - count, count
    words = found.words[option.first : option.first + count]
    total, state = 0.0, 0
    for word in words:
        gained, state = lm_step(scorer.lm, found.cache, state, word.lm_word + 0)
        total += gained
        word.rest = total
    for word in words:
        word.rest = total - word.rest
    option.last_state = state
    option.first_bit = word_bit(words[0].lm_word + 0) if count else -1
    weights, reordering = scorer.weights[feature.REORDERING :], scorer.table.reordering
    for way in range(3):
        option.backward[way] = weights[way] * reordering[row, way] if row >= 0 else 0
        option.forward[way] = weights[3 + way] * reordering[row, 3 + way] if row >= 0 else 0
    estimate = score + scorer.weights[feature.LANGUAGE_MODEL] * total
    estimate += max(option.forward[0], option.forward[1], option.forward[2])
    for way in range(3):
        option.estimates[way] = estimate + option.backward[way]


@inline
def _find(words: Array, wanted: Array) -> int:
    for start in range(len(words) - len(wanted) + 1):
        matched = 0
        while matched < len(wanted) and words[start + matched] == wanted[matched]:
            matched += 1
        if matched == len(wanted):
            return start
    return -1


@inline
def _allowed(batch: Batch, tokens: Array, start: int, end: int, words: Array, links: int) -> bool:
    """Whether a phrase covers each constrained span that it touches, and has its required words."""
    for token in tokens[start:end]:
        if not token.count:
            continue
        at = _find(words, batch.extra_targets[token.first : token.first + token.count])
        if at < 0 or token.span_start < start or end < token.span_end:
            return False
        if not token.is_bare:
            continue
        # The requirement is bare, so every other word, except an article or title just before it,
        # must be aligned to a source word outside the span. That rules out "during the Onin War".
        first = at - (at > 0 and _find(batch.lead_ins, words[at - 1 : at]) >= 0)
        inside = (1 << token.span_end - token.span_start) - 1 << token.span_start - start
        for index in range(len(words)):
            sources = links >> index * LINK_WIDTH & (1 << LINK_WIDTH) - 1 if links else 0
            if not (first <= index < at + token.count or sources & ~inside):
                return False
    return True


@inline
def _add_options(
    scorer: Scorer, batch: Batch, sentence: int, start: int, end: int, bonus: float, found: Options
) -> None:
    """Adds the phrase table's options for one span of one sentence.

    A single word with no option is copied. A constrained span with none gets just its required
    words.
    """
    base, before = batch.offsets[sentence], found.used[0]
    table, weights, tokens = scorer.table, scorer.weights, batch.tokens[base:]
    phrase = find_phrase(table.lookup, batch.words[base + start : base + end])
    first = table.first_rows[phrase] if phrase >= 0 else 0
    count = min(table.first_rows[phrase + 1] - first, scorer.limits.options) if phrase >= 0 else 0
    token = tokens[start]
    # The end of this word, or of its constrained span.
    unit_end = token.span_end if token.count else start + 1
    for rank in range(count + 1):
        if rank < count:
            row = table.ranking[first + rank] + 0
            words = row_words(table, row)
            if not _allowed(batch, tokens, start, end, words, table.links[row] + 0):
                continue
            for word in words:
                _add_word(found, table.lm_words[word] + 0, word + 0)
            size, score = len(words), row_score(table, weights, row)
        elif found.used[0] == before and end == unit_end and start == token.span_start:
            row, extra, size = (
                (REQUIRED, token.first + 0, token.count + 0)
                if token.count
                else (COPIED, base + start, 1)
            )
            for index in range(extra, extra + size):
                _add_word(found, batch.extra_lm_words[index] + 0, ~index)
            score = weights[feature.PHRASES] - weights[feature.WORDS] * size
            score += weights[feature.UNKNOWN_WORDS] * UNKNOWN_COST * (row == COPIED)
        else:
            break
        _add_option(scorer, found, row, size, score + bonus)


@inline
def _sort(options: Array, first: int, end: int) -> None:
    """Puts the best options first, so that the search can stop early. The last row is spare."""
    for index in range(first + 1, end):
        options[-1], place = options[index], index
        estimate = options[index].estimates[DISCONTINUOUS]  # The commonest orientation.
        while place > first and options[place - 1].estimates[DISCONTINUOUS] < estimate:
            options[place] = options[place - 1]
            place -= 1
        options[place] = options[-1]


@inline
def _fill_span(
    scorer: Scorer, batch: Batch, variants: Variants, start: int, end: int, found: Options
) -> None:
    """Adds the span's options: those of every variant if it holds the slot, or else one set."""
    span = found.spans[start, end - start - 1]
    span.first = found.used[0]
    holds_slot = start < variants.slot_end and variants.slot_start < end
    for sentence in range(variants.first, variants.end if holds_slot else variants.first + 1):
        before = found.used[0]
        bonus = batch.bonuses[sentence] if holds_slot else 0.0
        _add_options(scorer, batch, sentence, start, end, bonus, found)
        for option in found.options[before : found.used[0]]:
            option.start, option.end = start, end
            option.variant = sentence - variants.first if holds_slot else SHARED
    span.end = found.used[0]
    _sort(found.options, span.first + 0, span.end + 0)

    for way in range(3):
        span.estimates[way] = -np.inf
        for index in range(span.end - 1, span.first - 1, -1):
            span.estimates[way] = max(span.estimates[way], found.options[index].estimates[way])
            found.options[index].later_estimates[way] = span.estimates[way]
    span.best_estimate = max(span.estimates[0], span.estimates[1], span.estimates[2])


@inline
def collect_options(scorer: Scorer, batch: Batch, variants: Variants, found: Options) -> None:
    """Fills in the options and future costs of one sentence, or of the variants of one."""
    size = batch.offsets[variants.first + 1] - batch.offsets[variants.first]
    found.used[0] = found.used[1] = 0
    found.future[size, 0] = found.future_to_end[size] = 0
    for start in range(size - 1, -1, -1):
        gaps = min(scorer.limits.distortion, size - start)
        found.future[start, 0], found.future_to_end[start] = 0, -np.inf
        for gap in range(1, gaps + 1):
            found.future[start, gap] = -np.inf
        for length in range(1, found.spans.shape[1] + 1):
            found.starts[start, length - 1] = 0
            if start + length > size:
                continue
            _fill_span(scorer, batch, variants, start, start + length, found)
            estimate = found.spans[start, length - 1].best_estimate
            # A span beyond the first gap must end within the distortion limit of that gap.
            later = found.starts[start + 1, length - 1] << 1 if start + 1 < size else 0
            reach = (2 << max(scorer.limits.distortion - length, 0)) - 1
            found.starts[start, length - 1] = (later | (estimate > -np.inf)) & reach
            whole = estimate + found.future_to_end[start + length]
            found.future_to_end[start] = max(found.future_to_end[start], whole)
            for gap in range(length, gaps + 1):
                rest = found.future[start + length, gap - length]
                found.future[start, gap] = max(found.future[start, gap], estimate + rest)
