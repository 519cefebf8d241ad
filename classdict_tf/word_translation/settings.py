"""The inputs and settings of `word_train`. Flags are made from these fields."""

from dataclasses import dataclass, fields
from pathlib import Path

from classdict_tf.settings import Group, convert, setting


@dataclass(frozen=True)
class WordInputs(Group):
    memory: Path | None = setting(None, "Translation memory, in the paper's XML.")
    examples: Path | None = setting(
        None, "Labelled sentences: headword, ja, translation; optional start, end, en."
    )
    corpus: Path | None = setting(None, "Parallel corpus to collect examples from: ja, en.")
    corpus_en: Path | None = setting(None, "English lines, if --corpus is Japanese lines.")
    lexicon: Path | None = setting(None, "Japanese-English dictionary: EDICT, or columns ja, en.")
    words: Path | None = setting(None, "More headwords to learn, one a line.")
    ja_text: Path | None = setting(None, "Japanese lines, to add to the corpus's.")
    en_text: Path | None = setting(None, "English lines, to add to the corpus's. Paper's model.")
    encoding: str = setting("", "Encoding of these files, such as cp932. Default: detected.")

    def __post_init__(self) -> None:
        for item in fields(self):  # Flags give paths as text.
            object.__setattr__(self, item.name, convert(item, getattr(self, item.name)))


@dataclass(frozen=True)
class WordSettings(Group):
    model: str = setting(
        "classdict",
        "paper is Uchimoto et al.'s system; classdict adds word vectors and checks the memory.",
        choices=("classdict", "paper"),
    )
    threshold: float = setting(
        1.0, "Least similarity at which the paper's method 1 answers.", low=0.01, high=1
    )
    learner: str = setting(
        "best",
        "The paper's method 2: one learner for all headwords, or each one's best.",
        choices=("best", "svm", "me", "dl", "sb"),
    )
    folds: int = setting(10, "Folds of the cross-validation that finds the best learner.", low=2)
    max_labelled: int = setting(5000, "Most labelled sentences used for a headword.", low=1)
    max_collected: int = setting(1000, "Most examples collected for a headword.", low=0)
    seed: int = setting(1, "Seed of every random choice.", low=0, high=2**31 - 1)
    encoder: str = setting(
        "",
        "A multilingual BERT model for the default model to use: its folder, or its name on the "
        "Hugging Face hub, such as sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2.",
    )
