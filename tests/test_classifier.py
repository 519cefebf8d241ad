import numpy as np
import pytest
from gensim.models import KeyedVectors
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from classdict_tf.classifier import objectives, training
from classdict_tf.classifier.classifier import Classifier, as_tensors
from classdict_tf.classifier.contexts import Context
from classdict_tf.classifier.distilling import distil_meaning
from classdict_tf.classifier.embeddings import Embeddings, read_embeddings
from classdict_tf.classifier.encoding import NEIGHBOUR_FEATURES
from classdict_tf.classifier.meaning import Meaning, guess_form
from classdict_tf.classifier.summaries import Summaries
from classdict_tf.classifier.votes import neighbour_votes
from classdict_tf.errors import InputError
from classdict_tf.formats.records import read_classes
from classdict_tf.quiet_tensorflow import keras, tf
from classdict_tf.settings import Network, Training

WORDS = [f"w{number}" for number in range(30)]
CLASSES = read_classes()[:3]


def tiny(model, **settings):
    vectors = np.random.default_rng(0).normal(size=(len(WORDS), 16)).astype(np.float32) / 4
    return Classifier(CLASSES, Embeddings(WORDS, vectors), Network(model, filters=16, **settings))


def random_contexts(count, seed=0):
    random = np.random.default_rng(seed)

    def words():
        return " ".join(random.choice([*WORDS[3:], "unknown"], random.integers(0, 7)))

    return [Context(words(), f"name{n % 50}", words(), f"Name{n % 50}") for n in range(count)]


def cued_set(count=600):
    """The word after the name gives the class away. Class 0 is four times as common."""
    labels = np.array([0, 0, 0, 0, 1, 2, 0] * count)[:count]
    pairs = zip(random_contexts(count), labels, strict=True)
    contexts = [context._replace(after=f"w{label} {context.after}") for context, label in pairs]
    scores = np.eye(3, dtype=np.float32)[labels] * 0.2 + 0.5
    return objectives.TrainingSet(contexts, labels, scores, scores)


def test_the_papers_model_has_table_3s_settings_and_frozen_vectors(sample):
    classifier = Classifier(
        read_classes(), Embeddings.load(sample / "embeddings"), Network("paper")
    )
    trainable = sum(int(np.prod(w.shape)) for w in classifier.network.trainable_weights)
    assert trainable == (3 + 4 + 5) * 400 * 128 + 384 + 384 * 14 + 14
    assert (Training().batch_size, Network().max_length, Network().dropout) == (65, 150, 0.5)


def test_the_convolution_equals_stock_keras():
    classifier = tiny("paper")
    layer = classifier.network.get_layer("convolution")
    layer.bias.assign(np.linspace(-1, 1, 48))
    for context in random_contexts(12):
        words = classifier.encoder(*as_tensors([context]))["words"]
        pooled = []
        for width, kernel, bias in zip(
            (3, 4, 5),
            np.split(layer.kernel.numpy(), [48, 112], axis=1),
            np.split(layer.bias.numpy(), 3),
            strict=True,
        ):
            vectors = layer.embedding(tf.pad(words, [[0, 0], [0, max(width - words.shape[1], 0)]]))
            stock = keras.layers.Conv1D(16, width, activation="tanh")
            stock.build(vectors.shape)
            stock.set_weights([kernel.reshape(16, width, 16).transpose(1, 0, 2), bias])
            pooled.append(np.max(stock(vectors), axis=1))
        np.testing.assert_allclose(layer(words), np.hstack(pooled), atol=1e-5)


@pytest.mark.parametrize("model", ["paper", "classdict"])
def test_a_result_does_not_depend_on_its_batch(model):
    classifier = tiny(model)
    contexts = [*random_contexts(20), Context("", "", "", ""), Context("w1 " * 400, "w2", "w3", "")]
    alone = np.vstack([classifier.predict([context]) for context in contexts])
    np.testing.assert_allclose(classifier.predict(contexts), alone, atol=1e-6)


def test_a_long_sentence_is_read_around_its_name():
    contexts = [Context("w0 " * 9, "w1", "w2 " * 9, ""), Context("w0 " * 9, "w1", "w2", "")]
    words = tiny("paper", max_length=5).encoder(*as_tensors(contexts))["words"] - 3
    assert words.numpy().tolist() == [[0, 0, 1, 2, 2], [0, 0, 0, 1, 2]]


def test_batches_are_balanced():
    labels = np.array([0] * 90 + [2] * 9 + [5])
    for batch in objectives.balanced_batches(labels, 20, 65, np.random.default_rng(0)):
        assert sorted(np.bincount(labels[batch])[[0, 2, 5]]) == [21, 22, 22]


@pytest.mark.parametrize("model", ["paper", "classdict"])
def test_training_learns_a_cue_in_the_sentence(model, tmp_path):
    classifier, data = tiny(model), cued_set()
    settings = Training(learning_rate=0.005, epochs=20)
    training.train(classifier, data, tmp_path / "checkpoint", tmp_path / "logs", settings)
    assert (classifier.predict(data.contexts).argmax(1) == data.labels).mean() > 0.95
    assert np.array_equal(
        classifier.network.get_layer("convolution").embedding.get_weights()[0][3:],
        classifier.embeddings.vectors,
    )


def noisy_set(count, seed):
    """After w3 class 1 is a little better, and after w4 class 2; elsewhere they change nothing."""
    random = np.random.default_rng(seed)
    cues = random.integers(3, size=count)
    pairs = zip(random_contexts(count, seed), cues, strict=True)
    contexts = [context._replace(before=f"{context.before} w{2 + cue}") for context, cue in pairs]
    scores = 0.6 + 0.03 * np.eye(3)[cues] + random.normal(0, 0.07, (count, 3))
    return objectives.TrainingSet(contexts, scores.argmax(1), scores, scores), cues


def test_a_neighbours_small_gain_is_learnt_under_noise_and_stored(tmp_path):
    classifier, (data, _), (unseen, cues) = tiny("classdict"), noisy_set(1500, 1), noisy_set(200, 2)
    training.train(classifier, data, tmp_path / "checkpoint", tmp_path / "logs", Training(epochs=1))
    predicted = classifier.predict(unseen.contexts)
    assert (predicted.argmax(1) == cues).mean() > 0.95
    classifier.save(tmp_path / "stored")
    assert np.array_equal(Classifier.load(tmp_path / "stored").predict(unseen.contexts), predicted)


def test_a_model_stored_with_no_neighbour_votes_loads(tmp_path):
    classifier, contexts = tiny("classdict"), random_contexts(5)
    classifier.save(folder := tmp_path / "stored")
    with np.load(folder / "weights.npz") as stored:
        weights = {name: stored[name] for name in stored if "neighbour" not in name}
        assert len(weights) == len(stored) - 1
    np.savez(folder / "weights.npz", **weights)
    assert np.array_equal(Classifier.load(folder).predict(contexts), classifier.predict(contexts))


def test_the_standalone_model_knows_cues_that_no_labelled_name_has():
    classifier = tiny("classdict")
    distil_meaning(classifier, random_contexts(100))
    cues = [(q, n) for n, c in enumerate(CLASSES) for q in c.cues if not q.isascii()]
    contexts = [Context("w5", f"青葉 {cue}", "w6", "Aoba") for cue, _ in cues]
    guess = np.log(classifier.predict(contexts) / classifier.predict(contexts, standalone=False))
    assert np.mean(guess.argmax(axis=1) == [number for _, number in cues]) > 0.9


def test_neighbours_are_the_nearest_words_in_their_places():
    def buckets(before, name, after):
        inputs = tiny("classdict").encoder(*as_tensors([Context(before, name, after, "")] * 2))
        return inputs["neighbours"].numpy()[1]

    same = buckets("w1 w2 w3", "w0", "w4 w5 w6 w7")
    assert np.array_equal(buckets("w9 w1 w2 w3", "w8 w8", "w4 w5 w6 w7 w9"), same)
    assert (buckets("w1 w2 w9", "w0", "w4 w5 w6 w7") != same).tolist() == [
        -1 in places for places in NEIGHBOUR_FEATURES
    ]
    assert len({*same, *buckets("", "w0", "")}) == 2 * len(NEIGHBOUR_FEATURES)


def test_neighbours_count_for_less_where_the_meaning_pays():
    random = np.random.default_rng(0)
    buckets, meant = random.integers(2, size=(4000, 1)), np.eye(2)[random.integers(2, size=4000)]
    rewards = 0.01 * np.eye(2)[buckets[:, 0]]
    leads = [
        np.diff(neighbour_votes(buckets, rewards + worth * meant, 20 * meant)[1])[0]
        for worth in (0, 0.03)
    ]
    assert leads == pytest.approx([3.5, 0.35], rel=0.1)


def test_an_interrupted_training_resumes_to_the_same_weights(tmp_path, monkeypatch, messages):
    def train(name):
        classifier = tiny("classdict")
        training.train(
            classifier, cued_set(), tmp_path / name, tmp_path / "logs", Training(epochs=4)
        )
        return classifier.network.get_weights()

    def interrupt(self, number, *_):
        if number == 3:
            raise KeyboardInterrupt

    undisturbed = train("first")
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Summaries, "epoch", interrupt)
        train("second")
    assert all(map(np.array_equal, train("second"), undisturbed))
    assert "resuming after epoch 2" in messages.text


def test_tensorboard_gets_every_view(sample):
    (folder,) = (sample / "logs").iterdir()
    events = EventAccumulator(str(folder)).Reload()
    expected = {"loss/training", "loss/held_out", "ribes/held_out", "_hparams_/session_start_info"}
    assert expected <= set(events.Tags()["tensors"])
    assert b"| **souvenir** |" in events.Tensors("confusion_matrix")[0].tensor_proto.string_val[0]
    assert "words.tsv" in (folder / "projector_config.pbtxt").read_text()
    words = (folder / "words.tsv").read_text(encoding="utf-8").split()
    assert np.loadtxt(folder / "vectors.tsv").shape == (len(words), 400)


@pytest.mark.parametrize("form", ["text", "binary", "gensim"])
def test_users_own_vectors(tmp_path, form):
    keyed = KeyedVectors(2)
    keyed.add_vectors(["ｶﾅﾀﾞ", "猫"], np.array([[3.0, -4.0], [-6.0, 8.0]]))
    if form == "gensim":
        keyed.save(str(tmp_path / "vectors"))
    else:
        keyed.save_word2vec_format(tmp_path / "vectors", binary=form == "binary")
    embeddings = read_embeddings(tmp_path / "vectors")
    assert embeddings.words == ["カナダ", "猫"]
    np.testing.assert_allclose(embeddings.vectors, [[0.6, -0.8], [-0.6, 0.8]], atol=1e-6)


def test_a_file_that_is_not_vectors(write):
    with pytest.raises(InputError, match="is not word vectors"):
        read_embeddings(write("vectors", "猫が好きです。\n"))


@pytest.mark.parametrize(
    ("ja", "en", "expected"),
    [
        ("東京ステーションホテル", "the Tokyo Station Hotel", "accommodation"),
        ("新大阪駅", "Shin-Osaka Station", "building"),
        ("アパホテル", "APA Hotel", "accommodation"),
        ("北条煕時", "Hirotoki HOJO", "japanese_first_name"),
        ("ケニア", "Kenya", "country"),
        ("松本", "Matsumoto", "japanese_last_name"),
    ],
)
def test_meaning_needs_no_example(ja, en, expected):
    classes = read_classes()
    meaning = Meaning(classes, tiny("paper").embeddings)
    assert classes[meaning.log_odds(ja, en).argmax()].name == expected


def test_a_womans_given_name_gets_its_form():
    assert [guess_form(name) for name in ("山田花子", "太郎", "帽子")] == ["female", "", ""]
