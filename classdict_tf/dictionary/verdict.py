"""What the classifier makes of a name."""

from typing import NamedTuple


class Verdict(NamedTuple):
    word_class: str
    confidence: float
    runner_up: str
    sentences: int
    example: str
    form: str
