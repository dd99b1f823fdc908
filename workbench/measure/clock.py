"""A thread's own processor time, which other work on the machine does not inflate."""

import sys
import threading
import time
from collections.abc import Callable
from functools import partial

Clock = Callable[[], float]


def thread_clock(watched: bool = False) -> Clock:
    """The clock of whichever thread reads it; or, if `watched`, the calling thread's, for any thread to read.

    It is the wall clock where the system has no better: Windows keeps a thread's time too coarsely, and macOS does not
    show it to another thread.
    """
    if watched and hasattr(time, "pthread_getcpuclockid"):
        return partial(time.clock_gettime, time.pthread_getcpuclockid(threading.get_ident()))
    return time.perf_counter if watched or sys.platform == "win32" else time.thread_time
