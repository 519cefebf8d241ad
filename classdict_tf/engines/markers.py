"""What a subword model leaves in its text, when it is decoded carelessly."""

import re

# SentencePiece writes ⁇ for an unknown token, and leaves ▁ on a piece that it does not know.
_MARKERS = ("⁇", "<unk>", "▁")
# Control characters, which a terminal would obey, and halves of a surrogate pair.
_NO_TEXT = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff]")


def plain_english(text: str, source: str = "") -> str:
    """The text on one line, without any marker that its source lacks."""
    for marker in _MARKERS:
        if marker not in source:
            text = text.replace(marker, " ")
    text = _NO_TEXT.sub(lambda found: found[0] if found[0] in source else " ", text)
    return " ".join(text.split())
