"""An engine's habits: whether its counts repeat, whether it remembers earlier searches, and where it does its work.

Before the first count at a depth, one process searches up to 12 trial positions. A second process searches them
backwards, and then forwards. Each position must cost the same every time. If one does not, two new processes search it.
If those agree, the engine *remembers*: something outlives `ucinewgame`, and it gets a new process for each position.
If those disagree too, the engine is refused.

A memory may show only after many searches. So the 16th position, the 32nd, the 64th and so on are searched again in a
new process. If that finds the engine out, its counts are made again.

The same trial shows which clock to use. An engine is charged its processor time, which a busy machine hardly changes.
But if that is under a tenth of the wall clock, the work is done elsewhere, as behind `ssh` or a launcher script. Then
the wall clock counts.
"""

import threading
import time
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from typing import NamedTuple

import chess

from workbench import suites
from workbench.errors import InputError, warn
from workbench.measure.searcher import SearchAgain
from workbench.measure.spot_check import JITTER

LEAST_TRIALS = 3  # positions
MOST_TRIALS = 12
TRIAL_SECONDS = 0.5  # after which the first process takes no further position
FIRST_SECOND_SEARCH = 16
LEAST_BUSY_SHARE = 0.1


class Trial(NamedTuple):
    nodes: int
    wall_seconds: float
    processor_seconds: float


Try = Callable[[chess.Board], Trial]  # searches one position after `ucinewgame`
NewProcess = Callable[[], AbstractContextManager[Try]]


def restart_note(name: str) -> str:
    return (
        f"{name} remembers earlier searches after `ucinewgame`, which changes its counts, "
        "so it is started anew for each position"
    )


def _are_equal(counts: Sequence[int]) -> bool:
    return max(counts) <= min(counts) * (1 + JITTER)


def _in_new_process(new_process: NewProcess, board: chess.Board) -> int:
    with new_process() as search:
        return search(board).nodes


def _trials(new_process: NewProcess) -> list[tuple[chess.Board, list[Trial]]]:
    """Return each trial position, with its searches after three different pasts."""
    by_board: list[tuple[chess.Board, list[Trial]]] = []
    with new_process() as search:
        deadline = time.monotonic() + TRIAL_SECONDS
        for position in suites.load("train", limit=MOST_TRIALS).positions:
            if len(by_board) >= LEAST_TRIALS and time.monotonic() > deadline:
                break
            board = position.board()
            by_board.append((board, [search(board)]))
    with new_process() as search:
        for board, trials in [*reversed(by_board), *by_board]:
            trials.append(search(board))
    return by_board


def _works_here(trials_by_position: Sequence[Sequence[Trial]]) -> bool:
    """Each position's quickest search is the one that other work disturbed least."""
    quickest = [min(trials, key=lambda trial: trial.wall_seconds) for trials in trials_by_position]
    processor_seconds = sum(trial.processor_seconds for trial in quickest)
    return processor_seconds > LEAST_BUSY_SHARE * sum(trial.wall_seconds for trial in quickest)


@dataclass
class Habits:
    """What has been found out about one program with its options. All its copies and threads share this."""

    remembers: bool = False
    works_here: dict[int, bool] = field(default_factory=dict)  # for each depth that was checked: in its own process
    searches: int = 0  # that have been counted in processes which were used again
    lock: threading.Lock = field(default_factory=threading.Lock)

    def check(self, name: str, new_process: NewProcess, depth: int, advice: str) -> None:
        """Refuse an engine whose counts at this depth do not repeat, and note whether it remembers."""
        by_board = _trials(new_process)
        counts_by_board = [(board, [trial.nodes for trial in trials]) for board, trials in by_board]
        suspects = [board for board, counts in counts_by_board if not _are_equal(counts)]
        for board in suspects[:LEAST_TRIALS]:
            counts = [_in_new_process(new_process, board) for _ in range(2)]
            if not _are_equal(counts):
                raise InputError(
                    f"{name}: its counts do not repeat: {counts[0]:,} then {counts[1]:,} nodes "
                    f"for one position at depth {depth}. {advice}"
                )
        self.works_here[depth] = _works_here([trials for _, trials in by_board])
        if suspects:
            self._note_memory(name)
        elif any(max(counts) > min(counts) for _, counts in counts_by_board):
            warn(f"{name}: its counts do not repeat exactly, but did to within {JITTER:.2%} in a trial; going on")

    def follow(self, name: str, new_process: NewProcess, board: chess.Board, nodes: int) -> None:
        """Hear of a count from a process that has searched before. Now and then, check it in a new process."""
        with self.lock:
            self.searches += 1
            is_due = self.searches >= FIRST_SECOND_SEARCH and self.searches.bit_count() == 1
        if not is_due:
            return
        afresh = _in_new_process(new_process, board)
        if _are_equal([nodes, afresh]):
            return
        if _are_equal([afresh, _in_new_process(new_process, board)]):
            self._note_memory(name)
        else:
            warn(f"{name}: its counts do not always repeat: {nodes:,} then {afresh:,} nodes in {board.fen()}")

    def _note_memory(self, name: str) -> None:
        has_wrong_counts = self.searches and not self.remembers
        self.remembers = True
        if has_wrong_counts:
            raise SearchAgain(f"{restart_note(name)}. Its earlier counts are void, so search again")
