"""Serving the newest exported version that loads, and noticing when another appears."""

import logging
import weakref
from pathlib import Path
from typing import Any

from classdict_tf.errors import InputError
from classdict_tf.runtime.quiet_tensorflow import tf
from classdict_tf.serving import protocol

_MAX_ERROR_CHARACTERS = 300  # TensorFlow's errors can run to pages; the start names the cause.
_log = logging.getLogger(__name__)


def signature_defs(folder: Path) -> Any:
    saved = protocol.SavedModel.FromString((folder / "saved_model.pb").read_bytes())
    return saved.meta_graphs[0].signature_def


class Servable:
    """A version in a session of its own, as TF Serving holds it.

    Closing the session frees its memory and runs no TensorFlow function. That matters, since the
    garbage collector may retire a version at any moment: a function that is called while
    `tf.saved_model.load` builds a graph becomes a node of it, and the load ends in a KeyError.
    """

    def __init__(self, version: int, folder: Path) -> None:
        """Also runs the warm-up requests, so that a model that cannot answer fails here."""
        self.version, self._session = version, tf.compat.v1.Session(graph=tf.Graph())
        weakref.finalize(self, self._session.close).atexit = False
        with self._session.graph.as_default():
            loaded = tf.compat.v1.saved_model.load(self._session, ["serve"], str(folder))
        self.signature_defs = loaded.signature_def
        for record in tf.data.TFRecordDataset(str(folder / protocol.WARM_UP_FILE)):
            request = protocol.PredictionLog.FromString(record.numpy()).predict_log.request
            self.run(request.model_spec.signature_name, request.inputs)

    def run(self, signature: str, inputs: Any) -> dict[str, Any]:
        """Runs a signature. `inputs` maps names to TensorProtos, and the result names to arrays."""
        declared = self.signature_defs[signature]
        feeds = {declared.inputs[name].name: tf.make_ndarray(inputs[name]) for name in inputs}
        fetches = {name: output.name for name, output in declared.outputs.items()}
        return dict(self._session.run(fetches, feeds))


class Versions:
    """The version in use. A request keeps the Servable that it started with, even after a swap."""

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
        except OSError as error:
            # Someone is moving files about. The next poll will see the result.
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
            if self._failed_files.get(version) == files:  # It failed, and has not changed since.
                continue
            try:
                servable = Servable(version, folder)
            except Exception as error:  # A damaged export can raise nearly anything.
                self._failed_files[version] = files
                message = " ".join(str(error).split())[:_MAX_ERROR_CHARACTERS]
                self.ended = {**self.ended, version: message or "error"}
                _log.warning("version %d does not load: %s", version, self.ended[version])
            else:
                _log.info("serving version %d", version)
                return servable
        return None
