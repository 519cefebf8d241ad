"""Running the translation service on a work directory."""

import functools
import ipaddress
import logging
import os
import socket
import sys
from collections.abc import Callable
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Unpack

from classdict_tf.api.glossary_classes import classify_terms
from classdict_tf.api.signals import on_stop_signal
from classdict_tf.api.translating import (
    DictionaryChoice,
    configured,
    dictionary_path,
    read_dictionary,
    translator_for,
)
from classdict_tf.engines.hosted.engine import CAUSE_FOLLOWS
from classdict_tf.engines.processes import STDERR_FOLLOWS
from classdict_tf.errors import ClassdictError, InputError
from classdict_tf.formats.encodings import read_lines
from classdict_tf.runtime.arguments import PathLike
from classdict_tf.runtime.extras import require_extra
from classdict_tf.service.fair_queue import FairQueue
from classdict_tf.service.live_translator import LiveTranslator
from classdict_tf.service.readiness import Readiness
from classdict_tf.settings import Service
from classdict_tf.settings.commands import GROUPS
from classdict_tf.settings.groups import takes_settings
from classdict_tf.settings.keywords import ServiceKeywords
from classdict_tf.settings.service import KEY_VARIABLE
from classdict_tf.translation.engine import SupportsTranslate
from classdict_tf.translation.optional_methods import stay_loaded
from classdict_tf.translation.translator import Translator
from classdict_tf.workflow import workdir
from classdict_tf.workflow.stages.stand_in_stage import STAND_INS, fitted_classes
from classdict_tf.workflow.workdir import WorkDir

_GLOSSARIES = "glossaries.sqlite"
_BACKLOG = 1024  # How many connections may wait to be accepted, so that a burst is not refused.
# Running requests get this long to finish, so that a hung engine cannot prevent a stop.
_SHUTDOWN_SECONDS = 25
# A short request changes threads often, and each time waits this long for a busy one.
_THREAD_SWITCH_SECONDS = 0.0005
_LOGS_OF_ENGINE_ERRORS = ("classdict_tf.engines.command", "classdict_tf.service.routes")


@takes_settings(*GROUPS["Service"])
def serve_translation(
    work_dir: PathLike,
    service: Service = Service(),
    on_ready: Callable[[str], None] = print,
    dictionary: DictionaryChoice = True,
    threads: int = 0,
    engine: SupportsTranslate | None = None,
    **settings: Unpack[ServiceKeywords],
) -> None:
    """Translates over HTTP until SIGTERM or SIGINT. `on_ready` is given the service's URL.

    The service's own settings, such as `port`, may be keyword arguments or fields of `service`.
    """
    if settings.get("cache_translations"):
        raise ClassdictError("the service stores no text, so it takes no --cache_translations")
    require_extra("service", "serve_translation")
    import uvicorn

    from classdict_tf.service.endpoints import Endpoints
    from classdict_tf.service.glossaries import Glossaries
    from classdict_tf.service.glossary_store import GlossaryStore
    from classdict_tf.service.reception import Reception

    service = service.updated(settings)
    translating = {name: value for name, value in settings.items() if name not in vars(service)}
    customers = _customers(service)
    work = configured(work_dir, engine, {**translating, "cache_translations": False})
    with ExitStack() as stack:
        listener = stack.enter_context(_listen(service, bool(customers)))
        for log in map(logging.getLogger, _LOGS_OF_ENGINE_ERRORS):
            log.addFilter(_without_engines_words)
            stack.callback(log.removeFilter, _without_engines_words)
        opened = stack.enter_context(translator_for(work, False, threads))
        stay_loaded(opened.engine)
        queue = stack.enter_context(closing(FairQueue(opened.engine)))
        stack.callback(sys.setswitchinterval, sys.getswitchinterval())
        sys.setswitchinterval(_THREAD_SWITCH_SECONDS)

        def load() -> Translator:
            current = WorkDir(work_dir)
            classes = fitted_classes(current) if current.key_of("classes") else []
            return opened.using(read_dictionary(current, dictionary), classes)

        files = [work / workdir.CLASSES, work / STAND_INS]
        files += [dictionary_path(work, dictionary)] if dictionary else []
        live = stack.enter_context(closing(LiveTranslator(load, files)))
        readiness = stack.enter_context(closing(Readiness(queue)))
        store = GlossaryStore(Path(service.glossary_file or work.root / _GLOSSARIES).expanduser())
        classify = functools.partial(classify_terms, work_dir)
        glossaries = Glossaries(store, classify, service.glossary_memory_mb << 20)
        endpoints = Endpoints(live, queue, readiness, glossaries, service)
        app = endpoints.app(Reception(customers, lambda: server.should_exit))
        config = uvicorn.Config(
            app,
            access_log=False,
            log_level="error",
            lifespan="off",
            backlog=_BACKLOG,
            timeout_graceful_shutdown=_SHUTDOWN_SECONDS,
        )
        server: uvicorn.Server = uvicorn.Server(config)

        def stop() -> None:
            server.should_exit = True

        # uvicorn raises a signal again after it has shut down. This handler absorbs that one, and
        # any that arrives before uvicorn has set its own.
        with on_stop_signal(stop):
            host, port = listener.getsockname()[:2]
            on_ready(f"http://{f'[{host}]' if ':' in host else host}:{port}")
            server.run([listener])


def _customers(service: Service) -> dict[str, str]:
    """The customer of each key. A key that is given with no name is that of the customer ""."""
    if not service.key_file:
        key = os.environ.get(KEY_VARIABLE, "").strip()
        return {key: ""} if key else {}
    customers: dict[str, str] = {}
    for number, line in enumerate(read_lines(Path(service.key_file).expanduser(), "utf-8"), 1):
        if not line.strip():
            continue
        name, _, key = (part.strip() for part in line.rpartition("\t"))
        if not key or key in customers:
            raise InputError(service.key_file, "has no key, or repeats one", number)
        customers[key] = name
    if "" in customers.values() and len(customers) > 1:
        raise InputError(service.key_file, "has several keys, so each needs a name and a tab first")
    if not customers:
        raise InputError(service.key_file, "holds no key")
    return customers


def _listen(service: Service, has_key: bool) -> socket.socket:
    try:
        family, *_, address = socket.getaddrinfo(
            service.host or None, service.port, type=socket.SOCK_STREAM, flags=socket.AI_PASSIVE
        )[0]
        if not (has_key or ipaddress.ip_address(address[0]).is_loopback):
            cure = f"set {KEY_VARIABLE}, or give --key_file"
            raise ClassdictError(f"listening on {address[0]} needs a key; {cure}")
        listener = socket.create_server(address, family=family, backlog=_BACKLOG)
    except OSError as error:
        cause = f"cannot listen on {service.host}:{service.port}: {error.strerror}"
        raise ClassdictError(cause) from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _without_engines_words(record: logging.LogRecord) -> bool:
    """Removes a program's stderr or a server's message, because it may quote the user's text."""
    for marker in (STDERR_FOLLOWS, CAUSE_FOLLOWS):
        record.msg, record.args = record.getMessage().partition(marker)[0], ()
    return True
