"""The part of DeepL's HTTP API that the translation service speaks."""

import re
from typing import Annotated, Any, Literal
from urllib.parse import parse_qs

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from classdict_tf.service.refusals import Refusal
from classdict_tf.text.japanese import MAX_CHARACTERS

JSON, FORM = "application/json", "application/x-www-form-urlencoded"
_TO_UPPER_CASE = BeforeValidator(lambda value: value.upper() if isinstance(value, str) else value)
_INTEGER_TO_TEXT = BeforeValidator(lambda value: str(value) if type(value) is int else value)
_NOT_TO_TRANSLATE = re.compile(r"""translate\s*=\s*["']?no|notranslate|<(?:script|style)\b""", re.I)
_BARE_AMPERSAND = re.compile(r"&(?!#?\w+;)")
_NEWLINE = re.compile(r"(\r?\n)")


class TranslateRequest(BaseModel):
    """The options that the service can honour. Any other option or value is refused."""

    model_config = ConfigDict(extra="forbid")

    text: list[Annotated[str, Field(min_length=1, max_length=MAX_CHARACTERS)]] = Field(
        min_length=1, examples=[["星のやに泊まっています。"]]
    )
    target_lang: Annotated[Literal["EN", "EN-US", "EN-GB"], _TO_UPPER_CASE] = Field(
        description="All three give the engine's own English."
    )
    source_lang: Annotated[Literal["JA", ""] | None, _TO_UPPER_CASE] = "JA"
    split_sentences: Annotated[Literal["1", "nonewlines"], _INTEGER_TO_TEXT] = "1"
    tag_handling: Literal["html", "xml"] | None = Field(
        None, description="Tags are always kept. With this, a bare & is escaped as well."
    )
    formality: Literal["default", "prefer_more", "prefer_less"] = "default"
    model_type: Literal["latency_optimized", "prefer_quality_optimized"] | None = None
    preserve_formatting: Literal[False, "0", "false"] = False
    show_billed_characters: bool = False
    auth_key: str = Field("", description="For old clients. Prefer the Authorization header.")

    def pieces(self) -> list[list[str]]:
        """Splits each text into lines, at the even indices, and line breaks, at the odd ones."""
        if self.split_sentences == "nonewlines":
            return [[_NEWLINE.sub(" ", text)] for text in self.text]
        return [_NEWLINE.split(text) for text in self.text]

    def finished(self, translation: str) -> str:
        """The translation as it is sent back. Markup must not hold a bare ampersand."""
        return _BARE_AMPERSAND.sub("&amp;", translation) if self.tag_handling else translation


class TranslatedText(BaseModel):
    detected_source_language: Literal["JA"]
    text: str
    billed_characters: int | None = None
    model_type_used: str | None = None


class TranslateResponse(BaseModel):
    translations: list[TranslatedText]


class ErrorResponse(BaseModel):
    message: str


def parse_request(body: bytes, content_type: str) -> TranslateRequest:
    kind = content_type.partition(";")[0].strip().lower()
    try:
        if kind == JSON:
            request = TranslateRequest.model_validate_json(body)
        elif kind == FORM:
            form = parse_qs(body.decode(), keep_blank_values=True, errors="strict")
            values = {name: given if name == "text" else given[-1] for name, given in form.items()}
            request = TranslateRequest.model_validate(values)
        else:
            raise Refusal(415, f"The Content-Type must be {JSON} or {FORM}.")
    except UnicodeError as error:
        raise Refusal(400, "The request is not in UTF-8.") from error
    except ValidationError as error:
        raise _refusal(error.errors()[0]) from error
    if request.tag_handling == "html" and any(map(_NOT_TO_TRANSLATE.search, request.text)):
        cause = "Elements that must stay untranslated, such as scripts, are not supported."
        raise Refusal(400, cause)
    return request


def _refusal(error: Any) -> Refusal:
    if not error["loc"]:
        return Refusal(400, f"The request must be a JSON object. {error['msg']}.")
    name = error["loc"][0]
    if error["type"] == "missing":
        return Refusal(400, f"Parameter '{name}' not specified.")
    if error["type"] == "extra_forbidden":
        return Refusal(400, f"Parameter '{name}' is not supported.")
    status = 413 if error["type"] == "string_too_long" else 400
    return Refusal(status, f"Value for '{name}' not supported. {error['msg']}.")
