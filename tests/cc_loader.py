"""Runs a SavedModel through TensorFlow's C++ loader, as TF Serving does, with no Python TensorFlow.

As a program: reads {"folder", "calls": [{"feeds", "fetches"}]} as JSON on stdin, with strings in
Latin-1 so that any bytes can be given, and writes each call's outputs as JSON.
"""

import ctypes as c
import importlib.util
import json
import math
import sys
from pathlib import Path

_NUMBERS, _STRING, _TSTRING_BYTES = {1: c.c_float, 3: c.c_int32}, 7, 24
_P = c.c_void_p


class _Output(c.Structure):
    _fields_ = [("operation", _P), ("index", c.c_int)]


def library_path():
    return Path(importlib.util.find_spec("tensorflow").origin).with_name("libtensorflow_cc.so.2")


class Session:
    def __init__(self, folder):
        self._library = c.CDLL(str(library_path()))
        self._status, self._graph = self._call("NewStatus"), self._call("NewGraph")
        tags, options = (c.c_char_p * 1)(b"serve"), self._call("NewSessionOptions")
        arguments = options, None, str(folder).encode(), tags, 1, self._graph, None, self._status
        self._session = self._call("LoadSessionFromSavedModel", *arguments)
        self._check()

    def _call(self, name, *arguments, gives=_P):
        function = getattr(self._library, f"TF_{name}")
        function.restype = gives
        result = function(*arguments)
        return _P(result) if gives is _P else result

    def _check(self):
        if self._call("GetCode", self._status, gives=c.c_int):
            raise RuntimeError(self._call("Message", self._status, gives=c.c_char_p).decode())

    def _outputs(self, names):
        parts = (name.split(":") for name in names)
        found = [
            (self._call("GraphOperationByName", self._graph, n.encode()), int(i)) for n, i in parts
        ]
        return (_Output * len(found))(*found)

    def _strings(self, values):
        shape, size = (c.c_int64 * 1)(len(values)), c.c_size_t(_TSTRING_BYTES * len(values))
        tensor = self._call("AllocateTensor", _STRING, shape, 1, size)
        for index, value in enumerate(values):
            cell = _P(self._call("TensorData", tensor).value + index * _TSTRING_BYTES)
            self._call("StringInit", cell)
            self._call("StringCopy", cell, value, c.c_size_t(len(value)))
        return tensor

    def _values(self, tensor):
        rank = self._call("NumDims", tensor, gives=c.c_int)
        shape = [self._call("Dim", tensor, axis, gives=c.c_int64) for axis in range(rank)]
        data, count = self._call("TensorData", tensor).value, math.prod(shape)
        if number := _NUMBERS.get(self._call("TensorType", tensor, gives=c.c_int)):
            return shape, list((number * count).from_address(data)) if count else []
        cells = [_P(data + index * _TSTRING_BYTES) for index in range(count)]
        sizes = [self._call("StringGetSize", cell, gives=c.c_size_t) for cell in cells]
        starts = [self._call("StringGetDataPointer", cell) for cell in cells]
        return shape, [text.decode() for text in map(c.string_at, starts, sizes)]

    def prepare(self, feeds, fetches):
        """A function that runs the graph, and returns each fetch's shape and values if asked to."""
        inputs, outputs = self._outputs(feeds), self._outputs(fetches)
        given = (_P * len(feeds))(*map(self._strings, feeds.values()))
        results = (_P * len(fetches))()

        def run(read=True):
            arguments = inputs, given, len(feeds), outputs, results, len(fetches), None, 0, None
            self._call("SessionRun", self._session, None, *arguments, self._status)
            self._check()
            values = [self._values(_P(tensor)) for tensor in results] if read else None
            for tensor in results:
                self._call("DeleteTensor", _P(tensor))
            return values

        return run


if __name__ == "__main__":
    job = json.load(sys.stdin)
    session, answers = Session(job["folder"]), []
    for call in job["calls"]:
        feeds = {
            name: [text.encode("latin-1") for text in texts]
            for name, texts in call["feeds"].items()
        }
        answers.append(session.prepare(feeds, call["fetches"])())
    assert "tensorflow" not in sys.modules
    json.dump(answers, sys.stdout)
