"""The options that only the command line has: what to load first, and what to print."""

from collections.abc import Sequence
from dataclasses import dataclass

from workbench.errors import InputError
from workbench.specs import kinds
from workbench.specs.kinds import Form, Kind
from workbench.specs.spec import ARGUMENT, Spec, option


@dataclass(frozen=True, eq=False)
class Plugins(Spec):
    plugin: Sequence[str] = option(
        (), Kind("FILE", form=Form.REPEATED), "run this Python file for the terms, rules and evaluations in it"
    )


@dataclass(frozen=True, eq=False)
class RowsOut(Spec):
    csv: str | None = option(None, kinds.FILE, "write the rows as CSV; - for standard output")
    json: str | None = option(None, kinds.FILE, "write the rows as JSON; - for standard output")

    def validate(self) -> None:
        if self.csv and self.csv == self.json:
            raise InputError(f"--csv and --json cannot both write to {self.csv}")


@dataclass(frozen=True, eq=False)
class Listing(RowsOut, Plugins):
    pass


@dataclass(frozen=True, eq=False)
class Answering(Listing):
    details: bool = option(False, kinds.SWITCH, "print every table, and not just the answer")


@dataclass(frozen=True, eq=False)
class Deciding(Answering):
    fail_if_worse: bool = option(False, kinds.SWITCH, "exit with status 1 if it is shown to be worse")


@dataclass(frozen=True, eq=False)
class Saving(Listing):
    out: str | None = option(None, kinds.FILE, "save it as a file of your own to edit")


@dataclass(frozen=True, eq=False)
class TextOut(Plugins):
    out: str | None = option(None, kinds.FILE, "write here, and not to standard output", is_usual=True)


@dataclass(frozen=True, eq=False)
class Serving(Plugins):
    bench: str | None = option(
        None, kinds.one_of(["bench"], "bench"), "print a node count and the speed, and exit", flag=ARGUMENT
    )
