"""How kernels are compiled: once for all settings, and cached on disk."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar, cast

import numpy as np
from numba import njit
from numba.core.caching import FunctionCache
from numpy.typing import NDArray

Function = TypeVar("Function", bound=Callable[..., Any])

# Kernels allocate nothing, so they can do without reference counts, which are slow.
_OPTIONS = {"nogil": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}
_SOURCES = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
_SOURCE_DIGEST = hashlib.sha256(_SOURCES).hexdigest()[:8]


class _QuickCache(FunctionCache):  # type: ignore[misc]
    def load_overload(self, signature: Any, context: Any) -> Any:
        """numba would first import all that it can compile, which takes most of a second."""
        with self._guard_against_spurious_io_errors():
            return self._load_overload(signature, context)


def kernel(function: Function, **options: Any) -> Function:
    """A compiled function that Python calls."""
    # numba's cache watches only the kernel's own file, and would miss a change in what it
    # inlines from another. The name decides the cache file.
    function.__qualname__ += f"_{_SOURCE_DIGEST}"
    compiled = njit(**_OPTIONS, **options)(function)
    # With no folder to write in, as in many containers, each process compiles for itself.
    with suppress(RuntimeError):
        compiled._cache = _QuickCache(function)
    return cast(Function, compiled)


def summing_kernel(function: Function) -> Function:
    """A kernel that may add in any order, and so can add many numbers at once."""
    return kernel(function, fastmath={"reassoc", "contract"})


def inlined(function: Function) -> Function:
    """A part of kernels, which Python cannot call."""
    return cast(Function, njit(forceinline=True, no_cpython_wrapper=True, **_OPTIONS)(function))


def read_only(array: NDArray[Any]) -> NDArray[Any]:
    """A view of the type that a memory map has, so that one compiled kernel serves both."""
    view = np.ascontiguousarray(array).view()
    view.flags.writeable = False
    return view
