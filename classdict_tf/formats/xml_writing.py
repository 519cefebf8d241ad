"""Writing XML, with visible substitutes for the characters that it cannot hold."""

import logging
import re
from pathlib import Path
from xml.etree.ElementTree import Element, indent, tostring

NOT_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_CONTROL_PICTURES = 0x2400  # The Unicode block of ␀, ␁ and so on.
_log = logging.getLogger(__name__)


def xml_text(path: Path, root: Element) -> str:
    indent(root)
    # An XML reader would turn a bare CR into LF.
    text = tostring(root, encoding="unicode").replace("\r", "&#13;")
    text, count = NOT_IN_XML.subn(picture, text)
    if count:
        _log.warning(
            "%s: XML cannot hold control characters, so %d are written as signs such as ␛",
            path,
            count,
        )
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{text}\n'


def picture(match: re.Match[str]) -> str:
    """A visible substitute for a character that NOT_IN_XML has matched."""
    return chr(_CONTROL_PICTURES + ord(match[0])) if match[0] < " " else "\ufffd"
