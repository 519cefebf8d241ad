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
            for name in keywords.keys() - known:
                if any(name in group.__dataclass_fields__ for group in Group.__subclasses__()):
                    raise ArgumentError(f"{checked.__name__} does not take the setting {name!r}")
            require_known(keywords, known)
            return function(*arguments, **keywords)

        return typing.cast(_Function, checked)

    return decorate


def _converted(item: dataclasses.Field[Any], value: Any) -> Any:
    wanted, convert = _CONVERSIONS[item.type]
    if item.name == "moses_bin" and _is_text(value) and value:
        value = shutil.which(value) or value  # A program may be named as in a shell.
    try:
        return convert(value)
    except TypeError:
        raise ArgumentError(f"{item.name} must be {wanted}, not {reprlib.repr(value)}") from None


def _is_text(value: Any) -> bool:
    return value is None or isinstance(value, str | os.PathLike)


def _is_number(value: Any) -> bool:
    return isinstance(value, numbers.Real) and not isinstance(value, bool)


def _require(condition: object) -> None:
    if not condition:
        raise TypeError


def _path(value: Any) -> Path | None:
    _require(_is_text(value))
    return Path(value).expanduser().absolute() if value else None


def _string(value: Any) -> str:
    """None empties a string. A number is taken too, such as a column's or an engine's version."""
    _require(_is_text(value) or _is_number(value))
    return os.fspath(value or "") if _is_text(value) else str(value)


def _strings(value: Any) -> tuple[str, ...]:
    """An empty string is left out, so that giving one forgets a remembered list."""
    items = [value] if _is_text(value) else value
    return tuple(filter(None, map(_string, items)))


def _boolean(value: Any) -> bool:
    _require(value in (True, False))
    return bool(value)


def _number(value: Any) -> float:
    _require(_is_number(value))
    return float(value)


def _whole_number(value: Any) -> int:
    _require(_number(value) % 1 == 0)
    return int(value)


def _whole_numbers(value: Any) -> tuple[int, ...]:
    _require(not isinstance(value, str | bytes))
    digits = list(map(str, value))
    _require(digits and all(map(str.isdecimal, digits)))
    return tuple(map(int, digits))


# Flags and JSON give a path as a string and a tuple as a list. Each function raises TypeError for a
# value of another kind.
_CONVERSIONS: dict[Any, tuple[str, Callable[[Any], Any]]] = {
    Path | None: ("the path of a file", _path),
    str: ("a string", _string),
    tuple[str, ...]: ("a list of strings", _strings),
    bool: ("True or False", _boolean),
    float: ("a number", _number),
    int: ("a whole number", _whole_number),
    tuple[int, ...]: ("a list of whole numbers", _whole_numbers),
}


def _check_rule(name: str, value: Any, rule: Mapping[str, Any]) -> None:
    if "choices" in rule and value not in rule["choices"]:
        raise ClassdictError(f"{name} must be one of {', '.join(rule['choices'])}, not {value!r}")
    for number in value if isinstance(value, tuple) else [value]:
        # Written with `not`, so that NaN fails too.
        if "low" in rule and not number >= rule["low"]:
            raise ClassdictError(f"{name} must be {rule['low']} or more, not {number}")
        if "high" in rule and not number <= rule["high"]:
            raise ClassdictError(f"{name} must be {rule['high']} or less, not {number}")
