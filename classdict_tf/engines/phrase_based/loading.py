"""Loading the model that a moses.ini describes."""

import logging
from pathlib import Path

from classdict_tf.engines.phrase_based.model import Model
from classdict_tf.engines.phrase_based.moses_ini import MosesIni, read_ini
from classdict_tf.runtime.files import file_fingerprint, read_json, write_json

_COMPILED = "compiled"
_log = logging.getLogger(__name__)


def load_model(ini_path: Path) -> Model:
    """Memory-maps the compiled model, or reads the text files if that is missing or outdated."""
    ini = read_ini(ini_path)
    folder = ini_path.parent / _COMPILED
    if (folder / "origin.json").exists():
        origin = read_json(folder / "origin.json")
        if origin["ini"] == file_fingerprint(ini_path) and all(
            _unchanged(path, *origin["files"][path.name]) for path in _files(ini)
        ):
            return Model.load(folder)

    # Arrow takes a while to import, and a compiled model has no need of it.
    from classdict_tf.engines.phrase_based.arpa import read_arpa
    from classdict_tf.engines.phrase_based.table_files import read_tables

    _log.info("Reading the model of %s", ini_path)
    ngrams = read_arpa(ini.language_model)
    phrases = read_tables(ini.phrase_table, ini.reordering_table, ini.score_count)
    model = Model.build(phrases, ngrams, ini)
    return model.weighted(model.weights)


def save_compiled(model: Model, ini_path: Path) -> None:
    """Stores the compiled model beside its text files, for `load_model` to find."""
    folder = ini_path.parent / _COMPILED
    model.save(folder)
    files = {
        p.name: [p.stat().st_mtime_ns, file_fingerprint(p)] for p in _files(read_ini(ini_path))
    }
    write_json(folder / "origin.json", {"ini": file_fingerprint(ini_path), "files": files})


def _files(ini: MosesIni) -> list[Path]:
    return [p for p in (ini.phrase_table, ini.reordering_table, ini.language_model) if p]


def _unchanged(path: Path, modified: int, content: str) -> bool:
    return path.exists() and (
        path.stat().st_mtime_ns == modified or file_fingerprint(path) == content
    )
