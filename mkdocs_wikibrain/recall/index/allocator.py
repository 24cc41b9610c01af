"""Keeping a long-lived process from holding on to the search index's buffers."""

import contextlib
import sys
from functools import cache

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3
_LARGE = 1 << 20


@cache
def release_large_buffers() -> None:
    """From now on, have glibc give large blocks back to the system as soon as they are freed.

    tantivy starts new threads for each update, and each fills buffers of several megabytes. By default glibc then
    raises its thresholds and keeps such blocks, in a separate arena for each thread: up to eight for each core.
    """
    if sys.platform == "linux":
        with contextlib.suppress(ImportError, OSError, AttributeError):  # another C library
            import ctypes

            for option in (_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD):
                ctypes.CDLL(None).mallopt(option, _LARGE)
