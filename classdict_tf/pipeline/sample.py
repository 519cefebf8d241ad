"""The files of the sample: a model-written travel phrasebook."""

from pathlib import Path

_FOLDER = Path(__file__).resolve().parents[1] / "sample"
SAMPLE_SETTINGS = {
    "corpus": _FOLDER / "corpus.tsv",
    "known_names": _FOLDER / "known_names.tsv",
    "names": _FOLDER / "new_names.tsv",
    "text": _FOLDER / "new_text.txt",
}
DEMONSTRATION = _FOLDER / "demonstration.txt"
