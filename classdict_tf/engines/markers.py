"""What a subword model leaves in its text, when it is decoded carelessly."""

# SentencePiece writes ⁇ for an unknown token, and leaves ▁ on a piece that it does not know.
_MARKERS = ("⁇", "<unk>", "▁")


def plain_english(text: str, source: str = "") -> str:
    """The text on one line, without any marker that its source lacks."""
    for marker in _MARKERS:
        if marker not in source:
            text = text.replace(marker, " ")
    return " ".join(text.split())
