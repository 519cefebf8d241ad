"""Flags: those made from settings, and those that several commands share."""

import dataclasses
import textwrap
from typing import Any, TypeVar

from absl import flags

from classdict_tf.settings import (
    Command,
    EngineChoice,
    Moses,
    Neural,
    Reading,
    Search,
    Settings,
    Translating,
)

_Group = TypeVar("_Group")
_DEFINE: dict[type, Any] = {
    bool: flags.DEFINE_bool,
    int: flags.DEFINE_integer,
    float: flags.DEFINE_float,
    tuple: flags.DEFINE_list,
}


def define_settings(values: flags.FlagValues, *groups: Any) -> None:
    for group in groups:
        for item in dataclasses.fields(group):
            define = _DEFINE.get(type(item.default), flags.DEFINE_string)
            default = (
                list(map(str, item.default)) if isinstance(item.default, tuple) else item.default
            )
            define(item.name, default, item.metadata["help"], flag_values=values)


def given_settings(values: flags.FlagValues) -> dict[str, Any]:
    """Only the settings that were given: a work directory remembers the others."""
    names = (name for group in Settings().groups() for name in vars(group))
    return {name: values[name].value for name in names if name in values and values[name].present}


def group_of(values: flags.FlagValues, group: type[_Group]) -> _Group:
    """For a group of settings that no work directory holds."""
    return group(**{name: values[name].value for name in vars(group())})


def define_work_dir(values: flags.FlagValues) -> None:
    flags.DEFINE_string("work_dir", "work", "Folder of the settings and results.", values)


def define_threads(values: flags.FlagValues) -> None:
    flags.DEFINE_integer(
        "threads", 0, "Threads to translate and align with; 0 for all cores.", 0, flag_values=values
    )


def define_translation(values: flags.FlagValues) -> None:
    """The flags of a command that translates with a work directory's engine and a dictionary."""
    define_work_dir(values)
    text = "The dictionary to use; empty for none. Default: the work directory's."
    flags.DEFINE_string("dictionary", None, text, values)
    define_threads(values)
    define_settings(values, Reading, Search, Moses, Command, Neural, EngineChoice, Translating)


def chosen_dictionary(values: flags.FlagValues) -> str | bool:
    return values.dictionary or values.dictionary is None


def describe_flags(values: flags.FlagValues) -> str:
    lines = []
    for name in values:
        flag = values[name]
        default = "" if flag.default in (None, "") else "=" + str(flag.default_as_str).strip("'")
        lines += [f"  --{name}{default}", textwrap.indent(textwrap.fill(flag.help, 90), " " * 6)]
    return "\n".join(
        [*lines, "  --flagfile=FILE", "      Read more flags from a file, one a line."]
    )
