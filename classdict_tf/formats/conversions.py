"""Recognising the changes that a spreadsheet makes to cells when it opens and saves a CSV file."""

import calendar
import re
from decimal import Decimal, InvalidOperation

_MONTHS = {name[:3].lower(): number for number, name in enumerate(calendar.month_name) if name}
_DATE_PART = re.compile(rf"(?i)\d+|(?:{'|'.join(_MONTHS)})[a-z]*")
_DATE = re.compile(rf"(?i)(?:\d|(?:{'|'.join(_MONTHS)})[a-z]{{0,6}}\b|[-/.,: 年月日]|[ap]m)+")
_NUMBER = re.compile(r"[-+]?[\d.,]+([eE][-+]?\d{1,3})?")
# A date between 1982 and 2036, as Excel's count of days since 1900.
_DAY_NUMBER = re.compile(r"[34]\d{4}")
_MAX_DATE_CHARACTERS = 30  # Longer text is not tried as a date.


def is_converted(written: str, found: str) -> bool:
    """Whether a spreadsheet may have turned `written` into `found`, without a person's edit.

    For example, 007 becomes 7, March 1 becomes 1-Mar, and Kyōto becomes Ky?to.
    """
    if not written or not found:
        return False
    if _NUMBER.fullmatch(written) and _NUMBER.fullmatch(found) and _is_same_number(written, found):
        return True
    if written.upper() == found and found in ("TRUE", "FALSE"):
        return True
    if len(written) == len(found) and all(
        a == b or b == "?" and not a.isascii() for a, b in zip(written, found, strict=True)
    ):
        return True
    before, after = _date_parts(written), _date_parts(found)
    if len(before) < 2 or _NUMBER.fullmatch(written):
        return False
    # A person who changes a date keeps its format; a spreadsheet changes only the format.
    is_reshaped = _DATE_PART.sub(_shape, written) != _DATE_PART.sub(_shape, found)
    return bool(_DAY_NUMBER.fullmatch(found)) or is_reshaped and set(before) <= set(after)


def _is_same_number(written: str, found: str) -> bool:
    def values(text: str) -> set[Decimal]:
        marks = ("", ".") if text.count(",") + text.count(".") < 2 else ("",)
        try:  # A comma may separate thousands, or be the decimal mark.
            return {Decimal(text.replace(",", mark)) for mark in marks}
        except InvalidOperation:
            return set()

    if "E+" in found and values(found):  # A long number, rounded to the digits that are shown.
        digits = len(re.sub(r"\D", "", found.partition("E")[0])) - 1
        return any(Decimal(f"{value:.{digits}E}") in values(found) for value in values(written))
    return bool(values(written) & values(found))


def _date_parts(text: str) -> list[int]:
    """The numbers in a date. A month's name gives its number, and a year its last two digits."""
    if len(text) > _MAX_DATE_CHARACTERS or not _DATE.fullmatch(text):
        return []
    parts = _DATE_PART.findall(text)
    return [int(part) % 100 if part.isdecimal() else _MONTHS[part[:3].lower()] for part in parts]


def _shape(match: re.Match[str]) -> str:
    return "9" * len(match[0]) if match[0].isdecimal() else "a"
