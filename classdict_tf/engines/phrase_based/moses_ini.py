"""Reading and writing moses.ini, for the features that the built-in decoder has."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from classdict_tf.engines.moses_paths import model_folder
from classdict_tf.errors import InputError
from classdict_tf.formats.encodings import read_lines

MAX_DISTORTION = 60  # Coverage beyond the first gap must fit a 64-bit word.
_MAX_WEIGHT = 1e6  # Scores must stay finite as 32-bit floats.
_MAX_NAME_BYTES = 250  # File systems allow 255 in a file's name, and ".gz" may be added.
_WHOLE_NUMBER = re.compile("[0-9]{1,9}")
# Indices into the weight vector. Reordering has six weights, and the phrase table has the rest.
UNKNOWN_WORDS, WORDS, PHRASES, DISTORTION, LANGUAGE_MODEL, REORDERING = range(6)
TRANSLATION = REORDERING + 6

_FEATURES = {
    "UnknownWordPenalty": UNKNOWN_WORDS,
    "WordPenalty": WORDS,
    "PhrasePenalty": PHRASES,
    "Distortion": DISTORTION,
    "KENLM": LANGUAGE_MODEL,
    "LexicalReordering": REORDERING,
    "PhraseDictionaryMemory": TRANSLATION,
}
_REORDERING_TYPES = {
    f"{prefix}msd-bidirectional-fe{suffix}" for prefix in ("", "wbe-") for suffix in ("", "-allff")
}
_FACTOR_OPTIONS = {"factor", "input-factor", "output-factor"}
_OPTIONS = {"name", "path", "num-features", "type", "table-limit", "order", "load", "lazyken"}
_OPTIONS |= _FACTOR_OPTIONS | {"tuneable"}
_FIXED_SECTIONS = {
    "input-factors": "0",
    "output-factors": "0",
    "mapping": "0 T 0",
    "inputtype": "0",
}
# These steer Moses' own search or logging, and leave the model as it is.
_IGNORED_SECTIONS = {"threads", "verbose", "v", "stack", "s", "beam-threshold", "b"}
_IGNORED_SECTIONS |= {"search-algorithm", "cube-pruning-pop-limit", "cube-pruning-diversity"}


@dataclass(frozen=True)
class MosesIni:
    phrase_table: Path
    reordering_table: Path | None
    language_model: Path
    weights: tuple[float, ...] = (1, -1, 0.2, 0.3, 0.5, *[0.3] * 6, *[0.2] * 4)  # Moses' defaults.
    distortion_limit: int = 6
    table_limit: int = 20  # 0 for no limit.

    @property
    def score_count(self) -> int:
        """How many scores a row of the phrase table has."""
        return len(self.weights) - TRANSLATION


class _Line(NamedTuple):
    number: int
    text: str


def write_ini(ini: MosesIni, path: Path) -> None:
    """The model's files must lie beside `path`: relative names let the folder move."""

    def weights(start: int, end: int | None = None) -> str:
        return " ".join(map(repr, ini.weights[start : end or start + 1]))

    assert ini.reordering_table, "trained models have one"
    factors = "input-factor=0 output-factor=0"
    path.write_text(
        f"""\
# Moses reads paths from the current folder: run it in this one.
[input-factors]
0

[mapping]
0 T 0

[distortion-limit]
{ini.distortion_limit}

[feature]
UnknownWordPenalty
WordPenalty
PhrasePenalty
PhraseDictionaryMemory name=TranslationModel0 num-features={ini.score_count} \
path={ini.phrase_table.name} {factors} table-limit={ini.table_limit}
LexicalReordering name=LexicalReordering0 num-features=6 type=wbe-msd-bidirectional-fe-allff \
{factors} path={ini.reordering_table.name}
Distortion
KENLM name=LM0 factor=0 path={ini.language_model.name}

[weight]
UnknownWordPenalty0= {weights(UNKNOWN_WORDS)}
WordPenalty0= {weights(WORDS)}
PhrasePenalty0= {weights(PHRASES)}
TranslationModel0= {weights(TRANSLATION, len(ini.weights))}
LexicalReordering0= {weights(REORDERING, TRANSLATION)}
Distortion0= {weights(DISTORTION)}
LM0= {weights(LANGUAGE_MODEL)}
""",
        encoding="utf-8",
    )


def read_ini(path: Path) -> MosesIni:
    """Raises an InputError that names any setting under which Moses would score differently."""
    sections = _sections(path)
    given = {line.text.partition("=")[0].strip(): line for line in sections.get("weight", [])}
    weights = {start: [0.0] * (6 if start == REORDERING else 1) for start in _FEATURES.values()}
    features: dict[int, dict[str, str]] = {}
    for line in sections.get("feature", []):
        kind, options = _feature(path, line)
        start = _FEATURES[kind]
        if start in features:
            raise _unsupported(path, line, f"a second {kind}")
        features[start] = options
        name = options.get("name", f"{kind}0")
        count = int(options.get("num-features", 4)) if start == TRANSLATION else len(weights[start])
        if name in given:
            weights[start] = _weights(path, given[name], count)
        elif start == UNKNOWN_WORDS:
            weights[start] = [1.0]
        else:
            raise InputError(path, f"[weight] has no line for {name}", line.number)

    def file_of(kind: str) -> Path:
        name = features.get(_FEATURES[kind], {}).get("path")
        if not name:
            raise InputError(path, f"[feature] needs {kind} with a path")
        plain = model_folder(path) / name
        return next((p for p in (plain, Path(f"{plain}.gz")) if p.exists()), plain)

    return MosesIni(
        file_of("PhraseDictionaryMemory"),
        file_of("LexicalReordering") if REORDERING in features else None,
        file_of("KENLM"),
        tuple(weight for start in sorted(weights) for weight in weights[start]),
        _distortion_limit(path, sections.get("distortion-limit", [])),
        int(features[TRANSLATION].get("table-limit", MosesIni.table_limit)),
    )


def _unsupported(path: Path, line: _Line, what: str) -> InputError:
    cause = f"the built-in decoder lacks {what}; real Moses can run this model (--moses_bin)"
    return InputError(path, cause, line.number)


def _sections(path: Path) -> dict[str, list[_Line]]:
    sections: dict[str, list[_Line]] = {}
    name = None
    for number, raw in enumerate(read_lines(path), 1):
        line = _Line(number, " ".join(raw.partition("#")[0].split()))
        if line.text.startswith("[") and line.text.endswith("]"):
            name = line.text[1:-1]
            known = {"feature", "weight", "distortion-limit", *_FIXED_SECTIONS, *_IGNORED_SECTIONS}
            if name not in known:
                raise _unsupported(path, line, f"the section {line.text}")
        elif line.text:
            if name is None:
                raise InputError(path, "is no moses.ini: this line is in no [section]", number)
            if line.text != _FIXED_SECTIONS.get(name, line.text) and line.text != "T 0":
                raise _unsupported(path, line, f"[{name}] {line.text}")
            sections.setdefault(name, []).append(line)
    return sections


def _feature(path: Path, line: _Line) -> tuple[str, dict[str, str]]:
    kind, *words = line.text.split()
    if kind not in _FEATURES:
        raise _unsupported(path, line, f"the feature {kind}")
    options = {key: value for key, _, value in (word.partition("=") for word in words)}
    for key, value in options.items():
        if (
            key not in _OPTIONS
            or (key in _FACTOR_OPTIONS and value != "0")
            or (key == "type" and value not in _REORDERING_TYPES)
        ):
            raise _unsupported(path, line, f"{kind} with {key}={value}")
        if key in ("num-features", "table-limit") and not _WHOLE_NUMBER.fullmatch(value):
            cause = f"{key} must be a whole number of up to 9 digits, not {value[:20]!r}"
            raise InputError(path, cause, line.number)
        if key == "path" and (
            "\0" in value or max(map(len, value.encode().split(b"/"))) > _MAX_NAME_BYTES
        ):
            raise InputError(path, f"{value[:60]!r} cannot be a file's path", line.number)
    return kind, options


def _weights(path: Path, line: _Line, count: int) -> list[float]:
    try:
        values = [float(word) for word in line.text.partition("=")[2].split()]
    except ValueError:
        values = []
    if not values or len(values) != count:
        raise InputError(path, f"needs {count} weights after its =", line.number)
    if not all(abs(value) <= _MAX_WEIGHT for value in values):
        raise InputError(path, f"a weight must be within ±{_MAX_WEIGHT:,.0f}", line.number)
    return values


def _distortion_limit(path: Path, lines: list[_Line]) -> int:
    if not lines:
        raise InputError(path, "needs a [distortion-limit]; without one, jumps are unlimited")
    if not _WHOLE_NUMBER.fullmatch(lines[0].text) or int(lines[0].text) > MAX_DISTORTION:
        raise _unsupported(path, lines[0], f"a distortion-limit outside 0 to {MAX_DISTORTION}")
    return int(lines[0].text)
