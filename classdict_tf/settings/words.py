"""The inputs and settings of `word_train`. Its flags are made from these fields."""

from dataclasses import dataclass
from pathlib import Path

from classdict_tf.settings.groups import MAX_SEED, Group, setting


@dataclass(frozen=True)
class WordInputs(Group):
    memory: Path | None = setting(None, "A translation memory, in the paper's XML format.")
    examples: Path | None = setting(
        None,
        "A table of labelled sentences with the columns headword, ja and translation, and "
        "optionally start, end and en.",
    )
    corpus: Path | None = setting(
        None, "A parallel corpus to collect examples from, with the columns ja and en."
    )
    corpus_en: Path | None = setting(
        None, "The English side of the corpus, line for line, if --corpus has only the Japanese."
    )
    lexicon: Path | None = setting(
        None, "A Japanese-English dictionary: EDICT, or a table with the columns ja and en."
    )
    words: Path | None = setting(
        None, "More headwords to learn, one a line. Their translations are found in --corpus."
    )
    held_out: Path | None = setting(
        None,
        "Sentence pairs like your traffic, which your engine has not learnt, to measure it on. By "
        "default, some of --corpus or --examples are held out.",
    )
    ja_text: Path | None = setting(None, "More Japanese text to learn from, one sentence a line.")
    en_text: Path | None = setting(
        None, "More English text, one sentence a line. Only --model=paper uses it."
    )
    encoding: str = setting(
        "", "The encoding of these files, such as cp932. By default, it is detected."
    )


@dataclass(frozen=True)
class WordSettings(Group):
    model: str = setting(
        "classdict",
        "The model to train. paper is the system of Uchimoto et al. classdict adds word vectors, "
        "and checks the memory's examples against the other training data.",
        choices=("classdict", "paper"),
    )
    threshold: float = setting(
        1.0,
        "With --model=paper, an example in the memory decides the translation (method 1) if its "
        "similarity to the sentence is at least this.",
        low=0.01,
        high=1,
    )
    learner: str = setting(
        "best",
        "With --model=paper, the learner of method 2: svm, me (maximum entropy), dl (decision "
        "list) or sb (simple Bayes). best picks one for each headword by cross-validation.",
        choices=("best", "svm", "me", "dl", "sb"),
    )
    folds: int = setting(
        10, "The number of folds in the cross-validation that compares the learners.", low=2
    )
    max_labelled: int = setting(
        5000, "At most this many labelled sentences are used for a headword.", low=1
    )
    max_collected: int = setting(
        1000, "At most this many examples are collected from the corpus for a headword.", low=0
    )
    max_held_out: int = setting(
        1000, "The engine is measured on at most this many uses of a headword; 0 on none.", low=0
    )
    seed: int = setting(1, "The seed of every random choice.", low=0, high=MAX_SEED)
    encoder: str = setting(
        "",
        "A multilingual BERT model for the default model to use. Give its folder, or its name on "
        "the Hugging Face hub, such as "
        "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2.",
        accepts="PathLike",
    )
