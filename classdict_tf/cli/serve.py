"""`classdict serve`."""

import signal
import threading
from pathlib import Path

from absl import flags

from classdict_tf.cli import options
from classdict_tf.cli.streams import write_lines
from classdict_tf.settings import Hosting


def define_flags(values: flags.FlagValues) -> None:
    text = "Folder of numbered versions: a work directory's serving/."
    flags.DEFINE_string("model_base_path", None, text, values, required=True)
    options.define_settings(values, Hosting)


def main(name: str, values: flags.FlagValues) -> None:
    hosting = options.group_of(values, Hosting)
    from classdict_tf.serving.server import Server

    stop = threading.Event()
    with Server(Path(values.model_base_path), hosting) as server:
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: stop.set())
        write_lines([server.address])
        while not stop.wait(0.2):  # A signal that another thread takes would not end a plain wait.
            pass
