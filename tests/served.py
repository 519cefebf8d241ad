"""Starting the translation service as a process of its own on loopback, and asking it."""

import json
import os
import re
import subprocess
import sys
import tempfile
import time
import urllib.error
import urllib.request
from contextlib import contextmanager

KEY = "a secret key"
LINE, ENGLISH = "フィリピンから来ました。", "I am from the Philippines."
OPENER = urllib.request.build_opener(urllib.request.ProxyHandler({}))


@contextmanager
def serving(work, *flags, key=""):
    arguments = ["serve_translation", f"--work_dir={work}", "--port=0", *flags]
    with (
        tempfile.TemporaryFile("w+") as log,
        subprocess.Popen(
            [sys.executable, "-m", "classdict_tf", *arguments],
            stdout=subprocess.PIPE,
            stderr=log,
            text=True,
            env={**os.environ, "CLASSDICT_API_KEY": key},
        ) as process,
    ):
        try:
            process.log = lambda: os.pread(log.fileno(), 1 << 24, 0).decode()
            process.url = process.stdout.readline().strip()
            assert process.url.startswith("http://127.0.0.1:"), process.log()
            yield process
        finally:
            process.kill()


def ask(
    process,
    path="/v2/translate",
    body=None,
    kind="application/json",
    key=KEY,
    method=None,
    **fields,
):
    if fields:
        body = json.dumps({"target_lang": "EN", **fields}).encode()
    headers = {"Content-Type": kind, **({"Authorization": f"DeepL-Auth-Key {key}"} if key else {})}
    try:
        response = OPENER.open(
            urllib.request.Request(process.url + path, body, headers, method=method), timeout=60
        )
    except urllib.error.HTTPError as error:
        response = error
    with response:
        text = response.read().decode()
        return response.status, json.loads(text) if "json" in response.headers[
            "Content-Type"
        ] else text


def english(process, line):
    status, answer = ask(process, text=[line])
    return answer["translations"][0]["text"] if status == 200 else status


def eventually(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def metric(process, name):
    return float(
        re.search(f"(?m)^classdict_{re.escape(name)} (.*)", ask(process, "/metrics")[1])[1]
    )
