"""Which programs this user has agreed to run, and which addresses to send text to.

A work directory remembers its engine's command, and may come from someone else. So a remembered
command runs only if this user has given it before, on this machine, and the same holds for a URL.
Likewise, a stored TensorFlow graph runs only if this user made it.
"""

import contextlib
import logging
import shlex
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import platformdirs

from classdict_tf.errors import ClassdictError
from classdict_tf.runtime.files import file_fingerprint, fingerprint

# What was allowed in this process. It serves a user whose home folder cannot be written.
_given: set[str] = set()
_log = logging.getLogger(__name__)


def allow(settings: Mapping[str, Any]) -> None:
    """Records that the user gave these settings."""
    for name, value in settings.items():
        try:
            _keep(_record(name, value))
        except OSError as error:
            _log.warning("Later commands must give --%s again: %s", name, error)


def require_allowed(settings: Mapping[str, Any], work_dir: Path) -> None:
    """Raises if any of these settings has never been passed to `allow` by this user."""
    flags = [
        f"--{name}={shlex.quote(str(value))}"
        for name, value in settings.items()
        if not _is_recorded(_record(name, value))
    ]
    if flags:
        # A control character could hide a part of the command from its reader.
        shown = "".join(c if c.isprintable() else ascii(c)[1:-1] for c in " ".join(flags))
        raise ClassdictError(
            f"{work_dir} names a program or an address that you have not given on this machine, "
            f"so it was not used. If you trust it, give it once yourself: {shown}"
        )


def note_own(files: Sequence[Path]) -> None:
    """Records that this user made files with this content."""
    with contextlib.suppress(OSError):  # They will only count as someone else's.
        _keep(_record_of_files(files))


def are_own(files: Sequence[Path]) -> bool:
    return all(map(Path.is_file, files)) and _is_recorded(_record_of_files(files))


def _keep(record: Path) -> None:
    _given.add(record.name)
    record.parent.mkdir(parents=True, exist_ok=True)
    record.touch()


def _is_recorded(record: Path) -> bool:
    return record.name in _given or record.exists()


def _record_of_files(files: Sequence[Path]) -> Path:
    return _record("files", list(map(file_fingerprint, files)))


def _record(name: str, value: Any) -> Path:
    """The empty file whose presence says that this value of the setting is allowed."""
    return platformdirs.user_state_path("classdict_tf") / "allowed" / fingerprint(name, str(value))
