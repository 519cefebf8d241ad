"""Settings of the engines."""

from dataclasses import dataclass
from pathlib import Path

from classdict_tf.settings.groups import Group, setting


@dataclass(frozen=True)
class MtTraining(Group):
    max_phrase_length: int = setting(7, "Longest phrase, in words.", low=1, high=7)
    lm_order: int = setting(4, "Order of the language model.", low=2, high=6)
    distortion_limit: int = setting(10, "Longest jump in the source.", low=0, high=60)
    tuning_pairs: int = setting(1000, "Most pairs held out to tune the weights.", low=0)
    tuning_rounds: int = setting(8, "Rounds of decoding and optimising.", low=0)


@dataclass(frozen=True)
class Search(Group):
    stack_size: int = setting(400, "Hypotheses kept per stack.", low=1, high=10_000)
    beam: float = setting(
        13.0, "Widest gap to a stack's best hypothesis, in language-model nats.", low=0.1
    )
    optimism: float = setting(
        3.0, "Nats that context may add to a phrase, when it is discarded unscored.", low=0
    )


@dataclass(frozen=True)
class Moses(Group):
    moses_bin: Path | None = setting(None, "A moses or moses2 program to translate with.")
    moses_ini: Path | None = setting(None, "Your own Moses model, in place of a trained one.")
    moses_args: str = setting("", "Further arguments for --moses_bin.")
    moses_tokenizer: str = setting(
        "", "Command that tokenises Japanese lines for --moses_ini. Default: NFKC and MeCab."
    )
    moses_casing: str = setting(
        "lower",
        "Case of --moses_ini's English: lower is restored from the corpus, cased is kept.",
        choices=("lower", "cased"),
    )
    moses_timeout: float = setting(
        600.0, "Seconds that Moses may stay silent, loading included.", low=0.1
    )


@dataclass(frozen=True)
class Command(Group):
    translate_command: str = setting(
        "", "A program that translates a line for each line; run with no shell."
    )
    command_timeout: float = setting(
        600.0, "Seconds that it may stay silent, loading included.", low=0.1
    )
    keep_command_running: bool = setting(
        False, "Start it once, not for each batch. It must flush each line."
    )


@dataclass(frozen=True)
class Neural(Group):
    ctranslate2_model: Path | None = setting(
        None, "A CTranslate2 model's folder, with source.spm and target.spm, to translate with."
    )
    ctranslate2_beam_size: int = setting(2, "The width of its beam search.", low=1, high=32)


@dataclass(frozen=True)
class EngineChoice(Group):
    engine_version: str = setting(
        "",
        "Any label for the engine behind --translate_command. A new one starts afresh: stand-ins "
        "and labels are made again, with no stored answer.",
    )
    own_engine: str = setting(
        "", "Records that an engine was passed in from Python. Give it empty to forget that."
    )


@dataclass(frozen=True)
class Fitting(Group):
    fit_stand_ins: bool = setting(
        True, "Try stand-ins on the engine, and use the best. The paper's are fixed."
    )


@dataclass(frozen=True)
class Translating(Group):
    calls_per_line: int = setting(
        0,
        "Most engine calls for each sentence of a line; 1 suits a paid engine. "
        "0 takes what suits the kind of engine.",
        low=0,
        high=64,
    )
    honorifics: str = setting(
        "drop",
        "What さん and 様 after a name become: drop leaves them out, keep writes -san and -sama, "
        "and title writes Mr. or Ms. where the entry's form gives the gender.",
        choices=("drop", "keep", "title"),
    )
    word_model: bool = setting(
        True, "Use the work directory's word translation model, if `word_train` has made one."
    )
    cache_translations: bool = setting(
        False, "Store the sentences that are translated, and the answers, in the work directory."
    )
