"""The columns of a review sheet. They are kept apart from its writer, which imports openpyxl."""

import re

from classdict_tf.formats.xml_writing import NOT_IN_XML, picture

HEADERS = {
    "ja": "Japanese",
    "en": "English",
    "class": "Class",
    "locked": "Checked",
    "enabled": "Enabled",
    "example": "Example",
    "translation": "Translation",
    "note": "Note",
}
READ_ONLY = ("example", "translation")
_MAX_CELL_CHARACTERS = 32_767  # Excel's limit.
# Excel would read _x000D_ as the escape of a character.
_ESCAPE = re.compile("_(?=x[0-9A-Fa-f]{4}_)")


def as_shown(text: str) -> str:
    """The text, changed so that it survives being written to a cell and read back."""
    return _ESCAPE.sub("＿", NOT_IN_XML.sub(picture, " ".join(text.split())))[
        :_MAX_CELL_CHARACTERS
    ].strip()
