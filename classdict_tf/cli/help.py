"""The text of `--help` and `--helpfull`."""

import textwrap

from absl import flags

from classdict_tf.cli.commands import COMMANDS, SECTIONS
from classdict_tf.cli.options import GROUP_TITLES

_WIDTH = 100
_REPEAT_NOTE = ";\n    repeat this option to specify a list of values"  # absl appends it.
_FLAGFILE = ("--flagfile=FILE", "Reads more flags from a file, one flag a line.")


def overview() -> list[str]:
    lines, width = ["Usage: classdict COMMAND [flags]"], max(map(len, COMMANDS))
    for title, commands in SECTIONS.items():
        lines += ["", f"{title}:"]
        lines += [f"  {name:<{width}}  {command.summary}" for name, command in commands.items()]
    return [*lines, "", "`classdict COMMAND --help` shows its main flags, and `--helpfull` all."]


def short_help(name: str, values: flags.FlagValues) -> list[str]:
    common = COMMANDS[name].common_flags.split()
    lines = [*_heading(name), "", *(_describe(values[flag]) for flag in common)]
    if len(values) > len(common):
        lines += ["", f"`classdict {name} --helpfull` shows all {len(values)} flags."]
    return lines


def full_help(name: str, values: flags.FlagValues) -> list[str]:
    """The common flags come first, and then the rest under the titles of their groups."""
    common = COMMANDS[name].common_flags.split()
    sections = {"Main flags": [_describe(values[flag]) for flag in common]}
    sections |= {title: [] for title in (*GROUP_TITLES.values(), "Other flags")}
    for flag in values:
        if flag not in common:
            title = values.find_module_defining_flag(flag) or ""
            sections.get(title, sections["Other flags"]).append(_describe(values[flag]))
    sections["Other flags"].append(_entry(*_FLAGFILE))
    lines = _heading(name)
    for title, entries in sections.items():
        lines += ["", f"{title}:", *entries] if entries else []
    return lines


def _heading(name: str) -> list[str]:
    return [f"Usage: classdict {name} [flags]", "", COMMANDS[name].summary]


def _describe(flag: flags.Flag[object]) -> str:
    """A flag is shown with its default. A switch that is on by default is turned off with `no`."""
    if flag.boolean:
        usage = f"--[no]{flag.name} (on by default)" if flag.default else f"--{flag.name}"
    elif flag.default in (None, "", []):
        is_required = flag.validators and flag.default is None
        usage = f"--{flag.name}=... (required)" if is_required else f"--{flag.name}=..."
    else:
        usage = f"--{flag.name}=" + str(flag.default_as_str).strip("'")
    return _entry(usage, flag.help.removesuffix(_REPEAT_NOTE))


def _entry(usage: str, text: str) -> str:
    indent = " " * 6
    wrapped = textwrap.fill(
        text, _WIDTH, initial_indent=indent, subsequent_indent=indent, break_on_hyphens=False
    )
    return f"  {usage}\n{wrapped}"
