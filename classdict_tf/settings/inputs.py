"""The user's files, and how they are read."""

from dataclasses import dataclass
from pathlib import Path

from classdict_tf.settings.groups import Group, setting


@dataclass(frozen=True)
class Inputs(Group):
    names: Path | None = setting(
        None,
        "Your list of names: a table with a Japanese and an English column. By default, the names "
        "that are found in the corpus are used.",
    )
    text: Path | None = setting(
        None, "Japanese text, one sentence a line. Each name is classified from its sentences here."
    )
    corpus: Path | None = setting(
        None,
        "A parallel corpus with the columns ja and en. By default, a small sample that comes with "
        "classdict is used.",
    )
    corpus_en: Path | None = setting(
        None, "The English side of the corpus, line for line, if --corpus has only the Japanese."
    )
    classes: Path | None = setting(
        None,
        "Your own word classes and their stand-ins, with the columns class, ja and en. By default, "
        "the paper's 14 classes are used.",
    )
    known_names: Path | None = setting(
        None, "A table of names to look for in the corpus, with the columns ja and en."
    )
    examples: Path | None = setting(
        None,
        "Sentence pairs to label in place of those found in the corpus, with the columns ja, en, "
        "name_ja and name_en.",
    )
    embedding_text: Path | None = setting(
        None, "Japanese text to train word2vec on. By default, the corpus's Japanese is used."
    )
    vectors: Path | None = setting(
        None, "Word vectors to use in place of training word2vec, in word2vec or gensim format."
    )


@dataclass(frozen=True)
class Reading(Group):
    """How to read the files of one command. A work directory remembers it for those files."""

    encoding: str = setting(
        "",
        "The encoding of the input, such as cp932. By default, a file's encoding is detected, and "
        "standard input is read as UTF-8.",
    )
    ja_column: str = setting(
        "",
        "The header or number of the Japanese column of --names, if it is not detected.",
        accepts="str | int",
    )
    en_column: str = setting(
        "",
        "The header or number of the English column of --names, if it is not detected.",
        accepts="str | int",
    )
