"""The parser, which is made from the commands' specs."""

import argparse
from collections.abc import Iterator
from typing import Any, NoReturn

from workbench import __version__
from workbench.cli.commands import COMMANDS, GROUPS, Command
from workbench.errors import InputError
from workbench.specs.kinds import Form
from workbench.specs.spec import ARGUMENT, NO_FLAG, REQUIRED, Option, Spec
from workbench.specs.words import flag_of, value_of

MANY = 12  # flags, past which the help lists the usual ones first
TRACEBACK = "WORKBENCH_TRACEBACK"
DESCRIPTION = (
    "Measure and improve move ordering in chess search: diagnose an engine's move order, count and compare nodes, "
    "tune parameters, and confirm a gain in games. An orderer is what scores the moves, so that the search tries the "
    "highest first. Run `workbench COMMAND --help` for a command's options."
)
STATUS = (
    "The exit status is 0 on success, 1 if --fail-if-worse finds that a candidate is worse, 2 for bad input or for "
    "a failed cell in an experiment's grid, and 3 for a bug. To see a bug's traceback, set the environment variable "
    f"{TRACEBACK}=1. The status is 130 after Ctrl-C, and 143 after kill (SIGTERM)."
)


class Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:
        super().__init__(allow_abbrev=False, **options)  # or a new flag could break a script

    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message} (see {self.prog} --help)")


def flags_of(command: Command) -> Iterator[tuple[str, str, Option]]:
    """The name, the flag and the declaration of each option that the command line has."""
    for spec in (command.spec, command.extras):
        for name, declared in spec.options().items():
            if (flag := flag_of(name, declared)) != NO_FLAG:
                yield name, flag, declared


def help_of(declared: Option) -> str:
    if declared.default is True:
        return declared.sentence  # it says itself what the flag --no-NAME does
    choices = f": {declared.kind.limits}" if declared.kind.is_choice else ""
    has_default = declared.default not in (None, (), "", REQUIRED) and declared.default is not False
    return declared.sentence + choices + (f" (default: {declared.default})" if has_default else "")


def _as_argument(declared: Option) -> dict[str, Any]:
    is_required = declared.default is REQUIRED
    if declared.kind.form is Form.WORD:
        return {} if is_required else {"nargs": "?"}
    return {"nargs": "*" if declared.default == () else "+"}


def _as_flag(declared: Option) -> dict[str, Any]:
    form = declared.kind.form
    if form is Form.SWITCH:
        return {"action": "store_const", "const": not declared.default}
    how: dict[str, Any] = {"metavar": declared.kind.metavar, "required": declared.default is REQUIRED}
    if form in (Form.WORDS, Form.PHRASE):
        return how | {"action": "extend", "nargs": "+" if declared.bare is None else "*"}
    if form is not Form.WORD:
        return how | {"action": "append"}
    return how if declared.bare is None else how | {"nargs": "?", "const": declared.bare}


def _add_options(parser: argparse.ArgumentParser, command: Command) -> None:
    options = list(flags_of(command))
    further = parser.add_argument_group("further options") if len(options) > MANY else parser
    for name, flag, declared in options:
        said = help_of(declared).replace("%", "%%")
        if flag == ARGUMENT:
            parser.add_argument(name, metavar=declared.kind.metavar, help=said, **_as_argument(declared))
        else:
            (parser if declared.is_usual else further).add_argument(flag, dest=name, help=said, **_as_flag(declared))
    if len(options) > MANY:
        parser.usage = " ".join(
            ["%(prog)s", *(declared.kind.metavar for _, flag, declared in options if flag == ARGUMENT), "[options]"]
        )
    parser.set_defaults(command=command)


def make_parser() -> Parser:
    parser = Parser(prog="workbench", description=DESCRIPTION, epilog=STATUS)
    parser.add_argument("--version", action="version", version=__version__)
    groups = {"": parser.add_subparsers(metavar="COMMAND", required=True)}
    for words, command in COMMANDS.items():
        group, _, name = words.rpartition(" ")
        if group not in groups:
            groups[group] = (
                groups[""].add_parser(group, help=GROUPS[group]).add_subparsers(metavar="ACTION", required=True)
            )
        about = " ".join((command.spec.__doc__ or "").split())
        summary = about[0].lower() + about[1:].partition(". ")[0].removesuffix(".")
        _add_options(groups[group].add_parser(name, help=summary, description=about), command)
    return parser


def keys_of(arguments: argparse.Namespace, spec: type[Spec]) -> dict[str, Any]:
    """Those of a spec's options that the command line gave."""
    keys = {}
    for name, declared in spec.options().items():
        words = getattr(arguments, name, None)
        if words is not None and (words != [] or declared.bare is not None):
            keys[name] = value_of(words, flag_of(name, declared), declared.kind.form)
    return keys
