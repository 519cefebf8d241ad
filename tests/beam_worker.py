"""Starts one of Beam's worker processes, and logs what classdict does in it.

Usage: beam_worker.py LOG_FOLDER -m MODULE. Each event is a line of JSON in a file of this process.
"""

import json
import os
import runpy
import sys
from pathlib import Path

import psutil

from classdict_tf.workflow.stages import corpus_stages as steps

LOG = Path(sys.argv[1], str(os.getpid()))
start_engine = steps.start_engine


def log(**event):
    with LOG.open("a") as stream:
        print(json.dumps(event), file=stream)


def start_engine_and_log(*arguments):
    driver = psutil.Process(int(os.environ["DRIVER_PID"]))
    sockets = driver.net_connections() if driver.uids().real == os.getuid() else []
    log(engine=True, user=os.getuid(), hosts=[s.laddr.ip for s in sockets if s.status == "LISTEN"])
    return start_engine(*arguments)


def audit(event, arguments):
    if event == "sqlite3.connect":
        log(database=str(arguments[0]))


steps.start_engine = start_engine_and_log
sys.addaudithook(audit)
module, sys.argv = sys.argv[3], sys.argv[3:]
runpy.run_module(module, run_name="__main__")
log(has_tensorflow="tensorflow" in sys.modules)
