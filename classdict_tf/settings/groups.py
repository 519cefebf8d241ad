"""What a setting and a group of settings are."""

import dataclasses
import shutil
import typing
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

from classdict_tf.errors import ClassdictError

_Value = TypeVar("_Value")


def setting(default: _Value, text: str, **rule: Any) -> _Value:
    """`rule` may give `low` and `high`, both inclusive, or `choices`."""
    return field(default=default, metadata={"help": text, **rule})


@dataclass(frozen=True)
class Group:
    def __post_init__(self) -> None:
        for item in dataclasses.fields(self):
            rule, value = item.metadata, getattr(self, item.name)
            if "choices" in rule and value not in rule["choices"]:
                allowed = ", ".join(rule["choices"])
                raise ClassdictError(f"{item.name} must be one of {allowed}, not {value!r}")
            for number in value if isinstance(value, tuple) else [value]:
                if "low" in rule and not number >= rule["low"]:
                    raise ClassdictError(f"{item.name} must be {rule['low']} or more, not {number}")
                if "high" in rule and not number <= rule["high"]:
                    raise ClassdictError(
                        f"{item.name} must be {rule['high']} or less, not {number}"
                    )


def plain_values(*groups: Any) -> dict[str, Any]:
    """The groups' settings by name, as JSON can hold them."""
    return {
        name: str(value) if isinstance(value, Path) else value
        for group in groups
        for name, value in vars(group).items()
    }


def convert(item: dataclasses.Field[Any], value: Any) -> Any:
    if Path in typing.get_args(item.type):
        if item.name == "moses_bin" and value:
            value = shutil.which(value) or value
        return Path(value).expanduser().absolute() if value else None
    if isinstance(item.default, tuple):
        if not value or not all(str(number).isdecimal() for number in value):
            raise ClassdictError(f"{item.name} must be a list of whole numbers, not {value!r}")
        return tuple(int(number) for number in value)
    return float(value) if item.type is float else value
