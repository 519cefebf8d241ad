import json
import shutil
import subprocess
import sys
from pathlib import Path

import cc_loader
import numpy as np
import pytest
from google.protobuf import text_format
from tensorflow_serving.apis.prediction_log_pb2 import PredictionLog
from tensorflow_serving.config.model_server_config_pb2 import ModelServerConfig

from classdict_tf.classifier.classifier import Classifier
from classdict_tf.classifier.contexts import Context
from classdict_tf.classifier.encoding import Encoder
from classdict_tf.pipeline.running import run
from classdict_tf.quiet_tensorflow import tf
from classdict_tf.serving.protocol import SavedModel
from classdict_tf.serving.raw_text import split_context
from classdict_tf.settings import Network

EXPORT = Path(__file__).parents[1] / "export"
LONG = 3000
# A raw sentence, a name and its English, and the Context that they must give.
CASES = [
    (
        ("ホテルに泊まっています。", "ホテル", "the Hotel"),
        ("", "ホテル", "に 泊まっ て い ます 。", "Hotel"),
    ),
    (("", "", ""), ("", "", "", "")),
    (("ヴォヴォにXYZ", "ヴォヴォ", "Vovo"), ("", "ヴォヴォ", "に XYZ", "Vovo")),
    ((b"\xff\xfe\xe3\x83\x88\xe3\x83\xa0\xe3", "トム", b"\xff"), ("", "トム", "", b"\xff")),
    (("の" * LONG + "トム" + "を" * LONG, "トム", ""), ("の " * LONG, "トム", "を " * LONG, "")),
    (("の" * LONG + "ピザ" + "を" * LONG, "ピザ", ""), ("の " * LONG, "ピザ", "を " * LONG, "")),
]


def as_bytes(text):
    return text.encode() if isinstance(text, str) else text


def graph_of(folder):
    return SavedModel.FromString((folder / "saved_model.pb").read_bytes()).meta_graphs[0]


def run_in_cpp(folder, calls):
    """Each call is a signature and its columns, by input name."""
    signatures, job = graph_of(folder).signature_def, []
    for signature, columns in calls:
        declared = signatures[signature]
        feeds = {
            declared.inputs[k].name: [as_bytes(t).decode("latin-1") for t in v]
            for k, v in columns.items()
        }
        job.append(
            {
                "feeds": feeds,
                "fetches": [declared.outputs[k].name for k in sorted(declared.outputs)],
            }
        )
    given = json.dumps({"folder": str(folder), "calls": job})
    done = subprocess.run(
        [sys.executable, cc_loader.__file__], input=given, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return [
        [np.reshape(values, shape) for shape, values in answer]
        for answer in json.loads(done.stdout)
    ]


@pytest.mark.skipif(not cc_loader.library_path().exists(), reason="needs Linux's TensorFlow wheel")
@pytest.mark.parametrize("model", ["classdict", "paper"])
def test_the_moved_export_matches_keras_in_the_cpp_loader(work, tmp_path, model):
    run(work, ["export"], model=model)
    classifier = Classifier.load(work / "classifier")
    names = [word_class.name for word_class in classifier.classes]
    contexts = [Context(*map(as_bytes, context)) for _, context in CASES]
    expected = classifier.predict([*contexts, Context(*[b"\xff\xfe \xe3"] * 4)])
    moved = Path(shutil.move(max((work / "serving").iterdir()), tmp_path / "moved"))
    shutil.rmtree(work)

    raw = dict(
        zip(
            ("sentence", "name", "english"),
            zip(*(case for case, _ in CASES), strict=True),
            strict=True,
        )
    )
    tokens = dict(
        zip(Context._fields, zip(*contexts, [b"\xff\xfe \xe3"] * 4, strict=True), strict=True)
    )
    calls = [("serving_default", tokens), ("raw", raw)]
    calls += [(signature, dict.fromkeys(columns, [])) for signature, columns in calls]
    *answers, about = run_in_cpp(moved, [*calls, ("about", {"rows": ["", ""]})])
    for (classes, confidence, probabilities), rows in zip(answers, (7, 6, 0, 0), strict=True):
        np.testing.assert_allclose(probabilities, expected[:rows], atol=1e-5)
        np.testing.assert_allclose(confidence, expected[:rows].max(1), atol=1e-5)
        assert classes.tolist() == [names[index] for index in expected[:rows].argmax(1)]
    assert np.abs(expected[4] - expected[5]).max() > 1e-3  # The name stayed in view.
    assert about[0].tolist() == [names] * 2 and about[1].tolist() == [model] * 2


def test_the_graph_has_stock_ops_only_and_the_embeddings_once(sample):
    folder = sample / "serving" / "1"
    graph = graph_of(folder).graph_def
    nodes = [*graph.node, *(node for f in graph.library.function for node in f.node_def)]
    assert all(hasattr(tf.raw_ops, node.op) for node in nodes)
    assert not [node.op for node in nodes if "PyFunc" in node.op or "Xla" in node.op]
    assert not any(
        "_XlaMustCompile" in x.attr and x.attr["_XlaMustCompile"].b
        for x in [*nodes, *graph.library.function]
    )
    shapes = [
        shape for _, shape in tf.train.list_variables(str(folder / "variables" / "variables"))
    ]
    words = len(json.loads((sample / "embeddings" / "words.json").read_bytes()))
    assert shapes.count([words + 3, 400]) == 1
    assert (
        max(node.attr["value"].ByteSize() for node in nodes if node.op == "Const") < words * 400 * 4
    )


def test_the_export_has_warm_up_requests_and_its_identity(sample):
    extra = sample / "serving" / "1" / "assets.extra"
    records = tf.data.TFRecordDataset(str(extra / "tf_serving_warmup_requests"))
    requests = [PredictionLog.FromString(r.numpy()).predict_log.request for r in records]
    assert {request.model_spec.signature_name for request in requests} == {"serving_default", "raw"}
    about = json.loads((extra / "classdict.json").read_bytes())
    assert "unidic-lite (UniDic 2.1.2)" in about["tokenizer"] and len(about["classes"]) == 14


@pytest.mark.parametrize(
    ("sentence", "name", "expected"),
    [
        ("東京都にｶﾞｽﾄが１０ある", "ガスト", ["東京都 に", "ガスト", "が 10 ある"]),
        ("カ\u3099ストとガスト", "ｶﾞｽﾄ", ["", "ガスト", "と ガスト"]),
        ("ガストホテルにある", "ある", ["ガスト ホテル に", "ある", ""]),
        ("ガスコンロ\u200bに　😀", "に", ["ガスコンロ", "に", "😀"]),
        ("東京にある", "京都", ["", "京 都", ""]),
    ],
)
def test_raw_text_is_folded_and_split_into_known_words(sentence, name, expected):
    table = Encoder("東京 東京都 に ある ガス ガスト ホテル".split(), Network()).table
    parts = split_context(table, tf.constant([sentence, "に"]), tf.constant([name, "に"]))
    assert [" ".join(part.numpy()[0].decode().split()) for part in parts] == expected


def test_the_model_config_parses_as_tf_servings_proto():
    models = text_format.Parse((EXPORT / "models.config").read_text(), ModelServerConfig())
    (config,) = models.model_config_list.config
    assert f"/serving:{config.base_path}:ro" in (EXPORT / "compose.yaml").read_text()
    assert config.name == "classdict"
