"""Writes classdict_tf/settings/keywords.py from the settings. Run it after you change one.

Type checkers cannot derive a function's keywords from a dataclass, so they are given this copy.
"""

import dataclasses
from pathlib import Path

from classdict_tf.settings.commands import GROUPS

MODULE = Path(__file__).resolve().parents[1] / "classdict_tf" / "settings" / "keywords.py"
HEADER = '''"""The settings as typed keywords. scripts/write_keywords.py generates this file."""

from collections.abc import Sequence
from typing import TypedDict

from classdict_tf.runtime.arguments import PathLike
'''
# What a caller may give for a field of each type. `Group` converts it.
ACCEPTED = {
    Path | None: "PathLike | None",
    tuple[int, ...]: "Sequence[int]",
    tuple[str, ...]: "Sequence[str]",
}


def accepted_type(field):
    return field.metadata.get("accepts") or ACCEPTED.get(field.type) or field.type.__name__


def typed_dict(name, groups, earlier):
    """The class for these groups. It extends the largest earlier class that it includes."""
    included = [other for other, its_groups in earlier.items() if set(its_groups) <= set(groups)]
    base = max(included, key=lambda other: len(earlier[other]), default=None)
    lines = [f"class {name}Keywords({f'{base}Keywords' if base else 'TypedDict'}, total=False):"]
    for group in groups:
        if group not in earlier.get(base, ()):
            lines += [f"    {f.name}: {accepted_type(f)}" for f in dataclasses.fields(group)]
    return "\n".join(lines) + "\n"


def module_text():
    parts, earlier = [HEADER], {}
    for name, groups in sorted(GROUPS.items(), key=lambda item: len(item[1])):
        parts.append(typed_dict(name, groups, earlier))
        earlier[name] = groups
    return "\n\n".join(parts)


if __name__ == "__main__":
    MODULE.write_text(module_text(), encoding="utf-8")
