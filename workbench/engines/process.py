"""An engine's process, as lines in and lines out. Its standard error is no part of UCI, and is only shown.

python-chess's client is not used here: it has no time-out on a depth limit, and an engine that hangs outlives it.
"""

import functools
import os
import re
import signal
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from subprocess import PIPE, TimeoutExpired
from typing import IO, Any, Self

from workbench.engines import watchdog
from workbench.engines.silence import Silence
from workbench.errors import InputError, SideFailed
from workbench.measure.clock import process_seconds
from workbench.measure.searcher import Stop

BLOCK = 2**16  # bytes that are read at once, and so the longest line
SHOWN = 200  # letters of an engine's own words
COMPLAINT = re.compile(
    r"^(?!info depth|bestmove |option |id |(?:info string )?(?:q?try|cut) )"
    r".*\b(?i:error|cannot|could not|unable to|failed to|not found)\b.*",
    re.MULTILINE,
)
BUSY_SECONDS = 0.1  # for which a silent engine is watched, to see whether it still works
CRASH = "crash"
HANG = "hang"
ILLEGAL_MOVE = "illegal move"


@dataclass(frozen=True)
class Launch:
    """How to start an engine. By default it gets the caller's folder and variables."""

    command: tuple[str, ...]
    folder: Path | None = None
    environment: Mapping[str, str] | None = None
    needs: object = None  # kept for as long as the process, since a build's files are deleted with their owner


class Interrupted(Exception):
    """The run was stopped while an engine was at work."""


class EngineFault(SideFailed):
    """An engine broke down. It ends a count, and loses a game."""

    def __init__(self, message: str, kind: str = CRASH, commands: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.kind, self.commands = kind, commands  # those that repeat it


@functools.cache
def _line_of(word: str) -> re.Pattern[bytes]:
    return re.compile(rf"^[ \t]*{word}(?=\s).*\n".encode(), re.MULTILINE)


class Process:
    def __init__(self, launch: Launch, name: str) -> None:
        self.launch = launch
        self.name = name
        self._unread = b""
        self._output = ""
        self.errors = ""  # the end of its standard error
        self._closed = False
        self._was_busy = False  # when its time ran out
        self.settings, self._sent = list[str](), tuple[str, ...]()  # its options, and the last commands
        self.complaint = ""  # its first line that reads like an error
        self._group = watchdog.Group()
        try:
            pipes = {"stdin": PIPE, "stdout": PIPE, "stderr": PIPE}
            self._engine: Any = self._group.start(
                launch.command, bufsize=0, cwd=launch.folder, env=launch.environment, **pipes
            )
        except (OSError, ValueError) as error:
            self._group.close()
            raise InputError(f"{name}: cannot be started: {getattr(error, 'strerror', error)}") from None
        self._listener = threading.Thread(target=self._listen, args=[self._engine.stderr], daemon=True)
        self._listener.start()

    def _heard(self, data: bytes) -> str:
        text = data.decode(errors="replace")
        is_usual = text.count("\n") == text.count("info depth") + text.count("bestmove ") > 0  # and quick to see
        if not (is_usual or self.complaint) and (found := COMPLAINT.search(text)):
            self.complaint = found[0].strip()[:SHOWN]
        return text

    def _listen(self, errors: IO[bytes]) -> None:
        with errors:
            while data := errors.read(BLOCK):
                self.errors = (self.errors + self._heard(data))[-SHOWN:]

    def send(self, *lines: str) -> None:
        self._sent = lines
        with suppress(OSError):  # a dead engine is reported by the next read, with its last words
            self._engine.stdin.write(("\n".join(lines) + "\n").encode())

    def read_until(
        self, word: str, seconds: float, stop: Stop, doing: str, advice: str | Callable[[Silence], str] = ""
    ) -> Iterator[str]:
        """Yield the lines up to and with the first that begins with `word`: in one piece, unless they are many.

        If the time runs out, the message ends with `advice`.
        """
        data = self._unread
        wanted = word.encode()
        output = self._engine.stdout.fileno()
        found = None
        line = _line_of(word)
        began = last_heard = time.perf_counter()
        alarm = watchdog.after(seconds, stop, functools.partial(self._give_up, stop))
        try:
            while (at := data.find(wanted)) < 0 or not (found := line.search(data, data.rfind(b"\n", 0, at) + 1)):
                if len(data) >= BLOCK:
                    end = data.rfind(b"\n") + 1 or len(data)
                    self._output = self._heard(data[:end])
                    data = data[end:]
                    yield self._output
                if not (more := os.read(output, BLOCK)):
                    break
                data += more
                last_heard = time.perf_counter()
            else:
                self._output = self._heard(data[: found.end()])
                self._unread = data[found.end() :]
        finally:
            is_in_time = watchdog.cancel(alarm)
        if stop.is_set():
            raise Interrupted
        if is_in_time and found:
            yield self._output
            return
        self._output = self._heard(data) or self._output
        if is_in_time:
            raise self.fault(CRASH, f"{self._ending()} {doing}")
        if callable(advice):
            advice = advice(Silence(self._output, seconds, last_heard - began, self._was_busy))
        raise self.fault(HANG, f"sent no {word} within {seconds:g} s {doing}{advice}")

    def _ending(self) -> str:
        try:
            status = self._engine.wait(1)
        except TimeoutExpired:
            return "closed its output"
        self._listener.join(1)
        return f"exited with status {status}" if status >= 0 else f"crashed ({signal.strsignal(-status)})"

    def fault(self, kind: str, cause: str) -> EngineFault:
        last = self._output.strip().rpartition("\n")[2][:SHOWN]
        said = {"on standard error": self.errors.strip(), "its last line": last}
        said["before it"] = "" if any(self.complaint in text for text in said.values()) else self.complaint
        message = f"{self.name}: {cause}" + "".join(f" ({stream}: {said[stream]!r})" for stream in said if said[stream])
        return EngineFault(message, kind, list(dict.fromkeys(["uci", *self.settings, *self._sent])))

    def own_seconds(self) -> float | None:
        """Its processor time so far, without that of any process that it started. This is quick and exact."""
        return process_seconds(self._engine.pid)

    def processor_seconds(self) -> float:
        """Its own so far, and those of whatever it started."""
        import psutil

        with suppress(psutil.Error):
            engine = psutil.Process(self._engine.pid)
            return sum(sum(process.cpu_times()[:4]) for process in (engine, *engine.children(recursive=True)))
        return 0

    def _give_up(self, stop: Stop) -> None:
        if not stop.is_set():
            before = self.processor_seconds()
            time.sleep(BUSY_SECONDS)
            self._was_busy = self.processor_seconds() > before
        self._kill()

    def _kill(self) -> None:
        self._engine.kill()
        self._group.kill()

    def close(self) -> None:
        """End the engine, and whatever it started."""
        if self._closed:
            return
        self._closed = True
        self.send("quit")
        with suppress(TimeoutExpired):
            self._engine.wait(0.1)
        self._kill()
        self._group.close()
        self._engine.wait()
        self._listener.join(0.1)
        self._engine.stdin.close()
        self._engine.stdout.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_details: object) -> None:
        self.close()
