"""A quicker start for programs."""

import sys
from importlib import import_module
from typing import Any

_BLAS = "scipy.linalg.cython_blas"


def start_without_blas() -> None:
    """Call it before the first compiled function, and only in a program: it holds for the process.

    Just to learn whether `np.convolve` can use BLAS, numba imports a third of a second's worth of
    scipy. No kernel convolves, so it is told that there is none. scipy itself works as ever.
    """
    modules: dict[str, Any] = sys.modules
    if _BLAS not in modules:
        modules[_BLAS] = None
        try:
            import_module("numba.np.arraymath")
        except ImportError:
            pass  # a numba that is laid out differently starts as it always does
        finally:
            del modules[_BLAS]
