"""The settings as typed keywords. scripts/write_keywords.py generates this file."""

from collections.abc import Sequence
from typing import TypedDict

from classdict_tf.runtime.arguments import PathLike


class SearchKeywords(TypedDict, total=False):
    stack_size: int
    beam: float
    optimism: float


class RibesKeywords(TypedDict, total=False):
    ribes_alpha: float
    ribes_beta: float


class ConnectionKeywords(TypedDict, total=False):
    server: str
    model_name: str
    model_version: int
    model_label: str
    deadline: float
    retries: int
    tls: bool
    tls_ca: PathLike


class HostingKeywords(TypedDict, total=False):
    host: str
    port: int
    model_name: str
    poll_seconds: float
    max_request_mb: int
    max_batch: int


class RetrainKeywords(TypedDict, total=False):
    model: str
    max_length: int
    windows: Sequence[int]
    filters: int
    dropout: float
    batch_size: int
    learning_rate: float
    epochs: int
    neighbour_weight: float


class WordKeywords(SearchKeywords, total=False):
    memory: PathLike | None
    examples: PathLike | None
    corpus: PathLike | None
    corpus_en: PathLike | None
    lexicon: PathLike | None
    words: PathLike | None
    held_out: PathLike | None
    ja_text: PathLike | None
    en_text: PathLike | None
    encoding: str
    model: str
    threshold: float
    learner: str
    folds: int
    max_labelled: int
    max_collected: int
    max_held_out: int
    seed: int
    encoder: PathLike
    engine_version: str
    own_engine: str
    engine_url: str
    engine_api: str
    engine_model: str
    engine_concurrency: int
    engine_timeout: float
    ctranslate2_model: PathLike | None
    ctranslate2_beam_size: int
    translate_command: str
    command_timeout: float
    keep_command_running: bool
    moses_bin: PathLike | None
    moses_ini: PathLike | None
    moses_args: str
    moses_tokenizer: str
    moses_casing: str
    moses_timeout: float


class TranslationKeywords(SearchKeywords, total=False):
    encoding: str
    ja_column: str | int
    en_column: str | int
    engine_version: str
    own_engine: str
    engine_url: str
    engine_api: str
    engine_model: str
    engine_concurrency: int
    engine_timeout: float
    ctranslate2_model: PathLike | None
    ctranslate2_beam_size: int
    translate_command: str
    command_timeout: float
    keep_command_running: bool
    moses_bin: PathLike | None
    moses_ini: PathLike | None
    moses_args: str
    moses_tokenizer: str
    moses_casing: str
    moses_timeout: float
    plan: str
    calls_per_line: int
    honorifics: str
    protect: Sequence[str]
    word_model: bool
    cache_translations: bool
    unlisted_names: bool
    name_order: str
    gazetteer: PathLike | None


class CheckKeywords(TranslationKeywords, total=False):
    ribes_alpha: float
    ribes_beta: float


class ServiceKeywords(TranslationKeywords, total=False):
    host: str
    port: int
    key_file: PathLike
    glossary_file: PathLike
    glossary_memory_mb: int
    max_request_kb: int
    max_request_calls: int
    engine_silence: float
    max_waiting_requests: int
    max_waiting_characters: int


class RunKeywords(CheckKeywords, total=False):
    names: PathLike | None
    text: PathLike | None
    corpus: PathLike | None
    corpus_en: PathLike | None
    classes: PathLike | None
    known_names: PathLike | None
    examples: PathLike | None
    embedding_text: PathLike | None
    vectors: PathLike | None
    examples_per_name: int
    max_examples: int
    max_example_length: int
    max_phrase_length: int
    lm_order: int
    distortion_limit: int
    tuning_pairs: int
    tuning_rounds: int
    fit_stand_ins: bool
    embedding_size: int
    max_vocabulary: int
    model: str
    max_length: int
    windows: Sequence[int]
    filters: int
    dropout: float
    batch_size: int
    learning_rate: float
    epochs: int
    neighbour_weight: float
    beam_pipeline_options: str
    seed: int


class EvaluationKeywords(RunKeywords, total=False):
    folds: int
    repeats: int
    extra_examples: int
