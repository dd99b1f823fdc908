"""Runs searchers over positions on all workers. The counts do not depend on how the work is divided."""

import gc
import math
import time
from collections import defaultdict, deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import groupby
from numbers import Real
from typing import Any, NamedTuple, Self, TypeVar

from workbench.errors import InputError
from workbench.measure import executors, noise
from workbench.measure.cache import Cache
from workbench.measure.clock import runs_without_waiting, thread_clock
from workbench.measure.searcher import Count, SearchAgain, Searcher, Stop
from workbench.progress import progress_bar
from workbench.suites import Position

Found = TypeVar("Found")

WARM_UPS = 3  # at most: the first may wait for a file or a compiler


def _warm_up(searcher: Searcher, position: Position, depth: int, stop: Stop) -> bool:
    """Return whether the searcher does all its work in the thread that calls it."""
    warm_up = partial(searcher.warm_up, position, depth, stop)
    return any(runs_without_waiting(warm_up) for _ in range(WARM_UPS))


def _check_counters(counters: object, searcher: Searcher) -> None:
    if not isinstance(counters, Mapping):
        raise InputError(f"{searcher.name}: counters must be a dictionary of names and numbers, not {counters!r}")
    for name, value in counters.items():
        if not (isinstance(name, str) and isinstance(value, Real) and math.isfinite(value)):
            raise InputError(f"{searcher.name}: a counter needs a name and a finite number, not {name!r}: {value!r}")


def _search_batch(
    searcher: Searcher, positions: list[Position], depth: int, stop: Stop, in_thread: bool
) -> list[Count]:
    """A searcher that keeps no time is charged its thread's time if it works there, or else the wall clock."""
    clock = thread_clock() if in_thread else time.perf_counter
    start = clock()
    counts = list(searcher.search(positions, depth, stop))
    if len(counts) != len(positions) or not all(isinstance(count, Count) for count in counts):
        raise InputError(f"{searcher.name}: search() must return one Count for each position")
    share = (clock() - start) / len(counts)
    for count in counts:
        if count.counters is not None:
            _check_counters(count.counters, searcher)
    return [replace(count, seconds=share) if count.seconds is None else count for count in counts]


@contextmanager
def _short_collections() -> Iterator[None]:
    """A full collection of garbage walks all of Numba's objects, and would be charged to the search that it hits."""
    gc.freeze()
    try:
        yield
    finally:
        gc.unfreeze()


@dataclass
class _Pace:
    searched: int = 0
    seconds: float = 0


class _Warmed(NamedTuple):
    searcher: Searcher  # kept, so that no other gets its id
    works_in_thread: bool


class _Job:
    """One searcher at one depth, and the positions it still has to search."""

    def __init__(
        self, searcher: Searcher, depth: int, positions: Sequence[Position], cache: Cache | None, pace: _Pace
    ) -> None:
        self.searcher = searcher
        self.depth = depth
        self.positions = positions
        self.cache = cache if searcher.fingerprint and not searcher.carries_memory else None
        self.key = f"{searcher.fingerprint}/{depth}"
        self.counts: list[Any] = self.cache.get(self.key, positions) if self.cache else [None] * len(positions)
        missing = [index for index, count in enumerate(self.counts) if count is None]
        games = groupby(missing, lambda index: (searcher.carries_memory and positions[index].game) or index)
        self.waiting = deque(list(together) for _, together in games)
        self.size = len(missing)
        self.pace = pace
        self.works_in_thread = False  # as far as is known

    def next_batch(self, workers: executors.Workers, jobs: Sequence["_Job"], most: float) -> list[int]:
        """Batches grow to the workers' preferred length, and shrink again so that all its peers finish together."""
        peers = [job for job in jobs if job.pace is self.pace]
        rate = self.pace.searched / (self.pace.seconds or 1)
        least = min(workers.least_seconds * rate, sum(job.size for job in peers) / workers.size)
        share = sum(len(job.waiting) for job in peers) / (4 * workers.size)
        if workers.size == len(jobs) == 1:  # nothing else has to finish with it
            share = len(self.waiting)
        wanted = min(workers.batch_seconds * rate, max(share, least), most)
        batch = self.waiting.popleft()
        while self.waiting and len(batch) < wanted:
            batch += self.waiting.popleft()
        return batch

    def record(self, batch: list[int], counts: list[Count]) -> None:
        for index, count in zip(batch, counts, strict=True):
            self.counts[index] = count
        self.pace.searched += len(batch)
        self.pace.seconds += sum(count.seconds or 0 for count in counts)
        if self.cache:
            self.cache.put(self.key, [self.positions[index] for index in batch], counts)


class Runner:
    """Use it as a context manager: leaving it, by Ctrl-C too, stops every search."""

    def __init__(
        self, jobs: int | None = None, scheduler: str | None = None, cache: bool = True, progress: bool = True
    ):
        self.jobs = executors.check_jobs(jobs)
        self.scheduler = scheduler
        self.progress = progress
        self._wants_cache = cache
        self._exits = ExitStack()
        self.stop = Stop()
        self._paces = defaultdict[int, _Pace](_Pace)  # of searchers that are alike, by depth
        self._warm: dict[tuple[int, int], _Warmed] = {}  # by the searcher's id and the depth

    def __enter__(self) -> Self:
        workers = executors.cluster(self.scheduler) if self.scheduler else executors.threads(self.jobs)
        self.workers = self._exits.enter_context(workers)
        self.stop = Stop()
        self._cache = Cache() if self._wants_cache else None
        return self

    def __exit__(self, *_details: object) -> None:
        self.stop.set()
        if self._cache:
            self._cache.close()
        self._exits.close()

    def run(self, searcher: Searcher, positions: Sequence[Position], depth: int, **options: bool) -> list[Count]:
        return self.run_all([(searcher, depth)], positions, **options)[0]

    def run_all(
        self,
        searches: Sequence[tuple[Searcher, int]],
        positions: Sequence[Position],
        *,
        cache: bool = True,
        progress: bool = True,
        alike: bool = False,
    ) -> list[list[Count]]:
        """The counts of each (searcher, depth). They advance side by side, so that their times can be compared.

        Searchers that are `alike` in cost, in this call and earlier ones, go in fewer batches; that suits no timing.
        """
        while True:
            jobs = []
            for searcher, depth in searches:
                pace = self._paces[depth] if alike else _Pace()
                jobs.append(_Job(searcher, depth, positions, self._cache if cache else None, pace))
            take_turns = not alike and len({id(job.searcher) for job in jobs}) > 1
            most_in_batch = len(positions) // noise.TURNS if take_turns else math.inf
            with suppress(SearchAgain):
                for job in jobs:
                    if job.waiting and not alike:
                        self._warm_up(job)
                self._finish(jobs, most_in_batch, progress)
                return [job.counts for job in jobs]

    def _warm_up(self, job: _Job) -> None:
        """Let a searcher compile before any is timed. On a cluster, each worker should get one such task."""
        key = (id(job.searcher), job.depth)
        if key not in self._warm:
            task = (_warm_up, job.searcher, job.positions[0], job.depth, self.stop)
            copies = self.workers.size if self.scheduler else 1
            answers = list(self.workers.in_order([task] * copies))
            self._warm[key] = _Warmed(job.searcher, any(answers))
        job.works_in_thread = self._warm[key].works_in_thread

    def _finish(self, jobs: Sequence[_Job], most_in_batch: float, progress: bool) -> None:
        running: dict[Future[list[Count]], tuple[_Job, list[int]]] = {}
        total = sum(len(group) for job in jobs for group in job.waiting)
        with progress_bar(total, "searches", self.progress and progress) as bar, _short_collections():
            while running or any(job.waiting for job in jobs):
                while len(running) < 2 * self.workers.size and any(job.waiting for job in jobs):
                    job = max(jobs, key=lambda job: len(job.waiting))
                    batch = job.next_batch(self.workers, jobs, most_in_batch)
                    positions = [job.positions[index] for index in batch]
                    task = job.searcher, positions, job.depth, self.stop, job.works_in_thread
                    running[self.workers.submit(_search_batch, *task)] = job, batch
                self.workers.check()
                for future in wait(running, timeout=0.2, return_when=FIRST_COMPLETED).done:
                    job, batch = running.pop(future)
                    job.record(batch, self.workers.result(future))
                    bar.update(len(batch))


def aside(search: Callable[[Stop], Found]) -> Found:
    """Run one search off the main thread, so that Ctrl-C is heard."""
    with Runner(jobs=1, cache=False) as runner:
        return runner.workers.submit(search, runner.stop).result()
