"""Whatever one client or the engine does, the other clients get their own answers."""

import json
import random
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from urllib.parse import urlsplit

import pytest
from engines import hosted_server
from engines.test_command import KINDS, calls, command, on_linux, order
from served import ask, english, eventually, metric, serving

pytest.importorskip("fastapi_offline")
BOTH_KINDS = ["takes turns", "reads all first"]


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "engine").mkdir()
    return tmp_path / "engine"


@pytest.fixture
def start(sample, folder):
    def started(kind, *flags, **orders):
        order(folder, **KINDS[kind], **orders)
        engine = f"--translate_command={command(folder)}"
        return serving(sample, engine, "--nounlisted_names", *flags)

    return started


def line(number):
    """A line that the engine copies, and that has nothing to protect."""
    return "".join("あいうえおかきくけこ"[int(digit)] for digit in f"{number:05}") + "ですね"


def body(lines):
    return json.dumps({"text": lines, "target_lang": "EN"}).encode()


def sent(folder):
    return (folder / "calls").read_text(encoding="utf-8")


@contextmanager
def raw_request(process, body, length=None):
    address = urlsplit(process.url)
    with socket.create_connection((address.hostname, address.port)) as connection:
        head = "POST /v2/translate HTTP/1.1\r\nHost: here\r\nContent-Type: application/json\r\n"
        connection.sendall(f"{head}Content-Length: {length or len(body)}\r\n\r\n".encode() + body)
        yield connection


@pytest.mark.parametrize("kind", BOTH_KINDS)
def test_a_dropped_line_and_an_added_one_give_nobody_anothers_answer(start, folder, kind):
    orders = {"slow": "遅", "skip": line(1), "afterword": line(3)}
    with start(kind, **orders) as process, ThreadPoolExecutor(4) as pool:
        pool.submit(english, process, "遅い")  # The next three then wait together.
        eventually(lambda: "遅" in sent(folder))
        answers = pool.map(lambda number: english(process, line(number)), [1, 2, 3])
        assert list(answers) == [503, line(2), 503]


@pytest.mark.parametrize("kind", [*BOTH_KINDS, "reads ahead"])
def test_random_faults_give_no_client_a_wrong_answer(start, folder, kind):
    def client(number):
        chance, outcomes = random.Random(number), []
        for request in range(10):
            lines = [line(1000 * number + 10 * request + n) for n in range(chance.randint(1, 4))]
            status, answer = ask(process, text=lines)
            assert status in (200, 503)
            for source, translation in zip(lines, answer.get("translations", ()), strict=False):
                # A program that skips a line and writes its own in its place has mistranslated.
                is_its_own = translation["text"].isascii()
                assert translation["text"] == source or is_its_own
                outcomes.append(is_its_own)
        return outcomes.count(False)

    faults = {"seed": "1", "chance": "0.01", "hang": line(2030)}
    with start(kind, "--command_timeout=2", **faults) as process, ThreadPoolExecutor(6) as pool:
        assert sum(pool.map(client, range(6))) > 100  # Of about 150 lines.


@pytest.mark.parametrize("kind", BOTH_KINDS)
def test_one_requests_bad_lines_fail_alone(start, kind):
    bad = [f"毒{line(number)}" for number in range(51)]
    with start(kind, empty="毒") as process, ThreadPoolExecutor(3) as pool:
        for _ in range(3):
            asked = [pool.submit(ask, process, text=text) for text in (bad, [line(1)], [line(2)])]
            assert [answer.result()[0] for answer in asked] == [503, 200, 200]
            assert ask(process, "/ready")[0] == 200


@pytest.mark.parametrize("kind", BOTH_KINDS)
def test_lines_that_hang_hold_up_nobody_else(start, folder, kind):
    with start(kind, hang="止") as process:
        for text in (f"止{line(n)}" for n in range(4)):  # As many as there may be processes.
            with raw_request(process, body([text])):
                eventually(lambda text=text: text in sent(folder))
        with raw_request(process, body([f"止{line(4)}"])):
            eventually(lambda: line(4) in sent(folder))
            assert english(process, line(7)) == line(7) and ask(process, "/ready")[0] == 200
        process.send_signal(signal.SIGTERM)
        assert process.wait(20) == 0


@pytest.mark.parametrize("fault", ["hang", "empty", "crash"])
def test_ready_follows_the_engine(start, folder, fault):
    with start("reads all first", "--engine_silence=1", "--command_timeout=2") as process:
        order(folder, **{fault: ""})
        assert english(process, line(1)) == 503
        eventually(lambda: ask(process, "/ready")[0] == 503)
        (folder / fault).unlink()
        eventually(lambda: ask(process, "/ready")[0] == 200)


@pytest.mark.parametrize("kind", [pytest.param(BOTH_KINDS[0], marks=on_linux), BOTH_KINDS[1]])
def test_five_requests_cost_five_calls_and_the_metrics_count_every_line(start, folder, kind):
    # A slow start makes the service patient, so a busy machine causes no probe.
    with start(kind, "--calls_per_line=1", load="1") as process:
        before = metric(process, "engine_calls_total")
        assert [english(process, line(n)) for n in range(5)] == list(map(line, range(5)))
        assert metric(process, "engine_calls_total") == before + 5
        ask(process, text=[line(6), line(7)])
        # A program that reads all first never logs the line that showed that it does.
        unlogged = 1 if kind == "reads all first" else 0
        logged = calls(folder, ignored=["START"])
        assert metric(process, "engine_calls_total") == len(logged) + unlogged


@on_linux
def test_a_short_request_passes_long_ones_and_one_that_is_left_ends(start, folder):
    lines = [f"休{line(number)}" for number in range(2000)]
    with start("takes turns", "--max_waiting_characters=18000", pause="休") as process:
        with raw_request(process, body(lines[:1000])), raw_request(process, body(lines[1000:])):
            eventually(lambda: line(1) in sent(folder) and line(1001) in sent(folder))
            assert english(process, line(5000)) == line(5000)
            assert english(process, "長い。" * 500) == 429
        eventually(lambda: metric(process, "waiting_requests") == 0)
        assert sent(folder).count("休") < 1000


def test_a_request_may_spend_only_so_much(start, folder):
    with start("takes turns", "--max_request_calls=20") as process:
        status, answer = ask(process, text=list(map(line, range(21))))
        assert status == 413 and "20 sentences" in answer["message"] and line(0) not in sent(folder)


def test_a_client_that_stalls_in_its_body_does_not_delay_a_stop(start):
    with start("takes turns") as process, raw_request(process, b"{", length=100) as connection:
        assert english(process, line(1)) == line(1)
        process.send_signal(signal.SIGTERM)
        assert connection.recv(100).startswith(b"HTTP/1.1 408") and process.wait(20) == 0


def test_a_half_written_dictionary_does_not_go_live(start, write):
    rows = [f"{line(number)}屋,Shop{number},shop\n" for number in range(100)]
    path = write("d.csv", "ja,en,class\n" + "".join(rows))
    with start("takes turns", f"--dictionary={path}") as process:
        write("d.csv", "ja,en,class\n" + "".join(rows[:16]))
        eventually(lambda: metric(process, "dictionary_stale") == 1)
        assert metric(process, "dictionary_entries") == 100
        assert "half-written: it has 16 entries, in place of 100" in process.log()
        write("d.csv", "ja,en,class\n" + "".join(rows[1:-1]))
        eventually(lambda: metric(process, "dictionary_entries") == 98)
        assert metric(process, "dictionary_stale") == 0


def test_a_hosted_engines_message_does_not_bring_the_text_into_the_log(sample):
    def quote(request):
        return (
            hosted_server.Reply(400, {"error": "Bad: SECRET"}) if "秘密" in request.texts else None
        )

    with hosted_server.serving() as server:
        server.misbehave = quote
        flags = f"--engine_url={server.url}", "--engine_api=libretranslate"
        with serving(sample, *flags, "--nounlisted_names") as process:
            assert english(process, "秘密") == 503
            assert "could not translate it" in process.log() and "SECRET" not in process.log()


def test_a_programs_own_logging_gets_no_text(sample, folder):
    order(folder, flush="", crash="毒")
    script = (
        "import classdict_tf, logging, sys; logging.basicConfig(); "
        "classdict_tf.serve_translation(sys.argv[1], port=0, translate_command=sys.argv[2])"
    )
    arguments = [sys.executable, "-u", "-c", script, sample, command(folder)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(arguments, text=True, **pipes) as process:
        try:
            process.url = process.stdout.readline().strip()
            assert english(process, "毒の秘密") == 503
        finally:
            process.terminate()
        log = process.stderr.read()
    assert log.count("ended with status 1") > 1 and "秘密" not in log
