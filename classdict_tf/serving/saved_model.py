"""Publishing a classifier as a SavedModel that TF Serving's C++ loader accepts."""

from pathlib import Path

from classdict_tf.classifier.classifier import INPUTS, Classifier
from classdict_tf.classifier.encoding import Tensor
from classdict_tf.files import replacing, write_json
from classdict_tf.quiet_tensorflow import tf
from classdict_tf.text.japanese import TOKENIZER
from classdict_tf.workdir import FORMAT


def export(classifier: Classifier, base_path: Path) -> Path:
    """Writes the next numbered version under `base_path`, and returns its folder."""
    class_names = [word_class.name for word_class in classifier.classes]

    def classify(before: Tensor, name: Tensor, after: Tensor, english: Tensor) -> dict[str, Tensor]:
        probabilities = classifier.probabilities(before, name, after, english)
        return {
            "class": tf.gather(class_names, tf.argmax(probabilities, 1)),
            "confidence": tf.reduce_max(probabilities, 1),
            "probabilities": probabilities,
        }

    # Saving the Keras model itself gives a file that loads in Python, but not in C++.
    module = tf.Module()
    module.weights = [weight.value for weight in classifier.network.weights]
    module.table = classifier.encoder.table
    module.classify = tf.function(classify, input_signature=INPUTS, autograph=False)

    base_path.mkdir(parents=True, exist_ok=True)
    versions = [int(path.name) for path in base_path.iterdir() if path.name.isdecimal()]
    folder = base_path / str(max(versions, default=0) + 1)
    with replacing(folder) as fresh:  # TF Serving would load a numbered folder, complete or not.
        tf.saved_model.save(module, str(fresh), signatures={"serving_default": module.classify})
        (fresh / "assets.extra").mkdir()
        about = {"format": FORMAT, "classes": class_names, "model": classifier.settings.model}
        write_json(fresh / "assets.extra" / "classdict.json", {**about, "tokenizer": TOKENIZER})
    return folder
