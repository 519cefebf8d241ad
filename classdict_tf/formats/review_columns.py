"""The columns of a review sheet. They are apart from its writer, which needs openpyxl."""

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
_LONGEST = 32_767  # Characters of a cell, in Excel.
_ESCAPE = re.compile("_(?=x[0-9A-Fa-f]{4}_)")  # Excel would read _x000D_ as a character.


def as_shown(text: str) -> str:
    """Text that a cell gives back unchanged."""
    return _ESCAPE.sub("＿", NOT_IN_XML.sub(picture, " ".join(text.split())))[:_LONGEST].strip()
