"""Moses' escapes, for the characters that its file formats and its input reserve."""

import re

_ESCAPES = {
    "&": "&amp;",
    "|": "&#124;",
    "<": "&lt;",
    ">": "&gt;",
    "'": "&apos;",
    '"': "&quot;",
    "[": "&#91;",
    "]": "&#93;",
}
_CHARACTERS = {escaped: character for character, escaped in _ESCAPES.items()}
_RESERVED = re.compile("|".join(map(re.escape, _ESCAPES)))
_ESCAPED = re.compile("|".join(_CHARACTERS))


def escape(text: str) -> str:
    return _RESERVED.sub(lambda match: _ESCAPES[match[0]], text)


def unescape(text: str) -> str:
    return _ESCAPED.sub(lambda match: _CHARACTERS[match[0]], text)
