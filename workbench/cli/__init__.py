"""The command line: parse, call, print. It is made from the specs, and imports a command's work only to run it."""

import atexit
import errno
import gc
import io
import os
import signal
import sys
import traceback
import warnings
from collections.abc import Sequence

from workbench.cli.commands import COMMANDS
from workbench.cli.parser import TRACEBACK, flags_of, keys_of, make_parser
from workbench.cli.running import Request
from workbench.errors import InputError, InputWarning, ScoreMismatch, unknown
from workbench.rows import printable

BAD_INPUT = 2
BUG = 3
SIGNALLED = 128


def _say(kind: str, message: object, error: BaseException | None = None) -> None:
    """An error's notes tell what the run had reached, and come first."""
    print(printable("\n".join([*getattr(error, "__notes__", ()), f"{kind}: {message}"])), file=sys.stderr, flush=True)


def _cause(error: Exception) -> str:
    if isinstance(error, MemoryError):
        advice = "use fewer --jobs, a smaller transposition table, or terms with less memory"
        return f"memory ran out; {advice}. {error}".strip()
    if isinstance(error, OSError) and error.errno in (errno.EFBIG, errno.ENOSPC) and not error.filename:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # all our other writes name their file
        return f"standard output: cannot be written: {error.strerror}"
    return str(error)


def _interrupt(number: int, _frame: object) -> None:
    raise KeyboardInterrupt(number)


def _unforeseen(error: BaseException) -> int:
    """Python's own status for it would be 1, which CI reads as `worse`."""
    cause = " ".join("".join(traceback.format_exception_only(error)).split())
    if os.environ.get(TRACEBACK):
        traceback.print_exception(error)
    else:
        cause += f" (set {TRACEBACK}=1 to see the traceback)"
    _say("error", f"unforeseen {cause}")
    return BUG


def _take_any_text(stream: object) -> None:
    """A pipe gets UTF-8, as files do, whatever the locale. A terminal gets what it can show."""
    if isinstance(stream, io.TextIOWrapper):
        if stream.isatty():
            stream.reconfigure(errors="replace")
        else:
            stream.reconfigure(encoding="utf-8", errors="surrogateescape")


def _run(words: Sequence[str] | None) -> int:
    arguments, strays = make_parser().parse_known_args(words)
    command = arguments.command
    if strays:
        flags = [flag for _, flag, _ in flags_of(command) if flag.startswith("--")]
        raise InputError(unknown("argument", strays[0].partition("=")[0], flags))
    extras = command.extras.of(keys_of(arguments, command.extras))
    if command.searches:
        from workbench.kernel.store import do_without_blas

        do_without_blas()
    for path in getattr(extras, "plugin", ()):
        from workbench.orderers.plugins import load_plugin

        load_plugin(path)
    verb = next(name for name, known in COMMANDS.items() if known is command)
    status = command.run(Request(verb, command.call, keys_of(arguments, command.spec)), extras) or 0
    sys.stdout.flush()
    return status


def main(words: Sequence[str] | None = None) -> int:
    if words is None:  # the process is ours
        gc.set_threshold(200_000)  # loading Numba and pandas makes many objects and little garbage
        atexit.register(gc.freeze)  # nor need they be collected on the way out
        if isinstance(sys.stdout.buffer, io.RawIOBase):  # under PYTHONUNBUFFERED, a full disk would go unnoticed
            sys.stdout = io.TextIOWrapper(
                io.BufferedWriter(sys.stdout.buffer), sys.stdout.encoding, line_buffering=True
            )
        _take_any_text(sys.stdout)
        signal.signal(signal.SIGTERM, _interrupt)  # `kill` stops a run as Ctrl-C does
    with warnings.catch_warnings():
        warnings.simplefilter("default", InputWarning)
        warnings.showwarning = lambda message, *_details, **_more: _say("warning", message)
        try:
            return _run(words)
        except ScoreMismatch as error:
            _say("error", error)
            return BUG
        except BrokenPipeError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return 0
        except (InputError, OSError, MemoryError) as error:
            _say("error", _cause(error), error)
            return BAD_INPUT
        except KeyboardInterrupt as error:
            _say("stopped", "interrupted", error)
            number = error.args[0] if error.args else signal.SIGINT
            os._exit(SIGNALLED + number)  # a worker may be in the compiler, or an endless loop
        except BaseException as error:
            if isinstance(error, SystemExit) and not error.code:  # --help or --version
                raise
            return _unforeseen(error)
