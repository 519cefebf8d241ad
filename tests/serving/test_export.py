import json
import random
import re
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

from classdict_tf.api.running import run
from classdict_tf.classifier.classifier import Classifier, as_tensors
from classdict_tf.classifier.contexts import Context
from classdict_tf.classifier.encoding import ContextEncoder
from classdict_tf.runtime.quiet_tensorflow import tf
from classdict_tf.serving.protocol import SavedModel
from classdict_tf.serving.raw_text import split_context
from classdict_tf.settings import Hosting

EXPORT = Path(__file__).parents[2] / "export"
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
    predicted = classifier.predict([*contexts, Context(*[b"\xff\xfe \xe3"] * 4)])
    expected = predicted["probabilities"]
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
    lines = [b"%s\t%s" % (context.before, context.after) for context in contexts]
    pooled = {"contexts": lines, "name": tokens["name"][:6], "english": tokens["english"][:6]}
    pooled_raw = {"sentences": raw["sentence"], "name": raw["name"], "english": raw["english"]}
    calls += [("pooled", pooled), ("pooled_raw", pooled_raw), ("about", {"rows": ["", ""]})]
    *answers, pooled, pooled_raw, about = run_in_cpp(moved, calls)
    for _, _, example, _, probabilities, _ in (pooled, pooled_raw):
        np.testing.assert_allclose(probabilities, expected[:6], atol=1e-5)
        assert example.tolist() == [0] * 6
    for (classes, confidence, probabilities), rows in zip(answers, (7, 6, 0, 0), strict=True):
        np.testing.assert_allclose(probabilities, expected[:rows], atol=1e-5)
        np.testing.assert_allclose(confidence, predicted["confidence"][:rows], atol=1e-5)
        assert classes.tolist() == [name.decode() for name in predicted["class"][:rows]]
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
    words = len(json.loads((sample / "classifier" / "words.json").read_bytes()))
    assert shapes.count([words + 3, 400]) == 1
    floats = (n for n in nodes if n.op == "Const" and n.attr["dtype"].type == tf.float32)
    assert max(node.attr["value"].ByteSize() for node in floats) < 10_000


def test_the_export_has_warm_up_requests_and_its_identity(sample):
    extra = sample / "serving" / "1" / "assets.extra"
    records = tf.data.TFRecordDataset(str(extra / "tf_serving_warmup_requests"))
    requests = [PredictionLog.FromString(r.numpy()).predict_log.request for r in records]
    assert {request.model_spec.signature_name for request in requests} == {
        "serving_default",
        "raw",
        "pooled",
        "pooled_raw",
    }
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
    table = ContextEncoder("東京 東京都 に ある ガス ガスト ホテル".split(), 150).table
    parts = split_context(table, tf.constant([sentence, "に"]), tf.constant([name, "に"]), 10)
    assert [" ".join(part.numpy()[0].decode().split()) for part in parts] == expected


def test_a_raw_row_does_not_depend_on_its_neighbours():
    chance, table = random.Random(1), ContextEncoder(["ガス", "か", "が"], 150).table
    letters = "かカスA1 \u3099\u309aﾞ\u200b"
    rows = [
        ["".join(chance.choices(letters, k=chance.randrange(most))) for most in (9, 3)]
        for _ in range(40)
    ]
    rows += [["トムか", "トム"], ["\u3099トム", "トム"]]
    split = tf.function(
        lambda *columns: split_context(table, *columns, 10),
        input_signature=[tf.TensorSpec([None], tf.string)] * 2,
    )
    together = np.transpose(split(*as_tensors(rows)))
    assert together.tolist() == [np.ravel(split(*as_tensors([row]))).tolist() for row in rows]
    assert together[-2, 2].decode().strip() == "か"


def test_one_long_raw_row_costs_no_memory_for_each_of_the_others():
    program = """
import resource
from classdict_tf.classifier.encoding import ContextEncoder
from classdict_tf.runtime.quiet_tensorflow import tf
from classdict_tf.serving.raw_text import split_context
table = ContextEncoder(["の"], 150).table
for long in ("の", "の" * 102_000):
    name = tf.constant(["の" * 99 + "ト"] * 1025)
    split_context(table, tf.constant([long] + ["トムだ"] * 1024), name, 10)
    print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, check=True)
    before, after = map(int, done.stdout.split())
    assert after < 1.2 * before  # TensorFlow itself takes some 600 MB.


def test_batching_takes_the_requests_that_serve_does():
    fields = re.findall(r"(\w+) \{ value: (\w+) \}", (EXPORT / "batching.config").read_text())
    config = {name: json.loads(value) for name, value in fields}
    assert config["max_batch_size"] == Hosting().max_batch
    assert config["enable_large_batch_splitting"] is True
    batch = config["max_execution_batch_size"]
    assert batch <= config["max_batch_size"] <= config["max_enqueued_batches"] * batch


def test_the_model_config_parses_as_tf_servings_proto():
    models = text_format.Parse((EXPORT / "models.config").read_text(), ModelServerConfig())
    (config,) = models.model_config_list.config
    assert f"/serving:{config.base_path}:ro" in (EXPORT / "compose.yaml").read_text()
    assert config.name == "classdict"
