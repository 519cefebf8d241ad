"""`classdict word_train`."""

from statistics import fmean
from typing import TYPE_CHECKING

from absl import flags

from classdict_tf.cli import options
from classdict_tf.cli.output import write_lines
from classdict_tf.settings.commands import GROUPS

if TYPE_CHECKING:
    from classdict_tf.word_translation.translator import WordTranslator


def define_flags(name: str, values: flags.FlagValues) -> None:
    options.define_work_dir(values)
    options.define_settings(values, *GROUPS["Word"])
    options.define_threads(values)


def main(name: str, values: flags.FlagValues) -> None:
    from classdict_tf.api.word_training import word_train

    settings = options.given_settings(values, *GROUPS["Word"])
    translator = word_train(values.work_dir, threads=values.threads, **settings)
    write_lines(_table(translator))
    if measured := translator.measurement:
        overruled = f"{len(measured.overruled)} of {len(translator.headwords)} headwords"
        write_lines([f"Right words, of {measured.uses} in held-out sentences:"])
        write_lines(f"{share:10.3f}  {method}" for method, share in measured.shares.items())
        write_lines([f"translate may overrule this engine for {overruled}"])


def _table(translator: "WordTranslator") -> list[str]:
    """Each headword's examples by source, its cross-validation, its learner and its classes."""
    from classdict_tf.word_translation.examples import Source

    models = translator.headwords
    learners = list(dict.fromkeys(name for model in models.values() for name in model.accuracies))
    sources = [source.value for source in Source]
    lines = ["".join(f"{name:>10}" for name in [*sources, *learners]) + "  learner  headword"]
    for headword, model in models.items():
        cells = [str(model.sources.get(source, 0)) for source in sources]
        cells += [f"{model.accuracies[name]:.3f}" if model.accuracies else "-" for name in learners]
        name = f"{model.classifier.learner:7}  {headword}: {', '.join(model.classifier.classes)}"
        lines.append("".join(f"{cell:>10}" for cell in cells) + f"  {name}")
    if judged := [model.accuracies for model in models.values() if model.accuracies]:
        means = (fmean(accuracies[name] for accuracies in judged) for name in learners)
        cells = [""] * len(sources) + [f"{mean:.3f}" for mean in means]
        lines.append(
            "".join(f"{cell:>10}" for cell in cells) + "  mean accuracy in cross-validation"
        )
    return lines
