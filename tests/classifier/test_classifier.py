"""The models and their training, on made-up words. test_name_classes.py has real names."""

import pickle
from contextlib import closing

import numpy as np
import pytest
from gensim.models import KeyedVectors
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from classdict_tf.classifier import unidic
from classdict_tf.classifier.adam import FusedAdam
from classdict_tf.classifier.c_session import NO_OPTIMISING, library_path
from classdict_tf.classifier.calibration import HeldOut, calibrate
from classdict_tf.classifier.classifier import Classifier, as_tensors
from classdict_tf.classifier.contexts import Case, Context
from classdict_tf.classifier.embeddings import Embeddings, read_embeddings
from classdict_tf.classifier.encoding import NEIGHBOUR_FEATURES, ContextEncoder, SentenceEncoder
from classdict_tf.classifier.fitting import balanced_batches
from classdict_tf.classifier.gains import fit_gains
from classdict_tf.classifier.material import Material, TrainingSet
from classdict_tf.classifier.models import Calibration
from classdict_tf.classifier.network import build_network
from classdict_tf.classifier.seeds import NameExample, Seeds
from classdict_tf.classifier.sightings import gather_sightings
from classdict_tf.classifier.spelling import FEATURES, Spelling, is_present, tag_table
from classdict_tf.classifier.storage import StoredGraph
from classdict_tf.classifier.summaries import run_folder
from classdict_tf.classifier.tables import SparseLinear
from classdict_tf.classifier.trainers import trainer_for
from classdict_tf.errors import InputError
from classdict_tf.formats.records import read_classes
from classdict_tf.runtime.quiet_tensorflow import keras, tf
from classdict_tf.settings import Network, Settings, Training
from classdict_tf.text.japanese import tokenize
from classdict_tf.text.sentences import Sentences

WORDS = [f"w{number}" for number in range(30)]
EMBEDDINGS = Embeddings(WORDS, np.random.default_rng(0).normal(size=(30, 16)).astype("f") / 4)
CLASSES = read_classes()[:3]
ENDINGS = "荘園塔"
SEEDS = Seeds(
    [
        NameExample(f"{n}{end}", "", (c,), "", True)
        for n in range(30)
        for c, end in enumerate(ENDINGS)
    ],
    [],
)


def trainer(model, material=Material(SEEDS), **settings):
    settings = Settings().changed(
        {"model": model, "filters": 16, "learning_rate": 0.01, **settings}
    )
    return trainer_for(CLASSES, EMBEDDINGS, settings, 1, lambda: material)


def untrained(model):
    settings = Network(model, filters=16)
    return Classifier(CLASSES, EMBEDDINGS, build_network(EMBEDDINGS.vectors, 3, settings), settings)


def class_numbers(classifier, contexts):
    return classifier.predict(contexts)["probabilities"].argmax(axis=1)


def random_contexts(count, seed=0):
    random = np.random.default_rng(seed)

    def words():
        return " ".join(random.choice([*WORDS[3:], "unknown"], random.integers(0, 7)))

    return [Context(words(), f"name{seed}-{n}", words(), f"N{seed}-{n}") for n in range(count)]


def cued_set(count=600, seed=0):
    """The word after the name gives the class away. Class 0 is four times as common."""
    labels = np.array([0, 0, 0, 0, 1, 2, 0] * count)[:count]
    pairs = zip(random_contexts(count, seed), labels, strict=True)
    contexts = [context._replace(after=f"w{label} {context.after}") for context, label in pairs]
    scores = np.eye(3, dtype=np.float32)[labels] * 0.2 + 0.5
    return TrainingSet(contexts, labels, scores > 0.6, scores, scores)


@pytest.fixture(scope="module", params=["paper", "classdict"])
def trained(request):
    return trainer(request.param, epochs=20).train(cued_set()).classifier


def test_the_papers_model_has_table_3s_settings_and_no_branch():
    network = build_network(np.zeros((5, 400), np.float32), 14)
    trainable = sum(int(np.prod(w.shape)) for w in network.trainable_weights)
    assert trainable == (3 + 4 + 5) * 400 * 128 + 384 + 384 * 14 + 14
    assert [layer.name for layer in network.layers] == ["words", "convolution", "dropout", "output"]
    assert (Training().batch_size, Network().max_length, Network().dropout) == (65, 150, 0.5)


def test_the_convolution_equals_stock_keras():
    classifier = untrained("paper")
    layer = classifier.model.network.get_layer("convolution")
    layer.bias.assign(np.linspace(-1, 1, 48))
    for context in random_contexts(12):
        words = classifier.model.encoder(*as_tensors([context])[:3])
        pooled = []
        for width, kernel, bias in zip(
            (3, 4, 5),
            np.split(np.stack(layer.kernels), [3, 7]),
            np.split(layer.bias.numpy(), 3),
            strict=True,
        ):
            vectors = layer.embedding(tf.pad(words, [[0, 0], [0, max(width - words.shape[1], 0)]]))
            stock = keras.layers.Conv1D(16, width, activation="tanh")
            stock.build(vectors.shape)
            stock.set_weights([kernel.transpose(0, 2, 1), bias])
            pooled.append(np.max(stock(vectors), axis=1))
        np.testing.assert_allclose(layer(words), np.hstack(pooled), atol=1e-5)


def test_the_sparse_gradient_equals_automatic_differentiation():
    classifier = untrained("paper")
    layer = classifier.model.network.get_layer("convolution")
    contexts = [*random_contexts(40), Context("", "", "", ""), Context("w1 " * 9, "w1", "", "")]
    words = classifier.model.encoder(*as_tensors(contexts)[:3])
    random = np.random.default_rng(0)
    upstream = random.normal(size=(42, 48)) * random.integers(2, size=(42, 48))

    def gradient(training):
        with tf.GradientTape() as tape:
            loss = tf.reduce_sum(layer(words, training=training) * upstream)
        return tape.gradient(loss, [kernel.value for kernel in layer.kernels])

    np.testing.assert_allclose(gradient(True), gradient(False), atol=1e-5)


def test_the_fused_adam_takes_the_steps_of_keras():
    gradients = np.random.default_rng(0).normal(size=(9, 4)).astype(np.float32)
    ours, theirs = (keras.Variable(np.ones(4, np.float32)) for _ in range(2))
    for optimizer, weight in ((FusedAdam(0.1), ours), (keras.optimizers.Adam(0.1), theirs)):
        for gradient in gradients:
            optimizer.apply([tf.constant(gradient)], [weight])
    np.testing.assert_allclose(ours, theirs, atol=1e-5)


def test_the_cnn_learns_a_cue_in_the_sentence_from_oracle_labels(trained):
    unseen = cued_set(140, seed=1)
    assert np.mean(class_numbers(trained, unseen.contexts) == unseen.labels) > 0.9
    vectors = trained.model.network.get_layer("convolution").embedding.get_weights()[0]
    assert np.array_equal(vectors[3:], trained.embeddings.vectors)


def test_the_papers_model_learns_from_labels_full_of_ties():
    """The word after the name gives one of 14 classes away. Half of the others tie with that one.

    With one of the tied classes drawn at random as the label, 6 labels in 7 are wrong, and the
    model gets 15% right.
    """
    random, cued = np.random.default_rng(0), np.arange(1680) % 14
    pairs = zip(random_contexts(1680), cued, strict=True)
    contexts = [context._replace(after=f"w{c} {context.after}") for context, c in pairs]
    best = random.random((1400, 14)) < np.where(np.eye(14)[cued[:1400]], 1, 0.5)
    drawn, scores = np.argmax(random.random(best.shape) * best, axis=1), np.where(best, 0.8, 0.7)
    vectors = Embeddings(WORDS, np.eye(30, dtype=np.float32))
    paper = trainer_for(read_classes(), vectors, Settings().changed({"model": "paper"}), 1, None)
    classifier = paper.train(TrainingSet(contexts[:1400], drawn, best, scores, scores)).classifier
    assert np.mean(class_numbers(classifier, contexts[1400:]) == cued[1400:]) > 0.3


def test_a_result_does_not_depend_on_its_batch(trained):
    contexts = [*random_contexts(20), Context("", "", "", ""), Context("w1 " * 400, "w2", "w3", "")]
    alone = np.vstack([trained.predict([context])["probabilities"] for context in contexts])
    np.testing.assert_allclose(trained.predict(contexts)["probabilities"], alone, atol=1e-5)
    assert trained.judge([]) == []


def test_pooling_follows_most_sentences_and_names_the_best_one(trained):
    against, strong = (Context("w9", "", after, "") for after in ("w2 w8", "w1 w8"))
    cases = [Case.of([against, *[strong] * 6]), Case.of([strong])]
    pooled, single = trained.judge(cases)
    assert pooled.word_class == CLASSES[1].name
    assert pooled.example in range(1, 7)  # Any of the six equal sentences.
    assert single.confidence == pytest.approx(trained.predict([strong])["confidence"][0])


def test_a_stored_classifier_gives_the_same_answers(trained, tmp_path):
    trained.save(tmp_path / "stored")
    cases = [Case.of([context]) for context in random_contexts(30)]
    assert Classifier.load(tmp_path / "stored").judge(cases) == trained.judge(cases)


def test_the_stored_graph_gives_the_same_answers_through_the_c_api(trained, tmp_path):
    trained.save(folder := tmp_path / "保存")
    if not library_path():
        pytest.skip("TensorFlow's package has no C library on this platform")
    assert StoredGraph.is_available(folder)
    contexts = [*random_contexts(3000), Context("", "", "", ""), Context("\0", "寺" * 99, "", "é")]
    cases = [Case.of(contexts[n : n + 1 + n % 3]) for n in range(len(contexts))]
    with closing(StoredGraph(folder)) as graph:
        answers, expected = graph.judge(cases), trained.judge(cases)
        assert graph.judge([]) == []
    assert answers == [e._replace(confidence=pytest.approx(e.confidence, 1e-4)) for e in expected]
    config = tf.compat.v1.ConfigProto.FromString(NO_OPTIMISING)
    assert config.graph_options.rewrite_options.disable_meta_optimizer

    (folder / "graph" / "saved_model.pb").write_bytes(b"damaged")
    assert not StoredGraph.is_available(folder)  # It is no longer the graph that this user made.
    with pytest.raises(InputError, match="cannot run it"):
        StoredGraph(folder)


def test_names_with_a_sure_cue_teach_the_contexts_that_classify_the_rest():
    def in_context(name, number, context):
        return context._replace(name=name, after=f"w{number % 3} {context.after}")

    contexts = list(enumerate(random_contexts(600)))
    cued = [in_context(f"x{n}{ENDINGS[n % 3]}", n, context) for n, context in contexts[:500]]
    uncued = [in_context(f"y{n}", n, context) for n, context in contexts[500:]]
    level = np.full((500, 3), 0.5)
    labels = TrainingSet(cued, np.zeros(500, int), level > 0, level, level)
    classifier = trainer("classdict").train(labels).classifier
    assert np.mean(class_numbers(classifier, uncued) == np.arange(500, 600) % 3) > 0.9


def test_a_tokenised_corpus_gives_the_sentences_that_its_text_gives():
    lines = [f"{n}回目の{name}へ。" for n in range(30) for name in ("京都", "東京都", "京都駅")]
    lines += ["タイ人とタイへ行く。", "Hard Rock CafeでAKB48を見た。", "ホテルオークラに泊まる。"]
    names = ["京都", "タイ", "Hard Rock Cafe", "ＡＫＢ４８", "オークラ", "Rock Caf", "奈良"]
    corpus = Sentences.of(map(tokenize, lines * 2))
    found = gather_sightings(names, corpus, ["京都駅"])
    assert found == gather_sightings(names, lines, ["京都駅"])
    assert [seen.count for seen in found] == [30, 1, 1, 1, 1, 0, 0]
    assert gather_sightings(["タイ"], corpus) == found[1:2]


def test_a_corpus_may_have_tokens_that_mecab_would_join():
    corpus = Sentences.of([[*"ありがとうございました", "オークラ", "ホテル", "へ"]])
    assert gather_sightings(["オークラ"], corpus)[0].count == 1


def test_a_long_sentence_is_read_around_its_name():
    contexts = [Context("w0 " * 9, "w1", "w2 " * 9, ""), Context("w0 " * 9, "w1", "w2", "")]
    words = SentenceEncoder(WORDS, 5)(*as_tensors(contexts)[:3]) - 3
    assert words.numpy().tolist() == [[0, 0, 1, 2, 2], [0, 0, 0, 1, 2]]


def test_batches_are_balanced():
    labels = np.array([0] * 90 + [2] * 9 + [5])
    for batch in balanced_batches(np.eye(6, dtype=bool)[labels], 20, 65, np.random.default_rng(0)):
        assert sorted(np.bincount(labels[batch])[[0, 2, 5]]) == [21, 22, 22]


def test_neighbours_are_the_nearest_words_in_their_places():
    def keys(before, after):
        return ContextEncoder(WORDS, 150)(*as_tensors([(before, after)] * 2))[1].numpy()[1]

    same = keys("w1 w2 w3", "w4 w5 w6 w7")
    assert np.array_equal(keys("w9 " * 30 + "w1 w2 w3", "w4 w5 w6 w7 w9"), same)
    assert (keys("w1 w2 w9", "w4 w5 w6 w7") != same).tolist() == [
        -1 in places for places in NEIGHBOUR_FEATURES
    ]
    assert len({*same, *keys("", "")}) == 2 * len(NEIGHBOUR_FEATURES)


@pytest.mark.parametrize(
    ("gain", "worth", "count", "moves"),
    [
        (0.04, 0, 4000, True),
        (0, 0, 4000, False),  # It does not pay.
        (0.02, 0.04, 4000, False),  # The right class pays better.
        (0.2, 0, 336, False),  # As on day one.
    ],
)
def test_when_a_name_may_leave_its_likeliest_class(gain, worth, count, moves):
    random = np.random.default_rng(0)
    neighbour, meant = random.integers(2, size=(2, count))
    rewards = gain * np.eye(2)[neighbour] + worth * np.eye(2)[meant]
    rewards += random.normal(0, 0.07, (count, 2))
    odds = np.log(np.where(np.eye(2)[meant], 0.7, 0.3)).astype(np.float32)
    linear = fit_gains(neighbour[:, None], rewards, odds, np.arange(count))
    chosen = np.argmax(odds + SparseLinear(linear, "gains")(neighbour[:, None]), axis=1)
    assert np.array_equal(chosen, neighbour if moves else meant)


def test_calibration_finds_the_weights_that_made_the_labels():
    random = np.random.default_rng(0)
    cases = []
    for count in random.integers(1, 9, 3000):
        name, sentences = random.normal(0, 2, 3), random.normal(0, 2, (count, 3))
        odds = np.exp(0.5 * name + 0.8 * sentences.mean(axis=0) * count**0.3)
        cases.append(HeldOut(name, sentences, random.multinomial(1, odds / odds.sum())))
    assert calibrate(cases, Calibration()) == pytest.approx((0.5, 0.8, 0.3), abs=0.08)


def test_unidics_tags_are_read_as_mecab_gives_them():
    codes = unidic.noun_codes()
    likeliest = {
        word: codes[word] >> unidic.LIKELIEST for word in ("鈴木", "カナダ", "ジョン", "机")
    }
    assert list(likeliest.values()) == [
        unidic.SURNAME,
        unidic.COUNTRY,
        unidic.FOREIGN_NAME,
        unidic.COMMON_NOUN,
    ]
    assert codes["松本"] & unidic.SURNAME and codes["松本"] & unidic.PLACE and "食べる" not in codes


def features_in(group, names):
    keys = Spelling(tag_table())(*as_tensors([(name, "") for name in names])).numpy()
    return keys[:, [feature.group == group for feature in FEATURES]]


def test_names_share_features_by_the_kind_of_their_longest_cue():
    names = ["青葉若葉旅館", "青葉若葉民宿", "青葉若葉会館", "青葉若葉"]
    inn, guesthouse, hall, plain = features_in("cue", names)
    assert np.array_equal(inn, guesthouse) and is_present(inn).all()
    assert not set(inn) & set(hall) and not is_present(plain).any()


def test_names_share_features_by_their_types_in_the_gazetteer():
    names = ["ワイモバイル", "アコム", "ベロオリゾンテ", "ポルテナ"]
    company, other_company, town, unknown = features_in("types", names)
    assert np.array_equal(company, other_company) and not np.array_equal(company, town)
    assert is_present(town).any() and not is_present(unknown).any()


def test_a_names_features_ignore_its_spaces_asides_and_article():
    rows = [("法雲寺", "Houn Temple"), ("法雲 寺 ( 上郡 町 )", "the Houn Temple"), ("", "")]
    rows += [(b"\x80\xe3", b"\xff"), ("寺" * 9000, "a" * 9000)]
    plain, dressed, empty, broken, long = Spelling(tag_table())(*as_tensors(rows)).numpy()
    assert np.array_equal(plain, dressed) and np.array_equal(empty, broken)
    assert not is_present(empty).any() and len(long) == len(FEATURES)


@pytest.mark.parametrize("others", [0, 3000])
def test_a_word_with_no_vector_lies_near_those_that_share_its_kanji(others):
    words = ["宿泊", "食事", "電車", *map(str, range(others))]
    vectors = np.eye(len(words), 200, dtype=np.float32)
    wider = Embeddings(words, vectors).with_words(["泊まる", "食べ", "宿泊"])
    assert wider.words[len(words) :] == ["泊まる", "食べ"]
    assert np.array_equal(wider.vectors[: len(words)], vectors) == bool(others)
    assert (wider.vectors[-2:] @ wider.vectors[:3].T).argmax(axis=1).tolist() == [0, 1]


def test_an_interrupted_training_resumes_to_the_same_weights(tmp_path, messages):
    def interrupt(epoch, _):
        if epoch == 1:
            raise KeyboardInterrupt

    def train(name, *callbacks):
        trained = own.train(cued_set(), callbacks, tmp_path / name)
        return trained.classifier.model.network.get_weights()

    own = trainer("classdict", epochs=4)
    undisturbed = train("first")
    with pytest.raises(KeyboardInterrupt):
        train("second", keras.callbacks.LambdaCallback(on_epoch_end=interrupt))
    assert all(map(np.array_equal, train("second"), undisturbed))
    assert "resuming after epoch 2" in messages.text


def test_tensorboard_runs_are_named_by_what_differs(tmp_path):
    inputs, wide = {"label": "a", "reviews": "b"}, {"model": "paper", "windows": (2, 3), "seed": 4}
    runs = [({}, {}), (wide, {}), ({}, {"reviews": "c"}), ({}, {"reviews": "c"})]
    names = [run_folder(tmp_path, Settings().changed(s), inputs | new).name for s, new in runs]
    assert names == ["classdict", "paper,windows=2-3,seed=4", *["classdict,run=2,new=reviews"] * 2]


def test_tensorboard_gets_every_view(sample):
    folder = sample / "logs" / "classdict"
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
    path = tmp_path / ("vectors.kv" if form == "gensim" else "vectors")
    if form == "gensim":
        keyed.save(str(path))
    else:
        keyed.save_word2vec_format(path, binary=form == "binary")
    embeddings = read_embeddings(path)
    assert embeddings.words == ["カナダ", "猫"]
    np.testing.assert_allclose(embeddings.vectors, [[0.6, -0.8], [-0.6, 0.8]], atol=1e-6)


def test_a_file_that_is_not_vectors(write):
    with pytest.raises(InputError, match="is not word vectors"):
        read_embeddings(write("vectors", "猫が好きです。\n"))


@pytest.mark.parametrize("name", ["vectors.txt", "vectors.bin", "vectors", "v.kv.txt"])
@pytest.mark.parametrize("protocol", [0, 4])
def test_no_file_is_unpickled_on_a_guess(write, tmp_path, name, protocol):
    class Marker:
        def __reduce__(self):
            return open, (str(tmp_path / "unpickled"), "w")

    with pytest.raises(InputError, match="is a pickle" if protocol else "is not word vectors"):
        read_embeddings(write(name, pickle.dumps(Marker(), protocol)))
    assert not (tmp_path / "unpickled").exists()
