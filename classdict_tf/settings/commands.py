"""Which groups of settings each command takes, as flags and as keyword arguments."""

from classdict_tf import settings as s
from classdict_tf.settings.groups import Group
from classdict_tf.settings.words import WordInputs, WordSettings

Groups = tuple[type[Group], ...]

_ENGINE: Groups = (s.EngineChoice, s.Hosted, s.Neural, s.Command, s.Moses, s.Search)
_TRANSLATION: Groups = (s.Reading, *_ENGINE, s.Translating, s.Naming)
_CLASSIFIER: Groups = (s.Network, s.Training)
_INPUTS: Groups = (s.Inputs, s.Reading, s.Run)
# Which examples are extracted depends on whether the engine is trained here.
_EXTRACT: Groups = (*_INPUTS, s.Extraction, *_ENGINE)
_STAND_INS: Groups = (*_EXTRACT, s.MtTraining, s.Fitting)
_LABEL: Groups = (*_STAND_INS, s.Ribes, s.Beam)
_TRAIN: Groups = (*_LABEL, s.Embedding, *_CLASSIFIER)

# A stage's command also runs the stages before it, so it takes their settings too.
STAGE_GROUPS: dict[str, Groups] = {
    "extract": _EXTRACT,
    "train_mt": (*_INPUTS, s.Extraction, s.MtTraining),
    "stand_ins": _STAND_INS,
    "label": _LABEL,
    "embed": (*_INPUTS, s.Embedding),
    "train": _TRAIN,
    "export": (),
}
# Each of these has a TypedDict in keywords.py, such as RunKeywords.
GROUPS: dict[str, Groups] = {
    "Run": tuple(group for group in s.ALL_GROUPS if group is not s.Evaluation),
    "Evaluation": s.ALL_GROUPS,
    "Retrain": _CLASSIFIER,
    "Translation": _TRANSLATION,
    "Check": (*_TRANSLATION, s.Ribes),
    "Service": (s.Service, *_TRANSLATION),
    "Search": (s.Search,),
    "Ribes": (s.Ribes,),
    "Connection": (s.Connection,),
    "Hosting": (s.Hosting,),
    "Word": (WordInputs, WordSettings, *_ENGINE),
}
