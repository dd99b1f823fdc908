"""The command line: parse, call the API, print. Each command's module adds its parser and imports the API late."""

import argparse
import atexit
import errno
import gc
import importlib
import io
import os
import signal
import sys
import traceback
import warnings
from collections.abc import Sequence
from typing import Any, NoReturn

from workbench import __version__
from workbench.cli import revisions
from workbench.cli.options import check_output
from workbench.errors import InputError, InputWarning, ScoreMismatch, unknown
from workbench.rows import printable

COMMANDS = (
    *("count", "compare", "tune", "match", "train", "report", "explain", "orderers", "searches", "positions"),
    *("porting", "uci", "perft"),
)
# Each command's help lists these first, in this order.
USUAL = (
    *("--from", "--parameters", "--to", "--code", "--model", "--terms", "--positions", "--limit"),
    *("--depth", "--nodes", "--tc", "--equal-time", "--games", "--sprt", "--trials", "--objective", "--search"),
    *("--set", "--drop", "--line", "--table", "--confirm", "--minutes", "--out", "--jobs", "--help"),
)
MANY = 12  # flags
NO_SEARCH = ("report", "orderers", "searches", "positions", "import", "probe")
BAD_INPUT, BUG, SIGNALLED = 2, 3, 128
TRACEBACK = "WORKBENCH_TRACEBACK"
STATUS = (
    "The exit status is 0 when it is done, 1 for a loss under --fail-if-worse, 2 for bad input, and 3 for a bug, whose "
    f"traceback {TRACEBACK}=1 shows. Ctrl-C gives 130, and kill 143."
)


class Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:
        super().__init__(allow_abbrev=False, **options)  # or a new flag could break a script

    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message} (see {self.prog} --help)")


def _usual_first(command: argparse.ArgumentParser) -> None:
    flags = command._optionals._group_actions
    if len(flags) > MANY:
        others = [it for it in flags if it.option_strings[-1] not in USUAL]
        command.add_argument_group("further options")._group_actions = others
        flags[:] = sorted((it for it in flags if it not in others), key=lambda it: USUAL.index(it.option_strings[-1]))
        formatter = argparse.HelpFormatter(command.prog)
        formatter.add_usage(None, command._positionals._group_actions, [], "")
        command.usage = f"{formatter.format_help().strip()} [options]"


def make_parser() -> Parser:
    parser = Parser(prog="workbench", description="Count, compare and tune chess move orderers.", epilog=STATUS)
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(metavar="COMMAND", required=True, dest="command")
    for name in COMMANDS:
        importlib.import_module(f"workbench.cli.{name}").add_parser(commands)
    for command in commands.choices.values():
        _usual_first(command)
    revisions.add_flags(commands)
    for command in commands.choices.values():
        command.set_defaults(flags=list(command._option_string_actions))
    return parser


def _say(kind: str, message: object, error: BaseException | None = None) -> None:
    """An error's notes tell what the run had reached, and come first."""
    print(printable("\n".join([*getattr(error, "__notes__", ()), f"{kind}: {message}"])), file=sys.stderr, flush=True)


def _cause(error: Exception) -> str:
    if isinstance(error, MemoryError):
        return f"memory ran out; use fewer --jobs, or a smaller table or memory. {error}".strip()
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
    _say("error", f"unforeseen {cause}" + f" (set {TRACEBACK}=1 to see where)" * (not os.environ.get(TRACEBACK)))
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
    if strays:
        raise InputError(unknown("argument", strays[0].partition("=")[0], arguments.flags))
    check_output(arguments)
    if arguments.command not in NO_SEARCH:
        importlib.import_module("workbench.kernel.store").do_without_blas()
    for path in getattr(arguments, "plugin", ()):
        importlib.import_module("workbench.orderers.plugins").load_plugin(path)
    revisions.build(arguments)
    status = arguments.run(arguments) or 0
    sys.stdout.flush()
    return status


def main(words: Sequence[str] | None = None) -> int:
    if words is None:  # the process is ours
        gc.set_threshold(100_000)  # loading Numba and pandas makes many objects and little garbage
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
            os._exit(
                SIGNALLED + (error.args or [signal.SIGINT])[0]
            )  # a worker may be in the compiler, or an endless loop
        except BaseException as error:
            if isinstance(error, SystemExit) and not error.code:  # --help or --version
                raise
            return _unforeseen(error)
