"""The parameters and answers of DeepL's HTTP API, as far as the service speaks it."""

from typing import Annotated, Any, Literal, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from classdict_tf.service.refusals import Refusal
from classdict_tf.text.japanese import MAX_CHARACTERS

_MAX_GLOSSARIES_AT_ONCE, _MAX_NAME_CHARACTERS = 5, 1024


def _as_list(value: Any) -> Any:
    return [value] if isinstance(value, str) else value


def _split_at_commas(value: Any) -> Any:
    if not isinstance(given := _as_list(value), list):
        return value
    return [part.strip() for item in given for part in str(item).split(",") if part.strip()]


_UPPER_CASE = BeforeValidator(lambda value: value.upper() if isinstance(value, str) else value)
_INTEGER_TO_TEXT = BeforeValidator(lambda value: str(value) if type(value) is int else value)
_Texts = Annotated[
    list[Annotated[str, Field(max_length=MAX_CHARACTERS)]], BeforeValidator(_as_list)
]
_Names = Annotated[list[str], BeforeValidator(_split_at_commas)]
_Japanese = Annotated[Literal["JA"], _UPPER_CASE]
_English = Annotated[Literal["EN", "EN-US", "EN-GB"], _UPPER_CASE]
_Name = Annotated[str, Field(min_length=1, max_length=_MAX_NAME_CHARACTERS)]


class Parameters(BaseModel):
    """A parameter or a value that is not declared is refused, as ignoring it would mislead."""

    model_config = ConfigDict(extra="forbid")


class Translate(Parameters):
    text: _Texts = Field(min_length=1, examples=[["星のやに泊まっています。"]])
    target_lang: _English = Field(description="All three give the engine's own English.")
    source_lang: _Japanese | None = None
    context: str = Field("", description="Japanese that comes before the texts.")
    glossary_id: str = ""
    glossary_ids: _Names = Field(
        [], max_length=_MAX_GLOSSARIES_AT_ONCE, description="An earlier one overrides a later one."
    )
    split_sentences: Annotated[Literal["0", "1", "nonewlines"], _INTEGER_TO_TEXT] = "1"
    tag_handling: Literal["html", "xml"] | None = None
    outline_detection: bool = True
    ignore_tags: _Names = []
    splitting_tags: _Names = []
    non_splitting_tags: _Names = []
    show_billed_characters: bool = False
    # These are accepted, and change nothing.
    formality: Literal["default", "prefer_more", "prefer_less"] = "default"
    model_type: (
        Literal["latency_optimized", "prefer_quality_optimized", "quality_optimized"] | None
    ) = None
    preserve_formatting: bool = False
    tag_handling_version: Literal["v1", "v2"] = "v2"
    enable_beta_languages: bool = False
    translation_memory_threshold: int = 75


class Languages(Parameters):
    type: Literal["source", "target"] = "source"


class Resource(Parameters):
    resource: Literal[
        "translate_text",
        "glossary",
        "translate_document",
        "voice",
        "write",
        "style_rules",
        "translation_memory",
    ]
    include: _Names = []


class Pair(Parameters):
    source_lang: _Japanese
    target_lang: _English


class Entries(Pair):
    entries: str
    entries_format: Literal["tsv", "csv"] = "tsv"


class NewGlossary(Entries):
    name: _Name


class NewGlossaryV3(Parameters):
    name: _Name
    dictionaries: list[Entries] = Field(min_length=1, max_length=1)


class GlossaryChange(Parameters):
    name: _Name | None = None
    dictionaries: list[Entries] = Field([], max_length=1)


class TranslatedText(BaseModel):
    detected_source_language: str
    text: str
    billed_characters: int | None = None
    model_type_used: str | None = None
    tag_handling_version: str | None = None


class TranslateResponse(BaseModel):
    translations: list[TranslatedText]


class ErrorResponse(BaseModel):
    message: str


_Parameters = TypeVar("_Parameters", bound=Parameters)


def validated(model: type[_Parameters], values: dict[str, Any]) -> _Parameters:
    """A parameter that is null or empty asks for nothing, so it counts as not given."""
    given = {
        name: value
        for name, value in values.items()
        if name == "text" or value not in (None, "", [])
    }
    try:
        return model.model_validate(given)
    except ValidationError as error:
        raise _refusal(error.errors()[0]) from error


def _refusal(error: Any) -> Refusal:
    name = next(part for part in reversed(error["loc"]) if isinstance(part, str))
    if error["type"] == "missing":
        return Refusal(400, f"Parameter '{name}' not specified.")
    if error["type"] == "extra_forbidden":
        return Refusal(400, f"Parameter '{name}' is not supported.")
    status = 413 if error["type"] == "string_too_long" else 400
    return Refusal(status, f"Value for '{name}' not supported. {error['msg']}.")
