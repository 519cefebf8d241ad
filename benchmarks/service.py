"""The translation service on loopback: throughput, latency, fairness, glossaries, and faults.

    service.py --work_dir=WORK --model=CTRANSLATE2_FOLDER --text=lines.ja --part=speed
    service.py --work_dir=WORK --command='python translate.py --lines' --part=faults
    service.py --work_dir=WORK --model=CTRANSLATE2_FOLDER --text=lines.ja --part=fairness
    service.py --work_dir=WORK --model=CTRANSLATE2_FOLDER --part=glossaries
    service.py --command='python translate.py' --text=lines.ja --part=checks

The rival is a plain server that translates one request at a time, with the same model kept loaded.
"""

import http.client
import itertools
import json
import os
import random
import re
import shlex
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

from absl import app, flags

WORK_DIR = flags.DEFINE_string("work_dir", None, "After `classdict run`.")
MODEL = flags.DEFINE_string("model", None, "A CTranslate2 folder.")
COMMAND = flags.DEFINE_string("command", None, "The same engine as a command that flushes.")
TEXT = flags.DEFINE_string("text", None, "Japanese lines with no name.")
PART = flags.DEFINE_enum(
    "part",
    "speed",
    ["speed", "faults", "fairness", "glossaries", "checks", "plain"],
    "plain is the rival.",
)
LOADS = flags.DEFINE_multi_enum(
    "load",
    ["text", "names"],
    ["text", "names"],
    "A large request: --text, or one sentence of names.",
)
GLOSSARIES = flags.DEFINE_integer("glossaries", 100, "How many, each of 5,000 entries.")
CLIENTS, SECONDS, FAIRNESS_SECONDS = 16, 60, 60
SHORT_LINES = ["こんにちは。", "五十嵐さんの部屋はどこですか。"]
MAX_REQUEST_BYTES = 128 << 10
NAMES = ["五十嵐", "東海林", "小鳥遊", "勅使河原"]


def plain_server():
    import ctranslate2
    import sentencepiece

    source, target = (
        sentencepiece.SentencePieceProcessor(model_file=f"{MODEL.value}/{side}.spm")
        for side in ("source", "target")
    )
    model = ctranslate2.Translator(MODEL.value, intra_threads=int(os.environ["RIVAL_THREADS"]))

    class Handler(BaseHTTPRequestHandler):
        disable_nagle_algorithm = True

        def do_POST(self):
            lines = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["text"]
            results = model.translate_batch([source.encode(x, out_type=str) for x in lines])
            texts = [{"text": target.decode(result.hypotheses[0])} for result in results]
            self.send_response(200)
            self.end_headers()
            self.wfile.write(json.dumps({"translations": texts}).encode())

        def log_message(self, *_):
            pass

    HTTPServer.request_queue_size = 128
    server = HTTPServer(("127.0.0.1", 0), Handler)
    print(f"http://127.0.0.1:{server.server_port}", flush=True)
    server.serve_forever()


@contextmanager
def started(*command, **environment):
    with subprocess.Popen(
        [sys.executable, *command], stdout=subprocess.PIPE, text=True, env=os.environ | environment
    ) as process:
        try:
            yield process, process.stdout.readline().strip().removeprefix("http://")
        finally:
            process.terminate()


def service(*extra):
    work = f"--work_dir={WORK_DIR.value}"
    return started("-m", "classdict_tf", "serve_translation", work, "--port=0", *extra)


def request_body(text):
    return json.dumps({"text": [text], "target_lang": "EN"}, ensure_ascii=False).encode()


def client(address, lines, seconds):
    """Each line with its answer or status, and the times at which it was sent and answered."""
    records, deadline = [], time.monotonic() + seconds
    with closing(http.client.HTTPConnection(address, timeout=600)) as connection:
        for line in itertools.takewhile(lambda _: time.monotonic() < deadline, lines):
            body, sent = request_body(line), time.monotonic()
            connection.request("POST", "/v2/translate", body, {"Content-Type": "application/json"})
            response = connection.getresponse()
            answer = json.loads(response.read())
            text = answer["translations"][0]["text"] if response.status == 200 else response.status
            records.append((line, text, sent, time.monotonic()))
    return records


def throughput(address, lines, seconds=8):
    with ThreadPoolExecutor(CLIENTS) as pool:
        shares = (itertools.cycle(lines[number::CLIENTS]) for number in range(CLIENTS))
        parts = list(pool.map(lambda share: client(address, share, seconds), shares))
    return sum(isinstance(text, str) for part in parts for _, text, _, _ in part) / seconds


def write_dictionary(path, version):
    rows = (f"{ja},Name{'ABCD'[n]}v{version},japanese_last_name\n" for n, ja in enumerate(NAMES))
    path.write_text("ja,en,class\n" + "".join(rows), encoding="utf-8")


def speed(dictionary):
    lines, rates = Path(TEXT.value).read_text(encoding="utf-8").splitlines(), {}
    for threads in ("1", "2"):
        flags = "--part=plain", f"--model={MODEL.value}"
        with started(__file__, *flags, RIVAL_THREADS=threads) as (_, address):
            rates[threads] = throughput(address, lines)
    with service(f"--ctranslate2_model={MODEL.value}", f"--dictionary={dictionary}") as (
        _,
        address,
    ):
        ours, plain = throughput(address, lines), max(rates.values())
        print(f"{ours:.0f} requests a second; the plain server {rates}: {ours / plain:.2f} times")
        endings = ["さんは医者です。", "さんに電話してください。", "さんの部屋はどこですか。"]
        records = client(address, itertools.cycle(n + e for n in NAMES for e in endings), 4)
        times = [1000 * (end - start) for _, _, start, end in records]
        print(f"one sentence with a name: median {statistics.median(times):.1f} ms")


def megabytes(process, field="VmRSS"):
    status = Path(f"/proc/{process.pid}/status").read_text()
    return int(re.search(rf"{field}:\s*(\d+)", status)[1]) >> 10


def faults(dictionary):
    """Each request has a name and a code of its own, so a stale or mixed-up answer shows."""

    def lines(chance):
        while True:
            yield f"{chance.choice(NAMES)}さんの番号はR-{chance.randrange(10**9)}です。"

    engine = f"--translate_command={COMMAND.value}", f"--dictionary={dictionary}"
    with service(*engine) as (process, address), ThreadPoolExecutor(CLIENTS) as pool:
        jobs = [
            pool.submit(client, address, lines(random.Random(n)), SECONDS) for n in range(CLIENTS)
        ]
        written, memory = [0.0], []
        for step in range(12):
            time.sleep(SECONDS / 13)
            memory.append(megabytes(process))
            if step == 4:
                dictionary.write_text("ja,en,class\n五十嵐,Broken,no such class\n", "utf-8")
            elif step == 8:
                tasks = Path(f"/proc/{process.pid}/task").glob("*/children")
                (child,) = (pid for task in tasks for pid in task.read_text().split())
                os.kill(int(child), signal.SIGKILL)
            else:
                written.append(time.monotonic())
                write_dictionary(dictionary, len(written) - 1)
        records = [record for job in jobs for record in job.result()]
    outcomes, delay = Counter(), 0.0
    for line, text, sent, _ in records:
        name = re.search(r"Name(\w)v(\d+)", str(text))
        own = name and NAMES["ABCD".index(name[1])] in line and re.search(r"R-\d+", line)[0] in text
        outcomes["right" if own else text if isinstance(text, int) else "wrong"] += 1
        if own and int(name[2]) + 1 < len(written):
            delay = max(delay, sent - written[int(name[2]) + 1])
    print(f"{dict(outcomes)}; an edit took at most {delay:.1f} s to apply; MB in use: {memory}")


def metrics(address, pattern):
    with closing(http.client.HTTPConnection(address, timeout=60)) as connection:
        connection.request("GET", "/metrics")
        lines = connection.getresponse().read().decode().splitlines()
    return [line for line in lines if re.match(pattern, line) and "_created" not in line]


def largest(pieces, separator):
    """The longest text of these pieces that a request may hold."""
    sizes = itertools.accumulate(
        len(json.dumps(p + separator, ensure_ascii=False).encode()) - 2 for p in pieces
    )
    room = MAX_REQUEST_BYTES - len(request_body(""))
    return separator.join(piece for piece, size in zip(pieces, sizes, strict=True) if size <= room)


def fairness(dictionary):
    """A short request, again and again, beside two clients who send the largest requests."""
    lines = Path(TEXT.value).read_text(encoding="utf-8").splitlines()
    chance = random.Random(1)
    names = [chance.choice(NAMES) + chance.choice(["さん", "様", "先生"]) for _ in range(20_000)]
    loads = {
        "text": [largest(lines, "\n"), largest(lines[::-1], "\n")],
        "names": [largest(names, "と"), largest(names[::-1], "、")],
    }
    engine = (
        f"--ctranslate2_model={MODEL.value}"
        if MODEL.value
        else f"--translate_command={COMMAND.value}"
    )
    for load in LOADS.value:
        texts = loads[load]
        with (
            ThreadPoolExecutor(2) as pool,
            service(engine, f"--dictionary={dictionary}") as (process, address),
        ):
            client(address, SHORT_LINES, FAIRNESS_SECONDS)  # The first requests load tables.
            for text in texts:
                pool.submit(client, address, itertools.repeat(text), FAIRNESS_SECONDS)
            records = client(address, itertools.cycle(SHORT_LINES), FAIRNESS_SECONDS)
            counts = metrics(address, "classdict_(waiting|engine_calls|requests)_")
            process.kill()  # The large requests may take minutes.
        times = sorted(end - start for _, _, start, end in records)
        median, slow = statistics.median(times), times[len(times) * 99 // 100]
        errors = sum(isinstance(text, int) for _, text, _, _ in records)
        print(
            f"beside {load}: {len(times)} short requests, {errors} errors; median "
            f"{median:.3f} s, 99th percentile {slow:.3f} s; "
            f"at the end: {counts}"
        )


def post(address, path, **values):
    with closing(http.client.HTTPConnection(address, timeout=600)) as connection:
        connection.request("POST", path, json.dumps(values), {"Content-Type": "application/json"})
        return json.loads(connection.getresponse().read())


def glossaries(dictionary):
    """Made-up names. Each glossary also has one name that they all share, with its own English."""
    chance, ids = random.Random(1), []

    def entry():
        name = "".join(
            chance.choices("アカサタナハマヤラワキシチニミリクスツヌムルコソトノモロ", k=6)
        )
        ending = chance.choice(["", "ホテル", "商店", "温泉", "株式会社"])
        return name + ending, "".join(chance.choices("aeiouklmnrst", k=14)).title()

    stored = f"--glossary_file={dictionary.with_name('glossaries')}"
    with service(f"--ctranslate2_model={MODEL.value}", stored) as (process, address):
        started = time.monotonic()
        for number in range(GLOSSARIES.value):
            pairs = dict(entry() for _ in range(4999)) | {"雪見堂": f"Yukimido{number}x"}
            entries = "\n".join(map("\t".join, pairs.items()))
            given = {"name": "a", "source_lang": "ja", "target_lang": "en", "entries": entries}
            ids.append(post(address, "/v2/glossaries", **given)["glossary_id"])
        print(f"{(time.monotonic() - started) / len(ids):.2f} s to make a glossary")
        for use in ("first", "second"):
            started, right, before = time.monotonic(), 0, megabytes(process)
            for number, id in enumerate(ids):
                asked = {"text": ["雪見堂はどこですか。"], "target_lang": "EN", "glossary_id": id}
                (answer,) = post(address, "/v2/translate", **asked)["translations"]
                right += f"Yukimido{number}x" in answer["text"]
            each = 1000 * (time.monotonic() - started) / len(ids)
            print(
                f"{use} use: {right} right, {each:.0f} ms each, {before} to {megabytes(process)} MB"
            )
        print(
            f"at most {megabytes(process, 'VmHWM')} MB;",
            *metrics(address, "classdict_gloss|process_cpu"),
        )


def checks(_):
    """What matching a command's answers to their lines costs, against the bare command."""
    from classdict_tf.engines.command import CommandEngine
    from classdict_tf.settings import Command
    from classdict_tf.translation.engine import Source

    def cpu():
        return sum(os.times()[:4])

    lines = list(dict.fromkeys(Path(TEXT.value).read_text(encoding="utf-8").splitlines()))
    started, text = cpu(), "".join(f"{line}\n" for line in lines)
    subprocess.run(shlex.split(COMMAND.value), input=text.encode(), capture_output=True, check=True)
    bare, started = cpu() - started, cpu()
    with closing(CommandEngine(Command(COMMAND.value))) as engine:
        engine.translate(list(map(Source, lines)))
    print(
        f"{engine.sentences_sent / len(lines):.3f} times the lines, "
        f"{engine.characters_sent / len(''.join(lines)):.3f} times the characters, "
        f"{(cpu() - started) / bare:.2f} times the CPU time"
    )


def main(_):
    if PART.value == "plain":
        plain_server()
    with tempfile.TemporaryDirectory() as folder:
        write_dictionary(dictionary := Path(folder, "dictionary.csv"), 0)
        parts = {part.__name__: part for part in (speed, faults, fairness, glossaries, checks)}
        parts[PART.value](dictionary)


if __name__ == "__main__":
    app.run(main)
