"""The service's languages, in each of DeepL's forms."""

from typing import Any

SOURCES = [{"language": "JA", "name": "Japanese"}]
TARGETS = [
    {"language": "EN-GB", "name": "English (British)", "supports_formality": False},
    {"language": "EN-US", "name": "English (American)", "supports_formality": False},
]
GLOSSARY_PAIR = {"source_lang": "ja", "target_lang": "en"}
_FEATURES = {"translate_text": ("glossary", "tag_handling"), "glossary": ()}
RESOURCES = [
    {
        "name": name,
        "features": [
            {"name": feature, "needs_source_support": True, "needs_target_support": True}
            for feature in features
        ],
    }
    for name, features in _FEATURES.items()
]


def of_resource(resource: str) -> list[dict[str, Any]]:
    """The answer of /v3/languages. A resource that the service lacks has no language."""
    if resource not in _FEATURES:
        return []
    names = {"ja": "Japanese", "en": "English"}
    if resource == "translate_text":  # DeepL's clients refuse a plain en as the target of a text.
        names = {"ja": "Japanese", "en-GB": "English (British)", "en-US": "English (American)"}
    return [
        {
            "lang": code,
            "name": name,
            "usable_as_source": code == "ja",
            "usable_as_target": code != "ja",
            "status": "stable",
            "features": {feature: {"status": "stable"} for feature in _FEATURES[resource]},
        }
        for code, name in names.items()
    ]
