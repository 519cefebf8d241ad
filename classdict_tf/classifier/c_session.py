"""Running a SavedModel through TensorFlow's C API (tensorflow/c/c_api.h).

Importing TensorFlow's Python package takes seconds. The library inside that package loads in a
tenth of the time and runs the same graph, which suits a command that has only a few names.
"""

import ctypes
import functools
import importlib.util
import math
import os
from collections.abc import Mapping, Sequence
from ctypes import c_char_p, c_int, c_int64, c_size_t, c_void_p
from pathlib import Path
from typing import Any

import numpy as np

from classdict_tf.errors import InputError
from classdict_tf.runtime.arrays import Array
from classdict_tf.runtime.tensorflow_logs import tensorflow_logs_hidden

_LIBRARY_NAMES = "libtensorflow_cc.so.2", "libtensorflow_cc.2.dylib"  # Linux and macOS.
_STRING, _NUMBER_TYPES = 7, {1: np.float32, 3: np.int32}  # Values of TF_DataType.
_STRING_BYTES = 24  # sizeof(TF_TString): one element of a string tensor.
# A serialised ConfigProto with graph_options.rewrite_options.disable_meta_optimizer set.
# Optimising the graph takes longer than classifying a few thousand names.
NO_OPTIMISING = b"\x52\x05\x52\x03\x98\x01\x01"


class _Output(ctypes.Structure):
    """TF_Output: one of an operation's results."""

    _fields_ = (("operation", c_void_p), ("index", c_int))


@functools.cache
def library_path() -> Path | None:
    """None on a platform whose TensorFlow package has no such library."""
    package = importlib.util.find_spec("tensorflow")
    folders = package.submodule_search_locations if package else None
    paths = (Path(folder, name) for folder in folders or () for name in _LIBRARY_NAMES)
    return next((path for path in paths if path.exists()), None)


@functools.cache
def _library() -> ctypes.CDLL:
    return ctypes.CDLL(str(library_path()))


def _call(name: str, *arguments: Any, returns: Any = c_void_p) -> Any:
    """Calls TF_<name>. A pointer stays a c_void_p, as ctypes would cut an int to 32 bits."""
    function = getattr(_library(), f"TF_{name}")
    function.restype = returns
    result = function(*arguments)
    return c_void_p(result) if returns is c_void_p else result


class Session:
    """A loaded SavedModel whose inputs are strings. It is for one thread, and has to be closed."""

    @tensorflow_logs_hidden()
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._status, self._graph = _call("NewStatus"), _call("NewGraph")
        options, tags = _call("NewSessionOptions"), (c_char_p * 1)(b"serve")
        _call("SetConfig", options, NO_OPTIMISING, c_size_t(len(NO_OPTIMISING)), self._status)
        self._session = _call(
            "LoadSessionFromSavedModel",
            *(options, None, os.fsencode(folder), tags, 1, self._graph, None, self._status),
        )
        _call("DeleteSessionOptions", options)
        self._check_status()

    def run(self, feeds: Mapping[str, Sequence[str]], fetches: Sequence[str]) -> list[Array]:
        """The values of the tensors `fetches`. Tensors are named as in a graph: `operation:0`."""
        given = (c_void_p * len(feeds))(*map(_string_tensor, feeds.values()))
        results = (c_void_p * len(fetches))()
        try:
            _call(
                "SessionRun",
                *(self._session, None, self._outputs(list(feeds)), given, len(feeds)),
                *(self._outputs(fetches), results, len(fetches), None, 0, None, self._status),
            )
            self._check_status()
            return [_values(c_void_p(tensor)) for tensor in results]
        finally:
            for tensor in given:  # Deleting a tensor from TF_AllocateTensor leaves its strings.
                for element in _string_elements(c_void_p(tensor)):
                    _call("StringDealloc", element)
            for tensor in (*given, *results):
                _call("DeleteTensor", c_void_p(tensor))

    def close(self) -> None:
        _call("CloseSession", self._session, self._status)
        _call("DeleteSession", self._session, self._status)
        _call("DeleteGraph", self._graph)
        _call("DeleteStatus", self._status)

    def _outputs(self, tensor_names: Sequence[str]) -> Any:
        outputs = []
        for tensor_name in tensor_names:
            name, _, index = tensor_name.partition(":")
            operation = _call("GraphOperationByName", self._graph, name.encode())
            if not operation:
                raise InputError(self._folder, f"has no tensor {tensor_name}")
            outputs.append(_Output(operation, int(index)))
        return (_Output * len(outputs))(*outputs)

    def _check_status(self) -> None:
        if _call("GetCode", self._status, returns=c_int):
            message = _call("Message", self._status, returns=c_char_p).decode(errors="replace")
            raise InputError(self._folder, f"TensorFlow cannot run it ({message.strip()})")


def _string_tensor(texts: Sequence[str]) -> c_void_p:
    shape, size = (c_int64 * 1)(len(texts)), c_size_t(_STRING_BYTES * len(texts))
    tensor = _call("AllocateTensor", _STRING, shape, 1, size)
    for element, content in zip(_string_elements(tensor), map(str.encode, texts), strict=True):
        _call("StringInit", element)
        _call("StringCopy", element, content, c_size_t(len(content)))
    return tensor


def _string_elements(tensor: c_void_p) -> list[c_void_p]:
    first = _call("TensorData", tensor).value
    count = _call("TensorElementCount", tensor, returns=c_int64)
    return [c_void_p(first + index * _STRING_BYTES) for index in range(count)]


def _values(tensor: c_void_p) -> Array:
    """A copy of the tensor. Strings are bytes, as in TensorFlow's Python API."""
    axes = range(_call("NumDims", tensor, returns=c_int))
    shape = [_call("Dim", tensor, axis, returns=c_int64) for axis in axes]
    if (data_type := _call("TensorType", tensor, returns=c_int)) == _STRING:
        strings = [
            ctypes.string_at(
                _call("StringGetDataPointer", element),
                _call("StringGetSize", element, returns=c_size_t),
            )
            for element in _string_elements(tensor)
        ]
        return np.array(strings, object).reshape(shape)
    dtype = np.dtype(_NUMBER_TYPES[data_type])
    content = ctypes.string_at(_call("TensorData", tensor), math.prod(shape) * dtype.itemsize)
    return np.frombuffer(content, dtype).reshape(shape)
