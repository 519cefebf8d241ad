"""Class dictionaries for Japanese-English translation, built with no annotator.

Each command is a function here, and its flags are the function's keyword arguments:

    import classdict_tf

    classdict_tf.run("work", names="names.csv", text="japanese.txt", ctranslate2_model="model")
    for result in classdict_tf.translate("work", ["星のやに泊まっています。"]):
        print(result.text)

Every command imports this module, even `--help`, so each name below is imported on first use
(PEP 562). TensorFlow is loaded only when a function that needs it is called.
"""

import importlib
from typing import TYPE_CHECKING

from classdict_tf import errors as errors

__version__ = "0.3.0"

_EXPORTS = {
    "api.checking": "check",
    "api.decoding": "decode",
    "api.dictionaries": "build_dictionary",
    "api.discovering": "FoundName find_names",
    "api.documents": "TranslatedSegment translate_file",
    "api.evaluating": "evaluate",
    "api.model_server": "predict serve",
    "api.previewing": "Preview preview",
    "api.repairing": "RepairedLine repair",
    "api.retraining": "retrain",
    "api.running": "embed export extract label run stand_ins train train_mt",
    "api.scoring": "RibesScores ribes",
    "api.translating": "compare open_translator translate",
    "api.translation_service": "serve_translation",
    "api.word_training": "word_evaluate word_train word_translate",
    "dictionary.entries": "Entry",
    "errors": "ArgumentError ClassdictError EngineError InputError ServerError",
    "settings": "Connection Service",
    "settings.words": "WordInputs WordSettings",
    "translation.document": "Document Segment",
    "translation.engine": "Capabilities Engine Mark Source SupportsTranslate Term Translation",
    "translation.results": "Result",
    "translation.translator": "Change Translator",
    "word_translation.evaluation": "WordReport",
    "word_translation.examples": "Question",
    "word_translation.storage": "open_word_translator",
    "word_translation.translator": "Answer WordTranslator",
    "workflow.building": "Build",
    "workflow.workdir": "WorkDir",
}

if TYPE_CHECKING:  # Type checkers and editors read these. A test checks that they match _EXPORTS.
    from classdict_tf.api.checking import check as check
    from classdict_tf.api.decoding import decode as decode
    from classdict_tf.api.dictionaries import build_dictionary as build_dictionary
    from classdict_tf.api.discovering import FoundName as FoundName
    from classdict_tf.api.discovering import find_names as find_names
    from classdict_tf.api.documents import TranslatedSegment as TranslatedSegment
    from classdict_tf.api.documents import translate_file as translate_file
    from classdict_tf.api.evaluating import evaluate as evaluate
    from classdict_tf.api.model_server import predict as predict
    from classdict_tf.api.model_server import serve as serve
    from classdict_tf.api.previewing import Preview as Preview
    from classdict_tf.api.previewing import preview as preview
    from classdict_tf.api.repairing import RepairedLine as RepairedLine
    from classdict_tf.api.repairing import repair as repair
    from classdict_tf.api.retraining import retrain as retrain
    from classdict_tf.api.running import embed as embed
    from classdict_tf.api.running import export as export
    from classdict_tf.api.running import extract as extract
    from classdict_tf.api.running import label as label
    from classdict_tf.api.running import run as run
    from classdict_tf.api.running import stand_ins as stand_ins
    from classdict_tf.api.running import train as train
    from classdict_tf.api.running import train_mt as train_mt
    from classdict_tf.api.scoring import RibesScores as RibesScores
    from classdict_tf.api.scoring import ribes as ribes
    from classdict_tf.api.translating import compare as compare
    from classdict_tf.api.translating import open_translator as open_translator
    from classdict_tf.api.translating import translate as translate
    from classdict_tf.api.translation_service import serve_translation as serve_translation
    from classdict_tf.api.word_training import word_evaluate as word_evaluate
    from classdict_tf.api.word_training import word_train as word_train
    from classdict_tf.api.word_training import word_translate as word_translate
    from classdict_tf.dictionary.entries import Entry as Entry
    from classdict_tf.errors import ArgumentError as ArgumentError
    from classdict_tf.errors import ClassdictError as ClassdictError
    from classdict_tf.errors import EngineError as EngineError
    from classdict_tf.errors import InputError as InputError
    from classdict_tf.errors import ServerError as ServerError
    from classdict_tf.settings import Connection as Connection
    from classdict_tf.settings import Service as Service
    from classdict_tf.settings.words import WordInputs as WordInputs
    from classdict_tf.settings.words import WordSettings as WordSettings
    from classdict_tf.translation.document import Document as Document
    from classdict_tf.translation.document import Segment as Segment
    from classdict_tf.translation.engine import Capabilities as Capabilities
    from classdict_tf.translation.engine import Engine as Engine
    from classdict_tf.translation.engine import Mark as Mark
    from classdict_tf.translation.engine import Source as Source
    from classdict_tf.translation.engine import SupportsTranslate as SupportsTranslate
    from classdict_tf.translation.engine import Term as Term
    from classdict_tf.translation.engine import Translation as Translation
    from classdict_tf.translation.results import Result as Result
    from classdict_tf.translation.translator import Change as Change
    from classdict_tf.translation.translator import Translator as Translator
    from classdict_tf.word_translation.evaluation import WordReport as WordReport
    from classdict_tf.word_translation.examples import Question as Question
    from classdict_tf.word_translation.storage import open_word_translator as open_word_translator
    from classdict_tf.word_translation.translator import Answer as Answer
    from classdict_tf.word_translation.translator import WordTranslator as WordTranslator
    from classdict_tf.workflow.building import Build as Build
    from classdict_tf.workflow.workdir import WorkDir as WorkDir
else:
    _MODULES = {name: module for module, names in _EXPORTS.items() for name in names.split()}
    __all__ = sorted(_MODULES)

    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(importlib.import_module(f"{__name__}.{_MODULES[name]}"), name)

    def __dir__() -> list[str]:
        return [*__all__, "__version__", "errors"]
