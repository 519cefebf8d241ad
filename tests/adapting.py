"""What the tests of the document adapters share."""

import re

from classdict_tf.documents.parsed import PROSE

# English that is syntax in one format or another.
AWKWARD = 'Yukimido <Annex> A&B "q" \\N {\\b1} ]]> --> &amp;'


def texts(parsed):
    return [passage.text for passage in parsed.passages]


def with_english(parsed, *english):
    ids = [passage.id for passage in parsed.passages]
    return parsed.render(dict(zip(ids, english, strict=True)))


def with_each(parsed, translate):
    return with_english(parsed, *map(translate, texts(parsed)))


def masked(text):
    """A translation in which each run of Japanese is an E."""
    return re.sub(f"(?:{PROSE.pattern}|[ー、。])+", "E", text)
