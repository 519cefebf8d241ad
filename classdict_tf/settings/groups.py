"""How a setting is declared, and how its value is converted and checked."""

import dataclasses
import functools
import inspect
import numbers
import os
import reprlib
import shutil
import typing
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self, TypeVar

from classdict_tf.errors import ArgumentError, ClassdictError
from classdict_tf.runtime.arguments import unknown_name

MAX_SEED = 2**31 - 1  # Every library that is seeded accepts a signed 32-bit integer.
_Value = TypeVar("_Value")
_Function = TypeVar("_Function", bound=Callable[..., Any])


def setting(default: _Value, text: str, **rule: Any) -> _Value:
    """Declares a field of a Group. `text` is the help of its flag.

    `rule` may give the bounds `low` and `high`, both inclusive, or a tuple of `choices`. It may
    also give `accepts`, the type of the keyword argument, where that is wider than the field's.
    """
    return field(default=default, metadata={"help": text, **rule})


@dataclass(frozen=True)
class Group:
    """Related settings. Each value is converted to its field's type and checked on construction."""

    def __post_init__(self) -> None:
        for item in dataclasses.fields(self):
            value = _converted(item, getattr(self, item.name))
            _check_rule(item.name, value, item.metadata)
            object.__setattr__(self, item.name, value)

    def updated(self, values: Mapping[str, Any]) -> Self:
        """A copy with those of `values` that belong to this group. The others are ignored."""
        own = {name: values[name] for name in vars(self) if name in values}
        return dataclasses.replace(self, **own) if own else self


def plain_values(*groups: Any) -> dict[str, Any]:
    """The groups' settings by name, in types that JSON can hold."""
    return {
        name: str(value) if isinstance(value, Path) else value
        for group in groups
        for name, value in vars(group).items()
    }


def require_known(names: Iterable[str], known: Collection[str]) -> None:
    for name in names:
        if name not in known:
            raise ArgumentError(unknown_name("setting", name, known))


def takes_settings(*groups: type[Group]) -> Callable[[_Function], _Function]:
    """Decorates a function whose `**settings` are the fields of `groups`.

    A misspelt keyword is refused before any work starts. The suggestion may be a setting or one
    of the function's own parameters.
    """

    def decorate(function: _Function) -> _Function:
        parameters = inspect.signature(function).parameters.values()
        known = {p.name for p in parameters if p.kind is not p.VAR_KEYWORD}
        known |= {item.name for group in groups for item in dataclasses.fields(group)}

        @functools.wraps(function)
        def checked(*arguments: Any, **keywords: Any) -> Any:
            require_known(keywords, known)
            return function(*arguments, **keywords)

        return typing.cast(_Function, checked)

    return decorate


def _converted(item: dataclasses.Field[Any], value: Any) -> Any:
    """Flags and JSON give a path as a string and a tuple as a list. None empties a string."""
    is_text = value is None or isinstance(value, str | os.PathLike)
    is_number = isinstance(value, numbers.Real) and not isinstance(value, bool)
    if Path in typing.get_args(item.type):
        wanted = "the path of a file"
        if is_text:
            if value and item.name == "moses_bin":  # A program may be named as in a shell.
                value = shutil.which(value) or value
            return Path(value).expanduser().absolute() if value else None
    elif isinstance(item.default, tuple):
        wanted = "a list of whole numbers"
        is_list = isinstance(value, Iterable) and not isinstance(value, str | bytes)
        digits = list(map(str, value)) if is_list else []
        if digits and all(map(str.isdecimal, digits)):
            return tuple(map(int, digits))
    elif item.type is bool:
        wanted = "True or False"
        if value in (True, False):
            return bool(value)
    elif item.type is int:
        wanted = "a whole number"
        if is_number and value % 1 == 0:
            return int(value)
    elif item.type is float:
        wanted = "a number"
        if is_number:
            return float(value)
    elif item.type is str:
        wanted = "a string"
        if is_text:
            return os.fspath(value or "")
        if is_number:  # Such as a column's number, or an engine's version.
            return str(value)
    else:
        return value
    raise ArgumentError(f"{item.name} must be {wanted}, not {reprlib.repr(value)}")


def _check_rule(name: str, value: Any, rule: Mapping[str, Any]) -> None:
    if "choices" in rule and value not in rule["choices"]:
        raise ClassdictError(f"{name} must be one of {', '.join(rule['choices'])}, not {value!r}")
    for number in value if isinstance(value, tuple) else [value]:
        # Written with `not`, so that NaN fails too.
        if "low" in rule and not number >= rule["low"]:
            raise ClassdictError(f"{name} must be {rule['low']} or more, not {number}")
        if "high" in rule and not number <= rule["high"]:
            raise ClassdictError(f"{name} must be {rule['high']} or less, not {number}")
