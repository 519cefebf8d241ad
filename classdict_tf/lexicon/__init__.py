"""Knowledge of Japanese and English, as tables that a person can read and extend."""

from pathlib import Path

LEXICON = Path(__file__).parent


def read_lexicon(name: str) -> list[dict[str, str]]:
    """The rows of one of this folder's TSV files. A line that starts with # is a comment."""
    lines = (LEXICON / name).read_text(encoding="utf-8").splitlines()
    header, *rows = (line.split("\t") for line in lines if line and not line.startswith("#"))
    return [dict.fromkeys(header, "") | dict(zip(header, row, strict=False)) for row in rows]
