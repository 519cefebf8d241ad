"""Running the translation service on a work directory."""

import ipaddress
import logging
import os
import signal
import socket
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any

from classdict_tf import workdir
from classdict_tf.engines.processes import STDERR_FOLLOWS
from classdict_tf.errors import ClassdictError, InputError
from classdict_tf.formats.encodings import read_lines
from classdict_tf.pipeline.fitting import STAND_INS, fitted_classes
from classdict_tf.pipeline.translating import (
    DictionaryChoice,
    dictionary_path,
    open_translator,
    read_dictionary,
)
from classdict_tf.serving.batching import Batcher
from classdict_tf.serving.live_translator import LiveTranslator
from classdict_tf.settings import Service
from classdict_tf.settings.service import KEY_VARIABLE
from classdict_tf.translation.engine import Engine
from classdict_tf.translation.translator import Translator
from classdict_tf.workdir import WorkDir

_BACKLOG = 1024  # Connections that wait to be accepted.
_SHUTDOWN_SECONDS = 60  # For running requests, so that a stalled client cannot hold up a stop.


def serve_translation(
    work_dir: str | os.PathLike[str],
    service: Service = Service(),
    on_ready: Callable[[str], None] = print,
    dictionary: DictionaryChoice = True,
    threads: int = 0,
    engine: Engine | None = None,
    **settings: Any,
) -> None:
    """Serves until SIGTERM or SIGINT. `on_ready` is given the service's URL."""
    try:
        import uvicorn

        from classdict_tf.serving.service import build_app
    except ImportError as error:
        cure = 'install classdict with its "service" extra: pip install ".[service]"'
        raise ClassdictError(f"the service needs {error.name}; {cure}") from error
    key, work = _key(service), WorkDir(work_dir)
    with ExitStack() as stack:
        listener = stack.enter_context(_listen(service, key))
        for handler in logging.getLogger("classdict_tf").handlers:
            handler.addFilter(_without_stderr)
        settings |= {"cache_translations": False}
        opened = stack.enter_context(open_translator(work_dir, False, threads, engine, **settings))
        opened.engine.stay_loaded()

        def load() -> Translator:
            current = WorkDir(work_dir)
            classes = fitted_classes(current) if current.key_of("classes") else []
            return opened.using(read_dictionary(current, dictionary), classes)

        files = [work / workdir.CLASSES, work / STAND_INS]
        files += [] if dictionary is False else [dictionary_path(work, dictionary)]
        live = stack.enter_context(closing(LiveTranslator(load, files)))
        batcher = Batcher(live.translate, opened.engine.threads, service)
        app = build_app(live, stack.enter_context(closing(batcher)), service, key)
        config = uvicorn.Config(
            app,
            access_log=False,
            log_level="error",
            lifespan="off",
            backlog=_BACKLOG,
            timeout_graceful_shutdown=_SHUTDOWN_SECONDS,
        )
        server = uvicorn.Server(config)
        # uvicorn raises a signal again once it has shut down; this also takes one that comes early.
        with _stopping(server):
            host, port = listener.getsockname()[:2]
            on_ready(f"http://{f'[{host}]' if ':' in host else host}:{port}")
            server.run([listener])


@contextmanager
def _stopping(server: Any) -> Iterator[None]:
    def stop(*_: object) -> None:
        server.should_exit = True

    is_main = threading.current_thread() is threading.main_thread()
    numbers = (signal.SIGINT, signal.SIGTERM) if is_main else ()
    earlier = {number: signal.signal(number, stop) for number in numbers}
    try:
        yield
    finally:
        for number, handler in earlier.items():
            signal.signal(number, handler)


def _key(service: Service) -> str:
    if not service.key_file:
        return os.environ.get(KEY_VARIABLE, "").strip()
    if not (key := "".join(read_lines(Path(service.key_file).expanduser(), "utf-8")).strip()):
        raise InputError(service.key_file, "holds no key")
    return key


def _listen(service: Service, key: str) -> socket.socket:
    try:
        family, *_, address = socket.getaddrinfo(
            service.host or None, service.port, type=socket.SOCK_STREAM, flags=socket.AI_PASSIVE
        )[0]
        if not (key or ipaddress.ip_address(address[0]).is_loopback):
            cure = f"set {KEY_VARIABLE}, or give --key_file"
            raise ClassdictError(f"listening on {address[0]} needs a key; {cure}")
        listener = socket.create_server(address, family=family, backlog=_BACKLOG)
    except OSError as error:
        cause = f"cannot listen on {service.host}:{service.port}: {error.strerror}"
        raise ClassdictError(cause) from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _without_stderr(record: logging.LogRecord) -> bool:
    """An engine's error ends with its stderr, which may quote the text."""
    record.msg, record.args = record.getMessage().partition(STDERR_FOLLOWS)[0], ()
    return True
