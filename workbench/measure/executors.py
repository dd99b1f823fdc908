"""Threads, processes or a Dask cluster, behind one interface."""

import functools
import hashlib
import os
import sys
import sysconfig
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import CancelledError, Executor, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager, suppress
from itertools import islice, product
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any, TypeVar

from workbench import documents
from workbench.errors import InputError
from workbench.files import PACKAGE
from workbench.specs.shared import MAX_JOBS

if TYPE_CHECKING:
    from distributed import Client

AHEAD = 4  # tasks for each worker, so that one slow task holds up no others
COUNT_SECONDS = 2  # between two counts of a cluster's workers
DESERTED_SECONDS = 60  # that a cluster may be without a worker
STANDARD_LIBRARY = Path(sysconfig.get_path("stdlib")).resolve()

Result = TypeVar("Result")


class Workers:
    def __init__(self, executor: Executor, size: int, batch_seconds: float, least_seconds: float = 0) -> None:
        self.executor = executor
        self.size = size
        self.batch_seconds = batch_seconds  # long enough to hide what a task costs
        self.least_seconds = least_seconds  # below which dividing the last of the work costs more than it saves

    def submit(self, function: Callable[..., Result], *arguments: object) -> Future[Result]:
        return self.executor.submit(function, *arguments)

    def result(self, future: Future[Result]) -> Result:
        return future.result()

    def in_order(self, tasks: Iterable[tuple[Any, ...]], ahead: int | None = None) -> Generator[Any, None, None]:
        """The result of each task, a function and its arguments. At most `ahead` are taken before their turn."""
        waiting = iter(tasks)
        running = deque[Future[Any]]()
        try:
            while True:
                room = max((ahead or AHEAD * self.size) - len(running), 0)
                running.extend(self.submit(*task) for task in islice(waiting, room))
                if not running:
                    return
                while not wait([running[0]], timeout=1).done:
                    self.check()
                yield self.result(running.popleft())
        finally:  # the caller has seen enough
            for future in running:
                future.cancel()

    def check(self) -> None:
        """Raise `InputError` if what was submitted can no longer finish."""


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
def processes(jobs: int) -> Iterator[Workers]:
    """For work that Python itself would hold up. They do not see a `Stop`, and are killed at the end."""
    from loky import ProcessPoolExecutor

    pool = ProcessPoolExecutor(jobs, timeout=10)  # an idle one ends by itself, as after a kill of this process
    try:
        yield Workers(pool, jobs, 0.05)
    finally:
        pool.shutdown(wait=True, kill_workers=True)


@functools.cache
def product_digest() -> str:
    """A hash of all our source, which a worker must share with its client."""
    paths = sorted(path.as_posix() for path in PACKAGE.rglob("*") if path.suffix in (".py", ".txt"))
    return hashlib.sha256(b"\0".join(Path(path).read_bytes().replace(b"\r", b"") for path in paths)).hexdigest()


def _users_modules() -> list[ModuleType]:
    """Those that are imported but not installed, such as one beside a plug-in. A worker may lack them."""
    found = []
    for name, module in list(sys.modules.items()):
        file = Path(getattr(module, "__dict__", {}).get("__file__") or "")
        is_installed = {"site-packages", "dist-packages"} & set(file.parts)
        if file.suffix == ".py" and not is_installed and module.__name__ == name:
            found += [] if any(map(file.resolve().is_relative_to, (PACKAGE, STANDARD_LIBRARY))) else [module]
    return found


def _task() -> Callable[[str, bytes], Any]:
    """What a worker runs. Being local, it travels as code, and so runs under any release of ours, or none."""

    def search(digest: str, work: bytes) -> Any:
        import pickle

        from distributed import get_worker

        try:
            from workbench.measure.executors import product_digest
        except ImportError:
            is_same = False
        else:
            is_same = product_digest() == digest
        if not is_same:
            raise ImportError(
                f"the worker at {get_worker().address} has another release of the workbench, different source code, "
                "or no workbench at all; install this release there and start the worker again"
            )
        try:
            function, arguments = pickle.loads(work)  # where an engine is built and checked
        except ValueError as error:
            raise ImportError(f"the worker at {get_worker().address} is refused: {error}") from None
        return function(*arguments)

    return search


class _Cluster(Workers):
    def __init__(self, client: "Client", address: str) -> None:
        super().__init__(client.get_executor(pure=False), sum(client.nthreads().values()), 0.5, 0.2)
        self.client = client
        self.address = address
        self.modules = _users_modules()
        self._known: set[str] = set()  # the workers whose Python is ours
        self._last_seen = time.monotonic()
        self._count()

    def _gone(self) -> InputError:
        return InputError(f"scheduler: the Dask scheduler at {self.address} has gone; start it and run this again")

    def _pack(self, work: object) -> bytes:
        """With the code and the values that it takes from the user's modules, if those can be sent."""
        import cloudpickle
        import numba.cloudpickle

        with ExitStack() as registered:
            for pickler, module in product((cloudpickle, numba.cloudpickle), self.modules):  # Numba packs its helpers
                if module.__name__ in sys.modules and module.__name__ not in pickler.list_registry_pickle_by_value():
                    pickler.register_pickle_by_value(module)
                    registered.callback(pickler.unregister_pickle_by_value, module)
            with suppress(Exception):  # one holds a lock or an open file, say: the workers need their own copy
                return cloudpickle.dumps(work)
        try:
            return cloudpickle.dumps(work)
        except Exception as error:
            raise InputError(f"scheduler: the search cannot be sent to a worker: {error}") from None

    def submit(self, function: Callable[..., Result], *arguments: object) -> Future[Result]:
        work = self._pack((function, arguments))
        self.check()
        try:
            return super().submit(_task(), product_digest(), work)
        except Exception:
            self.check()
            raise

    def result(self, future: Future[Result]) -> Result:
        from distributed import KilledWorker

        try:
            return future.result()
        except CancelledError:
            raise self._gone() from None
        except KilledWorker:
            self._count()
            raise InputError("scheduler: each worker that took one of the searches died; see their logs") from None
        except ImportError as error:
            raise InputError(f"scheduler: {f'on a worker: {error}' if error.name else error}") from None

    def check(self) -> None:
        if self.client.status != "running":
            raise self._gone()
        if time.monotonic() > self._counted + COUNT_SECONDS:
            self._count()
        if time.monotonic() > self._last_seen + DESERTED_SECONDS:
            raise InputError(
                f"scheduler: {self.address} has had no worker for {DESERTED_SECONDS} s; start one, and run this again"
            )

    def _count(self) -> None:
        """Workers may join and leave."""
        try:
            threads = self.client.nthreads()
            reported: Any = self.client.get_versions() if threads.keys() - self._known else {}
        except (OSError, CancelledError):
            raise self._gone() from None
        versions = reported.get("workers", {})
        for address, version in versions.items():
            theirs = version["host"]["python"].split(".")[:2]
            if theirs != (ours := list(map(str, sys.version_info[:2]))):
                cause = f"has Python {'.'.join(theirs)}, and this machine {'.'.join(ours)}; they must be the same"
                raise InputError(f"scheduler: the worker at {address} {cause}")
        self._known |= versions.keys()
        self.size = sum(threads.values()) or self.size
        self._counted = time.monotonic()
        self._last_seen = self._counted if threads else self._last_seen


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
            workers = _Cluster(client, address)
        except TimeoutError:
            raise InputError(f"scheduler: {address} has no workers; start one with `dask worker {address}`") from None
        except OSError as error:
            raise InputError(f"scheduler: the Dask scheduler at {address} has gone: {error}") from None
        yield workers
