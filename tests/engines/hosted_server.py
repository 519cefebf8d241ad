"""A server on 127.0.0.1 that has the three hosted APIs, and misbehaves on demand."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple


class Request(NamedTuple):
    path: str
    headers: dict
    body: dict

    @property
    def texts(self):
        if "messages" in self.body:
            return [json.loads(self.body["messages"][-1]["content"])["japanese"]]
        return self.body.get("text") or self.body["q"]


class Reply(NamedTuple):
    status: int
    body: object = {}
    headers: dict = {}


def english(text):
    """Differs for every text, and keeps its Latin letters and digits."""
    return "Said " + "".join(c if c.isascii() else chr(97 + ord(c) % 26) for c in text) + "."


def chat(content, finish_reason="stop", **message):
    choice = {"finish_reason": finish_reason, "message": {"content": content, **message}}
    return Reply(200, {"choices": [choice]})


def usual_reply(request):
    texts = list(map(english, request.texts))
    if request.path == "/v2/translate":
        return Reply(200, {"translations": [{"text": t, "billed_characters": 1} for t in texts]})
    if request.path == "/translate":
        return Reply(200, {"translatedText": texts})
    if request.path == "/v1/chat/completions":
        return chat(json.dumps({"english": texts[0]}))
    return Reply(404)


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        request = Request(self.path, dict(self.headers), body)
        self.server.requests.append(request)
        status, body, headers = self.server.misbehave(request) or usual_reply(request)
        content = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        usual = {"Content-Type": "application/json", "Content-Length": len(content)}
        for name, value in (usual | headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass


class _Server(ThreadingHTTPServer):
    request_queue_size = 64


@contextmanager
def serving():
    """Set `misbehave` to a function that gives a request's `Reply`, or None for the usual one."""
    with _Server(("127.0.0.1", 0), _Handler) as server:
        server.url = f"http://127.0.0.1:{server.server_port}"
        server.requests, server.misbehave = [], lambda request: None
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
