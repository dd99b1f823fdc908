"""An engine's process, as lines in and lines out.

python-chess's client is not used here: it has no time-out on a depth limit, and an engine that hangs outlives it.
"""

import os
import queue
import re
import signal
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from subprocess import PIPE, STDOUT, Popen, TimeoutExpired
from typing import IO, Self

from workbench.errors import InputError
from workbench.measure.searcher import Stop

MAX_LINE = 2**16
POLL_SECONDS = 0.02
COMPLAINT = re.compile(
    r"(?!option |id |info string workbench-probe ).*\b(error|cannot|could not|unable to|failed to|not found)\b",
    re.IGNORECASE,
)
# Leads the engine's process group, and ends it when its own input closes: so also when this process is killed.
WARDEN = ("/bin/sh", "-c", "read -r line; kill -s KILL 0")


class Interrupted(Exception):
    """The run was stopped while an engine was at work."""


class Process:
    def __init__(self, command: Sequence[str], name: str, folder: Path | None = None) -> None:
        self.name, self._last_line, self._closed = name, "", False
        self.complaint = ""  # its first line that reads like an error
        self._lines: queue.Queue[str | None] = queue.Queue(maxsize=256)

        def start(words: Sequence[str], group: int | None, cwd: Path | None = None) -> Popen[bytes]:
            return Popen(words, stdin=PIPE, stdout=PIPE, stderr=STDOUT, cwd=cwd, process_group=group)

        self._warden = start(WARDEN, 0) if os.name == "posix" else None
        try:
            self._engine = start(command, self._warden.pid if self._warden else None, folder)
        except (OSError, ValueError) as error:
            self._end_group()
            raise InputError(f"{name}: cannot be started: {getattr(error, 'strerror', error)}") from None
        threading.Thread(target=self._listen, args=[self._engine.stdout], daemon=True).start()

    def _listen(self, output: IO[bytes]) -> None:
        with output:
            while not self._closed and (line := output.readline(MAX_LINE)):
                self._lines.put(line.decode(errors="replace").strip())
        self._lines.put(None)

    def send(self, *lines: str) -> None:
        assert self._engine.stdin
        with suppress(OSError):  # a dead engine is reported by the next read, with its last words
            self._engine.stdin.write("".join(f"{line}\n" for line in lines).encode())
            self._engine.stdin.flush()

    def read_until(self, word: str, seconds: float, stop: Stop, doing: str, advice: str = "") -> Iterator[str]:
        """The lines up to and with the first that begins with `word`."""
        deadline = time.monotonic() + seconds
        while not stop.is_set():
            if time.monotonic() > deadline:
                raise self._fault(f"sent no {word} within {seconds:g} s {doing}{advice}")
            try:
                line = self._lines.get(timeout=POLL_SECONDS)
            except queue.Empty:
                continue
            if line is None:
                raise self._fault(f"{self._ending()} {doing}")
            self._last_line = line or self._last_line
            if not self.complaint and not line.startswith("info depth") and COMPLAINT.match(line):
                self.complaint = line[:200]
            yield line
            if line.split()[:1] == [word]:
                return
        raise Interrupted

    def _ending(self) -> str:
        try:
            status = self._engine.wait(1)
        except TimeoutExpired:
            return "closed its output"
        return f"exited with status {status}" if status >= 0 else f"crashed ({signal.strsignal(-status)})"

    def _fault(self, cause: str) -> InputError:
        last = f" (its last line: {self._last_line[:200]!r})" if self._last_line else ""
        earlier = "" if self._last_line.startswith(self.complaint) else f" (and before it: {self.complaint!r})"
        return InputError(f"{self.name}: {cause}{last}{earlier}")

    def _end_group(self) -> None:
        if self._warden:
            with suppress(OSError):
                os.killpg(self._warden.pid, signal.SIGKILL)
            self._warden.communicate()

    def close(self) -> None:
        """End the engine, and whatever it started."""
        if self._closed:
            return
        self._closed = True
        self.send("quit")
        with suppress(TimeoutExpired):
            self._engine.wait(0.1)
        self._engine.kill()
        self._end_group()
        self._engine.wait()
        with suppress(OSError):
            self._engine.stdin.close()  # type: ignore[union-attr]
        with suppress(queue.Empty):  # frees a listener that waits for room
            while True:
                self._lines.get_nowait()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_details: object) -> None:
        self.close()
