"""Which programs this user has agreed to run.

A work directory remembers its engine's command, and may come from someone else. So a remembered
command runs only if this user has given it before, on this machine.
"""

import logging
import shlex
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import platformdirs

from classdict_tf.errors import ClassdictError
from classdict_tf.files import fingerprint

# What was allowed in this process. It serves a user whose home folder cannot be written.
_given: set[str] = set()
_log = logging.getLogger(__name__)


def allow(settings: Mapping[str, Any]) -> None:
    """Records that the user gave these settings."""
    for name, value in settings.items():
        record = _record(name, value)
        _given.add(record.name)
        try:
            record.parent.mkdir(parents=True, exist_ok=True)
            record.touch()
        except OSError as error:
            _log.warning("Later commands must give --%s again: %s", name, error)


def require_allowed(settings: Mapping[str, Any], work_dir: Path) -> None:
    """Raises if any of these settings has never been passed to `allow` by this user."""
    flags = [
        f"--{name}={shlex.quote(str(value))}"
        for name, value in settings.items()
        if (record := _record(name, value)).name not in _given and not record.exists()
    ]
    if flags:
        # A control character could hide a part of the command from its reader.
        shown = "".join(c if c.isprintable() else ascii(c)[1:-1] for c in " ".join(flags))
        raise ClassdictError(
            f"{work_dir} names a program that you have not given on this machine, so it was not "
            f"run. If you trust it, give it once yourself: {shown}"
        )


def _record(name: str, value: Any) -> Path:
    """The empty file whose presence says that this value of the setting is allowed."""
    return platformdirs.user_state_path("classdict_tf") / "allowed" / fingerprint(name, str(value))
