"""Before it counts a UCI engine's nodes, the workbench tests whether those counts can be trusted.

It finds out three things: whether the counts repeat, whether the engine remembers earlier searches, and which clock
measures the engine's work.

**Do the counts repeat?** Before the first count at each depth, one engine process searches up to 12 positions. A
second process searches them in reverse order, and then in the original order. Each position must give the same move,
score and node count every time. If a position does not, two new processes search only that position. If these two
disagree as well, the engine is refused.

**Does the engine remember?** If the two new processes agree, some state survives `ucinewgame`, such as a history table
that is not cleared. The engine then gets a new process for each position. Such state may show only after many searches,
so the 16th position, the 32nd, the 64th and so on are also searched again in a new process. If that shows that the
engine remembers, its earlier counts are discarded and those positions are searched again.

**Which clock?** Normally an engine's time is the processor time of its process, which other load on the machine hardly
changes. But if that time is under a tenth of the wall-clock time in the test above, the real work is done in another
process, as with `ssh` or a launcher script. Then wall-clock time is used.
"""

import threading
import time
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from typing import NamedTuple

import chess

from workbench import suites
from workbench.engines.client import Answer
from workbench.errors import InputError, warn
from workbench.measure.searcher import SearchAgain
from workbench.measure.spot_check import JITTER

LEAST_TRIALS = 3  # positions
MOST_TRIALS = 12
TRIAL_SECONDS = 0.5  # after which the first process takes no further position
FIRST_CHECKED = 16  # of the positions of a run
LEAST_BUSY_SHARE = 0.1


class Reply(NamedTuple):
    """All that is known of one search."""

    answer: Answer
    processor_seconds: float  # 0 where the system does not tell


Ask = Callable[[chess.Board], Reply]  # searches one position after `ucinewgame`
NewProcess = Callable[[], AbstractContextManager[Ask]]


def restart_note(name: str) -> str:
    return (
        f"{name} remembers earlier searches after `ucinewgame`, which changes its node counts, "
        "so it is started anew for each position"
    )


def _agree(replies: Sequence[Reply]) -> bool:
    """Under a budget the nodes always agree, so the moves and the scores must too."""
    nodes = [reply.answer.nodes for reply in replies]
    outcomes = {(reply.answer.move, reply.answer.score) for reply in replies}
    return len(outcomes) == 1 and max(nodes) <= min(nodes) * (1 + JITTER)


def _in_new_process(new_process: NewProcess, board: chess.Board) -> Reply:
    with new_process() as ask:
        return ask(board)


def _difference(first: Reply, second: Reply) -> str:
    return " then ".join(f"{reply.answer.nodes:,} nodes ({reply.answer.move})" for reply in (first, second))


def _trials(new_process: NewProcess) -> list[tuple[chess.Board, list[Reply]]]:
    """Return each trial position, with its searches after three different pasts."""
    trials: list[tuple[chess.Board, list[Reply]]] = []
    with new_process() as ask:
        deadline = time.monotonic() + TRIAL_SECONDS
        for position in suites.load("train", limit=MOST_TRIALS).positions:
            if len(trials) >= LEAST_TRIALS and time.monotonic() > deadline:
                break
            board = position.board()
            trials.append((board, [ask(board)]))
    with new_process() as ask:
        for board, replies in [*reversed(trials), *trials]:
            replies.append(ask(board))
    return trials


def _works_here(replies_by_position: Sequence[Sequence[Reply]]) -> bool:
    """Each position's quickest search is the one that other work disturbed least."""
    quickest = [min(replies, key=lambda reply: reply.answer.seconds) for replies in replies_by_position]
    processor_seconds = sum(reply.processor_seconds for reply in quickest)
    return processor_seconds > LEAST_BUSY_SHARE * sum(reply.answer.seconds for reply in quickest)


@dataclass
class Habits:
    """What has been found out about one program with its options. All its copies and threads share this."""

    remembers: bool = False
    works_here: dict[int, bool] = field(default_factory=dict)  # for each depth that was checked: in its own process
    searches: int = 0  # that have been counted in processes which were used again
    lock: threading.Lock = field(default_factory=threading.Lock)

    def check(self, name: str, new_process: NewProcess, depth: int, advice: str) -> None:
        """Refuse an engine whose counts at this depth do not repeat, and note whether it remembers."""
        trials = _trials(new_process)
        suspects = [board for board, replies in trials if not _agree(replies)]
        for board in suspects[:LEAST_TRIALS]:
            first, second = (_in_new_process(new_process, board) for _ in range(2))
            if not _agree([first, second]):
                difference = f"{_difference(first, second)} for one position at depth {depth}"
                raise InputError(f"{name}: its node counts do not repeat: {difference}. {advice}")
        self.works_here[depth] = _works_here([replies for _, replies in trials])
        if suspects:
            self._note_memory(name)
        elif any(len({reply.answer.nodes for reply in replies}) > 1 for _, replies in trials):
            warn(
                f"{name}: its node counts do not repeat exactly, but agreed within {JITTER:.2%} in a trial; continuing"
            )

    def follow(self, name: str, new_process: NewProcess, board: chess.Board, reply: Reply) -> None:
        """Hear of a search in a process that has searched before. Now and then, check it in a new process."""
        with self.lock:
            self.searches += 1
            is_due = self.searches >= FIRST_CHECKED and self.searches.bit_count() == 1
        if not is_due:
            return
        afresh = _in_new_process(new_process, board)
        if _agree([reply, afresh]):
            return
        if _agree([afresh, _in_new_process(new_process, board)]):
            self._note_memory(name)
        else:
            warn(f"{name}: its node counts do not always repeat: {_difference(reply, afresh)} in {board.fen()}")

    def _note_memory(self, name: str) -> None:
        has_wrong_counts = self.searches and not self.remembers
        self.remembers = True
        if has_wrong_counts:
            raise SearchAgain(f"{restart_note(name)}. Its earlier counts are void, so search again")
