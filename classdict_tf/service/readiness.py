"""Whether the engine works. Bad lines prove nothing, so after trouble it gets a harmless one."""

import contextlib
import logging
import threading
import time

from classdict_tf.service.fair_queue import FairQueue
from classdict_tf.service.shares import Share
from classdict_tf.translation.engine import PROBES, Source

_POLL_SECONDS = 0.2
# A failed engine is probed again and again. A load balancer sends no traffic to a service that is
# not ready, so nothing else would show that the engine has recovered.
_SECONDS_BETWEEN_PROBES = 2.0
_PROBE_SECONDS = 3.0  # A probe is given at least this long.
_log = logging.getLogger(__name__)


class Readiness:
    def __init__(self, queue: FairQueue) -> None:
        self._queue = queue
        self._failed = -1.0  # When the last probe that failed began, on the monotonic clock.
        self._stop = threading.Event()
        threading.Thread(target=self._watch, daemon=True).start()

    @property
    def is_ready(self) -> bool:
        return self._queue.last_success > self._failed

    def close(self) -> None:
        self._stop.set()

    def _watch(self) -> None:
        queue = self._queue
        while not self._stop.wait(_POLL_SECONDS):
            queue.review()
            if self.is_ready and queue.last_trouble <= queue.last_success:
                continue
            started = time.monotonic()
            # A probe may just wait in a long queue, while the engine answers others.
            if not self._answers_probe() and queue.last_success < started:
                if self.is_ready:
                    _log.error("The service is not ready: the engine fails on a harmless line too")
                self._failed = started
                self._stop.wait(_SECONDS_BETWEEN_PROBES)

    def _answers_probe(self) -> bool:
        share = Share(self._queue, max_calls=1, timeout=max(self._queue.patience, _PROBE_SECONDS))
        with contextlib.suppress(Exception):  # A caller's own engine may raise anything.
            return not share.translate([Source(PROBES[0])])[0].error
        return False
