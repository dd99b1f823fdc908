"""Processor time, which other work on the machine does not inflate."""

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


def process_seconds(pid: int) -> float | None:
    """The processor time of another process, to the nanosecond. Only Linux shows that."""
    if sys.platform != "linux":
        return None
    try:
        return time.clock_gettime(~pid << 3 | 2)  # the clock that clock_getcpuclockid(3) would name
    except OSError:
        return None


def runs_without_waiting(call: Callable[[], object]) -> bool:
    """Make the call, and say whether this thread did all its work. If not, it has waited, as for another program.

    Only Linux can tell, so on other systems the answer is no.
    """
    if sys.platform != "linux":
        call()
        return False
    import resource

    waits = resource.getrusage(resource.RUSAGE_THREAD).ru_nvcsw
    call()
    return resource.getrusage(resource.RUSAGE_THREAD).ru_nvcsw == waits
