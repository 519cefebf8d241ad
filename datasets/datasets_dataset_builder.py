"""The builder that `tfds build datasets` looks for."""

from classdict_tf.workflow import dataset


class Builder(dataset.WorkDirLabels, skip_registration=True):
    """Japanese sentences with one name each, labelled with the word class that translates best."""

    name = dataset.WorkDirLabels.name
