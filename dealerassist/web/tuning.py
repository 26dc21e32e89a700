"""How gunicorn, the interpreter and the C library are set for a server. The benchmarks' baseline gets the same."""

import ctypes
import gc
import platform
import sys

THREADS = 16
WORKER_CLASS = "dealerassist.web.gunicorn_worker.Worker"
KEEPALIVE_SECONDS = 30
_M_ARENA_MAX = -8  # from malloc.h


def keep_memory_flat() -> None:
    """glibc gives each thread a heap of its own, and each would creep up to the largest job that it has ever done.

    Call it before any thread starts.
    """
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)


def keep_pauses_short() -> None:
    """Call it in each worker, once its app is loaded."""
    gc.freeze()  # or each full collection would stop every thread to walk the libraries, which never go away
    gc.set_threshold(20_000)  # each collection walks every table that has changed, and a tap leaves little garbage
    # A tap lets the interpreter go at every statement, and behind a thread that is drawing waits this long for it.
    sys.setswitchinterval(0.001)
