"""The classifier's result for one name."""

from typing import NamedTuple


class Verdict(NamedTuple):
    word_class: str
    confidence: float
    runner_up: str
    sentences: int  # How many sentences of the text contain the name.
    example: str  # The sentence that best supports the class.
    form: str  # As in Entry.
