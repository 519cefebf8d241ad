"""Punctuation that depends on words further apart than a phrase or an n-gram can see."""

import re
from collections.abc import Sequence

import numpy as np

from classdict_tf.engines.escaping import escape
from classdict_tf.engines.phrase_based.phrase_table import Phrases
from classdict_tf.engines.tokenized import Decoded
from classdict_tf.runtime.arrays import Array
from classdict_tf.runtime.compiled import kernel

_DEPTH_CHANGES = {
    **dict.fromkeys(escape("( [ 〔 【 〈 《").split(), 1),
    **dict.fromkeys(escape(") ] 〕 】 〉 》").split(), -1),
}
_OPENS, _CLOSES = 1, 2
_JAPANESE_QUESTION = re.compile(r"(?:か|かい|かしら) 。$|[か?]$")
# A sentence that starts as a question does, and ends in a full stop.
_QUESTION_WITH_FULL_STOP = re.compile(
    r"""(?:^|[.!?]\ )
    (?:wh(?:at|ere|en|o|ose|ich|y)|how|am|is|are|was|were|do|does|did|has|have|can|could|may|shall
      |should|will|wo|would)
    (?:n?&apos;t)?\ (?:(?![.!?]\ )\S+\ )+\.$""",
    re.VERBOSE | re.IGNORECASE,
)


def loose_ends(phrases: Phrases, vocabulary: Sequence[str]) -> Array:
    """uint8 [phrases]: a bit for leaving a bracket open, and one for closing an earlier one."""
    steps = np.array([_DEPTH_CHANGES.get(word, 0) for word in vocabulary], np.int8)
    ends = np.zeros(len(phrases.starts), np.uint8)
    _find_loose_ends(phrases, steps, ends)
    return ends


def mend_punctuation(source: Sequence[str], output: Decoded) -> Decoded:
    """Drops unpaired parentheses unless the source has one too, and gives a question its mark."""
    stray = [] if _unpaired(source) else _unpaired(output.words)
    kept = [at for at in range(len(output.words)) if at not in stray]
    words = [output.words[at] for at in kept]
    is_question = _JAPANESE_QUESTION.search(" ".join(source[-2:]))
    if is_question and _QUESTION_WITH_FULL_STOP.search(" ".join(words)):
        words[-1] = "?"
    return Decoded(words, [output.origins[at] for at in kept])


def _unpaired(words: Sequence[str]) -> list[int]:
    """The positions of the brackets that have no partner."""
    opened: list[int] = []
    stray = []
    for position, word in enumerate(words):
        if word == "(":
            opened.append(position)
        elif word == ")" and opened:
            opened.pop()
        elif word == ")":
            stray.append(position)
    return stray + opened


@kernel
def _find_loose_ends(phrases: Phrases, steps: Array, ends: Array) -> None:
    for index in range(len(ends)):
        depth, lowest, start = 0, 0, phrases.starts[index]
        for word in phrases.words[start : start + phrases.lengths[index]]:
            depth += steps[word]
            lowest = min(lowest, depth)
        ends[index] = _OPENS * (depth > lowest) + _CLOSES * (lowest < 0)
