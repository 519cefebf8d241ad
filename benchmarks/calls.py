"""How many sentences labelling sends to an engine, for each example."""

from absl import app, flags

from classdict_tf.formats.records import read_examples
from classdict_tf.labelling.scoring import Labeller
from classdict_tf.translation.wrappers import CallersEngine
from classdict_tf.workflow import workdir
from classdict_tf.workflow.engines import open_engine
from classdict_tf.workflow.stages.stand_in_stage import fitted_classes

WORK_DIR = flags.DEFINE_string("work_dir", None, "After `classdict stand_ins`.", required=True)


class CountingEngine(CallersEngine):
    def __init__(self, engine):
        super().__init__(engine)
        self.batch_sizes = []

    def translate(self, sources):
        self.batch_sizes.append(len(sources))
        return super().translate(sources)


def main(_):
    work = workdir.WorkDir(WORK_DIR.value)
    examples = read_examples(work / workdir.EXAMPLES)
    with open_engine(work, cache=False) as engine:
        counting = CountingEngine(engine)
        labelled = sum(map(bool, Labeller(counting, fitted_classes(work)).label_all(examples)))
    calls = sum(counting.batch_sizes)
    print(f"{calls} calls for {labelled} labelled examples: {calls / labelled:.1f} each")


if __name__ == "__main__":
    app.run(main)
