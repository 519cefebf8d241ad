"""TF Serving's contract, on `serve` and on `tensorflow_model_server` when it is on PATH."""

import gc
import re
import shutil
import signal
import socket
import subprocess
import sys
import time
import weakref
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import grpc
import pytest
from google.protobuf.descriptor_pool import DescriptorPool
from grpc import StatusCode
from grpc_reflection.v1alpha.proto_reflection_descriptor_database import (
    ProtoReflectionDescriptorDatabase,
)
from tensorflow_serving.apis import (
    get_model_metadata_pb2,
    get_model_status_pb2,
    model_service_pb2_grpc,
    predict_pb2,
    prediction_service_pb2_grpc,
)

from classdict_tf.api.dictionaries import build_dictionary
from classdict_tf.classifier.contexts import Case, Context
from classdict_tf.errors import InputError, ServerError
from classdict_tf.formats.records import read_names
from classdict_tf.formats.tables import read_table
from classdict_tf.runtime.quiet_tensorflow import tf
from classdict_tf.serving.client import Client
from classdict_tf.serving.server import Server
from classdict_tf.serving.versions import Servable
from classdict_tf.settings import Connection, Hosting
from classdict_tf.text.matching import locate

RAW = {
    "sentence": ["ポルトガルへのビザが必要ですか。"],
    "name": ["ポルトガル"],
    "english": ["Portugal"],
}
CONTEXT = Context("", "ポルトガル", "へ の ビザ が 必要 です か 。", "Portugal")
ANY_PORT = Hosting(port=0, poll_seconds=0.05)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def eventually(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@pytest.fixture(scope="module", params=["serve", "tensorflow_model_server"])
def address(request, sample):
    if request.param == "serve":
        with Server(sample / "serving", ANY_PORT) as server:
            yield server.address
        return
    if not shutil.which(request.param):
        pytest.skip(f"{request.param} is not on PATH")
    port = free_port()
    flags = [f"--port={port}", "--model_name=classdict", f"--model_base_path={sample}/serving"]
    with subprocess.Popen([request.param, *flags]) as process:
        try:
            grpc.channel_ready_future(grpc.insecure_channel(f"127.0.0.1:{port}")).result(120)
            yield f"127.0.0.1:{port}"
        finally:
            process.terminate()


def predict(address, inputs=RAW, output_filter=(), **spec):
    spec = {"name": "classdict", "signature_name": "raw", **spec}
    request = predict_pb2.PredictRequest(model_spec=spec, output_filter=output_filter)
    for name, values in inputs.items():
        request.inputs[name].CopyFrom(tf.make_tensor_proto(values))
    with grpc.insecure_channel(address) as channel:
        return prediction_service_pb2_grpc.PredictionServiceStub(channel).Predict(request, 30)


def statuses(address):
    request = get_model_status_pb2.GetModelStatusRequest(model_spec={"name": "classdict"})
    with grpc.insecure_channel(address) as channel:
        response = model_service_pb2_grpc.ModelServiceStub(channel).GetModelStatus(request, 30)
    name = get_model_status_pb2.ModelVersionStatus.State.Name
    return {
        s.version: (name(s.state), bool(s.status.error_code)) for s in response.model_version_status
    }


def test_predict_metadata_and_status_from_the_stubs_alone(address):
    response = predict(address)
    assert response.outputs["class"].string_val == [b"country"]
    assert len(response.outputs["probabilities"].float_val) == 14
    assert response.model_spec.version.value == 1
    assert list(predict(address, output_filter=["confidence"]).outputs) == ["confidence"]
    assert statuses(address) == {1: ("AVAILABLE", False)}

    request = get_model_metadata_pb2.GetModelMetadataRequest(
        model_spec={"name": "classdict"}, metadata_field=["signature_def"]
    )
    with grpc.insecure_channel(address) as channel:
        metadata = prediction_service_pb2_grpc.PredictionServiceStub(channel).GetModelMetadata(
            request, 30
        )
    signatures = get_model_metadata_pb2.SignatureDefMap()
    metadata.metadata["signature_def"].Unpack(signatures)
    assert set(signatures.signature_def["raw"].inputs) == set(RAW)


@pytest.mark.parametrize(
    ("change", "code"),
    [
        ({"name": "other"}, StatusCode.NOT_FOUND),
        ({"version": {"value": 7}}, StatusCode.NOT_FOUND),
        ({"version_label": "stable"}, StatusCode.INVALID_ARGUMENT),
        ({"signature_name": "other"}, StatusCode.FAILED_PRECONDITION),
        ({"output_filter": ["other"]}, StatusCode.INVALID_ARGUMENT),
        ({"inputs": {"sentence": ["a"]}}, StatusCode.INVALID_ARGUMENT),
        ({"inputs": {**RAW, "extra": ["a"]}}, StatusCode.INVALID_ARGUMENT),
        ({"inputs": {**RAW, "name": [1]}}, StatusCode.INVALID_ARGUMENT),
        ({"inputs": {**RAW, "name": ["a", "b", "c"]}}, StatusCode.INVALID_ARGUMENT),
    ],
)
def test_status_codes(address, change, code):
    with pytest.raises(grpc.RpcError) as error:
        predict(address, **change)
    assert error.value.code() is code


def test_the_client_batches_under_the_message_limit(address):
    with Client(Connection(address)) as client:
        big = CONTEXT._replace(after=CONTEXT.after + " " * 1_500_000)
        predictions = client.classify([CONTEXT] * 600 + [big] * 4)
        assert [p.word_class for p in predictions] == ["country"] * 604
        (raw,) = client.classify_raw([[values[0] for values in RAW.values()]])
        assert client.about().classes[raw.probabilities.argmax()] == raw.word_class == "country"
        with pytest.raises(ServerError, match="serves the model classdict, not paper"):
            client.checked_judge(client.about().classes, "paper")


def test_a_dictionary_through_a_server_equals_the_local_one(address, work, tmp_path):
    served = build_dictionary(
        work, output=tmp_path / "d.tsv", reclassify=True, connection=Connection(address)
    ).path
    for theirs, own in zip(read_names(served), read_names(work / "dictionary.tsv"), strict=True):
        assert own.columns.items() <= theirs.columns.items()


def test_given_the_same_sentences_the_served_class_is_the_dictionarys(address, work, write):
    table = read_table(Path(__file__).parents[2] / "benchmarks" / "travel.tsv", ["ja"])
    rows = [(c["ja"], c["name_ja"], c["name_en"]) for _, c in table]
    rows += [(f"昨日{ja}の話をしました。", ja, en) for _, ja, en in rows[::3]]
    listed = dict.fromkeys(f"{ja}\t{en}\n" for _, ja, en in rows)
    names = write("names.tsv", "".join(["ja\ten\n", *listed]))
    text = write("text", "".join(f"{sentence}\n" for sentence, _, _ in rows))
    entries = build_dictionary(work, names, work.parent / "d.tsv", text).merged.rows
    own = [[row[0] for row in rows if row[1] == entry.ja] for entry in entries]
    assert [int(entry.columns["sentences"]) for entry in entries] == list(map(len, own))
    contexts = [
        [Context.of(sentence, locate(entry.ja, sentence), entry.en) for sentence in sentences]
        for entry, sentences in zip(entries, own, strict=True)
    ]
    with Client(Connection(address)) as client:
        pooled = client.judge([Case.of(group) for group in contexts])
        single = client.classify([group[0] for group in contexts])
        texts = [("\n".join(s), e.ja, e.en) for e, s in zip(entries, own, strict=True)]
        pooled_raw, raw = client.judge_raw(texts), client.classify_raw(rows[: len(entries)])
    for entry, group, answer, one in zip(entries, contexts, pooled, single, strict=True):
        served = answer if group[1:] else one
        assert served.word_class == answer.word_class == entry.columns["class"]
        assert served.confidence == pytest.approx(float(entry.columns["confidence"]), abs=0.001)
    for ours, theirs in ((pooled, pooled_raw), (single, raw)):
        agreeing = sum(a.word_class == b.word_class for a, b in zip(ours, theirs, strict=True))
        assert agreeing >= 0.97 * len(entries)


def test_the_example_client(address):
    example = Path(__file__).parents[2] / "export" / "client_example.py"
    command = [sys.executable, example, address, *(values[0] for values in RAW.values())]
    assert subprocess.run(command, capture_output=True, text=True).stdout.startswith("country ")


def test_versions_change_under_load(work):
    base = work / "serving"

    def publish(version, damage=None):
        shutil.copytree(base / "1", base / "next")
        if damage:
            (base / "next" / damage).write_bytes(b"damaged")
        (base / "next").rename(base / str(version))

    with Server(base, ANY_PORT) as server, ThreadPoolExecutor(2) as pool:
        done = []

        def ask():
            while not done:
                assert predict(server.address).outputs["class"].string_val == [b"country"]

        clients = [pool.submit(ask) for _ in range(2)]
        try:
            publish(2)
            eventually(lambda: predict(server.address).model_spec.version.value == 2)
            publish(3, "variables/variables.data-00000-of-00001")
            eventually(lambda: 3 in statuses(server.address))
            assert statuses(server.address) == {
                1: ("END", False),
                2: ("AVAILABLE", False),
                3: ("END", True),
            }
            shutil.rmtree(base / "2")
            eventually(lambda: predict(server.address).model_spec.version.value == 1)
        finally:
            done.append(True)
        assert [client.result() for client in clients] == [None, None]


def test_serve_describes_itself_for_grpcurl(sample):
    with (
        Server(sample / "serving", ANY_PORT) as server,
        grpc.insecure_channel(server.address) as channel,
    ):
        pool = DescriptorPool(ProtoReflectionDescriptorDatabase(channel))
        assert (
            "Predict"
            in pool.FindServiceByName("tensorflow.serving.PredictionService").methods_by_name
        )


def test_retiring_a_version_while_a_graph_is_built_leaves_that_graph_alone(sample):
    """The garbage collector may do so in the middle of tf.saved_model.load."""
    cycle = [Servable(1, sample / "serving" / "1")]
    cycle.append(cycle)
    retired = weakref.ref(cycle[0])
    with tf.Graph().as_default() as graph:
        del cycle
        gc.collect()
    assert retired() is None and not graph.get_operations()


def test_limits_and_faults_at_the_start(sample, tmp_path):
    with pytest.raises(InputError, match="holds no numbered version"):
        Server(tmp_path, ANY_PORT)
    with Server(sample / "serving", Hosting(port=0, max_request_mb=1, max_batch=2)) as server:
        assert server.address.startswith("127.0.0.1:")
        for inputs, code in [
            ({**RAW, "sentence": ["a" * 2_000_000]}, StatusCode.RESOURCE_EXHAUSTED),
            ({name: values * 3 for name, values in RAW.items()}, StatusCode.INVALID_ARGUMENT),
        ]:
            with pytest.raises(grpc.RpcError) as error:
                predict(server.address, inputs)
            assert error.value.code() is code
        with pytest.raises(ServerError, match="cannot listen"):
            Server(sample / "serving", Hosting(port=int(server.address.split(":")[1])))


@contextmanager
def mock_server(answer, credentials=None):
    class Mock(prediction_service_pb2_grpc.PredictionServiceServicer):
        def Predict(self, request, context):
            requests.append(request)
            answer(context)

    requests, server = [], grpc.server(ThreadPoolExecutor(2))
    prediction_service_pb2_grpc.add_PredictionServiceServicer_to_server(Mock(), server)
    listen = server.add_secure_port if credentials else server.add_insecure_port
    port = listen("127.0.0.1:0", *[credentials] * bool(credentials))
    server.start()
    try:
        yield f"127.0.0.1:{port}", requests
    finally:
        server.stop(0).wait()


@pytest.mark.parametrize(
    ("code", "tries"), [(StatusCode.UNAVAILABLE, 3), (StatusCode.NOT_FOUND, 1)]
)
def test_only_an_unavailable_server_is_asked_again(code, tries):
    with mock_server(lambda context: context.abort(code, "no")) as (address, requests):
        connection = Connection(address, model_label="stable", retries=2)
        with Client(connection) as client, pytest.raises(ServerError, match=f"{code.name}: no; "):
            client.about()
    assert [request.model_spec.version_label for request in requests] == ["stable"] * tries


def test_a_slow_server_meets_the_deadline():
    with (
        mock_server(lambda _: time.sleep(1)) as (address, _),
        Client(Connection(address, deadline=0.2)) as client,
        pytest.raises(ServerError, match="DEADLINE_EXCEEDED.*--deadline"),
    ):
        client.about()


@pytest.mark.skipif(not shutil.which("openssl"), reason="openssl makes the certificate")
def test_tls(tmp_path):
    command = (
        "openssl req -x509 -newkey rsa:2048 -nodes -keyout key -out cert -subj /CN=test -addext"
    )
    subprocess.run(
        [*command.split(), "subjectAltName=IP:127.0.0.1"],
        cwd=tmp_path,
        check=True,
        capture_output=True,
    )
    credentials = grpc.ssl_server_credentials(
        [[(tmp_path / name).read_bytes() for name in ("key", "cert")]]
    )
    with mock_server(lambda context: context.abort(StatusCode.ABORTED, "reached"), credentials) as (
        address,
        _,
    ):
        for options, message in [
            ({"tls_ca": str(tmp_path / "cert")}, "reached"),
            ({"tls": True}, "UNAVAILABLE"),
        ]:
            with (
                Client(Connection(address, retries=0, **options)) as client,
                pytest.raises(ServerError, match=message),
            ):
                client.about()


def test_the_serve_and_predict_commands(sample):
    command = [
        sys.executable,
        "-m",
        "classdict_tf",
        "serve",
        f"--model_base_path={sample}/serving",
        "--port=0",
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            server = f"--server={process.stdout.readline().strip()}"
            good = "\t".join(values[0] for values in RAW.values()).encode()
            bad = [b"\xff" + good, b"a" * 100_001 + good, b"a sentence\tnot in it"]
            command = [*command[:3], "predict", server]
            lines = b"\n".join([good, b"", *bad, good])
            done = subprocess.run(command, input=lines, capture_output=True)
            classes = [line.split(b"\t")[0] for line in done.stdout.splitlines()]
            assert (classes, done.returncode) == ([b"country", *[b""] * 4, b"country"], 1)
            assert re.findall(rb"line (\d)", done.stderr) == [b"3", b"4", b"5"]
        finally:
            process.send_signal(signal.SIGTERM)
    assert process.returncode == 0
