"""Threads or a Dask cluster, behind one `concurrent.futures.Executor`."""

import os
from collections.abc import Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager
from typing import NamedTuple

from workbench import documents
from workbench.errors import InputError

MAX_JOBS = 1024


class Workers(NamedTuple):
    executor: Executor
    size: int
    batch_seconds: float  # long enough to hide what a task costs


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def check_jobs(jobs: int | None) -> int:
    return cores() if jobs is None else documents.integer(jobs, "jobs", 1, MAX_JOBS)


@contextmanager
def threads(jobs: int) -> Iterator[Workers]:
    pool = ThreadPoolExecutor(jobs, thread_name_prefix="search")
    try:
        yield Workers(pool, jobs, 0.05)
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


@contextmanager
def cluster(address: str) -> Iterator[Workers]:
    try:
        from distributed import Client
    except ImportError:
        raise InputError("scheduler: needs Dask; install the project with its `dask` extra") from None
    try:
        client = Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"scheduler: no Dask scheduler answers at {address}: {error}") from None
    with client:
        try:
            client.wait_for_workers(1, timeout=30)
        except TimeoutError:
            raise InputError(f"scheduler: {address} has no workers; start one with `dask worker {address}`") from None
        yield Workers(client.get_executor(pure=False), sum(client.nthreads().values()), 0.5)
