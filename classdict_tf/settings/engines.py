"""Settings of the engines."""

from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from classdict_tf.errors import ClassdictError
from classdict_tf.settings.groups import Group, setting


@dataclass(frozen=True)
class MtTraining(Group):
    max_phrase_length: int = setting(
        7, "The longest phrase that is extracted, in words.", low=1, high=7
    )
    lm_order: int = setting(4, "The n-gram order of the language model.", low=2, high=6)
    distortion_limit: int = setting(
        10, "The longest jump that the decoder may make in the source, in words.", low=0, high=60
    )
    tuning_pairs: int = setting(
        1000, "At most this many sentence pairs are held out to tune the feature weights.", low=0
    )
    tuning_rounds: int = setting(
        8, "The number of rounds of decoding and optimising when the weights are tuned.", low=0
    )


@dataclass(frozen=True)
class Search(Group):
    stack_size: int = setting(
        400,
        "The number of hypotheses that are kept in each stack (histogram pruning).",
        low=1,
        high=10_000,
    )
    beam: float = setting(
        13.0,
        "A hypothesis is pruned if it scores this far below the best in its stack. The unit "
        "is one nat of the language model.",
        low=0.1,
    )
    optimism: float = setting(
        3.0,
        "A phrase is discarded before the language model scores it if it would be pruned even "
        "after gaining this many nats from its context. Lower is faster.",
        low=0,
    )


@dataclass(frozen=True)
class Moses(Group):
    moses_bin: Path | None = setting(
        None, "The moses or moses2 program to translate with, in place of the built-in decoder."
    )
    moses_ini: Path | None = setting(
        None, "The moses.ini of your own Moses model, to use in place of one trained on the corpus."
    )
    moses_args: str = setting("", "Further command-line arguments for --moses_bin.")
    moses_tokenizer: str = setting(
        "",
        "A command that tokenises Japanese lines as --moses_ini expects. By default, they are "
        "normalised with NFKC and split by MeCab.",
    )
    moses_casing: str = setting(
        "lower",
        "Whether the English of --moses_ini is lower-cased or cased. With lower, capitals are "
        "restored from the corpus.",
        choices=("lower", "cased"),
    )
    moses_timeout: float = setting(
        600.0,
        "Moses is stopped if it writes nothing for this many seconds, including while it loads.",
        low=0.1,
    )


@dataclass(frozen=True)
class Command(Group):
    translate_command: str = setting(
        "",
        "A command to translate with. It must read Japanese lines and write one English line "
        "for each. It is not run through a shell.",
    )
    command_timeout: float = setting(
        600.0,
        "The command is stopped if it writes nothing for this many seconds, including while "
        "it loads.",
        low=0.1,
    )
    keep_command_running: bool = setting(
        False,
        "Starts the command once, not once for each batch. It must then flush its output "
        "after each line.",
    )


@dataclass(frozen=True)
class Neural(Group):
    ctranslate2_model: Path | None = setting(
        None,
        "The folder of a CTranslate2 model to translate with: Marian, OPUS-MT, Argos, Sugoi, "
        "M2M-100 or NLLB, with its SentencePiece files.",
    )
    ctranslate2_beam_size: int = setting(
        2, "The beam size of the CTranslate2 model.", low=1, high=32
    )


@dataclass(frozen=True)
class Hosted(Group):
    engine_url: str = setting(
        "",
        "The address of a hosted engine to translate with. Its key is read from the environment "
        "variable CLASSDICT_ENGINE_KEY.",
    )
    engine_api: str = setting(
        "deepl",
        "The API at --engine_url: deepl, libretranslate, or openai for any compatible chat server.",
        choices=("deepl", "openai", "libretranslate"),
    )
    engine_model: str = setting("", "The name of the model, for --engine_api=openai.")
    engine_concurrency: int = setting(
        16, "At most this many requests to --engine_url are in flight at once.", low=1, high=256
    )
    engine_timeout: float = setting(
        120.0, "A request is sent again if it has no answer after this many seconds.", low=0.1
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.engine_url and not _is_plain_address(self.engine_url):
            # The work directory stores the URL, so it must hold no secret. Nor is it shown here.
            raise ClassdictError(
                "engine_url must be http:// or https://, a host and perhaps a path, with no "
                "password or query; a key belongs in the environment variable CLASSDICT_ENGINE_KEY"
            )


def _is_plain_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        is_web = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False
    return is_web and url.isprintable() and not set(url) & set(" ?#\\") and "@" not in parts.netloc


@dataclass(frozen=True)
class EngineChoice(Group):
    engine_version: str = setting(
        "",
        "A label of your choice for the engine behind --translate_command or --engine_url. Change "
        "it when the engine changes: stand-ins and labels are then made again, without cached "
        "translations.",
    )
    own_engine: str = setting(
        "",
        "Records that an engine object was passed in from Python. Give an empty value to "
        "forget that and use the built-in engine.",
    )


@dataclass(frozen=True)
class Fitting(Group):
    fit_stand_ins: bool = setting(
        True,
        "Tests candidate stand-ins on the engine, and uses those that it translates best. If "
        "this is off, the stand-ins are fixed, as in the paper.",
    )
