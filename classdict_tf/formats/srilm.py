"""Class definitions for SRILM's class language models."""

from collections.abc import Iterable

from classdict_tf.text import japanese
from classdict_tf.text.normalising import normalise


def classes_text(members: Iterable[tuple[str, str]]) -> str:
    """A line for each class and tokenised Japanese name. Names in a class are equally likely."""
    classes: dict[str, dict[str, None]] = {}
    for word_class, name in members:
        label = "_".join(normalise(word_class).upper().split())
        classes.setdefault(label, {})[" ".join(japanese.tokenize(name))] = None
    return "".join(
        f"{label} {1 / len(names):.9g} {words}\n"
        for label, names in sorted(classes.items())
        for words in names
    )
