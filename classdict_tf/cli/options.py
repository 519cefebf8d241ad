"""The flags that are made from settings, and those that several commands share."""

import dataclasses
from typing import Any

from absl import flags

from classdict_tf import settings
from classdict_tf.settings import ALL_GROUPS, Group
from classdict_tf.settings.commands import GROUPS
from classdict_tf.settings.words import WordInputs, WordSettings

# The sections of `--helpfull`, in order. Groups with the same title share a section.
GROUP_TITLES: dict[type[Group], str] = {
    settings.Inputs: "Input files",
    settings.Reading: "Input files",
    WordInputs: "Input files",
    WordSettings: "The word translation model",
    settings.Service: "The server",
    settings.Hosting: "The server",
    settings.Connection: "Classifying on a server",
    settings.Evaluation: "The evaluation",
    settings.Translating: "Translating",
    settings.Naming: "Names that the dictionary lacks",
    settings.Hosted: "A hosted engine",
    settings.Neural: "A CTranslate2 model as the engine",
    settings.Command: "A program as the engine",
    settings.EngineChoice: "Changing the engine",
    settings.Moses: "Moses as the engine",
    settings.MtTraining: "Training the built-in engine",
    settings.Search: "The built-in engine's search",
    settings.Extraction: "Labelling",
    settings.Fitting: "Labelling",
    settings.Beam: "Labelling",
    settings.Ribes: "RIBES",
    settings.Embedding: "Word vectors",
    settings.Network: "The classifier",
    settings.Training: "Training the classifier",
}
_DEFINE: dict[Any, Any] = {
    bool: flags.DEFINE_bool,
    int: flags.DEFINE_integer,
    float: flags.DEFINE_float,
    tuple[int, ...]: flags.DEFINE_list,
    tuple[str, ...]: flags.DEFINE_multi_string,  # A string may hold a comma.
}


def define_settings(values: flags.FlagValues, *groups: type[Group]) -> None:
    """Defines a flag for each setting. absl files it under the group's title, as its module."""
    for group in groups:
        title = GROUP_TITLES.get(group, __name__)
        for item in dataclasses.fields(group):
            define = _DEFINE.get(item.type, flags.DEFINE_string)
            default = (
                list(map(str, item.default)) if isinstance(item.default, tuple) else item.default
            )
            define(item.name, default, item.metadata["help"], flag_values=values, module_name=title)


def given_settings(values: flags.FlagValues, *groups: type[Group]) -> dict[str, Any]:
    """The settings of `groups` that were given as flags. By default, those of a work directory.

    Defaults are left out, so that they do not override what the work directory remembers.
    """
    names = (item.name for group in groups or ALL_GROUPS for item in dataclasses.fields(group))
    return {name: values[name].value for name in names if name in values and values[name].present}


def define_work_dir(values: flags.FlagValues) -> None:
    text = "The folder that holds the results, and remembers the settings between commands."
    flags.DEFINE_string("work_dir", "work", text, values)


def define_threads(values: flags.FlagValues) -> None:
    text = "The number of threads to translate and align with; 0 uses all cores."
    flags.DEFINE_integer("threads", 0, text, lower_bound=0, flag_values=values)


def define_encoding(values: flags.FlagValues, flag: str) -> None:
    """For a command that reads one file of the user's, which `flag` names."""
    text = f"The encoding of --{flag}, such as cp932. By default, it is detected."
    flags.DEFINE_string("encoding", "", text, values)


def define_translation(values: flags.FlagValues) -> None:
    """The flags of a command that translates with a work directory's engine and a dictionary."""
    define_work_dir(values)
    text = "The dictionary to use in place of the work directory's. An empty value uses none."
    flags.DEFINE_string("dictionary", None, text, values)
    define_threads(values)
    define_settings(values, *GROUPS["Translation"])


def chosen_dictionary(values: flags.FlagValues) -> str | bool:
    """The path in --dictionary; True if the flag is absent; False if it is empty."""
    return values.dictionary or values.dictionary is None
