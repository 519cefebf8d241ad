"""How the hot loops are compiled.

Compiled code never allocates: its caller passes every array in. That lets numba drop reference
counting, whose atomic operations would make threads queue up on the arrays that they share.
`_nrt` is a private option, but numba has no public one for it, and without it the decoder is about
ten times as slow.

In kernels, `+ 0` widens a narrow integer to 64 bits, so that a step is compiled for one type only.
"""

import contextlib
import functools
import inspect
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
import platformdirs
from llvmlite import ir
from numba.extending import intrinsic
from numpy.lib.format import descr_to_dtype

from classdict_tf.runtime.arrays import Array
from classdict_tf.runtime.files import file_fingerprint, fingerprint

_Function = TypeVar("_Function", bound=Callable[..., Any])
_OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


def inline(function: _Function) -> _Function:
    """Compiles a step of a kernel. Only compiled code can call it."""
    options: dict[str, Any] = {"forceinline": True, "no_cpython_wrapper": True, **_OPTIONS}
    return cast(_Function, numba.njit(function, **options))


def view(function: _Function) -> _Function:
    """As `inline`, for a step that returns a slice, which numba allows only if pasted in whole."""
    return cast(_Function, numba.njit(function, inline="always"))


def kernel(function: _Function) -> _Function:
    """Compiles a function that Python calls. It releases the GIL, and is cached if possible."""
    # numba notices a change to the kernel's own file only, so the folder's name covers the rest.
    folder = platformdirs.user_cache_path("classdict_tf") / _sources(function.__module__)
    with contextlib.suppress(OSError):  # A service's user may have no home.
        folder.mkdir(parents=True, exist_ok=True)
    config: Any = numba.config
    previous, config.CACHE_DIR = config.CACHE_DIR, str(folder)
    try:
        compiled = numba.njit(function, cache=os.access(folder, os.W_OK), nogil=True, **_OPTIONS)
        return cast(_Function, compiled)
    finally:
        config.CACHE_DIR = previous


@functools.cache
def _sources(module_name: str) -> str:
    """Fingerprints a module and the modules of this package that it imports from."""
    module = sys.modules[module_name]
    imported = {getattr(value, "__module__", None) or "" for value in vars(module).values()}
    ours = sorted(n for n in imported - {module_name} if n.startswith(f"{__package__}."))
    return fingerprint(file_fingerprint(Path(inspect.getfile(module))), *map(_sources, ours))


def _type_zero_count(context: Any, bits: Any, from_top: Any) -> Any:
    """Numba has no function for these instructions. They give 64 for a 0."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        value, zero_is_undefined = arguments[0], ir.Constant(ir.IntType(1), 0)
        counts = (count(value, zero_is_undefined) for count in (builder.ctlz, builder.cttz))
        return builder.select(arguments[1], *counts)

    return numba.int64(numba.int64, numba.boolean), generate


_count_zeros: Any = intrinsic(_type_zero_count)


@inline
def leading_zeros(bits: int) -> int:
    return _count_zeros(bits, True)


@inline
def trailing_zeros(bits: int) -> int:
    return _count_zeros(bits, False)


@inline
def unsigned(index: int) -> Any:
    """An index that numba need not test for being negative, which would stop vectorisation."""
    return np.uint64(index)


@inline
def mix(seed: int, value: int) -> int:
    """Folds a value into a 64-bit hash whose low bits are fit to index a table."""
    product = (seed ^ value) * -0x61C8864680B583EB
    return product ^ ((product >> 32) & 0xFFFFFFFF)


@inline
def probe(table: Array, key: int) -> int:
    """The slot that holds `key` in a table from `hash_table`, or the free slot where it belongs."""
    last = len(table) - 1
    slot = mix(0, key) & last
    while table[slot].key != key and table[slot].key != -1:
        slot = (slot + 1) & last
    return slot


def hash_table(entries: int, fields: list[tuple[str, str]]) -> Array:
    """An empty open-addressing table: records of an int64 `key`, -1 when free, and `fields`."""
    size = 1 << int(entries * 3 // 2 + 1).bit_length()
    # The padding stays, but numpy's "aligned" flag goes, as it does when a table is saved. numba
    # compiles for each of the two types, and confuses them so that every call takes its slow path.
    padded: Any = np.dtype([("key", "i8"), *fields], align=True)
    table = np.zeros(size, descr_to_dtype(padded.descr))
    table["key"] = -1
    return table
