"""The user's files, and how they are read."""

from dataclasses import dataclass
from pathlib import Path

from classdict_tf.settings.groups import Group, setting


@dataclass(frozen=True)
class Inputs(Group):
    corpus: Path | None = setting(None, "Parallel corpus: columns ja, en.")
    corpus_en: Path | None = setting(None, "English lines, if --corpus is Japanese lines.")
    classes: Path | None = setting(None, "Word classes: class, ja, en. Default: the paper's 14.")
    known_names: Path | None = setting(None, "Names to look for in the corpus: ja, en.")
    examples: Path | None = setting(None, "Ready-made examples: ja, en, name_ja, name_en.")
    embedding_text: Path | None = setting(None, "Japanese lines to train word2vec on.")
    vectors: Path | None = setting(None, "Your own word vectors, in word2vec or gensim format.")
    names: Path | None = setting(None, "Names to classify: ja, en. Default: the extracted ones.")
    text: Path | None = setting(None, "Japanese lines that hold the names to classify.")


@dataclass(frozen=True)
class Reading(Group):
    """How to read the files of one command. A work directory remembers it for those files."""

    encoding: str = setting("", "Of the files given with it, such as cp932. Default: detected.")
    ja_column: str = setting("", "The header or number of the Japanese column of --names.")
    en_column: str = setting("", "The header or number of the English column of --names.")
