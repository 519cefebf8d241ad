"""What each stage does. A step writes its artefacts into `out`, from where they are published.

Steps import what they need as they run, so that a command pays only for its own libraries.
"""

import functools
import logging
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from classdict_tf.corpus.cues import with_cues
from classdict_tf.corpus.examples import choose_examples, find_usage
from classdict_tf.corpus.parallel_corpus import ParallelCorpus
from classdict_tf.errors import ClassdictError
from classdict_tf.formats import records
from classdict_tf.labelling.scoring import Labeller
from classdict_tf.lexicon.word_classes import WordClass, to_plain
from classdict_tf.runtime.arrays import Array
from classdict_tf.runtime.files import write_json
from classdict_tf.workflow import workdir
from classdict_tf.workflow.costs import announce_labelling
from classdict_tf.workflow.engines import (
    engine_spec,
    require_consent,
    start_engine,
    stored_classes,
    trains_engine,
)
from classdict_tf.workflow.stage import Step
from classdict_tf.workflow.stages.stand_in_stage import fitted_classes
from classdict_tf.workflow.workdir import WorkDir

if TYPE_CHECKING:
    from classdict_tf.alignment.links import Alignment
    from classdict_tf.labelling.builder import LabellingJob

_log = logging.getLogger(__name__)


def given_classes(work: WorkDir) -> list[WordClass]:
    path = work.settings.inputs.classes
    return records.read_classes(path, work.encoding_of(path)) if path else records.read_classes()


def classes(step: Step) -> None:
    write_json(step.out / workdir.CLASSES, to_plain(with_cues(given_classes(step.work))))


def tokenize(step: Step) -> None:
    path = step.inputs.corpus or step.inputs.examples  # Examples are a small corpus too.
    assert path
    pairs = records.read_pairs(path, step.inputs.corpus_en, step.encoding)
    ParallelCorpus.of(pairs).save(step.out / workdir.TOKENS)
    _log.info("  %d sentence pairs", len(pairs))


def align(step: Step) -> None:
    from classdict_tf.corpus.aligning import align_corpus

    align_corpus(step.corpus(), step.seed, step.threads).save(step.out / workdir.ALIGNMENT)


def extract(step: Step) -> None:
    if step.inputs.examples:
        examples = records.read_examples(step.inputs.examples, step.encoding)
        usual = Counter((example.name_ja, example.name_en) for example in examples).most_common()
        names = list({ja: records.Name(ja, en) for (ja, en), _ in reversed(usual)}.values())[::-1]
    else:
        corpus, longest = step.corpus(), step.settings.extraction.max_example_length
        if step.inputs.known_names:
            known = records.read_names(step.inputs.known_names, encoding=step.encoding)
            usages = [u for u in find_usage(corpus, known, longest, step.threads) if u.translated]
        else:
            from classdict_tf.alignment.links import Alignment
            from classdict_tf.names.finding import find_names

            found = find_names(corpus, Alignment.load(step.work / workdir.ALIGNMENT), step.threads)
            usages = [u for u in find_usage(corpus, found, longest, step.threads) if u.is_usual]
        # Examples are withheld from the built-in engine, which needs most of the corpus itself.
        most = len(corpus.pairs) // (3 if trains_engine(step.work) else 1)
        examples = choose_examples(usages, step.settings.extraction, most, step.seed)
        names = [usage.name for usage in sorted(usages, key=lambda usage: -usage.translated)]
    records.write_examples(step.out / workdir.EXAMPLES, examples)
    records.write_names(step.out / workdir.NAMES, names)
    _log.info("  %d names, %d examples", len(names), len(examples))


def train_mt(step: Step) -> None:
    from classdict_tf.alignment.links import Alignment

    def material(corpus: ParallelCorpus) -> tuple[Alignment, Array]:
        examples = records.read_examples(step.work / workdir.EXAMPLES)
        withheld = corpus.sharing_a_side_with(records.Pair(e.ja, e.en) for e in examples)
        return Alignment.load(step.work / workdir.ALIGNMENT), withheld

    train_engine(step, material)


def train_engine(
    step: Step, material: Callable[[ParallelCorpus], tuple["Alignment", Array]]
) -> None:
    """Trains the built-in engine. `material` gives the alignment and marks the withheld pairs."""
    from classdict_tf.engines.phrase_based.training import train_model, training_data

    corpus, settings = step.corpus(), step.settings.mt
    data = training_data(corpus, *material(corpus), settings, step.seed)
    del corpus  # The tables need its memory.
    train_model(data, step.out / workdir.MT, settings, step.threads)


@contextmanager
def open_labeller(work: WorkDir, threads: int = 0) -> Iterator[Labeller]:
    with start_engine(work, threads) as engine:
        yield Labeller(engine, fitted_classes(work), work.settings.ribes, work.settings.run.seed)


def labelling_job(work: WorkDir, key: str, threads: int = 0) -> "LabellingJob":
    from classdict_tf.labelling.builder import LabellingJob

    examples, word_classes = records.read_examples(work / workdir.EXAMPLES), stored_classes(work)
    if not examples:
        cure = "give --known_names or --examples, or a larger corpus"
        raise ClassdictError(f"the corpus has no sentence pair with one name to label; {cure}")

    require_consent(work)
    opener = functools.partial(open_labeller, work, threads)
    names = [word_class.name for word_class in word_classes]
    return LabellingJob(examples, names, opener, key, engine_spec(work).batch_size, work.root)


def label(step: Step) -> None:
    import classdict_tf.runtime.quiet_tensorflow  # noqa: F401 (before TFDS imports it noisily)
    from classdict_tf.labelling.builder import prepare_quietly

    job = labelling_job(step.work, step.key, step.threads)
    announce_labelling(step.work)
    prepare_quietly(job, step.out / workdir.LABELS, step.settings.beam.beam_pipeline_options)
