"""Following the newest version under a base path that loads."""

import contextlib
import gc
import logging
import weakref
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from classdict_tf.errors import InputError
from classdict_tf.quiet_tensorflow import tf
from classdict_tf.serving import protocol

_log = logging.getLogger(__name__)


def signature_defs(folder: Path) -> Any:
    saved = protocol.SavedModel.FromString((folder / "saved_model.pb").read_bytes())
    return saved.meta_graphs[0].signature_def


def _load_model(folder: Path) -> Any:
    """In a process that has loaded others, TensorFlow now and then loses a function's name."""
    for _ in range(2):
        with contextlib.suppress(KeyError):
            return tf.saved_model.load(str(folder))
        gc.collect()
    return tf.saved_model.load(str(folder))


@dataclass(frozen=True)
class Servable:
    version: int
    model: Any  # What tf.saved_model.load gave.
    signature_defs: Any  # SignatureDefs by name.

    @classmethod
    def load(cls, version: int, folder: Path) -> "Servable":
        """Also runs the warm-up requests, so that a model that cannot answer fails here."""
        servable = cls(version, _load_model(folder), signature_defs(folder))
        weakref.finalize(servable, servable.model.release).atexit = False
        for record in tf.data.TFRecordDataset(str(folder / protocol.WARM_UP_FILE)):
            request = protocol.PredictionLog.FromString(record.numpy()).predict_log.request
            servable.run(request.model_spec.signature_name, request.inputs)
        return servable

    def run(self, signature: str, inputs: Any) -> dict[str, Any]:
        """From TensorProtos of strings, by name, to arrays."""
        tensors = {
            name: tf.constant(tf.make_ndarray(proto), tf.string) for name, proto in inputs.items()
        }
        return {
            k: value.numpy() for k, value in self.model.signatures[signature](**tensors).items()
        }


class Versions:
    """A request holds on to the Servable that it started with, so a swap never disturbs it."""

    def __init__(self, base_path: Path) -> None:
        self._base_path = base_path
        self.ended: dict[int, str] = {}  # Versions not served now, each with its error, if any.
        self._failed_files: dict[int, Any] = {}
        if not base_path.is_dir():
            raise InputError(base_path, "no such folder; `classdict export` writes it")
        first = self._newest(None)
        if first is None:
            raise InputError(base_path, "holds no numbered version that loads")
        self.current = first

    def poll(self) -> None:
        """Moves to the highest version that loads; to a lower one if the current one is removed."""
        try:
            newest = self._newest(self.current)
        except (
            OSError
        ) as error:  # Someone is moving files about. The next poll will see the result.
            _log.warning("cannot read %s: %s", self._base_path, error)
            return
        if newest and newest is not self.current:
            old, self.current = self.current, newest
            self.ended = {
                v: e for v, e in {**self.ended, old.version: ""}.items() if v != newest.version
            }

    def _newest(self, current: Servable | None) -> Servable | None:
        for version, folder in sorted(protocol.versions(self._base_path).items(), reverse=True):
            if current and version == current.version:
                return current
            files = sorted((p, p.stat().st_size, p.stat().st_mtime_ns) for p in folder.rglob("*"))
            if self._failed_files.get(version) == files:  # Tried again once it changes.
                continue
            try:
                servable = Servable.load(version, folder)
            except Exception as error:  # A damaged export can raise nearly anything.
                self._failed_files[version] = files
                self.ended = {**self.ended, version: " ".join(str(error).split())[:300] or "error"}
                _log.warning("version %d does not load: %s", version, self.ended[version])
            else:
                _log.info("serving version %d", version)
                return servable
        return None
