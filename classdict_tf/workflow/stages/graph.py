"""The stages of a run, and all that each one's result depends on."""

from dataclasses import replace

from classdict_tf.formats.records import DEFAULT_CLASSES
from classdict_tf.settings import plain_values
from classdict_tf.text.japanese import TOKENIZER
from classdict_tf.workflow import workdir
from classdict_tf.workflow.engines import trains_engine
from classdict_tf.workflow.stage import Stage, reading
from classdict_tf.workflow.stages import corpus_stages as steps
from classdict_tf.workflow.stages.classifier_stages import classifier_stages
from classdict_tf.workflow.stages.dictionary_stage import dictionary_stage
from classdict_tf.workflow.stages.plan_stage import plan_stage
from classdict_tf.workflow.stages.stand_in_stage import STAND_INS, fitting_stage
from classdict_tf.workflow.workdir import WorkDir


def labelling(work: WorkDir, stage: Stage) -> Stage:
    """The stage, made to depend on the stand-ins, the engine and the scoring as well."""
    return replace(
        stage,
        sources=[*stage.sources, "stand_ins"],
        files=[*stage.files, work / STAND_INS],
        values={**stage.values, **plain_values(work.settings.ribes, work.settings.run)},
        revision=4,
    )


def stages(work: WorkDir) -> dict[str, Stage]:
    """The stages under the work directory's present settings."""
    s = work.settings
    inputs, examples = s.inputs, work / workdir.EXAMPLES
    corpus = inputs.corpus or inputs.examples
    finding = {**plain_values(s.extraction, s.run), "withheld": trains_engine(work)}
    corpus_stages = ["tokenize"] if inputs.known_names else ["tokenize", "align"]

    return {
        "classes": Stage(
            steps.classes,
            [workdir.CLASSES],
            [],
            [inputs.classes or DEFAULT_CLASSES],
            reading(work, inputs.classes),
        ),
        "tokenize": Stage(
            steps.tokenize,
            [workdir.TOKENS],
            [],
            [corpus, inputs.corpus_en],
            {"by": TOKENIZER, **reading(work, corpus)},
        ),
        "align": Stage(steps.align, [workdir.ALIGNMENT], ["tokenize"], [], plain_values(s.run)),
        "extract": Stage(
            steps.extract,
            [workdir.EXAMPLES, workdir.NAMES],
            [] if inputs.examples else corpus_stages,
            [inputs.examples, None if inputs.examples else inputs.known_names],
            {
                **({} if inputs.examples else finding),
                **reading(work, inputs.examples, inputs.known_names),
            },
            revision=2,
        ),
        "train_mt": Stage(
            steps.train_mt,
            [workdir.MT],
            ["tokenize", "align", "extract"],
            [examples],
            plain_values(s.mt, s.run),
            revision=2,
        ),
        "stand_ins": fitting_stage(work),
        "label": labelling(work, Stage(steps.label, [workdir.LABELS], ["extract"], [examples])),
        **classifier_stages(work),
        "dictionary": dictionary_stage(work),
        "plan": plan_stage(work),
    }
